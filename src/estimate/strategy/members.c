/* Which members a committee trains, and on which inputs. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimate/search/screen.h"
#include "estimate/strategy/committee.h"

enum { MOST_RESTARTS = 8, MOST_LEADS = 3 };
/* The say that a member needs to lend its inputs, to be grown, and to be followed by its kind. */
constexpr double SAY_TO_LEAD = 0.5;
constexpr double SAY_TO_GROW = 0.3;
constexpr double SAY_TO_BE_FOLLOWED = 0.6;
/* Followers grow once growth has lowered a criterion by this much per parameter. */
constexpr double GAIN_WORTH_GROWING = 0.3;
/* Shares of Adam's penalty: of a lenient member, and of each restart against the one before. */
constexpr double LENIENT_PENALTY = 0.25;
constexpr double RESTART_PENALTY = 0.85;

typedef struct {
    rr_committee *c;
    rr_task *task;
    double best_untidy; /* The least criterion that Adam alone has reached. */
    double growth_gain; /* The most that growth has lowered a criterion, per parameter. */
    bool *inputs;
} trainer;

static int compare_members(const void *first, const void *second) {
    const rr_member *a = first, *b = second;
    if (a->criterion != b->criterion) return a->criterion < b->criterion ? -1 : 1;
    return a->number - b->number;
}

static void rank_members(rr_committee *c) {
    qsort(c->members, (size_t)c->count, sizeof(rr_member), compare_members);
}

static void record(rr_member *m, const rr_search *s) {
    m->trunk = s->trunk;
    m->rss = s->at.rss;
    m->variance = rr_search_variance(s);
    m->criterion =
        rr_search_criterion(s, rr_is_rounded(m) ? RR_ROUNDED_OPTIMISM : RR_PLAIN_OPTIMISM);
    if (!isfinite(m->criterion)) m->criterion = INFINITY;
}

/* Leaves room for the gain; a sharpened unit takes up to three layers. */
static int hidden_layers_within(double depth, bool rounded) {
    return (int)fmax(1, fmin((depth - 3) / (rounded ? 2.5 : 1), RR_MOST_HIDDEN));
}

static rr_search search_from(const rr_task *task, rr_trunk trunk) {
    const bool rounded = trunk.graph.rounding > 0;
    /* A rough target needs many kinks, and growth places them a few at a time. */
    rr_search s = rr_search_begin(task->t, trunk, (rounded ? 1 : 4) * rr_task_allowance(task));
    s.most_layers = 2 + hidden_layers_within(task->limits.depth, rounded);
    return s;
}

/* Reading only these saves time, and keeps idle inputs out of the early steps. */
static bool *inputs_of_leaders(trainer *r) {
    const rr_committee *c = r->c;
    memset(r->inputs, 0, (size_t)r->task->t->inputs * sizeof(bool));
    for (const rr_member *m = c->members; m < c->members + c->count && rr_say(c, m) > SAY_TO_LEAD;
         m++)
        for (int j = 0; j < rr_graph_inputs(&m->trunk.graph); j++)
            r->inputs[m->trunk.graph.column[j]] = true;
    return r->inputs;
}

static void enrol(trainer *r, rr_trunk trunk, int shape) {
    rr_search s = search_from(r->task, trunk);
    rr_member *m = &r->c->members[r->c->count];
    *m = (rr_member){.number = r->c->count++, .shape = shape};
    record(m, &s);
    /* Tidying does not close a wide gap. A line has had no training yet. */
    const bool close = m->criterion < r->best_untidy + 0.5 * rr_trunk_size(&trunk);
    r->best_untidy = fmin(r->best_untidy, m->criterion);
    if (close || trunk.graph.layers == 2) rr_tidy(&s);
    record(m, &s);
    rank_members(r->c);
}

static void add_member(trainer *r, bool rounded, int index, const bool *inputs,
                       double penalty_share) {
    const rr_task *task = r->task;
    rr_shape shape = rr_shape_for(rr_task_widening(task), rounded, index,
                                  hidden_layers_within(task->limits.depth, rounded), inputs);
    rr_descent plan = rr_task_descent(task);
    plan.penalty *= penalty_share * (task->t->lenient ? LENIENT_PENALTY : 1);
    /* With the inputs known, fewer steps do, unless a narrow layer has to find its features. */
    if (inputs != task->inputs && !shape.waist) plan.steps = plan.steps * 3 / 5;
    rr_trunk trunk = rr_trunk_start(task->t, &shape);
    rr_descend(task->t, &trunk, &plan);
    enrol(r, trunk, index);
}

/* Adam misses an input that acts only through interactions among many inputs, not among few. */
static void follow_leads(trainer *r) {
    const rr_training *t = r->task->t;
    const rr_member *leader = r->c->members;
    for (int round = 0; round < MOST_LEADS && !t->journal.stopped; round++) {
        bool *inputs = inputs_of_leaders(r);
        if (!rr_screen_inputs(t, &leader->trunk, r->task->inputs, round == 0, inputs)) return;
        add_member(r, true, 0, inputs, 1);
        if (leader->number != r->c->count - 1) return;
    }
}

/* Units can mimic a line on the sample, and then bend just outside it. */
static void add_linear_member(trainer *r) {
    const rr_training *t = r->task->t;
    /* A weak trend in a few inputs is lost to the penalty, but not to least squares. */
    const bool few = t->inputs <= 64 && (size_t)t->inputs * 8 <= t->rows;
    const rr_shape shape =
        rr_shape_for(1, true, 0, 0, few ? r->task->inputs : inputs_of_leaders(r));
    enrol(r, rr_trunk_start(r->task->t, &shape), 0);
}

static void grow_member(trainer *r, rr_member *m) {
    const rr_task *task = r->task;
    const double before = m->criterion;
    rr_search s = search_from(task, m->trunk);
    rr_grow(&s, task->recipe.rounds, task->inputs);
    record(m, &s);
    r->growth_gain = fmax(r->growth_gain, (before - m->criterion) / rr_trunk_size(&m->trunk));
}

/* The best member of the kind that is not the leader's. */
static rr_member *runner_up(rr_committee *c) {
    rr_member *m = c->members;
    while (rr_is_rounded(m) == rr_is_rounded(c->members)) m++;
    return m;
}

/* Growth is the dearest step, so it goes to the best member of each kind if that has a say. With
 * two members only, it goes to a leader of plain ReLUs: Adam is worst at placing fine kinks. */
static void grow_leaders(trainer *r) {
    rr_committee *c = r->c;
    const bool hurried = r->task->recipe.members == 2;
    if (!hurried && rr_say(c, runner_up(c)) > SAY_TO_GROW) grow_member(r, runner_up(c));
    if (!hurried || !rr_is_rounded(c->members)) grow_member(r, c->members);
    rank_members(c);
}

/* In a large sample, even a small share of the variance shows that training found something. */
static bool nearly_constant(const trainer *r) {
    const double n = (double)r->task->t->rows;
    return r->task->t->y.spread > 0 && !(n - r->c->members[0].rss > fmin(0.2 * n, 150));
}

/* The kth member past the first two. Every shape gets a turn, and then the leader's gets half. */
static void add_follower(trainer *r, int k) {
    rr_committee *c = r->c;
    const bool other_kind = r->task->t->lenient
                                ? k % 2 == 1 && rr_say(c, runner_up(c)) > 0
                                : k % 3 == 1 && rr_say(c, runner_up(c)) > SAY_TO_BE_FOLLOWED;
    const int shape = k < RR_SHAPE_COUNT - 1 ? k + 1 : k % 2 ? c->members[0].shape : k / 2;
    add_member(r, rr_is_rounded(c->members) != other_kind, shape,
               k % 2 && k / 2 < r->task->recipe.explorers ? r->task->inputs : inputs_of_leaders(r),
               1);
    rr_member *newest = c->members;
    while (newest->number != c->count - 1) newest++;
    if (r->growth_gain > GAIN_WORTH_GROWING) grow_member(r, newest);
    rank_members(c);
}

void rr_train_members(rr_committee *committee) {
    rr_task *task = committee->task;
    trainer r = {committee, task, INFINITY, 0, RR_NEW(bool, (size_t)task->t->inputs)};
    add_member(&r, true, 0, task->inputs, 1);
    follow_leads(&r);
    for (; nearly_constant(&r) && task->restarts < MOST_RESTARTS; task->restarts++)
        add_member(&r, task->restarts % 2, 0, task->inputs,
                   pow(RESTART_PENALTY, 1 + task->restarts));
    if (task->restarts) follow_leads(&r);
    add_member(&r, false, 0, inputs_of_leaders(&r), 1);
    add_linear_member(&r);
    grow_leaders(&r);
    for (int k = 0; k < task->recipe.members - 2; k++) add_follower(&r, k);
    free(r.inputs);
}
