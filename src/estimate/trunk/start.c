#include "estimate/trunk/start.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* The half-width of a rounded unit's bend, and the spread that a unit's input starts with. */
constexpr float ROUNDING = 0.9f;
constexpr float START_SPREAD = 0.4f;
constexpr float WAIST_LIFT = 2.5f;

/* A narrow layer between wide ones suits a composition with few inner functions. */
static const rr_shape shapes[RR_SHAPE_COUNT] = {
    {.hidden = 3, .width = {48, 16, 16}},
    {.hidden = 3, .width = {64, 3, 32}, .waist = 2},
    {.hidden = 5, .width = {48, 24, 3, 32, 16}, .waist = 3},
    {.hidden = 3, .width = {32, 32, 32}},
};

double rr_shape_widening(double rows, double sparsity) {
    return fmin(pow(fmax(1, rows / 16384), 0.2), fmax(1.2, sqrt(sparsity / 2000)));
}

rr_shape rr_shape_for(double widening, bool rounded, int index, int most_hidden,
                      const bool *inputs) {
    rr_shape shape = shapes[index % RR_SHAPE_COUNT];
    if (shape.hidden > most_hidden) {
        shape = shapes[0];
        shape.hidden = RR_MIN(shape.hidden, most_hidden);
    }
    shape.skips = true;
    shape.rounding = rounded ? ROUNDING : 0;
    shape.inputs = inputs;
    for (int l = 0; l < shape.hidden; l++) shape.width[l] = (int)(shape.width[l] * widening);
    return shape;
}

static rr_trunk connect(const rr_training *t, const rr_shape *shape) {
    rr_draft draft = rr_draft_empty(shape->rounding);
    int first = (int)draft.node_count;
    for (int j = 0; j < t->inputs; j++)
        if (t->x[j].spread > 0 && (!shape->inputs || shape->inputs[j])) rr_draft_node(&draft, j, 0);
    for (int l = 0; l <= shape->hidden; l++) {
        const int end = (int)draft.node_count;
        for (int i = 0; l < shape->hidden && i < shape->width[l]; i++) {
            const int node = rr_draft_node(&draft, RR_NEURON, 0);
            for (int from = first; from < end; from++) rr_draft_link(&draft, from, node, 0);
        }
        for (int from = first;
             from < end && ((shape->skips && l >= shape->waist) || l == shape->hidden); from++)
            rr_draft_link(&draft, from, draft.output, 0);
        first = end;
    }
    return rr_draft_finish(&draft, nullptr);
}

/* Scales and shifts a node's input z, whose weights are drawn already. */
static void calibrate(rr_trunk *trunk, int node, double spread, size_t zero_row, float lift,
                      float *z, size_t rows) {
    double mean = 0, square = 0;
    for (size_t i = 0; i < rows; i++) mean += z[i] / (double)rows;
    for (size_t i = 0; i < rows; i++) square += (z[i] - mean) * (z[i] - mean) / (double)rows;
    const float factor = square > 1e-12 ? (float)(spread / sqrt(square)) : 0;
    const float zero = zero_row < rows ? z[zero_row] : (float)mean;
    for (int e = trunk->graph.start[node]; e < trunk->graph.start[node + 1]; e++)
        trunk->value[e] *= factor;
    trunk->value[rr_graph_bias(&trunk->graph, node)] = lift - factor * zero;
    for (size_t i = 0; i < rows; i++)
        z[i] = rr_activate(trunk->graph.rounding, factor * (z[i] - zero) + lift);
}

rr_trunk rr_trunk_start(const rr_training *t, const rr_shape *shape) {
    rr_trunk trunk = connect(t, shape);
    const rr_graph *graph = &trunk.graph;
    const int inputs = rr_graph_inputs(graph), output = rr_trunk_output(&trunk);
    const size_t rows = t->probe.rows;
    rr_stream stream = rr_training_stream(t, "start", 0);
    float *activity = RR_NEW(float, ((size_t)output + 1) * rows);
    for (int j = 0; j < inputs; j++)
        memcpy(activity + j * rows, t->probe.x + graph->column[j] * t->probe.stride,
               rows * sizeof(float));
    for (int node = inputs; node <= output; node++) {
        const int first = graph->start[node], fan = graph->start[node + 1] - first;
        /* Half of the first layer starts on one input each, as additive structure needs. */
        if (node < output && node < graph->first[2] && node % 2)
            trunk.value[first + rr_random_below(&stream, (size_t)fan)] =
                rr_random_bits(&stream) % 2 ? 1 : -1;
        else
            for (int e = first; e < first + fan; e++)
                trunk.value[e] = (float)(rr_random_uniform(&stream) - 0.5);
        float *z = activity + node * rows;
        rr_trunk_affine(&trunk, node, activity, rows, rows, z);
        if (node == output)
            calibrate(&trunk, node, 0.1, rows, 0, z, rows);
        else if (shape->waist && node >= graph->first[shape->waist] &&
                 node < graph->first[shape->waist + 1])
            calibrate(&trunk, node, START_SPREAD, rows, WAIST_LIFT, z, rows);
        else
            calibrate(&trunk, node, START_SPREAD, rr_random_below(&stream, rows), 0, z, rows);
    }
    free(activity);
    return trunk;
}
