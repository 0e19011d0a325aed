#include "theory/search.h"

#include <math.h>

#include "base/memory.h"

typedef struct {
    const rr_composition *g;
    bool allow_variant;
    rr_size_cost *cost;
    const void *context;
    rr_unit_layer layers[RR_MAX_LAYERS];
    rr_costed_network best;
    rr_size components[RR_MAX_LAYERS]; /* Those of `best`. */
} search;

bool rr_layer_takes_variant(const rr_composition *g, int layer) {
    return layer == 0 && rr_variant_applies(g->beta[0]);
}

static rr_size component_size(const search *s, int layer, rr_resolution resolution) {
    return rr_holder_network(s->g->t[layer], s->g->beta[layer], s->layers[layer].radius, resolution)
        .size;
}

/* Keeps the resolutions if they cost less than the best so far, and returns their cost. */
static double consider(search *s, const rr_resolution *resolutions, const rr_size *components) {
    const rr_size size = rr_join_components(s->g, s->layers, components);
    const double cost = isfinite(size.error + size.nonzeros) ? s->cost(&size, s->context) : NAN;
    if (cost < s->best.cost) {
        for (int i = 0; i < s->g->layers; i++) {
            s->best.resolutions[i] = resolutions[i];
            s->components[i] = components[i];
        }
        s->best.size = size;
        s->best.cost = cost;
    }
    return isnan(cost) ? INFINITY : cost;
}

static int clamp_precision(double m) {
    return (int)fmax(1, fmin(m, RR_MAX_BOUNDED_PRECISION));
}

/* The cells take most of the error allowed, since precision is the cheaper of the two. */
static rr_resolution resolution_for_error(const search *s, int layer, double log_error) {
    const double beta = s->g->beta[layer], log_ratio = log(s->layers[layer].radius) - log_error;
    const int t = s->g->t[layer];
    const bool variant = s->allow_variant && rr_layer_takes_variant(s->g, layer);
    const double cells = fmax(1, ceil(exp((log_ratio + 0.2) / beta)));
    const double products = variant ? t - 1 : 2 * t;
    const double m = (log_ratio + log(5 * products) + t * log(2 * cells)) / log(4) - 1;
    return (rr_resolution){cells, clamp_precision(ceil(m)), variant};
}

/* Runs Lemma 4.17 backwards, with an equal share of the error for each layer. */
static double consider_error(search *s, double log_error) {
    rr_resolution resolutions[RR_MAX_LAYERS] = {{}};
    rr_size components[RR_MAX_LAYERS] = {{}};
    for (int i = s->g->layers - 1; i >= 0; i--) {
        resolutions[i] = resolution_for_error(s, i, log_error - log(i + 1));
        components[i] = component_size(s, i, resolutions[i]);
        if (i > 0)
            log_error =
                (log_error + log(i / (i + 1.0) / s->layers[i].lipschitz)) / fmin(s->g->beta[i], 1);
    }
    return consider(s, resolutions, components);
}

/* Golden section in the log of the error. A tie means that both networks are too large. */
static void scan_errors(search *s, double low, double high) {
    const double golden = (sqrt(5) - 1) / 2;
    double left = high - golden * (high - low), right = low + golden * (high - low);
    double left_cost = consider_error(s, left), right_cost = consider_error(s, right);
    while (high - low > 0.2) {
        if (left_cost < right_cost || (left_cost == right_cost && isfinite(left_cost))) {
            high = right;
            right = left;
            right_cost = left_cost;
            left = high - golden * (high - low);
            left_cost = consider_error(s, left);
        } else {
            low = left;
            left = right;
            left_cost = right_cost;
            right = low + golden * (high - low);
            right_cost = consider_error(s, right);
        }
    }
}

static bool try_layer(search *s, int layer, double cells, int precision) {
    if (cells < 1 || precision < 1 || precision > RR_MAX_BOUNDED_PRECISION) return false;
    rr_resolution resolutions[RR_MAX_LAYERS];
    rr_size components[RR_MAX_LAYERS];
    for (int i = 0; i < s->g->layers; i++) {
        resolutions[i] = s->best.resolutions[i];
        components[i] = s->components[i];
    }
    resolutions[layer].cells = cells;
    resolutions[layer].precision = precision;
    components[layer] = component_size(s, layer, resolutions[layer]);
    const double before = s->best.cost;
    return consider(s, resolutions, components) < before * (1 - 1e-6);
}

/* Tries the eight neighbours of one layer's (M, m), until one is better. */
static bool improve_layer(search *s, int layer, double log_factor) {
    static const int moves[][2] = {{1, 0}, {-1, 0},  {0, -1}, {0, 1},
                                   {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};
    const rr_resolution from = s->best.resolutions[layer];
    const double factor = exp(log_factor);
    const double cells[] = {floor(from.cells / factor), from.cells, ceil(from.cells * factor)};
    /* On the diagonal m follows M, so that the two parts of the error stay in balance. */
    const int follow =
        clamp_precision(round((s->g->beta[layer] + s->g->t[layer]) * log_factor / log(4)));
    for (size_t i = 0; i < RR_COUNT(moves); i++) {
        const int along = moves[i][0], across = moves[i][1];
        if (try_layer(s, layer, cells[along + 1],
                      from.precision + across * (along == across ? follow : 1)))
            return true;
    }
    return false;
}

static void polish(search *s) {
    enum { HALVINGS = 7, MOST_ROUNDS = 200 };
    for (int halving = 0; halving < HALVINGS; halving++) {
        const double log_factor = ldexp(log(2), -halving);
        bool improved = true;
        for (int round = 0; improved && round < MOST_ROUNDS; round++) {
            improved = false;
            for (int i = 0; i < s->g->layers; i++) improved |= improve_layer(s, i, log_factor);
        }
    }
}

rr_costed_network rr_cheapest_construction(const rr_composition *g, bool allow_variant,
                                           double finest, rr_size_cost *cost, const void *context) {
    search s = {g, allow_variant, cost, context, .best.cost = INFINITY};
    rr_rescale_composition(g, nullptr, s.layers);
    /* If the smallest network will not do, none will. */
    if (isinf(consider_error(&s, INFINITY))) return s.best;
    scan_errors(&s, log(fmin(finest, g->radius)), log(2 * g->radius));
    polish(&s);
    return s.best;
}

static double error_if_within(const rr_size *size, const void *context) {
    const rr_class *limits = context;
    const bool fits = size->depth <= limits->depth && size->width <= limits->width &&
                      size->nonzeros <= limits->sparsity;
    return fits ? size->error : INFINITY;
}

double rr_least_error_within(const rr_composition *g, bool allow_variant, const rr_class *limits) {
    /* No layer has more than s nodes. */
    const double finest = rr_blend_error(g->beta[0] / g->t[0], g->radius, limits->sparsity);
    return rr_cheapest_construction(g, allow_variant, fmax(finest, 1e-100), error_if_within, limits)
        .cost;
}
