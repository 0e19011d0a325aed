/* Effective smoothness and rates of convergence, (4.19) and (4.20). Everything is Local. */
#ifndef RR_THEORY_RATES_H
#define RR_THEORY_RATES_H

#include "theory/classes.h"

typedef struct {
    double tail[RR_MAX_LAYERS];      /* The product of min(beta_l, 1) over the layers above. */
    double beta_star[RR_MAX_LAYERS]; /* beta_i tail_i */
    int bottleneck;                  /* The first layer that attains the exponent. */
    double exponent;                 /* The rate is n^-exponent. */
    double unstructured_exponent;    /* For d_0 inputs and the smoothness of f0 as a whole. */
    bool minimax;                    /* Whether the side condition of Theorem 4.16 holds. */
} rr_rates;

/* Where no class is declared, the exponents are NaN and the bottleneck is -1. */
rr_rates rr_composition_rates(const rr_composition *g);

/* n^-exponent: the square of the chapter's epsilon*_n. NaN where no class is declared. */
double rr_composition_rate(const rr_composition *g, double n);

/* tau of Theorem 4.16: how many of the layer's t inputs can vary independently. */
int rr_free_inputs(const rr_composition *g, int layer);

/* Whether the explicit bounds apply: a class is declared, with its K and no beta past the limit. */
bool rr_radius_known(const rr_composition *g);

#endif
