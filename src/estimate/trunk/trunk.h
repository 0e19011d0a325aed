/* The network that training works on: single precision, free in scale, with edges that may skip
 * layers. Its shape changes through a draft. Everything here is Local. */
#ifndef RR_ESTIMATE_TRUNK_TRUNK_H
#define RR_ESTIMATE_TRUNK_TRUNK_H

#include "kernels/graph.h"

/* Every node lies on a path from an input to the one output, and in the earliest layer it can. */
typedef struct {
    rr_graph graph;
    float *value; /* From rr_parameter_array. */
} rr_trunk;

rr_trunk rr_trunk_copy(const rr_trunk *trunk);
void rr_trunk_free(rr_trunk *trunk);
/* Frees *trunk and puts `next` in its place. */
void rr_trunk_replace(rr_trunk *trunk, rr_trunk next);

static inline int rr_trunk_output(const rr_trunk *trunk) {
    return rr_graph_nodes(&trunk->graph) - 1;
}

static inline int rr_trunk_size(const rr_trunk *trunk) {
    return rr_graph_parameters(&trunk->graph);
}

/* The node that each parameter feeds. The caller frees it. */
int *rr_trunk_targets(const rr_trunk *trunk);
/* z = the node's affine input on `rows` rows, given each node's values `stride` apart. */
void rr_trunk_affine(const rr_trunk *trunk, int node, const float *activity, size_t stride,
                     size_t rows, float *z);

static inline float rr_activate(float rounding, float z) {
    if (z >= rounding) return z;
    return z <= -rounding ? 0 : (z + rounding) * (z + rounding) / (4 * rounding);
}

enum { RR_NEURON = -1, RR_NEW_PARAMETER = -1 };

/* `origin` is the parameter's index in the trunk that the draft came from. */
typedef struct {
    int column; /* Of the data, or RR_NEURON. */
    float bias;
    int origin;
} rr_node;

typedef struct {
    int from, to;
    float weight;
    int origin;
    bool cut;
} rr_link;

/* Any acyclic graph, in any order. */
typedef struct {
    rr_node *nodes;
    rr_link *links;
    size_t node_count, node_capacity, link_count, link_capacity;
    int output;
    float rounding;
} rr_draft;

/* The output alone. */
rr_draft rr_draft_empty(float rounding);
/* Nodes and links keep the trunk's numbers. */
rr_draft rr_draft_of(const rr_trunk *trunk);
int rr_draft_node(rr_draft *draft, int column, float bias);
/* The node that reads a column, added if need be. */
int rr_draft_input(rr_draft *draft, int column);
void rr_draft_link(rr_draft *draft, int from, int to, float weight);

/* Frees the draft and returns the same function as a trunk: idle nodes are dropped, constant ones
 * folded into biases, parallel links added up. *origin, if asked for, gets each parameter's origin;
 * the caller frees it. */
rr_trunk rr_draft_finish(rr_draft *draft, int **origin);

/* The weighted mean of several trunks with the same rounding. */
rr_trunk rr_trunk_mean(const rr_trunk *trunks, const double *weights, int count);

#endif
