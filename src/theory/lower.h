/* Lower bounds: on the risk of every estimator (Theorem 4.16) and on the approximation error of a
 * class of networks (Theorem 4.19). Everything is Local, and needs rr_radius_known. */
#ifndef RR_THEORY_LOWER_H
#define RR_THEORY_LOWER_H

#include "theory/classes.h"

typedef struct {
    double n, sigma;                  /* Normal noise; sigma may be 0. */
    double density_low, density_high; /* Of the design on the unit cube; 1 and 1 if uniform. */
    double sup_bound;                 /* Admits only f0 with |f0| below it; INFINITY admits all. */
} rr_experiment;

/* The least favourable functions. The first `inputs` coordinates are cut into `cells` cells each;
 * with u_j the position within the cell and a fair bit omega per cell,
 *     f(x) = omega height prod_j (4 u_j (1 - u_j))^power. */
typedef struct {
    double risk;       /* LB(i,J): no estimator's risk, averaged over the bits, is smaller. */
    int layer;         /* i */
    int inputs;        /* tau */
    double cells;      /* J; can pass 2^63. */
    double height;     /* b' */
    double power;      /* ceil(beta_i) tail_i */
    double max_height; /* b: the highest bump that stays in the class. */
    double log_norm;   /* log Gamma(h) */
} rr_least_favourable;

/* Theorem 4.16, maximised over the layers and J = ceil(1.05^j). */
rr_least_favourable rr_minimax_lower_bound(const rr_composition *g,
                                           const rr_experiment *experiment);
/* Theorem 4.16 at one layer and one J. */
rr_least_favourable rr_minimax_lower_bound_at(const rr_composition *g,
                                              const rr_experiment *experiment, int layer,
                                              double cells);

typedef struct {
    double error; /* Some f0 in the class is at least this far from every network, in sup norm. */
    double cells; /* J */
} rr_approximation_floor;

/* Theorem 4.19, by counting, for networks of depth at most L. The clip is not read. */
rr_approximation_floor rr_approximation_lower_bound(const rr_composition *g,
                                                    const rr_class *networks);

#endif
