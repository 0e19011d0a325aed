#include "theory/rates.h"

#include <math.h>

#include "base/memory.h"

/* Exponents this close are tied, so that rounding does not pick the bottleneck. */
constexpr double TIE = 1e-12;

static double holder_exponent(double beta, int inputs) {
    return 2 * beta / (2 * beta + inputs);
}

int rr_free_inputs(const rr_composition *g, int layer) {
    int inputs = g->t[layer];
    for (int i = 0; i <= layer; i++) inputs = RR_MIN(inputs, g->d[i]);
    return inputs;
}

rr_rates rr_composition_rates(const rr_composition *g) {
    rr_rates rates = {.bottleneck = -1, .exponent = NAN};
    double tail = 1, roughest = NAN;
    for (int i = g->layers - 1; i >= 0; i--) {
        rates.tail[i] = tail;
        rates.beta_star[i] = g->beta[i] * tail;
        rates.exponent = fmin(rates.exponent, holder_exponent(rates.beta_star[i], g->t[i]));
        roughest = fmin(roughest, rates.beta_star[i]);
        tail *= fmin(g->beta[i], 1);
    }
    for (int i = g->layers - 1; i >= 0; i--) {
        if (holder_exponent(rates.beta_star[i], g->t[i]) > rates.exponent * (1 + TIE)) continue;
        rates.bottleneck = i;
        rates.minimax |= rr_free_inputs(g, i) == g->t[i];
    }
    rates.unstructured_exponent = holder_exponent(roughest, g->d[0]);
    return rates;
}

double rr_composition_rate(const rr_composition *g, double n) {
    return exp(-rr_composition_rates(g).exponent * log(n));
}

bool rr_radius_known(const rr_composition *g) {
    for (int i = 0; i < g->layers; i++)
        if (g->beta[i] > RR_MAX_BETA) return false;
    return g->layers > 0 && g->radius > 0 && isfinite(g->radius);
}
