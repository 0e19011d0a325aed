#include "estimate/trunk/descent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/tune.h"

enum { SEGMENTS = 40, BATCH_UNIT = 64 };

rr_descent rr_descent_for(double rows, double epochs) {
    /* Past this size batches grow faster and steps slower, so that ranks have work to share. */
    const double stretch = pow(fmax(1, rows / 32768), 0.25);
    const double units = fmax(1, round(sqrt(rows / 8000) * stretch));
    /* The penalty is set against the noise of the batches, which a batch of most rows lacks. */
    const double small_batch = exp2(round(log2(fmax(1, rows / 8))));
    const double batch = fmin(small_batch, BATCH_UNIT * units);
    return (rr_descent){
        .steps = (size_t)fmax(epochs * rows / batch, T(STEPS, 200) * sqrt(fmin(fmax(rows, 100), 1000))),
        .batch = (size_t)batch,
        .rate = T(LR, 0.0125) * fmin(1.5, pow(1000 / rows, T(LRP, 0.1))) * sqrt(stretch),
        .limit = INFINITY,
        .penalty = T(K, 0.7) * pow(1000 / fmin(rows, 1e5), T(KP, 0.035)),
        .decay = T(DEC, 0.035) / sqrt(rows),
    };
}

static void attach(const rr_training *t, rr_optimiser *o) {
    const size_t ranks = (size_t)t->group->size;
    rr_pass_destroy(o->pass);
    o->pass = rr_pass_create(&o->trunk->graph, (o->batch + ranks - 1) / ranks);
    o->adam.count = (size_t)rr_trunk_size(o->trunk);
    o->adam.value = o->trunk->value;
}

rr_optimiser rr_optimiser_create(const rr_training *t, rr_trunk *trunk, size_t batch) {
    const size_t size = (size_t)rr_trunk_size(trunk);
    rr_optimiser o = {.trunk = trunk,
                      .batch = batch,
                      .limit = INFINITY,
                      .rivals = rr_graph_inputs(&trunk->graph),
                      .at.square_memory = 1};
    o.adam = (rr_adam){.gradient = rr_parameter_array(size),
                       .mean = rr_parameter_array(size),
                       .square = rr_parameter_array(size),
                       .penalty = rr_parameter_array(size),
                       .total = rr_parameter_array(size)};
    for (int e = 0; e < rr_graph_edges(&trunk->graph); e++) o.adam.penalty[e] = 1;
    attach(t, &o);
    return o;
}

void rr_optimiser_free(rr_optimiser *optimiser) {
    rr_pass_destroy(optimiser->pass);
    free(optimiser->adam.gradient);
    free(optimiser->adam.mean);
    free(optimiser->adam.square);
    free(optimiser->adam.penalty);
    free(optimiser->adam.total);
}

double rr_optimiser_step(const rr_training *t, rr_optimiser *o, double rate, double threshold,
                         double decay) {
    const double rss =
        rr_training_pass(t, o->pass, o->trunk, o->at.row, o->batch, o->adam.gradient);
    o->at.row += o->batch;
    if (o->at.row >= t->rows) o->at.row -= t->rows;
    if (T(RANDW, 0)) o->at.row = rr_key_number(1, rss) % t->rows;
    if (o->at.square_memory > 1e-9) o->at.square_memory *= RR_ADAM_SQUARE_MEMORY;
    rr_adam_update(&o->adam, &(rr_adam_step){.gradient_scale = 1 / (float)o->batch,
                                             .rate = (float)rate,
                                             .square_scale = 1 / (float)(1 - o->at.square_memory),
                                             .threshold = (float)(rate * threshold),
                                             .decay = (float)(rate * decay),
                                             .limit = o->limit});
    return rss;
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
    if (tape->reading) attach(s->t, o);
}

/* Returns the mean squared residual seen on the way. */
static double run_segment(const rr_training *t, rr_optimiser *o, const rr_descent *plan,
                          int segment, size_t steps) {
    const double threshold = plan->penalty * sqrt((double)o->batch / (double)t->rows);
    double rss = 0;
    memset(o->adam.total, 0, o->adam.count * sizeof(float));
    for (size_t step = 0; step < steps; step++) {
        const double progress = (segment + ((double)step + 0.5) / (double)steps) / SEGMENTS;
        const double warmth = RR_MIN(progress * SEGMENTS, (1 - progress) / T(COOL, 0.5));
        rss += rr_optimiser_step(t, o, plan->rate * RR_MIN(warmth, 1),
                                 threshold * RR_MIN(progress / T(RAMP, 0.18), 1), plan->decay);
    }
    return rss / (double)(steps * o->batch);
}

/* Each weight's mean over the segment, in standard errors. Adam's second moment estimates
 * mse E[J^2] / batch, so no noise level is needed. */
static float *significance(const rr_training *t, const rr_optimiser *o, size_t steps, double mse) {
    const int edges = rr_graph_edges(&o->trunk->graph);
    const float factor = (float)(sqrt((double)t->rows * (double)o->batch) / fmax(mse, 1e-12));
    float *z = RR_NEW(float, (size_t)edges);
    for (int e = 0; e < edges; e++)
        z[e] = fabsf(o->adam.total[e]) / (float)steps * sqrtf(o->adam.square[e]) * factor;
    return z;
}

/* Significant weights pay less, which removes the lasso's bias; edges from weak inputs pay more,
 * which removes idle inputs whole. */
static void reweight(const rr_training *t, rr_optimiser *o, const float *z) {
    const rr_graph *graph = &o->trunk->graph;
    const int inputs = rr_graph_inputs(graph), edges = rr_graph_edges(graph);
    const double inputs0 = T(OWN, 1) ? o->rivals : t->inputs;
    float *strength = RR_NEW(float, (size_t)inputs), strongest = 1e-20f;
    for (int e = 0; e < edges; e++)
        if (graph->source[e] < inputs)
            strength[graph->source[e]] += o->adam.value[e] * o->adam.value[e];
    for (int j = 0; j < inputs; j++) strongest = fmaxf(strongest, strength[j]);
    for (int j = 0; j < inputs; j++)
        strength[j] =
            1 + (T(Q, 0.19) + T(QD, 0.035) * log(inputs0)) *
                    (0.1 / T(QE, 0.07) > 0 ? T(QE, 0.07) / 0.1 : 1) *
                    (1 / (sqrtf(strength[j] / strongest) + T(QE, 0.07)) - 1 / (1 + T(QE, 0.07)));
    double active = 0;
    for (int e = 0; e < edges; e++) active += z[e] * z[e] / (1 + z[e] * z[e]);
    const float correction = 1 + T(DF, 0.4) * fmin(active / (double)t->rows, T(DFCAP, 1));
    for (int e = 0; e < edges; e++)
        o->adam.penalty[e] = correction *
                             (graph->source[e] < inputs ? strength[graph->source[e]] * T(PIN, 1.3)
                              : e >= graph->start[rr_trunk_output(o->trunk)] ? T(POUT, 0.8)
                                                                             : 1) /
                             (1 + z[e] / T(ZA, 4.5));
    free(strength);
}

/* The best of d idle inputs reaches a squared z of about 2 log d by chance. */
static void silence_idle_inputs(const rr_training *t, const rr_graph *graph, float *z) {
    const int inputs = rr_graph_inputs(graph), edges = rr_graph_edges(graph);
    double *evidence = RR_NEW(double, (size_t)inputs);
    for (int e = 0; e < edges; e++)
        if (graph->source[e] < inputs) evidence[graph->source[e]] += z[e] * z[e];
    for (int e = 0; e < edges; e++)
        if (graph->source[e] < inputs && evidence[graph->source[e]] < T(IC, 2.8) * log(t->inputs))
            z[e] = 0;
    free(evidence);
}

static void carry_over(float **array, const int *origin, size_t size) {
    float *next = rr_parameter_array(size);
    for (size_t i = 0; i < size; i++) next[i] = (*array)[origin[i]];
    free(*array);
    *array = next;
}

static void prune(const rr_training *t, rr_optimiser *o, const float *z, double least) {
    const int edges = rr_graph_edges(&o->trunk->graph);
    int weak = 0;
    for (int e = 0; e < edges; e++) weak += z[e] < least;
    if (weak == 0) return;
    rr_draft draft = rr_draft_of(o->trunk);
    for (int e = 0; e < edges; e++) draft.links[e].cut = z[e] < least;
    int *origin;
    rr_trunk_replace(o->trunk, rr_draft_finish(&draft, &origin));
    attach(t, o);
    carry_over(&o->adam.mean, origin, o->adam.count);
    carry_over(&o->adam.square, origin, o->adam.count);
    carry_over(&o->adam.penalty, origin, o->adam.count);
    free(origin);
}

void rr_descend(rr_training *t, rr_trunk *trunk, const rr_descent *plan) {
    state s = {t, rr_optimiser_create(t, trunk, plan->batch), 0};
    s.optimiser.limit = (float)plan->limit;
    const rr_stage stage = rr_stage_begin(&t->journal, describe, &s);
    const size_t steps = plan->steps / SEGMENTS + 1;
    while (s.segment < SEGMENTS && !t->journal.stopped) {
        const double mse = run_segment(t, &s.optimiser, plan, s.segment++, steps);
        if (plan->penalty > 0 && s.segment >= 2 && s.segment < SEGMENTS) {
            float *z = significance(t, &s.optimiser, steps, mse);
            reweight(t, &s.optimiser, z);
            if (s.segment >= T(ICS, 20)) silence_idle_inputs(t, &trunk->graph, z);
            if (s.segment >= T(PRUNE, 5)) prune(t, &s.optimiser, z, T(ZCUT, 0.7) * (s.segment > T(ZS, 20) ? T(ZLATE, 4) : 1));
            free(z);
        }
        rr_stage_pause(&stage);
    }
    rr_stage_end(&stage);
    rr_optimiser_free(&s.optimiser);
}
