#include "estimate/search/refine.h"

#include <math.h>

#include "base/memory.h"
#include "estimate/search/moves.h"

/* What a weight must lower the rss by, in noise variances. A ReLU's scale is no freedom, so its
 * weights cost less. */
static double price_of_weight(const rr_search *s) {
    return (s->trunk.graph.rounding > 0 ? 5.5 : 4) * (s->t->lenient ? 0.4 : 1);
}

typedef struct {
    rr_search *s;
    struct {
        int round, idle;
    } at;
} state;

static void describe(rr_tape *tape, void *context) {
    state *st = context;
    rr_tape_bytes(tape, &st->at, sizeof st->at);
    rr_tape_bytes(tape, &st->s->at, sizeof st->s->at);
    rr_tape_trunk(tape, &st->s->trunk);
}

typedef struct {
    int rounds, patience, size;
    const bool *inputs;
} plan;

/* A round returns whether it gained enough to go on. It gets an empty curvature to work in. */
typedef bool round_function(rr_search *s, rr_curvature *c, const plan *p, rr_stream *stream);

static void run_rounds(rr_search *s, const plan *p, round_function *round) {
    state st = {s, {0, 0}};
    const rr_stage stage = rr_stage_begin(&s->t->journal, describe, &st);
    while (st.at.round < p->rounds && st.at.idle < p->patience && !s->t->journal.stopped) {
        rr_stream stream = rr_training_stream(s->t, "round", (uint64_t)st.at.round++);
        rr_curvature c = {};
        st.at.idle = round(s, &c, p, &stream) ? 0 : st.at.idle + 1;
        rr_curvature_free(&c);
        rr_stage_pause(&stage);
    }
    rr_stage_end(&stage);
}

/* Steps, each on a new curvature, while they gain. */
static void converge(rr_search *s, rr_curvature *c, int steps) {
    for (int step = 0; step < steps; step++) {
        rr_curvature_renew(s, c);
        if (rr_search_step(s, c) < 0.5 * rr_search_variance(s) || s->at.flops_left <= 0) break;
    }
}

static bool polish(rr_search *s, rr_curvature *c, const plan *p, rr_stream *) {
    converge(s, c, p->size);
    return true;
}

void rr_polish(rr_search *s, int steps) {
    run_rounds(s, &(plan){.rounds = 1, .patience = 1, .size = steps}, polish);
}

/* Pruning needs a fresh curvature; the step after it does not. */
static void tidy_after(rr_search *s, rr_curvature *c, int steps) {
    converge(s, c, steps);
    rr_curvature_renew(s, c);
    rr_search_prune(s, c, price_of_weight(s), 0);
    rr_search_step(s, c);
}

static bool tidy(rr_search *s, rr_curvature *c, const plan *, rr_stream *) {
    tidy_after(s, c, 2);
    return true;
}

void rr_tidy(rr_search *s) {
    run_rounds(s, &(plan){.rounds = 1, .patience = 1}, tidy);
}

static rr_search snapshot(const rr_search *s) {
    rr_search copy = *s;
    copy.trunk = rr_trunk_copy(&s->trunk);
    return copy;
}

/* Goes back to the snapshot unless the round is kept; what it cost stays spent. */
static void settle(rr_search *s, rr_search *before, bool keep) {
    if (keep) {
        rr_trunk_free(&before->trunk);
    } else {
        rr_trunk_replace(&s->trunk, before->trunk);
        s->at.rss = before->at.rss;
    }
}

static bool grow(rr_search *s, rr_curvature *c, const plan *p, rr_stream *stream) {
    if (s->at.flops_left <= 0) return false;
    rr_search before = snapshot(s);
    if (rr_search_grow(s, c, price_of_weight(s), RR_MAX(96, rr_search_size(s) / 3), p->inputs,
                       stream)) {
        rr_search_step(s, c);
        tidy_after(s, c, 1);
    }
    const double gain = rr_search_criterion(&before, price_of_weight(s)) -
                        rr_search_criterion(s, price_of_weight(s));
    settle(s, &before, gain > 0);
    return gain > fmax(price_of_weight(s), 0.1 * rr_search_size(s));
}

void rr_grow(rr_search *s, int rounds, const bool *inputs) {
    run_rounds(s, &(plan){.rounds = rounds, .patience = 1, .inputs = inputs}, grow);
}

/* The price rises slowly, with steps in between, so that the cheapest weights go first. */
static bool shrink(rr_search *s, rr_curvature *c, const plan *p, rr_stream *) {
    for (double price = 1; rr_search_size(s) > p->size && price < 4 * (double)s->t->rows;) {
        const int size = rr_search_size(s);
        rr_curvature_renew(s, c);
        rr_search_prune(s, c, price, p->size);
        if (rr_search_size(s) < size) converge(s, c, 2);
        /* A capped block has shown only its share of the weights at this price. */
        price *= pow(rr_search_size(s) < size ? 1.6 : 3, fmin(1, s->at.most_order / size));
    }
    if (rr_search_size(s) > p->size) {
        rr_draft constant = rr_draft_empty(s->trunk.graph.rounding);
        rr_search_adopt(s, rr_draft_finish(&constant, nullptr));
    }
    return true;
}

void rr_shrink(rr_search *s, int size) {
    run_rounds(s, &(plan){.rounds = 1, .patience = 1, .size = size}, shrink);
}

static bool swap(rr_search *s, rr_curvature *c, const plan *p, rr_stream *stream) {
    if (s->at.flops_left <= 0) return false;
    rr_search before = snapshot(s);
    const int room = p->size - rr_search_size(s);
    if (rr_search_grow(s, c, 0.5, RR_MIN(room + p->size / 8 + 4, 96 + rr_search_size(s)), p->inputs,
                       stream)) {
        rr_search_step(s, c);
        converge(s, c, 1);
        shrink(s, c, p, stream);
    }
    const double gain = before.at.rss - s->at.rss;
    settle(s, &before, gain > 0);
    return gain > rr_search_variance(s);
}

void rr_swap(rr_search *s, int size, int rounds, const bool *inputs) {
    run_rounds(s, &(plan){.rounds = rounds, .patience = 3, .size = size, .inputs = inputs}, swap);
}
