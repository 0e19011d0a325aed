/* A graph laid out for one build of the kernels. Private to this directory.
 *
 * The kernels vectorise across samples, so a sparse row needs no gather: each node owns a tile of
 * consecutive vectors, and an edge is one broadcast weight times its source's tile. */
#ifndef RR_KERNELS_SCHEDULE_H
#define RR_KERNELS_SCHEDULE_H

#include <stdint.h>

#include "kernels/graph.h"
#include "kernels/pass.h"

enum { RR_MOST_VECTORS = 8 };

typedef struct {
    int first, count; /* Its nodes. */
    size_t at;        /* Of its first tile, in bytes. */
    bool full;        /* Reads all of the layer before, and nothing else: a matrix product. */
    bool inlets;      /* Forms the gradients of its incoming edges itself. */
} rr_layer;

/* An edge as its source sees it. */
typedef struct {
    uint32_t target_at, parameter;
} rr_outlet;

typedef struct {
    const struct rr_kernels *kernels;
    const rr_graph *graph;
    int vectors; /* Per tile: 2, 4 or 8. */
    rr_layer *layers;
    uint32_t *source_at; /* Per edge. */
    char *tiles;
    void *product; /* A full layer's matrix product. */

    /* For training alone. Outlets leave out the edges of full layers, and inlets. */
    int *outlet_count;  /* Per node. */
    rr_outlet *outlets; /* Last layer first, as the backward pass meets them. */
    char *slopes;       /* Tiles of the rounded ReLU's derivative. */
    int sum_count;      /* Gradients are summed in the order of the backward pass: how many, */
    int *sum_owner;     /* of which parameters, */
    float *sums;        /* and the sums so far. */
    void *lanes;        /* Terms not yet in the sums, a vector each. */
} rr_schedule;

typedef struct rr_kernels {
    const char *name;
    int vector_bytes;
    void (*evaluate)(const rr_schedule *schedule, const double *parameters, int stride, size_t rows,
                     const double *x, double *out);
    double (*pass)(const rr_schedule *schedule, const float *parameters, const rr_table *table,
                   size_t first, size_t count, const rr_pass_output *output);
    void (*update)(const rr_adam *adam, const rr_adam_step *step);
    void (*multiply)(size_t count, const float *a, const float *b, float *product);
} rr_kernels;

const rr_kernels *rr_kernels_current(void);

/* Both borrow the graph. One for evaluation needs a strictly layered graph and keeps two layers of
 * tiles; one for training fits its tile to `batch` rows. */
rr_schedule rr_schedule_evaluation(const rr_graph *graph);
rr_schedule rr_schedule_training(const rr_graph *graph, size_t batch);
void rr_schedule_free(rr_schedule *schedule);

#endif
