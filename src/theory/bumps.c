#include "theory/bumps.h"

#include <math.h>
#include <string.h>

#include "theory/rates.h"
#include "theory/sizes.h"

static double log_add(double a, double b) {
    const double larger = a > b ? a : b, gap = fabs(a - b);
    return gap < 40 ? larger + log1p(exp(-gap)) : larger;
}

/* Multiplies polynomials up to degree `order`, with coefficients as logs. They may be one array. */
static void multiply(double *product, const double *factor, int order) {
    for (int j = order; j > 0; j--) {
        double sum = product[j] + factor[0];
        for (int i = 1; i <= j; i++) sum = log_add(sum, product[j - i] + factor[i]);
        product[j] = sum;
    }
}

/* U_j sums the sups of the derivatives of order j of the product of tau factors. */
static void sum_derivatives(double *sums, int order, int inputs) {
    double factor[RR_MOST_EXACT_ORDERS];
    factor[0] = 0;
    for (int j = 1; j <= order; j++) factor[j] = factor[j - 1] + log(4.0 * (order + 2 - j));
    memcpy(sums, factor, (size_t)(order + 1) * sizeof *sums);
    for (int left = inputs - 1; left > 0; left /= 2) {
        if (left % 2) multiply(sums, factor, order);
        if (left > 1) multiply(factor, factor, order);
    }
}

static void bound_derivatives(rr_bumps *bumps) {
    const double p = ceil(bumps->beta);
    if (p > RR_MOST_EXACT_ORDERS) {
        /* U_j <= (4 p tau)^j, so Gamma is at most 3 (4 p tau)^p. */
        bumps->orders = 0;
        bumps->log_seminorm = log(3) + p * log(4 * p * bumps->inputs);
        return;
    }
    const int order = rr_taylor_order(bumps->beta);
    const double theta = bumps->beta - order;
    bumps->orders = order + 1;
    sum_derivatives(bumps->log_derivatives, order, bumps->inputs);
    bumps->log_seminorm = bumps->log_derivatives[order] + (1 - theta) * log(2) +
                          theta * log(4 * (bumps->inputs * p - order));
}

void rr_bumps_init(rr_bumps *bumps, const rr_composition *g, int layer) {
    const rr_rates rates = rr_composition_rates(g);
    bumps->inputs = rr_free_inputs(g, layer);
    bumps->beta = g->beta[layer];
    bumps->tail = rates.tail[layer];
    bumps->power = ceil(bumps->beta) * bumps->tail;
    const double r = 2 * bumps->power;
    bumps->log_integral = r * log(4) + 2 * lgamma(r + 1) - lgamma(2 * r + 2);

    /* Every other layer scales by c, which keeps its norm within K. */
    const double log_c = log(fmin(1, g->radius / 2));
    bumps->log_radius = log(g->radius);
    bumps->log_cap = layer + 1 < g->layers ? 0 : INFINITY;
    bumps->log_side = layer * log_c;
    bumps->log_gain = 0;
    for (int i = layer + 1; i < g->layers; i++) bumps->log_gain += rates.tail[i] * log_c;
    bound_derivatives(bumps);
}

double rr_bumps_log_norm(const rr_bumps *bumps, double log_cells) {
    const double log_h = bumps->log_side - log_cells;
    double sum = bumps->log_seminorm;
    for (int j = bumps->orders - 1; j >= 0; j--)
        sum = log_add(sum, bumps->log_derivatives[j] + (bumps->beta - j) * log_h);
    return sum;
}

double rr_bumps_log_height(const rr_bumps *bumps, double log_cells) {
    const double log_amplitude = bumps->log_radius + bumps->beta * (bumps->log_side - log_cells) -
                                 rr_bumps_log_norm(bumps, log_cells);
    return bumps->log_gain + bumps->tail * fmin(log_amplitude, bumps->log_cap);
}
