/* Lemma 4.7: the blend Pf = M^d sum_l Tay_l hat_l of a component's Taylor polynomials at the grid's
 * nodes. The component is taken as h_i of (4.21), from cube to cube. Local. */
#ifndef RR_CONSTRUCT_BLEND_H
#define RR_CONSTRUCT_BLEND_H

#include "base/status.h"
#include "construct/function.h"
#include "construct/monomials.h"

/* {0} is an empty value that may be freed. */
typedef struct {
    int inputs, cells;
    const int *reads; /* [inputs], borrowed from the function. */
    size_t nodes;
    rr_monomials terms;
    double *coefficients; /* [nodes][terms.count]: the c_g of Lemma 4.11. */
    double *work;
} rr_blend;

/* Degree 0 interpolates the values at the nodes. A sum needs no grid: its blend has 0 cells and two
 * coefficients, the bias and the one weight. Free the blend whatever the status. */
rr_status rr_blend_create(const rr_function *function, int layer, int component, int degree,
                          int cells, rr_blend *blend, rr_error *err);
void rr_blend_free(rr_blend *blend);

/* u holds all the inputs of the layer, in [0,1]. */
double rr_blend_at(rr_blend *blend, const double *u);
/* About how many multiplications that takes. */
double rr_blend_terms(const rr_blend *blend);

#endif
