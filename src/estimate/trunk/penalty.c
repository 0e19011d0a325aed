#include "estimate/trunk/penalty.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

/* As shares of the descent: when pruning starts, and when it turns strict. */
constexpr double PRUNING_START = 0.125;
constexpr double STRICT_START = 0.5;
/* In standard errors: what a weight needs to stay, early and late, and to pay half the penalty. */
constexpr double EARLY_Z = 0.7;
constexpr double STRICT_Z = 2.8;
constexpr float HALVING_Z = 4.5f;
/* The shares of the penalty that edges pay, from the strongest input and into the output. */
constexpr float INPUT_SHARE = 1.3f;
constexpr float OUTPUT_SHARE = 0.8f;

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

/* `strength` is an input's norm over the largest. Among more inputs, weak ones pay more. */
static float input_surcharge(float strength, float steepness) {
    const float floor = 0.07f;
    return 1 + steepness * (1 / (strength + floor) - 1 / (1 + floor));
}

/* Significant weights pay less, which removes the lasso's bias; edges from weak inputs pay more,
 * which removes idle inputs whole. */
static void reweight(const rr_training *t, rr_optimiser *o, const float *z) {
    const rr_graph *graph = &o->trunk->graph;
    const int inputs = rr_graph_inputs(graph), edges = rr_graph_edges(graph);
    float *norm = RR_NEW(float, (size_t)inputs), largest = 1e-20f, freedom = 0;
    for (int e = 0; e < edges; e++) {
        if (graph->source[e] < inputs)
            norm[graph->source[e]] += o->adam.value[e] * o->adam.value[e];
        freedom += z[e] * z[e] / (1 + z[e] * z[e]);
    }
    for (int j = 0; j < inputs; j++) largest = fmaxf(largest, norm[j]);
    const float steepness = 0.133f + 0.0245f * logf((float)o->first_inputs);
    float *input_share = norm;
    for (int j = 0; j < inputs; j++)
        input_share[j] = INPUT_SHARE * input_surcharge(sqrtf(norm[j] / largest), steepness);
    /* Residuals understate the noise when the weights are many. */
    const float correction = 1 + 0.4f * fminf(freedom / (float)t->rows, 1);
    for (int e = 0; e < edges; e++) {
        const float inner_share = e < graph->start[rr_trunk_output(o->trunk)] ? 1 : OUTPUT_SHARE;
        const float share = graph->source[e] < inputs ? input_share[graph->source[e]] : inner_share;
        o->adam.penalty[e] = correction * share / (1 + z[e] / HALVING_Z);
    }
    free(norm);
}

/* The best of d idle inputs reaches a squared z of about 2 log d by chance. */
static void silence_idle_inputs(const rr_training *t, const rr_graph *graph, float *z) {
    const int inputs = rr_graph_inputs(graph), edges = rr_graph_edges(graph);
    double *evidence = RR_NEW(double, (size_t)inputs);
    for (int e = 0; e < edges; e++)
        if (graph->source[e] < inputs) evidence[graph->source[e]] += z[e] * z[e];
    for (int e = 0; e < edges; e++)
        if (graph->source[e] < inputs && evidence[graph->source[e]] < 2.8 * log(t->inputs))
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
    rr_optimiser_attach(t, o);
    carry_over(&o->adam.mean, origin, o->adam.count);
    carry_over(&o->adam.square, origin, o->adam.count);
    carry_over(&o->adam.penalty, origin, o->adam.count);
    free(origin);
}

void rr_review_weights(const rr_training *t, rr_optimiser *o, size_t steps, double mse,
                       double progress) {
    float *z = significance(t, o, steps, mse);
    reweight(t, o, z);
    if (progress >= STRICT_START) silence_idle_inputs(t, &o->trunk->graph, z);
    if (progress >= PRUNING_START) prune(t, o, z, progress > STRICT_START ? STRICT_Z : EARLY_Z);
    free(z);
}
