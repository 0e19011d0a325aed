#include "theory/oracle.h"

#include <math.h>

/* Theorem 4.6 is stated for sigma = 1 <= F; rescaling puts max(F, sigma) in place of F. */
static double printed_scale(const rr_oracle *oracle) {
    return isnan(oracle->clip + oracle->sigma) ? NAN : fmax(oracle->clip, oracle->sigma);
}

static double printed_variance(const rr_oracle *oracle) {
    const double scale = printed_scale(oracle);
    return scale * scale * (18 * oracle->entropy + 72) / oracle->n;
}

static double printed_rounding(const rr_oracle *oracle) {
    return 32 * oracle->delta * printed_scale(oracle);
}

double rr_oracle_complexity(const rr_oracle *oracle) {
    return printed_variance(oracle) + printed_rounding(oracle);
}

double rr_oracle_printed(const rr_oracle *oracle, double excess, double epsilon) {
    const double bias = excess + printed_rounding(oracle), variance = printed_variance(oracle);
    if (isnan(epsilon)) epsilon = 2 / (1 + sqrt(1 + 8 * bias / variance));
    return (1 + epsilon) * (1 + epsilon) * (bias + variance / epsilon);
}

/* Minimises (u + ratio) / (1 - exp(-u (1 - noise u))), which is (O2) in u = 4 F^2 lambda. It is
 * linear over concave, so its one stationary point is the minimum. */
static double best_tilt(double ratio, double noise) {
    ratio = fmin(fmax(ratio, 1e-200), 1e100);
    /* The stationary point to second order in u, then Newton's method. */
    double u = 1 / (noise + sqrt(noise * noise + (0.5 + noise) / ratio));
    if (ratio < 1e-12) return u;
    if (u > 1) u = fmin(u, log1p(ratio + u));
    for (int iteration = 0; iteration < 40; iteration++) {
        const double growth = expm1(u * (1 - noise * u)), slope = 1 - 2 * noise * u;
        const double step =
            (growth - (u + ratio) * slope) / (slope * growth + 2 * noise * (u + ratio));
        u = fmin(u - fmax(fmin(step, u / 2), -u), 0.5 / noise);
        if (!(fabs(step) > 1e-4 * u)) break;
    }
    return u;
}

double rr_oracle_sharp(const rr_oracle *oracle, double excess, double lambda) {
    const double clip = oracle->clip, range = 4 * clip * clip;
    const double noise = 2 * oracle->sigma * oracle->sigma / range;
    const double bias = excess + oracle->delta * (4 * clip + 2 * oracle->sigma);
    const double variance = range * oracle->entropy / oracle->n;
    const double u = isnan(lambda) ? best_tilt(variance / bias, noise) : range * lambda;
    if (!(noise * u < 1)) return NAN;
    return (u * bias + variance) / -expm1(-u * (1 - noise * u)) + 4 * clip * oracle->delta;
}

/* (1 + epsilon) (bias + variance / epsilon), which is least at epsilon^2 = variance / bias. */
static double trade_off(double bias, double variance, double epsilon) {
    if (isnan(epsilon)) return bias + variance + 2 * sqrt(bias) * sqrt(variance);
    return (1 + epsilon) * (bias + variance / epsilon);
}

double rr_oracle_empirical(const rr_oracle *oracle, double excess, double epsilon) {
    const double variance = 2 * oracle->sigma * oracle->sigma * oracle->entropy / oracle->n;
    const double rounding = oracle->delta * (8 * oracle->clip + 2 * oracle->sigma);
    return trade_off(excess + variance + rounding, variance, epsilon);
}

double rr_oracle_transfer(const rr_oracle *oracle, double empirical_risk, double epsilon) {
    const double clip = oracle->clip;
    return trade_off(empirical_risk + 8 * clip * oracle->delta,
                     4 * clip * clip * oracle->entropy / oracle->n, epsilon);
}

double rr_normal_maximum(double log_count) {
    return 3 * log_count + 1;
}
