/* The bumps behind Theorems 4.16 and 4.19: how high they can be within a class. Local. */
#ifndef RR_THEORY_BUMPS_H
#define RR_THEORY_BUMPS_H

#include "theory/classes.h"

/* Summing the derivatives exactly costs the square of their order. Past this one they are bounded
 * in closed form; such bumps are too low to matter. */
enum { RR_MOST_EXACT_ORDERS = 128 };

/* Bumps in one layer of a composition. Logs throughout, since beta, tau and J can all be large. */
typedef struct {
    int inputs; /* tau */
    int orders; /* k + 1, or 0 if log_seminorm stands for all of Gamma. */
    double beta, tail;
    double power;        /* ceil(beta) tail: the exponent of each factor 4u(1-u) in f0. */
    double log_integral; /* log I: of one factor squared. */

    double log_radius, log_cap; /* Of K, and of the largest amplitude that the next layer takes. */
    double log_side, log_gain;  /* What the layers below and above do to a bump. */
    double log_seminorm;        /* The last term of Gamma. */
    double log_derivatives[RR_MOST_EXACT_ORDERS]; /* log U_j, for j <= k. */
} rr_bumps;

void rr_bumps_init(rr_bumps *bumps, const rr_composition *g, int layer);

/* log Gamma(h), for J cells per axis. */
double rr_bumps_log_norm(const rr_bumps *bumps, double log_cells);
/* log b. It falls as J grows. */
double rr_bumps_log_height(const rr_bumps *bumps, double log_cells);

#endif
