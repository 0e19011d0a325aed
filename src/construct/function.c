#include "construct/function.h"

#include <math.h>

#include "model/layers.h"

static int model_reads(void *model, int layer, int component, const int **inputs) {
    return rr_component_inputs(model, layer, component, inputs);
}

static double model_component(void *model, int layer, int component, const double *x,
                              const int *order) {
    return rr_component_derivative(model, layer, component, x, order);
}

static void model_evaluate(void *model, size_t count, const double *x, double *values) {
    rr_model_evaluate(model, count, x, values);
}

rr_status rr_function_of_model(rr_model *model, const rr_facts *facts, rr_function *function,
                               rr_error *err) {
    RR_CHECK(rr_model_require_layers(model, err));
    *function = (rr_function){.shape = facts->composition,
                              .sup = isnan(facts->sup) ? INFINITY : facts->sup,
                              .context = model,
                              .reads = model_reads,
                              .component = model_component,
                              .evaluate = model_evaluate};
    for (int i = 0; i < function->shape.layers; i++) {
        const rr_model_layer layer = rr_model_layer_at(model, i);
        function->layer[i] =
            (rr_function_layer){layer.domain, layer.radius, layer.exact, layer.sum};
    }
    return RR_OK;
}

static int callback_reads(void *callback, int, int, const int **inputs) {
    /* A grid has at least 2^inputs nodes, so no network that can be built reads more. */
    static const int all[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                              16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    *inputs = all;
    return ((const rr_callback *)callback)->inputs;
}

static double callback_component(void *context, int, int, const double *x, const int *) {
    const rr_callback *callback = context;
    return callback->value(callback->context, x);
}

static void callback_evaluate(void *context, size_t count, const double *x, double *values) {
    const rr_callback *callback = context;
    for (size_t i = 0; i < count; i++)
        values[i] = callback->value(callback->context, x + i * callback->inputs);
}

rr_function rr_function_of_callback(rr_callback *callback, double beta, double radius) {
    return (rr_function){.shape = {1, {callback->inputs}, {callback->inputs}, {beta}, radius},
                         .layer = {{{0, 1}, radius, false, false}},
                         .sup = INFINITY,
                         .context = callback,
                         .reads = callback_reads,
                         .component = callback_component,
                         .evaluate = callback_evaluate};
}
