/* Taylor coefficients of one component, from its derivatives or from its values alone. Local. */
#ifndef RR_CONSTRUCT_TAYLOR_H
#define RR_CONSTRUCT_TAYLOR_H

#include "base/status.h"
#include "construct/function.h"
#include "construct/monomials.h"

/* Without exact derivatives, those of a polynomial through nearby points of the domain stand in. */
typedef struct {
    int surplus; /* Its degree, less the highest order wanted. */
    double step; /* The spacing of its points, as a share of the domain's side. */
} rr_stencil;

typedef struct {
    const rr_function *function;
    int layer, component;
    int inputs;       /* At least 1: a constant is taken to read input 0. */
    const int *reads; /* [inputs] */
    int count;        /* Of the coefficients wanted: the first in `terms`. */
    bool numerical;
    rr_stencil stencil;
    rr_monomials terms;
    double *coefficients, *point, *offsets, *line;
} rr_taylor;

/* The spacing at which rounding and truncation balance, but fine enough for a function that is
 * rough at the scale of a grid of `cells`. */
rr_stencil rr_stencil_for(int degree, int surplus, int cells);

rr_taylor rr_taylor_create(const rr_function *function, int layer, int component, int degree,
                           rr_stencil stencil);
void rr_taylor_free(rr_taylor *taylor);

/* Sets coefficients[i] to D^a G(u) / a! for term i = x^a, where G is the component with its domain
 * mapped to the unit cube. RR_BAD_INPUT, naming the point, if one is not finite. */
rr_status rr_taylor_at(rr_taylor *taylor, const double *u, rr_error *err);

/* "the function", or which component of which layer; the caller frees it. */
char *rr_taylor_name(const rr_taylor *taylor);

#endif
