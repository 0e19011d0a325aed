#include "estimate/trunk/descent.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "estimate/trunk/penalty.h"

enum { SEGMENTS = 40, BATCH_UNIT = 64 };

rr_descent rr_descent_for(double rows, double epochs) {
    /* Past this size batches grow faster, so that ranks have work to share. */
    const double stretch = pow(fmax(1, rows / 32768), 0.25);
    const double units = fmax(1, round(sqrt(rows / 8000) * stretch));
    /* The penalty is set against the noise of the batches, which a batch of most rows lacks. */
    const double small_batch = exp2(round(log2(fmax(1, rows / 8))));
    const double batch = fmin(small_batch, BATCH_UNIT * units);
    /* A larger sample keeps more weights, so each row costs more. Past this size the number of
     * steps holds, which keeps the time linear. */
    epochs /= pow(fmax(1, rows / 1e6), 0.25);
    return (rr_descent){
        .steps = (size_t)fmax(epochs * rows / batch, 200 * sqrt(fmin(fmax(rows, 100), 1000))),
        .batch = (size_t)batch,
        .rate = 0.0125 * fmin(1.5, pow(1000 / rows, 0.1)) * sqrt(stretch),
        .limit = INFINITY,
        .penalty = 0.7 * pow(1000 / fmin(rows, 1e5), 0.035),
        .decay = 0.035 / sqrt(rows),
    };
}

typedef struct {
    const rr_training *t;
    rr_optimiser optimiser;
    int segment;
} state;

static void describe(rr_tape *tape, void *context) {
    state *s = context;
    rr_optimiser *o = &s->optimiser;
    rr_tape_bytes(tape, &s->segment, sizeof s->segment);
    rr_tape_trunk(tape, o->trunk);
    if (s->segment == SEGMENTS) return;
    const size_t size = (size_t)rr_trunk_size(o->trunk);
    rr_tape_bytes(tape, &o->at, sizeof o->at);
    rr_tape_floats(tape, &o->adam.mean, size);
    rr_tape_floats(tape, &o->adam.square, size);
    rr_tape_floats(tape, &o->adam.penalty, size);
    if (tape->reading) rr_optimiser_attach(s->t, o);
}

/* Returns the mean squared residual seen on the way. */
static double run_segment(const rr_training *t, rr_optimiser *o, const rr_descent *plan,
                          int segment, size_t steps) {
    const double threshold = plan->penalty * sqrt((double)o->batch / (double)t->rows);
    double rss = 0;
    memset(o->adam.total, 0, o->adam.count * sizeof(float));
    for (size_t step = 0; step < steps; step++) {
        const double progress = (segment + ((double)step + 0.5) / (double)steps) / SEGMENTS;
        /* The rate warms up over one segment, holds, and falls to 0 over the second half. */
        const double warmth = RR_MIN(progress * SEGMENTS, (1 - progress) / 0.5);
        rss += rr_optimiser_step(t, o, plan->rate * RR_MIN(warmth, 1),
                                 threshold * RR_MIN(progress / 0.18, 1), plan->decay);
    }
    return rss / (double)(steps * o->batch);
}

void rr_descend(rr_training *t, rr_trunk *trunk, const rr_descent *plan) {
    state s = {t, rr_optimiser_create(t, trunk, plan->batch), 0};
    s.optimiser.limit = (float)plan->limit;
    const rr_stage stage = rr_stage_begin(&t->journal, describe, &s);
    const size_t steps = plan->steps / SEGMENTS + 1;
    while (s.segment < SEGMENTS && !t->journal.stopped) {
        const double mse = run_segment(t, &s.optimiser, plan, s.segment++, steps);
        if (plan->penalty > 0 && s.segment >= 2 && s.segment < SEGMENTS)
            rr_review_weights(t, &s.optimiser, steps, mse, (double)s.segment / SEGMENTS);
        rr_stage_pause(&stage);
    }
    rr_stage_end(&stage);
    rr_optimiser_free(&s.optimiser);
}
