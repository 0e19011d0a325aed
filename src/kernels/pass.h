/* Training kernels, in single precision: forward, backward and update. Everything is Local. */
#ifndef RR_KERNELS_PASS_H
#define RR_KERNELS_PASS_H

#include "kernels/graph.h"

/* No tile is longer, and arrays of parameters are padded to a multiple of RR_MOST_LANES. */
enum { RR_LONGEST_TILE = 128, RR_MOST_LANES = 16 };

/* A sample by columns. Each column, and y, goes on for RR_LONGEST_TILE rows past its end by
 * starting again, so that a run of rows may wrap round. */
typedef struct {
    size_t rows, stride;
    float *x, *y;
} rr_table;

/* What a pass writes; nullptr for what is not wanted. */
typedef struct {
    float *gradient; /* Per parameter, of half the sum of squared residuals. */
    /* The rest have `stride` floats per node, at least the rows rounded up to RR_LONGEST_TILE. */
    size_t stride;
    float *residual;    /* y minus the output. */
    float *activity;    /* Each node's value. */
    float *sensitivity; /* The output's derivative in each node's bias; excludes `gradient`. */
} rr_pass_output;

typedef struct rr_pass rr_pass;

/* Borrows the graph, which has one output and no hidden node without an outgoing edge. Passes will
 * be of about `batch` rows. */
rr_pass *rr_pass_create(const rr_graph *graph, size_t batch);
void rr_pass_destroy(rr_pass *pass);
/* Returns the sum of squared residuals over `count` rows from `first`, wrapping round. */
double rr_pass_run(rr_pass *pass, const float *parameters, const rr_table *table, size_t first,
                   size_t count, const rr_pass_output *output);

/* Arrays per parameter, from rr_parameter_array. */
typedef struct {
    size_t count;
    float *value, *gradient, *mean, *square;
    float *penalty; /* The share of the step's threshold that each parameter pays. */
    float *total;   /* Running sum of the values. */
} rr_adam;

typedef struct {
    float gradient_scale, rate;
    float square_scale; /* Undoes the start from zero of `square`. */
    float threshold;    /* Soft threshold: the proximal step of an L1 penalty. */
    float decay;        /* The proximal step of an L2 penalty. */
    float limit;        /* Values are projected on [-limit, limit]. */
} rr_adam_step;

constexpr float RR_ADAM_MEAN_MEMORY = 0.9f;
constexpr float RR_ADAM_SQUARE_MEMORY = 0.99f;

float *rr_parameter_array(size_t count);
void rr_adam_update(const rr_adam *adam, const rr_adam_step *step);

/* product[i] = a[i] b[i]. */
void rr_multiply(size_t count, const float *a, const float *b, float *product);

#endif
