/* The penalised estimator: a mean of fits with rounded units and with plain ReLUs, in which the
 * criterion decides how much each kind counts. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/tune.h"
#include "estimate/embed/sharpen.h"
#include "estimate/search/screen.h"
#include "estimate/strategy/task.h"

enum { MOST_RESTARTS = 8, MOST_LEADS = 3, MOST_MEMBERS = 32 };

typedef struct {
    rr_trunk trunk;
    double rss, criterion, variance;
    int number;
    rr_bend *bends; /* Of a rounded trunk, once needed. */
} member;

typedef struct {
    rr_task *task;
    member members[MOST_MEMBERS]; /* Best first. */
    int count;
    double best_untidy; /* The least criterion that Adam alone has reached. */
    double growth_gain; /* The most that growth has lowered a criterion, per parameter. */
    bool *seen; /* The inputs that any member reads. */
} committee;

static int compare_members(const void *first, const void *second) {
    const member *a = first, *b = second;
    return (a->criterion > b->criterion) - (a->criterion < b->criterion);
}

static void record(member *m, const rr_search *s) {
    m->trunk = s->trunk;
    m->rss = s->at.rss;
    m->variance = rr_search_variance(s);
    /* A kink fits noise more readily than a bend. */
    m->criterion = rr_search_criterion(s, s->trunk.graph.rounding > 0 ? T(CP1, 1.8) : T(CP0, 3));
    if (!isfinite(m->criterion)) m->criterion = INFINITY;
    if (T(TRACE, 0))
        fprintf(stderr, "member r%.1f P%d in%d C%.1f rss %.2f\n", m->trunk.graph.rounding,
                rr_trunk_size(&m->trunk), rr_graph_inputs(&m->trunk.graph), m->criterion, m->rss);
}

static void rank_members(committee *c) {
    qsort(c->members, (size_t)c->count, sizeof(member), compare_members);
}

/* Layers of a trunk that leave room for its sharpened units and the gain. */
static int hidden_layers_within(double depth, bool rounded) {
    return (int)fmax(1, fmin((depth - 3) / (rounded ? 2.5 : 1), RR_MOST_HIDDEN));
}

static rr_search search_from(committee *c, rr_trunk trunk) {
    const rr_task *task = c->task;
    rr_search s =
        rr_search_begin(task->t, trunk, rr_task_allowance(task));
    s.most_layers = 2 + hidden_layers_within(task->limits.depth, trunk.graph.rounding > 0);
    return s;
}

static bool is_rounded(const member *m) {
    return m->trunk.graph.rounding > 0;
}

/* A member counts less the further its criterion lies above the best one's, on the scale of the
 * best one's own estimation error. */
static double say(const committee *c, const member *m) {
    const double excess = m->criterion - c->members[0].criterion;
    const double weight = exp(-excess / (T(TAU, 1.2) * (rr_trunk_size(&c->members[0].trunk) + 5)));
    return m == c->members ? 1 : weight > 0.1 ? weight : 0;
}

/* Later members read only these, which saves time and keeps idle inputs out of the early steps. */
static bool *inputs_of_leaders(committee *c) {
    memset(c->seen, 0, (size_t)c->task->t->inputs * sizeof(bool));
    for (const member *m = c->members; m < c->members + c->count && say(c, m) > T(SEEN, 0.5); m++)
        for (int j = 0; j < rr_graph_inputs(&m->trunk.graph); j++)
            c->seen[m->trunk.graph.column[j]] = true;
    return c->seen;
}

static void enrol(committee *c, rr_trunk trunk) {
    rr_search s = search_from(c, trunk);
    member *m = &c->members[c->count];
    m->number = c->count++;
    record(m, &s);
    /* Tidying does not close a wide gap. A line has had no training yet. */
    const double rough = m->criterion;
    if (trunk.graph.layers == 2 || rough < c->best_untidy + T(GAP, 0.5) * rr_trunk_size(&trunk)) rr_tidy(&s);
    c->best_untidy = fmin(c->best_untidy, rough);
    record(m, &s);
    rank_members(c);
}

static void add_member(committee *c, bool rounded, const bool *inputs, double penalty_share) {
    const rr_task *task = c->task;
    rr_training *t = task->t;
    rr_shape shape = rr_shape_for((double)t->rows, rounded, c->count, inputs);
    shape.hidden = RR_MIN(shape.hidden, hidden_layers_within(task->limits.depth, rounded));
    rr_descent plan = rr_task_descent(task);
    plan.penalty *= penalty_share;
    if (inputs != task->inputs) plan.steps *= T(STEPS2, 0.6);
    rr_trunk trunk = rr_trunk_start(t, &shape);
    rr_descend(t, &trunk, &plan);
    enrol(c, trunk);
}

/* Among many inputs, Adam misses those that act only through interactions. Among few it does not.
 */
static void follow_leads(committee *c) {
    rr_training *t = c->task->t;
    for (int round = 0; round < MOST_LEADS && !t->journal.stopped; round++) {
        bool *inputs = inputs_of_leaders(c);
        if (!rr_screen_inputs(t, &c->members[0].trunk, c->task->inputs, round == 0, inputs)) return;
        add_member(c, true, inputs, 1);
        if (c->members[0].number != c->count - 1) return;
    }
}

/* Units can mimic a line on the sample, and then bend just outside it. */
static void add_linear_member(committee *c) {
    rr_shape shape = rr_shape_for((double)c->task->t->rows, true, 0, inputs_of_leaders(c));
    shape.hidden = 0;
    enrol(c, rr_trunk_start(c->task->t, &shape));
}

static void grow_member(committee *c, member *m) {
    const rr_task *task = c->task;
    const double before = m->criterion;
    rr_search s = search_from(c, m->trunk);
    rr_grow(&s, task->recipe.rounds, task->recipe.patience, task->inputs);
    record(m, &s);
    c->growth_gain = fmax(c->growth_gain, (before - m->criterion) / rr_trunk_size(&m->trunk));
}

/* Growth is the dearest step, so it goes to the best member of each kind if that has a say. With
 * two members only, it goes to a leader of plain ReLUs: Adam is worst at placing fine kinks. */
static void grow_leaders(committee *c) {
    const bool hurried = c->task->recipe.members == 2;
    int other = 1;
    while (other < c->count && is_rounded(&c->members[other]) == is_rounded(c->members)) other++;
    if (!hurried && other < c->count && say(c, &c->members[other]) > T(GSAY, 0.3)) grow_member(c, &c->members[other]);
    if (!hurried || !is_rounded(c->members)) grow_member(c, c->members);
    rank_members(c);
}

/* In a large sample, even a small share of the variance shows that training found something. */
static bool nearly_constant(const committee *c) {
    const double n = (double)c->task->t->rows;
    return c->task->t->y.spread > 0 && !(n - c->members[0].rss > fmin(T(DEAD, 0.2) * n, 150));
}

/* The leader's kind, or by turns while the other kind is close behind. */
static bool next_is_rounded(const committee *c) {
    const bool leading = is_rounded(c->members);
    for (int k = 1; k < c->count && c->count % 3 == 0; k++)
        if (is_rounded(&c->members[k]) != leading && say(c, &c->members[k]) > 0.6) return !leading;
    return leading;
}

int lab_kind;
double lab_out[4];
static void train_members(committee *c) {
    rr_task *task = c->task;
    add_member(c, true, task->inputs, 1);
    follow_leads(c);
    for (; nearly_constant(c) && task->restarts < MOST_RESTARTS; task->restarts++)
        add_member(c, task->restarts % 2, task->inputs, pow(0.85, 1 + task->restarts));
    if (task->restarts) follow_leads(c);
    add_member(c, false, inputs_of_leaders(c), 1);
    add_linear_member(c);
    grow_leaders(c);
    for (int k = 2; k < task->recipe.members; k++) {
        add_member(c, next_is_rounded(c), k <= task->recipe.explorers ? task->inputs : inputs_of_leaders(c), 1);
        member *newest = c->members;
        while (newest->number != c->count - 1) newest++;
        if (c->growth_gain > T(GG, 0.3)) grow_member(c, newest);
        rank_members(c);
    }
}

/* Offers the weighted mean of members first to last, sharpened so that this adds at most about
 * `slack` times their variance. Returns whether it is in the class. */
static bool offer_mean(committee *c, int first, int last, double slack) {
    const rr_training *t = c->task->t;
    rr_trunk trunks[MOST_MEMBERS];
    double shares[MOST_MEMBERS], total = 0, concentration = 0;
    const int count = last - first + 1;
    for (int k = 0; k < count; k++) total += shares[k] = count == 1 ? 1 : say(c, &c->members[first + k]);
    for (int k = 0; k < count; k++) {
        member *m = &c->members[first + k];
        shares[k] /= total;
        concentration += shares[k] * shares[k];
        if (!is_rounded(m)) {
            trunks[k] = rr_trunk_copy(&m->trunk);
            continue;
        }
        if (!m->bends) m->bends = rr_trunk_bends(t, &m->trunk);
        const double variance = m->variance * rr_trunk_size(&m->trunk) / (double)t->rows;
        /* The members' errors partly cancel in the mean. */
        trunks[k] = rr_trunk_sharpen(&m->trunk, m->bends, slack * variance / sqrt(shares[k]));
    }
    rr_trunk mean = rr_trunk_mean(trunks, shares, count);
    /* Averaging removes up to a third of one member's risk. */
    const member *leader = &c->members[first];
    const double score = leader->criterion + rr_trunk_size(&leader->trunk) * ((concentration - 1) / 3 + 1.5 * slack);
    const double nonzeros = rr_task_offer(c->task, &mean, score);
    for (int k = 0; k < count; k++) rr_trunk_free(&trunks[k]);
    rr_trunk_free(&mean);
    return nonzeros <= c->task->limits.sparsity;
}

/* Offers the largest mean that fits at each of several slacks. Returns whether any did. */
static bool offer_means(committee *c) {
    const double slacks[] = {T(TOL, 0.02), 0.06, 0.2};
    int voices = c->count, fitted = 0;
    while (say(c, &c->members[voices - 1]) == 0) voices--;
    for (size_t i = 0; i < RR_COUNT(slacks); i++)
        for (int count = voices; count > fitted; count--)
            if (offer_mean(c, 0, count - 1, slacks[i])) fitted = count;
    return fitted > 0;
}

void rr_fit_committee(rr_task *task) {
    committee c = {.task = task, .best_untidy = INFINITY, .seen = RR_NEW(bool, (size_t)task->t->inputs)};
    train_members(&c);
    if (getenv("LAB")) task->score = 0, task->repeats = rr_trunk_size(&c.members[0].trunk);
    const int keep = task->repeats;
    task->repeats = 1;
    if (!task->t->journal.stopped && !offer_means(&c)) {
        if (is_rounded(c.members) && !offer_mean(&c, 0, 0, 0.6)) offer_mean(&c, 0, 0, 2);
        int plain = 0;
        while (c.members[plain].trunk.graph.rounding > 0) plain++;
        if (!offer_mean(&c, plain, plain, 0)) {
            rr_cut_to_budget(task, rr_trunk_copy(&c.members[plain].trunk));
            if (task->binding & (RR_BINDS_DEPTH | RR_BINDS_WIDTH))
                rr_fit_to_budget(task);
            else
                rr_fit_in_box(task);
        }
    }
    task->repeats = keep;
    for (int k = 0; k < c.count; k++) {
        rr_trunk_free(&c.members[k].trunk);
        free(c.members[k].bends);
    }
    free(c.seen);
}
