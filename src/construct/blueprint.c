#include "construct/blueprint.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

/* At the peak: two copies of the entries while blocks are joined, or one and the evaluator, whose
 * scratch space holds a tile of points for each neuron of two layers. */
static const double BYTES_PER_NONZERO = 56, BYTES_PER_NEURON = 256;
/* Entries and those tiles have 32-bit offsets. */
static const double MOST_NONZEROS = 2e9, MOST_WIDTH = 1.6e7;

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

static void choose_resolutions(const rr_composition *shape, const rr_recipe *recipe,
                               rr_resolution *resolutions) {
    rr_resolutions_for_sample(shape, fmax(recipe->n, 1), resolutions);
    for (int i = 0; i < shape->layers; i++) {
        const double cells = recipe->cells[i] > 0 ? recipe->cells[i] : resolutions[i].cells;
        const int balanced = rr_precision_for_cells(shape->t[i], shape->beta[i], cells);
        resolutions[i] = (rr_resolution){
            cells, recipe->precision[i] ? recipe->precision[i] : RR_MIN(balanced, RR_MAX_PRECISION),
            recipe->variant && rr_variant_applies(shape->beta[i])};
    }
}

rr_status rr_blueprint_create(const rr_function *function, const rr_recipe *recipe, double memory,
                              rr_blueprint *blueprint, rr_error *err) {
    const rr_composition *shape = &function->shape;
    rr_size components[RR_MAX_LAYERS];
    double rounded[RR_MAX_LAYERS];
    *blueprint = (rr_blueprint){0};
    choose_resolutions(shape, recipe, blueprint->resolutions);
    for (int i = 0; i < shape->layers; i++) {
        const rr_function_layer *layer = &function->layer[i];
        const rr_resolution resolution = blueprint->resolutions[i];
        if (shape->beta[i] > RR_MAX_CONSTRUCTED_BETA)
            return RR_FAIL(err, RR_BAD_INPUT, "beta = %g is above %d, the most that can be built",
                           shape->beta[i], RR_MAX_CONSTRUCTED_BETA);
        blueprint->layers[i] =
            rr_rescale_layer(shape->beta[i], isnan(layer->radius) ? 1 : layer->radius,
                             span_of(layer->domain), span_of(rr_function_range(function, i)));
        const rr_holder_design design =
            rr_holder_network(shape->t[i], shape->beta[i], blueprint->layers[i].radius, resolution);
        components[i] = design.size;
        rounded[i] = design.size.error + design.rounding;
        const bool differentiates = !resolution.variant && shape->beta[i] > 1;
        blueprint->variant_layers += resolution.variant;
        blueprint->differentiates |= differentiates;
        blueprint->numerically |= differentiates && !layer->exact;
    }
    blueprint->size = rr_join_components(shape, blueprint->layers, components);
    blueprint->rounding =
        rr_composed_error(shape, blueprint->layers, rounded) - blueprint->size.error;
    if (isnan(shape->radius)) blueprint->size.error = NAN;
    if (rr_size_check(&blueprint->size, memory, err) == RR_OK) return RR_OK;
    char *name = rr_blueprint_name(blueprint, shape->layers);
    rr_error_set(err, "with %s %s", name, err->text);
    free(name);
    return RR_BAD_INPUT;
}

char *rr_blueprint_name(const rr_blueprint *blueprint, int layers) {
    char *name = rr_format("M=");
    for (int i = 0; i < 2 * layers; i++) {
        const rr_resolution *resolution = &blueprint->resolutions[i % layers];
        const char *before = i == 0 ? "" : i == layers ? " m=" : ",";
        char *longer = rr_format("%s%s%.15g", name, before,
                                 i < layers ? resolution->cells : resolution->precision);
        free(name);
        name = longer;
    }
    return name;
}
