#include "construct/blueprint.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "construct/holder.h"

/* At the peak: two copies of the entries while blocks are joined, or one and the evaluator, whose
 * scratch space holds a tile of points for each neuron of two layers. */
constexpr double BYTES_PER_NONZERO = 56;
constexpr double BYTES_PER_NEURON = 256;
/* Entries and those tiles have 32-bit offsets. */
constexpr double MOST_NONZEROS = 2e9;
constexpr double MOST_WIDTH = 1.6e7;

/* Beyond this precision, rounding in doubles hides what Mult gains. */
enum { USEFUL_PRECISION = 26 };
enum { MULT_MARGIN = 64, MOST_NUMERICAL_BETA = 16 };

rr_status rr_size_check(const rr_size *size, double memory, rr_error *err) {
    const double bytes = BYTES_PER_NONZERO * size->nonzeros + BYTES_PER_NEURON * size->width;
    if (bytes <= memory && size->nonzeros <= MOST_NONZEROS && size->width <= MOST_WIDTH)
        return RR_OK;
    rr_error_set(err,
                 "the network would have up to %.3g non-zeros and width %.3g, and need %.3g GB",
                 size->nonzeros, size->width, bytes / 1e9);
    if (bytes > memory)
        return RR_FAIL(err, RR_BAD_INPUT, "%s; the memory limit is %.3g GB", err->text,
                       memory / 1e9);
    return RR_FAIL(err, RR_BAD_INPUT, "%s; the limits are %.3g non-zeros and width %.3g", err->text,
                   MOST_NONZEROS, MOST_WIDTH);
}

static rr_span span_of(rr_interval interval) {
    return (rr_span){interval.low, interval.high - interval.low};
}

/* Theorem 4.5 balances its two errors at m = (beta + t) log2(M) / 2 plus a constant. Mult's error
 * comes near its bound, whereas the blend's is often far below K M^-beta, so the constant is chosen
 * to put the first well under the second, with K lowered to the size of the values. */
static int default_precision(const rr_function *function, int layer, double radius,
                             rr_resolution resolution) {
    const int t = function->shape.t[layer];
    const double beta = function->shape.beta[layer],
                 values = layer + 1 < function->shape.layers ? 1 : function->sup,
                 tolerated = rr_blend_error(beta, radius + fmin(radius, values) / MULT_MARGIN,
                                            resolution.cells);
    resolution.precision = rr_precision_for_cells(t, beta, resolution.cells);
    while (resolution.precision < USEFUL_PRECISION &&
           rr_holder_network(t, beta, radius, resolution).size.error > tolerated)
        resolution.precision++;
    return RR_MIN(resolution.precision, USEFUL_PRECISION);
}

static rr_resolution choose_resolution(const rr_function *function, const rr_recipe *recipe,
                                       int layer, double radius) {
    if (function->layer[layer].sum) return (rr_resolution){};
    rr_resolution for_sample[RR_MAX_LAYERS];
    rr_resolutions_for_sample(&function->shape, fmax(recipe->n, 1), for_sample);
    rr_resolution chosen = {recipe->cells[layer] > 0 ? recipe->cells[layer]
                                                     : for_sample[layer].cells,
                            recipe->precision[layer],
                            recipe->variant && rr_variant_applies(function->shape.beta[layer])};
    if (chosen.precision == 0)
        chosen.precision = default_precision(function, layer, radius, chosen);
    return chosen;
}

rr_holder_design rr_blueprint_component(const rr_function *function, const rr_blueprint *blueprint,
                                        int layer, int inputs) {
    if (!function->layer[layer].sum)
        return rr_holder_network(inputs, function->shape.beta[layer],
                                 blueprint->layers[layer].radius, blueprint->resolutions[layer]);
    /* Neither the bias nor the weight exceeds the spread of the values. */
    const bool last = layer + 1 == function->shape.layers;
    return rr_sum_design(inputs, 2 * (last ? function->layer[layer].radius : 1));
}

/* The size of the layer's largest component, which may read fewer than t inputs and is then padded
 * to the depth of one that reads them all. */
static rr_size size_as_built(const rr_function *function, const rr_blueprint *blueprint, int layer,
                             double depth) {
    int inputs = 1;
    for (int j = 0; j < rr_function_components(function, layer); j++) {
        const int *reads, count = function->reads(function->context, layer, j, &reads);
        inputs = RR_MAX(inputs, count);
    }
    rr_size size = rr_blueprint_component(function, blueprint, layer, inputs).size;
    if (depth > size.depth) size.nonzeros += inputs * (depth - size.depth);
    return size;
}

static void count_layer(const rr_function *function, int layer, rr_blueprint *blueprint) {
    if (function->layer[layer].sum) return;
    const bool variant = blueprint->resolutions[layer].variant,
               differentiates = !variant && function->shape.beta[layer] > 1;
    blueprint->variant_layers += variant;
    blueprint->full_layers += !variant;
    blueprint->differentiates |= differentiates;
    blueprint->numerically |= differentiates && !function->layer[layer].exact;
}

rr_status rr_blueprint_create(const rr_function *function, const rr_recipe *recipe, double memory,
                              rr_blueprint *blueprint, rr_error *err) {
    const rr_composition *shape = &function->shape;
    rr_size components[RR_MAX_LAYERS], built[RR_MAX_LAYERS];
    double rounded[RR_MAX_LAYERS];
    *blueprint = (rr_blueprint){};
    for (int i = 0; i < shape->layers; i++) {
        const rr_function_layer *layer = &function->layer[i];
        if (shape->beta[i] > MOST_NUMERICAL_BETA && !layer->exact)
            return RR_FAIL(err, RR_BAD_INPUT,
                           "beta = %g is too high for numerical derivatives; declare at most %d",
                           shape->beta[i], MOST_NUMERICAL_BETA);
        blueprint->layers[i] =
            rr_rescale_layer(shape->beta[i], isnan(layer->radius) ? 1 : layer->radius,
                             span_of(layer->domain), span_of(rr_function_range(function, i)));
        blueprint->resolutions[i] =
            choose_resolution(function, recipe, i, blueprint->layers[i].radius);
        const rr_holder_design design = rr_blueprint_component(function, blueprint, i, shape->t[i]);
        components[i] = design.size;
        built[i] = size_as_built(function, blueprint, i, design.size.depth);
        rounded[i] = design.size.error + design.rounding;
        count_layer(function, i, blueprint);
    }
    blueprint->size = rr_join_components(shape, blueprint->layers, components);
    blueprint->rounding =
        rr_composed_error(shape, blueprint->layers, rounded) - blueprint->size.error;
    if (isnan(shape->radius)) blueprint->size.error = NAN;
    const rr_size needed = rr_join_components(shape, blueprint->layers, built);
    blueprint->entries = needed.nonzeros;
    if (rr_size_check(&needed, memory, err) == RR_OK) return RR_OK;
    char *name = rr_blueprint_name(blueprint, shape->layers);
    rr_error_set(err, "with %s %s", name, err->text);
    free(name);
    return RR_BAD_INPUT;
}

char *rr_blueprint_name(const rr_blueprint *blueprint, int layers) {
    rr_text name = {};
    for (int i = 0; i < 2 * layers; i++) {
        const rr_resolution *resolution = &blueprint->resolutions[i % layers];
        rr_text_add(&name, i == 0 ? "M=" : i == layers ? " m=" : ",");
        if (resolution->cells == 0)
            rr_text_add(&name, "-");
        else
            rr_text_add(&name, "%.15g", i < layers ? resolution->cells : resolution->precision);
    }
    return name.chars;
}
