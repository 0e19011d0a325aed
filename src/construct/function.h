/* A function to approximate: the composition g_q o ... o g_0 of (4.18), given by callbacks. */
#ifndef RR_CONSTRUCT_FUNCTION_H
#define RR_CONSTRUCT_FUNCTION_H

#include <stddef.h>

#include "model/model.h"
#include "theory/classes.h"

typedef struct {
    rr_interval domain; /* Of each input; [0,1] in layer 0. */
    double radius;      /* Bounds the Hoelder norm of each component; NaN if unknown. */
    bool exact;         /* `component` gives derivatives; else they are taken numerically. */
    bool sum; /* Each component is a multiple of the sum of its inputs, and is built exactly. */
} rr_function_layer;

typedef struct {
    rr_composition shape; /* No error bound is claimed if its radius is NaN. */
    rr_function_layer layer[RR_MAX_LAYERS];
    double sup; /* At least |f|; the network's output is clipped there. May be infinite. */

    void *context;
    /* How many of its layer's inputs a component reads, at most t_i, and which (borrowed). */
    int (*reads)(void *context, int layer, int component, const int **inputs);
    /* D^order of a component, or its value if `order` is nullptr. Both arrays follow `reads`. */
    double (*component)(void *context, int layer, int component, const double *x, const int *order);
    /* The whole function at x, which is [count][d_0]. */
    void (*evaluate)(void *context, size_t count, const double *x, double *values);
} rr_function;

/* Local. The model must outlive the function. RR_BAD_INPUT if its components are not known. */
rr_status rr_function_of_model(rr_model *model, const rr_facts *facts, rr_function *function,
                               rr_error *err);

/* A function on [0,1]^inputs that gives values only. */
typedef struct {
    int inputs;
    double (*value)(void *context, const double *x);
    void *context;
} rr_callback;

/* Local. In the Hoelder ball C(beta, inputs, radius); the radius may be NaN. The callback must
 * outlive the function. */
rr_function rr_function_of_callback(rr_callback *callback, double beta, double radius);

static inline int rr_function_components(const rr_function *function, int layer) {
    return layer + 1 < function->shape.layers ? function->shape.d[layer + 1] : 1;
}

/* The interval that (4.21) maps to [0,1] after a layer. The last layer's is left as it is. */
static inline rr_interval rr_function_range(const rr_function *function, int layer) {
    return layer + 1 < function->shape.layers ? function->layer[layer + 1].domain
                                              : (rr_interval){0, 1};
}

#endif
