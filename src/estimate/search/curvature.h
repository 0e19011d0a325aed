/* The Gauss-Newton model of the search's objective, on a block of parameters. */
#ifndef RR_ESTIMATE_SEARCH_CURVATURE_H
#define RR_ESTIMATE_SEARCH_CURVATURE_H

#include "estimate/search/search.h"

typedef struct {
    int order;
    int *which;      /* The block's parameters. */
    int *target;     /* The node that each feeds. */
    double *matrix;  /* J'J + ridge, column-major, lower triangle. */
    double *descent; /* J'r - ridge x weight. */
} rr_curvature;

/* Local. Marks the parameters of the next block: all that may move, or, past the cap on its order,
 * those around a run of neurons that differs from block to block. The caller frees the marks. */
unsigned char *rr_choose_block(rr_search *s);

/* Collective. Each rank forms its share's part of J'J. Parameters marked 1 come first, in order,
 * but for those that press on the box; then all marked 2. `trunk` has the same function as the
 * search's. */
rr_curvature rr_curvature_form(rr_search *s, const rr_trunk *trunk, const unsigned char *marks);
void rr_curvature_free(rr_curvature *c);

/* Collective. Factors the leading `order` rows and columns, damped, in the training's solver. */
bool rr_curvature_factor(rr_search *s, const rr_curvature *c, int order, double damping);

/* Local. rss + ridge |weights|^2. */
double rr_objective(const rr_search *s, const float *value, double rss);
/* Collective. The rss at other values of the parameters. */
double rr_trial_rss(rr_search *s, rr_pass *pass, float *value);

#endif
