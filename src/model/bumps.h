/* Random-sign bumps at every scale: on R^t,
 *     sum over levels j of 2^(-j beta) sign(j, cell) prod_i phi(2^j u_i + shift(j, i) - cell_i).
 * docs/targets.md defines phi and proves the bounds. */
#ifndef RR_MODEL_BUMPS_H
#define RR_MODEL_BUMPS_H

#include "model/drawn.h"

/* What holds whatever the signs and shifts. */
typedef struct {
    double sup, norm; /* Bounds on the values and on the Hoelder norm. */
    double rms;       /* Over the draws. */
} rr_bump_sizes;

rr_bump_sizes rr_bumps_sizes(int inputs, double beta, int levels);

/* Makes the component, whose `reads` is set, a sum of bumps. Fewer levels are the same levels. */
void rr_bumps_draw(rr_component *component, double beta, int levels, uint64_t key);

/* The derivative of the given order of (4u(1-u))^power at u in [0,1]. */
double rr_hump_derivative(int power, int order, double u);

#endif
