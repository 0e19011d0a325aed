#include <math.h>

#include "api/handle.h"
#include "base/memory.h"
#include "construct/construct.h"
#include "sweep/capacity.h"
#include "theory/upper.h"

/* Takes the network over. Its inputs are x1, x2, ..., and nothing is mapped. */
static rr_fitted on_unit_cube(rr_network network, double clip) {
    const int d = network.width[0];
    const rr_fitted fitted = {.network = network,
                              .clip = clip,
                              .scale = 1,
                              .inputs = RR_NEW(rr_input_map, (size_t)d),
                              .variable_count = d,
                              .variables = RR_NEW(rr_variable, (size_t)d),
                              .response = rr_format("y"),
                              .table_columns = d};
    for (int j = 0; j < d; j++) {
        fitted.inputs[j] = (rr_input_map){j, RR_NUMERIC, -INFINITY, INFINITY, 0, 1};
        fitted.variables[j] = (rr_variable){.name = rr_format("x%d", j + 1), .position = j};
    }
    return fitted;
}

static rr_status construct(const relurate_function *given, int cells, int precision,
                           relurate_model *model, rr_error *err) {
    RR_CHECK(rr_api_range("inputs", given->inputs, 1, RR_MAX_INPUTS, err));
    RR_CHECK(rr_api_range("beta", given->beta, 1e-9, RR_MAX_BETA, err));
    if (!isnan(given->radius))
        RR_CHECK(rr_api_range("radius", given->radius, RR_SMALLEST_SCALE, RR_LARGEST_SCALE, err));
    RR_CHECK(rr_api_range("cells", cells, 1, 1e9, err));
    RR_CHECK(rr_api_range("precision", precision, 0, RR_MAX_PRECISION, err));
    rr_callback callback = {given->inputs, given->value, given->context};
    rr_function function = rr_function_of_callback(&callback, given->beta, given->radius);
    const rr_recipe recipe = {.cells = {cells}, .precision = {precision}};
    rr_blueprint blueprint;
    RR_CHECK(rr_construct_plan(&function, &recipe, rr_node_memory(), &blueprint, err));
    rr_construction built = {};
    const rr_status status = rr_construct(&function, &blueprint, 0, &built, err);
    model->fitted.network = built.network;
    if (status != RR_OK) return status;
    model->fitted = on_unit_cube(built.network, function.sup);
    model->sup_error = built.sup_error;
    model->sup_error_bound = blueprint.size.error;
    return RR_OK;
}

relurate_status relurate_construct(const relurate_function *function, int cells, int precision,
                                   relurate_model **model, relurate_error *error) {
    rr_error err;
    relurate_model *made = rr_handle_create();
    return rr_api_model(construct(function, cells, precision, made, &err), made, model, &err,
                        error);
}
