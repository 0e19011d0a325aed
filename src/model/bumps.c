#include "model/bumps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

enum { MAX_ORDER = RR_MAX_BUMP_BETA + 1 };

/* phi climbs from the wall of its cell by the step S, with S' = steepness (4r(1-r))^(order-1), and
 * is 1 from 1/ramps away. Ramps shorten with t, so that a product of t does not become a needle. */
typedef struct {
    int order;
    double ramps, steepness;
    double series[MAX_ORDER]; /* S(r) = 1/2 + (z/2) sum_k series[k] (1 - z^2)^k, z = 2r - 1. */
} profile;

typedef struct {
    profile phi;
    double beta;
    int levels;
    double height[RR_MAX_LEVELS];
    uint32_t signs[RR_MAX_LEVELS];
    double shift[]; /* [levels][t] */
} bumps;

static profile profile_for(int inputs, double beta) {
    profile phi = {.order = RR_MAX(2, (int)ceil(beta)), .ramps = RR_MAX(2, inputs), .series = {1}};
    for (int k = 1; k < phi.order; k++) phi.series[k] = phi.series[k - 1] * (2 * k - 1) / (2 * k);
    phi.steepness = (2 * phi.order - 1) * phi.series[phi.order - 1];
    return phi;
}

static inline double step(const profile *phi, int order, double z) {
    const double gap = 1 - z * z;
    double sum = phi->series[order - 1];
    for (int k = order - 2; k >= 0; k--) sum = sum * gap + phi->series[k];
    return 0.5 + 0.5 * z * sum;
}

/* Returns y less its nearest integer, the cell, which goes into the hash behind the sign. */
static inline double enter_cell(double y, uint32_t *hash) {
    const double rounder = 0x1.8p52, rounded = y + rounder;
    uint64_t cell;
    memcpy(&cell, &rounded, sizeof cell);
    const uint32_t mixed = (*hash ^ (uint32_t)cell) * 0x9e3779b1U;
    *hash = mixed ^ mixed >> 15;
    return y - (rounded - rounder);
}

static inline double sign_of(uint32_t hash) {
    hash *= 0x85ebca6bU;
    return ((int32_t)((hash ^ hash >> 13) * 0xc2b2ae35U) >> 31) | 1;
}

/* z at an offset from the cell's centre: 2 min(r, 1) - 1, written without a branch. */
static inline double climb(const profile *phi, double offset) {
    const double r = (0.5 - fabs(offset)) * phi->ramps;
    return r - fabs(r - 1);
}

/* The products over the inputs so far, at one level. */
typedef struct {
    double zoom, height;
    uint32_t signs;
    double value[RR_BLOCK];
    uint32_t hash[RR_BLOCK];
} level;

/* These two are always inlined with constant `order`, `first` and `last`, so that the loop has no
 * branch and vectorises. The last factor adds the level to `out`. */
[[gnu::always_inline]] static inline void
take_factor(const profile *restrict phi, int order, bool first, bool last, const double *restrict u,
            double shift, size_t count, level *restrict at, double *restrict out) {
    for (size_t k = 0; k < count; k++) {
        uint32_t hash = first ? at->signs : at->hash[k];
        const double offset = enter_cell(at->zoom * u[k] + shift, &hash);
        const double z = first && last ? 1 - 4 * fabs(offset) : climb(phi, offset);
        const double value = (first ? at->height : at->value[k]) * step(phi, order, z);
        if (last)
            out[k] += sign_of(hash) * value;
        else
            at->value[k] = value, at->hash[k] = hash;
    }
}

[[gnu::always_inline]] static inline void add_levels(const rr_component *component, int order,
                                                     const double *in, size_t count, double *out) {
    const bumps *b = component->state;
    const int t = component->reads;
    const double *shift = b->shift;
    level at;
    at.zoom = 1;
    for (int j = 0; j < b->levels; j++, at.zoom *= 2) {
        at.height = b->height[j];
        at.signs = b->signs[j];
        for (int i = 0; i < t; i++, shift++) {
            const double *u = in + (size_t)component->input[i] * RR_BLOCK;
            if (t == 1)
                take_factor(&b->phi, order, true, true, u, *shift, count, &at, out);
            else if (i == 0)
                take_factor(&b->phi, order, true, false, u, *shift, count, &at, out);
            else if (i < t - 1)
                take_factor(&b->phi, order, false, false, u, *shift, count, &at, out);
            else
                take_factor(&b->phi, order, false, true, u, *shift, count, &at, out);
        }
    }
}

/* No multiply-add is fused, so each clone gives the same bits. */
#ifdef __x86_64__
[[gnu::target_clones("avx512f", "avx2", "default")]]
#endif
static void evaluate(const rr_component *component, const double *in, size_t count, double *out) {
    const int order = ((const bumps *)component->state)->phi.order;
    memset(out, 0, count * sizeof *out);
    if (order == 2)
        add_levels(component, 2, in, count, out);
    else if (order == 3)
        add_levels(component, 3, in, count, out);
    else if (order == 4)
        add_levels(component, 4, in, count, out);
    else
        add_levels(component, order, in, count, out);
}

/* Leibniz's rule on (2u)^power (2 - 2u)^power. */
double rr_hump_derivative(int power, int order, double u) {
    double sum = 0, ways = 1;
    for (int left = 0; left <= order; ways = ways * (order - left) / (left + 1), left++) {
        double term = ways;
        for (int i = 0; i < power; i++) {
            term *= i < left ? 2 * (power - i) : 2 * u;
            term *= i < order - left ? -2 * (power - i) : 2 - 2 * u;
        }
        sum += term;
    }
    return sum;
}

static double derivative(const rr_component *component, const double *point, const int *order) {
    const bumps *b = component->state;
    const profile *phi = &b->phi;
    const double *shift = b->shift;
    double sum = 0, zoom = 1, height = 1, decay = exp2(-b->beta);
    for (int i = 0; order && i < component->reads; i++) decay = ldexp(decay, order[i]);
    for (int j = 0; j < b->levels; j++, zoom *= 2, height *= decay) {
        uint32_t hash = b->signs[j];
        double value = height;
        for (int i = 0; i < component->reads; i++, shift++) {
            const double offset = enter_cell(zoom * point[i] + *shift, &hash),
                         z = climb(phi, offset);
            if (!order || !order[i])
                value *= step(phi, phi->order, z);
            else
                value *= phi->steepness * pow(-copysign(phi->ramps, offset), order[i]) *
                         rr_hump_derivative(phi->order - 1, order[i] - 1, (z + 1) / 2);
        }
        sum += sign_of(hash) * value;
    }
    return sum;
}

void rr_bumps_draw(rr_component *component, double beta, int levels, uint64_t key) {
    static const rr_component_kind kind = {evaluate, derivative, free};
    const size_t shifts = (size_t)levels * (size_t)component->reads;
    bumps *b = rr_resize(component->state, sizeof *b + shifts * sizeof(double), 1);
    *b = (bumps){.phi = profile_for(component->reads, beta), .beta = beta, .levels = levels};
    rr_stream stream = rr_stream_open(key, 0);
    const double decay = exp2(-beta);
    double *shift = b->shift;
    for (int j = 0; j < levels; j++) {
        b->height[j] = j ? b->height[j - 1] * decay : 1;
        b->signs[j] = (uint32_t)rr_random_bits(&stream);
        for (int i = 0; i < component->reads; i++) *shift++ = rr_random_uniform(&stream);
    }
    component->kind = &kind;
    component->state = b;
}

/* a *= b, for power series cut after `degree`; a and b may be one. */
static void multiply(double *a, const double *b, int degree) {
    for (int m = degree; m >= 0; m--) {
        double sum = 0;
        for (int i = 0; i <= m; i++) sum += a[i] * b[m - i];
        a[m] = sum;
    }
}

/* For one bump: total[m] bounds the sum of the sups of its derivatives of degree m <= k. Returns a
 * bound on the sum of the Lipschitz constants of those of degree k. */
static double bound_derivatives(const profile *phi, int inputs, int k, double *total) {
    double own[MAX_ORDER] = {1, phi->steepness * phi->ramps}, square[MAX_ORDER];
    for (int m = 2; m <= k + 1; m++) own[m] = own[m - 1] * phi->ramps * 4 * (phi->order - m + 1);
    memcpy(square, own, sizeof own);
    for (int m = 0; m <= k; m++) total[m] = m == 0;
    for (int others = inputs - 1; others; others /= 2, multiply(square, square, k))
        if (others % 2) multiply(total, square, k);
    double lipschitz = 0;
    for (int m = 0; m <= k; m++) lipschitz += inputs * total[m] * own[k + 1 - m];
    multiply(total, own, k);
    return lipschitz;
}

static double geometric_sum(double log2_ratio, int terms) {
    return expm1(terms * log2_ratio * M_LN2) / expm1(log2_ratio * M_LN2);
}

/* Level j changes by at most 2^(-j theta) min(swing, lipschitz 2^j h) over a distance h. The sum
 * over j, divided by h^theta, is largest at an h where one of the minima switches. */
static double bound_seminorm(double swing, double lipschitz, double theta, int levels) {
    const double decay = exp2(-theta);
    double coarser = 0, largest = 0;
    for (int j = 0; j < levels; j++, coarser = (coarser + 1) / (2 * decay))
        largest = fmax(largest, coarser + geometric_sum(-theta, levels - j));
    return largest * pow(swing, 1 - theta) * pow(lipschitz, theta);
}

rr_bump_sizes rr_bumps_sizes(int inputs, double beta, int levels) {
    enum { NODES = 32 };
    const profile phi = profile_for(inputs, beta);
    const int k = (int)ceil(beta) - 1;
    double total[MAX_ORDER], square = 0;
    const double lipschitz = bound_derivatives(&phi, inputs, k, total);
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): beta is positive. */
    double norm = bound_seminorm(2 * total[k], lipschitz, beta - k, levels);
    for (int m = 0; m <= k; m++) norm += total[m] * geometric_sum(m - beta, levels);
    for (int i = 0; i < NODES; i++) {
        const double value = step(&phi, phi.order, (2 * i + 1.0) / NODES - 1);
        square += value * value / NODES;
    }
    const double level_square = pow(1 - 2 * (1 - square) / phi.ramps, inputs);
    return (rr_bump_sizes){geometric_sum(-beta, levels), norm,
                           sqrt(level_square * geometric_sum(-2 * beta, levels))};
}
