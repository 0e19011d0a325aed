#include "theory/compose.h"

#include <math.h>

#include "theory/rates.h"

/* Clamping a component to the next box adds two maps and at most five non-zeros. */
enum { CLAMP_DEPTH = 2, CLAMP_NONZEROS = 5 };

/* Rounding in pow and log2 must not lift an exact integer to the next. */
static double ceil_exact(double value) {
    return ceil(value - fmin(value * 1e-14, 0.5));
}

rr_unit_layer rr_rescale_layer(double beta, double radius, rr_span input, rr_span output) {
    return (rr_unit_layer){input, output,
                           (fabs(output.start) + radius * pow(fmax(1, input.length), beta)) /
                               output.length,
                           radius * pow(input.length, fmin(beta, 1)) / output.length};
}

void rr_rescale_composition(const rr_composition *g, const rr_span *inputs, rr_unit_layer *layers) {
    const rr_span unit = {0, 1}, whole = {-g->radius, 2 * g->radius};
    rr_span input = unit;
    for (int i = 0; i < g->layers; i++) {
        const rr_span output = i + 1 == g->layers ? unit : inputs ? inputs[i + 1] : whole;
        layers[i] = rr_rescale_layer(g->beta[i], g->radius, input, output);
        input = output;
    }
}

double rr_composed_error(const rr_composition *g, const rr_unit_layer *layers,
                         const double *errors) {
    double error = errors[0];
    for (int i = 1; i < g->layers; i++)
        error = errors[i] + layers[i].lipschitz * pow(fmin(1, error), fmin(g->beta[i], 1));
    return error;
}

rr_size rr_join_components(const rr_composition *g, const rr_unit_layer *layers,
                           const rr_size *components) {
    const int last = g->layers - 1;
    double errors[RR_MAX_LAYERS] = {};
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): there is a layer. */
    rr_size size = components[last];
    for (int i = 0; i < last; i++) {
        size.depth += components[i].depth + CLAMP_DEPTH;
        size.width = fmax(size.width, g->d[i + 1] * components[i].width);
        size.nonzeros += g->d[i + 1] * (components[i].nonzeros + CLAMP_NONZEROS);
        errors[i] = components[i].error;
    }
    errors[last] = components[last].error;
    size.error = rr_composed_error(g, layers, errors);
    return size;
}

rr_size rr_composed_size(const rr_composition *g, const rr_unit_layer *layers,
                         const rr_resolution *resolutions) {
    rr_size components[RR_MAX_LAYERS] = {{}};
    for (int i = 0; i < g->layers; i++)
        components[i] =
            rr_holder_network(g->t[i], g->beta[i], layers[i].radius, resolutions[i]).size;
    return rr_join_components(g, layers, components);
}

int rr_precision_for_cells(int d, double beta, double cells) {
    return (int)fmax(1, ceil_exact((beta + d) * log2(cells) / 2));
}

void rr_resolutions_for_sample(const rr_composition *g, double n, rr_resolution *resolutions) {
    const rr_rates rates = rr_composition_rates(g);
    for (int i = 0; i < g->layers; i++) {
        const double cells = ceil_exact(pow(n, 1 / (2 * rates.beta_star[i] + g->t[i])));
        resolutions[i] =
            (rr_resolution){cells, rr_precision_for_cells(g->t[i], g->beta[i], cells), false};
    }
}
