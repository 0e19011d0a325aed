#include "cli/bounds_options.h"

#include <math.h>

#include "base/memory.h"
#include "base/phrase.h"
#include "theory/upper.h"

/* The options that are lists, as typed, and those that need a second look. */
typedef struct {
    const char *n, *d, *t, *beta, *cells, *precision;
    double bump_layer, bump_cells;
} typed_options;

static rr_status read_per_layer(rr_list_rule rule, const char *text, int layers, double *values,
                                rr_error *err) {
    size_t count;
    RR_CHECK(rr_parse_list(rule, text, values, RR_MAX_LAYERS, &count, err));
    if (count != (size_t)layers)
        return RR_FAIL(err, RR_BAD_INPUT, "--%s has %zu value%s but --d has %d; give one per layer",
                       rule.name, count, rr_plural(count), layers);
    return RR_OK;
}

static rr_status read_functions(const typed_options *typed, rr_composition *g, rr_error *err) {
    enum { MOST_INPUTS = 1000000000 };
    double d[RR_MAX_LAYERS], t[RR_MAX_LAYERS];
    size_t layers;
    RR_CHECK(rr_parse_list((rr_list_rule){"d", 1, MOST_INPUTS, true}, typed->d, d, RR_MAX_LAYERS,
                           &layers, err));
    g->layers = (int)layers;
    RR_CHECK(read_per_layer((rr_list_rule){"t", 1, MOST_INPUTS, true},
                            typed->t ? typed->t : typed->d, g->layers, t, err));
    RR_CHECK(read_per_layer((rr_list_rule){"beta", 1e-9, RR_MAX_BETA, false}, typed->beta,
                            g->layers, g->beta, err));
    for (int i = 0; i < g->layers; i++) {
        g->d[i] = (int)d[i];
        g->t[i] = (int)t[i];
        if (t[i] > d[i])
            return RR_FAIL(err, RR_BAD_INPUT,
                           "layer %d has t = %d above d = %d: a component cannot read more inputs "
                           "than its layer has",
                           i, g->t[i], g->d[i]);
    }
    return RR_OK;
}

static rr_status read_construction(const typed_options *typed, int layers, rr_choices *choices,
                                   rr_error *err) {
    if (!typed->cells != !typed->precision)
        return RR_FAIL(err, RR_BAD_INPUT, "--cells and --precision go together");
    if (!typed->cells) return RR_OK;
    double precision[RR_MAX_LAYERS];
    RR_CHECK(read_per_layer((rr_list_rule){"cells", 1, RR_LARGEST_N, true}, typed->cells, layers,
                            choices->cells, err));
    RR_CHECK(read_per_layer((rr_list_rule){"precision", 1, RR_MAX_BOUNDED_PRECISION, true},
                            typed->precision, layers, precision, err));
    for (int i = 0; i < layers; i++) choices->precision[i] = (int)precision[i];
    return RR_OK;
}

static rr_status read_bumps(const typed_options *typed, int layers, rr_choices *choices,
                            rr_error *err) {
    if (isnan(typed->bump_cells) && !isnan(typed->bump_layer))
        return RR_FAIL(err, RR_BAD_INPUT, "--bump-layer needs --bump-cells");
    if (typed->bump_layer >= layers)
        return RR_FAIL(err, RR_BAD_INPUT, "--bump-layer counts from 0, and the last layer is %d",
                       layers - 1);
    choices->bump_cells = fmax(typed->bump_cells, 0);
    choices->bump_layer = (int)fmax(typed->bump_layer, 0);
    return RR_OK;
}

static rr_status read_class(const typed_options *typed, rr_bounds_request *request, rr_error *err) {
    const bool sized = typed->n || !isnan(request->asked.risk);
    const char *missing = !sized ? "n" : !typed->d ? "d" : !typed->beta ? "beta" : nullptr;
    if (missing)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "--%s is missing: give a sweep file, or a class as in "
                       "'relurate bounds --n 1e6 --d 5,2 --t 1,2 --beta 2,4'",
                       missing);
    if (request->overrides.count) return RR_FAIL(err, RR_BAD_INPUT, "--set needs a sweep file");
    if (typed->n)
        RR_CHECK(rr_parse_list((rr_list_rule){"n", 1, RR_LARGEST_N, true}, typed->n, request->sizes,
                               RR_COUNT(request->sizes), &request->size_count, err));
    if (isnan(request->functions.radius)) request->functions.radius = 1;
    if (isnan(request->sigma)) request->sigma = 1;
    const double most_lambda = 0.5 / (request->sigma * request->sigma);
    if (request->choices.lambda >= most_lambda)
        return RR_FAIL(err, RR_BAD_INPUT, "--lambda must be below 1/(2 sigma^2) = %g", most_lambda);
    RR_CHECK(read_functions(typed, &request->functions, err));
    RR_CHECK(read_construction(typed, request->functions.layers, &request->choices, err));
    return read_bumps(typed, request->functions.layers, &request->choices, err);
}

/* Each option before --csv describes one class, and is nullptr or NaN unless it was given. */
static rr_status refuse_class_options(const rr_option *options, rr_error *err) {
    for (const rr_option *option = options; !option->flag; option++)
        if (option->text ? *option->text != nullptr : !isnan(*option->number))
            return RR_FAIL(err, RR_BAD_INPUT,
                           "--%s is for one class and does not go with a sweep file; change the "
                           "file's values with --set key=value",
                           option->name);
    return RR_OK;
}

#define NUMBER(place, from, to) .number = &(place), .low = (from), .high = (to)
#define SCALE(place) NUMBER(place, RR_SMALLEST_SCALE, RR_LARGEST_SCALE)
#define AMOUNT(place) NUMBER(place, 0, RR_LARGEST_SCALE)
#define COUNT(place, from, to) NUMBER(place, from, to), .whole = true

rr_status rr_bounds_read_options(const rr_call *call, rr_bounds_request *request, rr_error *err) {
    *request = (rr_bounds_request){.functions.radius = NAN,
                                   .networks = {NAN, NAN, NAN, NAN},
                                   .sigma = NAN,
                                   .delta = NAN,
                                   .choices = rr_best_choices(),
                                   .asked = {NAN, NAN, NAN}};
    typed_options typed = {.bump_layer = NAN, .bump_cells = NAN};
    rr_class *networks = &request->networks;
    rr_choices *choices = &request->choices;
    // clang-format off
    const rr_option options[] = {
        {"n", 0, "N,...", "sample sizes", .text = &typed.n},
        {"d", 0, "D,...", "inputs of each layer", .text = &typed.d},
        {"t", 0, "T,...", "inputs of one component, per layer (default: d)", .text = &typed.t},
        {"beta", 0, "B,...", "smoothness of each layer", .text = &typed.beta},
        {"K", 0, "K", "Hoelder radius (default 1)", SCALE(request->functions.radius)},
        {"F", 0, "F", "bound on the networks and on f0 (default: max(K, 1))", SCALE(networks->clip)},
        {"sigma", 0, "SD", "of the normal noise (default 1)", AMOUNT(request->sigma)},
        {"depth", 0, "L", "most affine maps (default: as 'run' would choose)", COUNT(networks->depth, 1, 1e15)},
        {"width", 0, "N", "most neurons in a hidden layer (likewise)", COUNT(networks->width, 1, RR_LARGEST_N)},
        {"sparsity", 0, "S", "most non-zero parameters (likewise)", COUNT(networks->sparsity, 1, RR_LARGEST_N)},
        {"train-mse", 0, "MSE", "bound a trained network by its mean training error", AMOUNT(request->asked.train_mse)},
        {"empirical-risk", 0, "R", "bound the risk by the empirical risk, (4.16)", AMOUNT(request->asked.empirical_risk)},
        {"epsilon", 0, "EPS", "fix epsilon of (O1), (4.16) and (4.17)", NUMBER(choices->epsilon, RR_SMALLEST_SCALE, 1)},
        {"lambda", 0, "LAMBDA", "fix lambda of (O2)", SCALE(choices->lambda)},
        {"approximation", 0, "APP", "assume this App of the class as fitted", AMOUNT(choices->approximation)},
        {"entropy", 0, "H", "assume this H of the class as fitted", AMOUNT(choices->entropy)},
        {"cells", 0, "M,...", "fix M of Theorem 4.5 in each layer", .text = &typed.cells},
        {"precision", 0, "m,...", "fix m of Theorem 4.5 in each layer", .text = &typed.precision},
        {"bump-cells", 0, "J", "fix J of Theorem 4.16", COUNT(typed.bump_cells, 1, RR_LARGEST_N)},
        {"bump-layer", 0, "I", "and its layer (default 0)", COUNT(typed.bump_layer, 0, RR_MAX_LAYERS - 1)},
        {"csv", 0, nullptr, "print every column, with 17 digits", .flag = &request->csv},
        {"details", 0, nullptr, "print the full report for every configuration", .flag = &request->details},
        {"set", 0, "KEY=VALUE", "override a key of the sweep file", .list = &request->overrides},
        {"risk", 0, "R", "find the n at which the upper bound reaches R", NUMBER(request->asked.risk, 1e-100, 1e100)},
        {"delta", 0, "DELTA", "radius of the cover of the class as fitted (default 1/n)", NUMBER(request->delta, 1e-307, RR_LARGEST_SCALE)},
        {"gap", 0, "GAP", "optimisation gap Delta_n (default 0)", AMOUNT(choices->gap)},
        {"full", 0, nullptr, "never use the cheaper variant of Theorem 4.5", .flag = &choices->full_form},
        {"as-printed", 0, nullptr, "base the upper bound on (O1) and H1", .flag = &choices->as_printed},
        {}};
    // clang-format on
    rr_operands operands;
    RR_CHECK(rr_parse_options(call, options, &operands, err));
    if (operands.count == 0) return read_class(&typed, request, err);
    request->path = operands.items[0];
    return refuse_class_options(options, err);
}
