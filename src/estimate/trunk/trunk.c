#include "estimate/trunk/trunk.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "kernels/pass.h"

rr_trunk rr_trunk_copy(const rr_trunk *trunk) {
    const size_t size = (size_t)rr_trunk_size(trunk);
    return (rr_trunk){rr_graph_copy(&trunk->graph),
                      memcpy(rr_parameter_array(size), trunk->value, size * sizeof(float))};
}

void rr_trunk_free(rr_trunk *trunk) {
    rr_graph_free(&trunk->graph);
    free(trunk->value);
    trunk->value = nullptr;
}

void rr_trunk_replace(rr_trunk *trunk, rr_trunk next) {
    rr_trunk_free(trunk);
    *trunk = next;
}

int *rr_trunk_targets(const rr_trunk *trunk) {
    const rr_graph *graph = &trunk->graph;
    int *target = RR_NEW(int, (size_t)rr_trunk_size(trunk));
    for (int node = rr_graph_inputs(graph); node < rr_graph_nodes(graph); node++) {
        for (int e = graph->start[node]; e < graph->start[node + 1]; e++) target[e] = node;
        target[rr_graph_bias(graph, node)] = node;
    }
    return target;
}

void rr_trunk_affine(const rr_trunk *trunk, int node, const float *activity, size_t stride,
                     size_t rows, float *z) {
    const rr_graph *graph = &trunk->graph;
    const float bias = trunk->value[rr_graph_bias(graph, node)];
    for (size_t i = 0; i < rows; i++) z[i] = bias;
    for (int e = graph->start[node]; e < graph->start[node + 1]; e++) {
        const float weight = trunk->value[e], *source = activity + graph->source[e] * stride;
        for (size_t i = 0; i < rows; i++) z[i] += weight * source[i];
    }
}

rr_trunk rr_trunk_mean(const rr_trunk *trunks, const double *weights, int count) {
    double total = 0;
    for (int k = 0; k < count; k++) total += weights[k];
    rr_draft draft = rr_draft_empty(trunks[0].graph.rounding);
    for (const rr_trunk *trunk = trunks; trunk < trunks + count; trunk++) {
        const rr_graph *graph = &trunk->graph;
        const int output = rr_trunk_output(trunk);
        int *twin = RR_NEW(int, (size_t)output + 1);
        for (int node = 0; node < rr_graph_inputs(graph); node++)
            twin[node] = rr_draft_input(&draft, graph->column[node]);
        for (int node = rr_graph_inputs(graph); node <= output; node++) {
            const float share = node == output ? (float)(weights[trunk - trunks] / total) : 1;
            twin[node] = node == output ? draft.output : rr_draft_node(&draft, RR_NEURON, 0);
            draft.nodes[twin[node]].bias += share * trunk->value[rr_graph_bias(graph, node)];
            for (int e = graph->start[node]; e < graph->start[node + 1]; e++)
                rr_draft_link(&draft, twin[graph->source[e]], twin[node], share * trunk->value[e]);
        }
        free(twin);
    }
    return rr_draft_finish(&draft, nullptr);
}
