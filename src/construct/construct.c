#include "construct/construct.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "construct/holder.h"
#include "construct/probe.h"
#include "construct/sup_search.h"
#include "kernels/evaluate.h"
#include "network/algebra.h"

/* A blend's term costs about as much as this many non-zeros on the vector kernels. */
enum { SCALAR_COST = 8 };

typedef struct {
    const rr_function *function;
    const rr_blueprint *blueprint;
    rr_blend *blends; /* Of every component, layer by layer. */
    int first[RR_MAX_LAYERS], blend_count;
    double blend_terms; /* Per point. */
    double *values;     /* Of the blends at one point. */
    rr_evaluator *evaluator;
} builder;

rr_status rr_construct_plan(rr_function *function, const rr_recipe *recipe, double memory,
                            rr_blueprint *blueprint, rr_error *err) {
    RR_CHECK(rr_blueprint_create(function, recipe, memory, blueprint, err));
    RR_CHECK(rr_function_probe(function, err));
    return rr_blueprint_create(function, recipe, memory, blueprint, err);
}

static builder create_builder(const rr_function *function, const rr_blueprint *blueprint) {
    builder build = {.function = function, .blueprint = blueprint};
    for (int i = 0; i < function->shape.layers; i++) {
        build.first[i] = build.blend_count;
        build.blend_count += rr_function_components(function, i);
    }
    build.blends = RR_NEW(rr_blend, build.blend_count);
    build.values = RR_NEW(double, build.blend_count);
    return build;
}

static void free_builder(builder *build) {
    for (int i = 0; i < build->blend_count; i++) rr_blend_free(&build->blends[i]);
    free(build->blends);
    free(build->values);
    rr_evaluator_destroy(build->evaluator);
}

static rr_status create_blends(builder *build, rr_error *err) {
    const rr_function *function = build->function;
    rr_blend *blend = build->blends;
    for (int i = 0; i < function->shape.layers; i++) {
        const rr_resolution resolution = build->blueprint->resolutions[i];
        const int degree = resolution.variant ? 0 : rr_taylor_order(function->shape.beta[i]);
        for (int j = 0; j < rr_function_components(function, i); j++, blend++) {
            RR_CHECK(rr_blend_create(function, i, j, degree, (int)resolution.cells, blend, err));
            build->blend_terms += rr_blend_terms(blend);
        }
    }
    return RR_OK;
}

/* A component that reads fewer than t inputs gets the smaller network, padded to the same depth. */
static rr_network build_component(const builder *build, int layer, const rr_blend *blend) {
    const rr_function *function = build->function;
    const rr_resolution resolution = build->blueprint->resolutions[layer];
    const rr_holder_design own = rr_blueprint_component(function, build->blueprint, layer,
                                                        blend->inputs),
                           common = rr_blueprint_component(function, build->blueprint, layer,
                                                           function->shape.t[layer]);
    rr_network net = function->layer[layer].sum ? rr_build_sum(blend, own.divisor)
                     : resolution.variant
                         ? rr_build_variant(blend, resolution.precision, own.divisor)
                         : rr_build_full(blend, resolution.precision, own.divisor);
    rr_network_pad(&net, (int)common.size.depth);
    return net;
}

static rr_network build_layer(const builder *build, int layer) {
    const int count = rr_function_components(build->function, layer);
    rr_network *components = RR_NEW(rr_network, count);
    rr_part *parts = RR_NEW(rr_part, count);
    for (int j = 0; j < count; j++) {
        const rr_blend *blend = &build->blends[build->first[layer] + j];
        components[j] = build_component(build, layer, blend);
        parts[j] = (rr_part){&components[j], blend->reads};
    }
    rr_network net = rr_network_beside(build->function->shape.d[layer], count, parts);
    for (int j = 0; j < count; j++) rr_network_free(&components[j]);
    free(components);
    free(parts);
    if (layer + 1 < build->function->shape.layers) rr_network_clamp(&net);
    return net;
}

static void to_errors(const rr_function *function, size_t count, const double *x, double *values) {
    double truth[RR_SEARCH_BATCH];
    function->evaluate(function->context, count, x, truth);
    for (size_t i = 0; i < count; i++) values[i] = fabs(values[i] - truth[i]);
}

static void blend_errors(void *context, size_t count, const double *x, double *errors) {
    const builder *build = context;
    const rr_composition *shape = &build->function->shape;
    const int last = shape->layers - 1;
    for (size_t point = 0; point < count; point++) {
        const double *u = x + point * shape->d[0];
        for (int i = 0; i < last; i++) {
            double *next = build->values + build->first[i];
            for (int j = 0; j < shape->d[i + 1]; j++)
                next[j] = fmin(1, fmax(0, rr_blend_at(&build->blends[build->first[i] + j], u)));
            u = next;
        }
        errors[point] = rr_blend_at(&build->blends[build->first[last]], u);
    }
    to_errors(build->function, count, x, errors);
}

static void network_errors(void *context, size_t count, const double *x, double *errors) {
    const builder *build = context;
    const double sup = build->function->sup;
    rr_evaluator_run(build->evaluator, count, x, errors);
    for (size_t i = 0; i < count; i++) errors[i] = RR_MAX(-sup, RR_MIN(sup, errors[i]));
    to_errors(build->function, count, x, errors);
}

/* The blend costs 2^t nodes a point and the network all of them, so the blend finds the places
 * from which the search on the network starts. */
static void measure(builder *build, size_t points, rr_construction *construction) {
    const rr_function *function = build->function;
    bool *used = RR_NEW(bool, function->shape.d[0]);
    for (int j = 0; j < rr_function_components(function, 0); j++)
        for (int i = 0; i < build->blends[j].inputs; i++) used[build->blends[j].reads[i]] = true;
    rr_sup_search search =
        rr_sup_search_create(function->shape.d[0], used, RR_MAX(build->blends[0].cells, 1));
    const double nonzeros = (double)construction->network.count;
    const size_t on_blend =
        rr_sup_search_budget(&search, SCALAR_COST * build->blend_terms, nonzeros);
    construction->blend_error = rr_sup_search_run(&search, on_blend, blend_errors, build);
    build->evaluator = rr_evaluator_create(&construction->network);
    construction->sup_error = rr_sup_search_run(
        &search, points ? points : rr_sup_search_budget(&search, nonzeros, nonzeros),
        network_errors, build);
    construction->points = search.evaluated;
    rr_sup_search_free(&search);
    free(used);
}

/* The theorem holds for every function of the class, so a fault shows one outside it. */
static const char *likely_cause(const rr_blueprint *blueprint) {
    return blueprint->numerically ? "K is too small, or numerical derivatives too coarse"
                                  : "K is too small";
}

static rr_status check_parameters(const rr_blueprint *blueprint, const rr_network *net,
                                  rr_error *err) {
    const rr_size *size = &blueprint->size;
    const rr_class limits = {size->depth, size->width, size->nonzeros, NAN};
    if (rr_network_check(net, &limits, err) == RR_OK) return RR_OK;
    return RR_FAIL(err, RR_BAD_INPUT, "%s: %s", likely_cause(blueprint), err->text);
}

static rr_status check_error(const rr_blueprint *blueprint, double error, rr_error *err) {
    if (isinf(error))
        return RR_FAIL(err, RR_BAD_INPUT, "the function is not finite on the whole unit cube");
    if (error > blueprint->size.error + blueprint->rounding)
        return RR_FAIL(err, RR_BAD_INPUT, "%s: the error reaches %.6g, above its bound %.6g",
                       likely_cause(blueprint), error, blueprint->size.error);
    return RR_OK;
}

rr_status rr_construct(const rr_function *function, const rr_blueprint *blueprint, size_t points,
                       rr_construction *construction, rr_error *err) {
    rr_status status;
    builder build = create_builder(function, blueprint);
    *construction = (rr_construction){.sup_error = NAN, .blend_error = NAN};
    RR_TRY(create_blends(&build, err));
    construction->network = rr_network_carry(function->shape.d[0], 0);
    for (int i = 0; i < function->shape.layers; i++)
        rr_network_then(&construction->network, build_layer(&build, i));
    RR_TRY(check_parameters(blueprint, &construction->network, err));
    measure(&build, points, construction);
    status = check_error(blueprint, construction->sup_error, err);
done:
    free_builder(&build);
    return status;
}
