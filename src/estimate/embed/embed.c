#include "estimate/embed/embed.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "estimate/embed/gain.h"
#include "estimate/embed/layout.h"

double *rr_trunk_normalise(const rr_training *t, const rr_trunk *trunk) {
    const rr_graph *graph = &trunk->graph;
    const int inputs = rr_graph_inputs(graph), output = rr_trunk_output(trunk);
    double *value = RR_NEW(double, (size_t)rr_trunk_size(trunk));
    double *scale = RR_NEW(double, (size_t)output + 1);
    for (int node = inputs; node <= output; node++) {
        double bias = trunk->value[rr_graph_bias(graph, node)], largest = 0;
        for (int e = graph->start[node]; e < graph->start[node + 1]; e++) {
            const int source = graph->source[e];
            if (source < inputs) {
                const rr_scale x = t->x[graph->column[source]];
                value[e] = trunk->value[e] / x.spread;
                bias -= value[e] * x.centre;
            } else {
                value[e] = trunk->value[e] * scale[source];
            }
            largest = fmax(largest, fabs(value[e]));
        }
        scale[node] = fmax(largest, fabs(bias));
        for (int e = graph->start[node]; e < graph->start[node + 1] && scale[node] > 0; e++)
            value[e] = node == output ? value[e] * t->y.spread : value[e] / scale[node];
        if (node == output)
            value[rr_graph_bias(graph, node)] = bias * t->y.spread + t->y.centre;
        else if (scale[node] > 0)
            value[rr_graph_bias(graph, node)] = bias / scale[node];
    }
    free(scale);
    return value;
}

/* Builds the layered network one map at a time. */
typedef struct {
    const rr_graph *graph;
    const double *value;
    const int *layer;
    int *last;           /* The last layer in which each node's value is needed. */
    double *term;        /* Its weight in the output. */
    int *row, *next_row; /* Its place in the layer before and in the layer being built. */
    int sum_row[2];      /* Of the running sums of positive and negative terms; -1 before use. */
    double sum_scale;
    rr_network net;
} builder;

static int new_row(builder *b, int layer) {
    return b->net.width[layer]++;
}

static void add_neuron(builder *b, int node, int layer) {
    const rr_graph *graph = b->graph;
    const int row = b->next_row[node] = new_row(b, layer);
    rr_network_add(&b->net, layer - 1, row, RR_BIAS, b->value[rr_graph_bias(graph, node)]);
    for (int e = graph->start[node]; e < graph->start[node + 1]; e++)
        rr_network_add(&b->net, layer - 1, row, b->row[graph->source[e]], b->value[e]);
}

/* Values are non-negative, so a sum of terms of one sign passes through ReLU unchanged. */
static void add_running_sum(builder *b, int layer, int negative) {
    const double sign = negative ? -1 : 1;
    int row = -1;
    if (b->sum_row[negative] >= 0)
        rr_network_add(&b->net, layer - 1, row = new_row(b, layer), b->sum_row[negative], 1);
    for (int node = 0; node < rr_graph_nodes(b->graph) - 1; node++) {
        if (b->last[node] != layer - 1 || sign * b->term[node] <= 0) continue;
        if (row < 0) row = new_row(b, layer);
        rr_network_add(&b->net, layer - 1, row, b->row[node], sign * b->term[node] / b->sum_scale);
    }
    b->sum_row[negative] = row;
}

static void add_hidden_layer(builder *b, int layer) {
    const int output = rr_graph_nodes(b->graph) - 1;
    for (int node = 0; node < output; node++)
        if (b->layer[node] == layer)
            add_neuron(b, node, layer);
        else if (b->layer[node] < layer && b->last[node] >= layer)
            rr_network_add(&b->net, layer - 1, b->next_row[node] = new_row(b, layer), b->row[node],
                           1);
    add_running_sum(b, layer, 0);
    add_running_sum(b, layer, 1);
    for (int node = 0; node < output; node++) b->row[node] = b->next_row[node];
}

/* Every parameter but those of the last map is in [-1,1]. */
static rr_network build_layers(const rr_training *t, const rr_trunk *trunk, const int *layer) {
    const rr_graph *graph = &trunk->graph;
    const int output = rr_trunk_output(trunk), depth = layer[output];
    const size_t nodes = (size_t)output + 1;
    double *value = rr_trunk_normalise(t, trunk);
    builder b = {graph,
                 value,
                 layer,
                 rr_copy(layer, nodes, sizeof(int)),
                 RR_NEW(double, nodes),
                 RR_NEW(int, nodes),
                 RR_NEW(int, nodes),
                 {-1, -1},
                 0,
                 rr_network_create(t->inputs, depth)};
    for (int node = 0; node < output; node++)
        for (int e = graph->start[node]; e < graph->start[node + 1]; e++)
            b.last[graph->source[e]] = RR_MAX(b.last[graph->source[e]], layer[node] - 1);
    for (int e = graph->start[output]; e < graph->start[output + 1]; e++) {
        b.term[graph->source[e]] = value[e];
        if (b.last[graph->source[e]] < depth - 1) b.sum_scale = fmax(b.sum_scale, fabs(value[e]));
    }
    for (int j = 0; j < rr_graph_inputs(graph); j++) b.row[j] = graph->column[j];

    for (int l = 1; l < depth; l++) add_hidden_layer(&b, l);
    rr_network_add(&b.net, depth - 1, 0, RR_BIAS, value[rr_graph_bias(graph, output)]);
    for (int node = 0; node < output; node++)
        if (b.last[node] == depth - 1)
            rr_network_add(&b.net, depth - 1, 0, b.row[node], b.term[node]);
    for (int negative = 0; negative < 2; negative++)
        if (b.sum_row[negative] >= 0)
            rr_network_add(&b.net, depth - 1, 0, b.sum_row[negative],
                           negative ? -b.sum_scale : b.sum_scale);
    rr_network_sort(&b.net);
    free(value);
    free(b.last);
    free(b.term);
    free(b.row);
    free(b.next_row);
    return b.net;
}

/* Each node as early as it can be, whatever the width. */
static int *own_layers(const rr_trunk *trunk) {
    const rr_graph *graph = &trunk->graph;
    int *layer = RR_NEW(int, (size_t)rr_graph_nodes(graph));
    for (int l = 0; l < graph->layers; l++)
        for (int node = graph->first[l]; node < graph->first[l + 1]; node++) layer[node] = l;
    return layer;
}

rr_embedding rr_trunk_embed(const rr_training *t, const rr_trunk *trunk, const rr_class *limits,
                            double floor) {
    int *layer = own_layers(trunk), binding = 0;
    rr_network body = build_layers(t, trunk, layer);
    free(layer);
    if (rr_network_width(&body) > limits->width) {
        binding = RR_BINDS_WIDTH;
        rr_network_free(&body);
        layer = rr_trunk_layout(trunk, limits->width);
        if (!layer) return (rr_embedding){.binding = binding, .nonzeros = INFINITY};
        body = build_layers(t, trunk, layer);
        free(layer);
    }
    rr_embedding embedding = rr_realise_gain(&body, limits);
    if (!isnan(floor)) {
        rr_embedding floored = rr_realise_gain_above(&body, floor, limits);
        const bool smaller = floored.nonzeros < embedding.nonzeros;
        floored.binding |= embedding.binding;
        rr_network_free(smaller ? &embedding.network : &floored.network);
        if (smaller) embedding = floored;
    }
    embedding.binding |= binding;
    rr_network_free(&body);
    return embedding;
}
