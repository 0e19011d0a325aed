/* A feed-forward network as the kernels see it: nodes in layers, edges from any earlier layer. */
#ifndef RR_KERNELS_GRAPH_H
#define RR_KERNELS_GRAPH_H

#include <stddef.h>

/* Layer 0 holds the inputs and the last layer the outputs, which are affine. Parameters are kept
 * apart, in one array: the edges' weights in order, then a bias for each node past the inputs. */
typedef struct {
    int layers;
    int *first;  /* [layers + 1]: layer l is nodes first[l] to first[l + 1] - 1. */
    int *column; /* [inputs]: the column of the data that each input reads. */
    int *start;  /* [nodes + 1]: node i receives edges start[i] to start[i + 1] - 1. */
    int *source; /* [edges], increasing within a node. */
    /* Hidden nodes apply ReLU with its kink rounded off: (z+r)^2/(4r) for |z| < r. May be 0. */
    float rounding;
} rr_graph;

static inline int rr_graph_inputs(const rr_graph *graph) {
    return graph->first[1];
}

static inline int rr_graph_nodes(const rr_graph *graph) {
    return graph->first[graph->layers];
}

static inline int rr_graph_edges(const rr_graph *graph) {
    return graph->start[rr_graph_nodes(graph)];
}

/* Where a node's bias stands among the parameters. */
static inline int rr_graph_bias(const rr_graph *graph, int node) {
    return rr_graph_edges(graph) + node - rr_graph_inputs(graph);
}

static inline int rr_graph_parameters(const rr_graph *graph) {
    return rr_graph_bias(graph, rr_graph_nodes(graph));
}

rr_graph rr_graph_copy(const rr_graph *graph);
void rr_graph_free(rr_graph *graph);

#endif
