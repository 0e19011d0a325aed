/* The composed network of Theorem 4.15: the rescaling (4.21), Lemma 4.17 and the sizes.
 * Everything is Local. Arrays have one item per layer of the composition. */
#ifndef RR_THEORY_COMPOSE_H
#define RR_THEORY_COMPOSE_H

#include "theory/classes.h"
#include "theory/sizes.h"

/* [A, A + w] of (4.21). */
typedef struct {
    double start, length;
} rr_span;

/* h_i(u) = (g_i(input.start + input.length u) - output.start) / output.length */
typedef struct {
    rr_span input, output;
    double radius;    /* Q_i: bounds the Hoelder norm of each component of h_i. */
    double lipschitz; /* Lip_i: |h_i(u) - h_i(v)| <= Lip_i |u - v|^min(beta_i, 1). */
} rr_unit_layer;

/* (4.21) for one layer whose components have Hoelder norm at most `radius`. */
rr_unit_layer rr_rescale_layer(double beta, double radius, rr_span input, rr_span output);

/* (4.21) for every layer. inputs[i] holds the inputs of layer i, and inputs[0] is not read.
 * nullptr stands for [-K, K] throughout, which holds for the whole class. */
void rr_rescale_composition(const rr_composition *g, const rr_span *inputs, rr_unit_layer *layers);

/* Lemma 4.17: the error of the composition, from the error of each rescaled layer. */
double rr_composed_error(const rr_composition *g, const rr_unit_layer *layers,
                         const double *errors);

/* The composed network, from the size of one component of each layer. */
rr_size rr_join_components(const rr_composition *g, const rr_unit_layer *layers,
                           const rr_size *components);

/* The same, with the components of Theorem 4.5 for (t_i, beta_i, Q_i). */
rr_size rr_composed_size(const rr_composition *g, const rr_unit_layer *layers,
                         const rr_resolution *resolutions);

/* The m that balances the two parts of Theorem 4.5's error, up to a constant. */
int rr_precision_for_cells(int d, double beta, double cells);

/* The (M_i, m_i) that attain the rate of Theorem 4.15 at sample size n, in the full form. */
void rr_resolutions_for_sample(const rr_composition *g, double n, rr_resolution *resolutions);

#endif
