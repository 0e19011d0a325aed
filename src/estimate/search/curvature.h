/* The Gauss-Newton model of the search's objective, on a block of parameters. */
#ifndef RR_ESTIMATE_SEARCH_CURVATURE_H
#define RR_ESTIMATE_SEARCH_CURVATURE_H

#include "estimate/search/search.h"

typedef struct {
    int order;
    int *which;     /* The block's parameters. */
    int *target;    /* The node that each feeds. */
    int output;     /* The node. */
    double *matrix; /* J'J + ridge, column-major, lower triangle. */
} rr_curvature;

/* Local. Marks the parameters of the next block: all that may move, or, past the cap on its order,
 * those around a run of neurons that differs from block to block. The caller frees the marks. */
unsigned char *rr_choose_block(rr_search *s);

/* Collective. Each rank forms its share's part of J'J. Parameters marked 1 come first, then those
 * marked 2. `trunk` has the same function as the search's. */
rr_curvature rr_curvature_form(rr_search *s, const rr_trunk *trunk, const unsigned char *marks);
/* Collective. Replaces `c`, which may be empty, by the curvature of the next block. */
void rr_curvature_renew(rr_search *s, rr_curvature *c);
void rr_curvature_free(rr_curvature *c);

/* Local. Drops the rows and columns that are not marked. */
void rr_curvature_keep(rr_curvature *c, const bool *keep);
/* Local. Finishes a draft of c's trunk, whose `size` parameters it may only have cut, and makes `c`
 * that of the result. */
rr_trunk rr_curvature_carry(rr_curvature *c, rr_draft *draft, int size);

/* Local. J'r - ridge x weight over the block, given the gradient of a pass. */
void rr_curvature_descent(const rr_search *s, const rr_curvature *c, const rr_trunk *trunk,
                          const float *gradient, double *descent);
/* Collective. Factors the leading `order` rows and columns, damped, in the training's solver. */
bool rr_curvature_factor(rr_search *s, const rr_curvature *c, int order, double damping);

#endif
