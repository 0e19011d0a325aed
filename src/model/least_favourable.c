/* The functions behind the lower bound of Theorem 4.16, as members of their class: layers before
 * the chosen one shrink tau coordinates by c, that one sums bumps, and those after it take
 * u to c u^min(beta,1). */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "model/bumps.h"
#include "model/family.h"
#include "theory/lower.h"

typedef struct {
    double cells, density; /* Cells per axis, and per unit of length. */
    int power;
    uint64_t key;
} grid;

/* At the point whose coordinate i is point[i * stride]. */
static double bump_at(const rr_component *g, const double *point, size_t stride, const int *order) {
    const grid *state = g->state;
    uint64_t bit = state->key;
    double value = 1;
    for (int i = 0; i < g->reads; i++) {
        const double y = point[(size_t)i * stride] * state->density;
        const double cell = fmin(floor(y), state->cells - 1), u = y - cell;
        if (!(cell >= 0 && u <= 1)) return 0;
        bit = rr_key_number(bit, cell);
        value *= rr_hump_derivative(state->power, order ? order[i] : 0, u);
        if (order) value *= pow(state->density, order[i]);
    }
    return bit & 1 ? value : 0;
}

static void evaluate_bumps(const rr_component *g, const double *in, size_t count, double *out) {
    for (size_t k = 0; k < count; k++) out[k] = bump_at(g, in + k, RR_BLOCK, nullptr);
}

static double differentiate_bumps(const rr_component *g, const double *point, const int *order) {
    return bump_at(g, point, 1, order);
}

/* The exponent is below 1, so no derivative is asked for. */
static double root_at(const rr_component *g, const double *point, const int *) {
    return pow(*point, *(const double *)g->state);
}

static void evaluate_root(const rr_component *g, const double *in, size_t count, double *out) {
    for (size_t k = 0; k < count; k++) out[k] = root_at(g, in + k, nullptr);
}

static const rr_component_kind bumps_kind = {evaluate_bumps, differentiate_bumps, free},
                               root_kind = {evaluate_root, root_at, free};

rr_status rr_least_favourable_shape(const rr_checker *c) {
    RR_CHECK(rr_family_declared_class(c, 1, 0));
    return rr_family_check_bump_class(c);
}

rr_status rr_least_favourable_bound(const rr_checker *c) {
    const rr_noise *noise = &c->problem->noise;
    rr_facts *facts = c->facts;
    if (noise->law != RR_NOISE_NORMAL || noise->relative_to != RR_SIGNAL_NONE ||
        !(facts->noise_scale > 0))
        return RR_CLASH(c, "family", "least-favourable needs normal noise of a fixed sd above 0");
    if (isnan(facts->density_low))
        return RR_CLASH(c, "family", "least-favourable needs a design with a bounded density");
    const double radius = c->problem->target.radius;
    if (facts->composition.layers > 1 && radius < 1)
        return RR_CLASH(c, "K", "these compositions need K of at least 1, not %g", radius);
    facts->sup = facts->composition.radius = isnan(radius) ? 1 : radius;
    facts->row_seconds += 20e-9 * facts->composition.t[0];
    return RR_OK;
}

void rr_least_favourable_draw(const rr_problem *, const rr_facts *facts, uint64_t key, double n,
                              rr_drawn *f) {
    const rr_composition *g = &facts->composition;
    const rr_least_favourable worst = rr_minimax_lower_bound(
        g, &(rr_experiment){n, facts->sigma, facts->density_low, facts->density_high, INFINITY});
    const double shrink = fmin(1, g->radius / 2);
    double height = worst.height; /* Of the values that leave layer i. */
    rr_drawn_create(f, g->layers, g->d);
    for (int i = g->layers - 1; i >= 0; i--) {
        rr_layer *layer = &f->layer[i];
        layer->about.range = (rr_interval){0, i < g->layers - 1 ? 1 : g->radius};
        layer->about.radius = g->radius;
        layer->about.exact = true;
        layer->wiring = RR_NEW(int, (size_t)worst.inputs);
        for (int k = 0; k < worst.inputs; k++) layer->wiring[k] = k;
        for (int k = 0; k < (i < worst.layer ? worst.inputs : 1); k++)
            layer->components[k] =
                (rr_component){&rr_sum_kind, nullptr, shrink, 1, layer->wiring + k};
        if (i == worst.layer) {
            const grid cells = {worst.cells, worst.cells / pow(shrink, i), (int)ceil(g->beta[i]),
                                rr_key_number(key, n)};
            layer->components[0] = (rr_component){&bumps_kind, rr_copy(&cells, 1, sizeof cells),
                                                  height, worst.inputs, layer->wiring};
        } else if (i > worst.layer) {
            height = pow(height / shrink, 1 / fmin(g->beta[i], 1));
            if (g->beta[i] >= 1) continue;
            layer->components[0].kind = &root_kind;
            layer->components[0].state = rr_copy(&g->beta[i], 1, sizeof(double));
        }
    }
}
