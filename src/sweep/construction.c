/* The networks of a sweep file's targets. */
#include "sweep/construction.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sweep/config_theory.h"
#include "sweep/construction_job.h"
#include "sweep/describe.h"
#include "sweep/measure.h"
#include "theory/lower.h"

/* The risk takes fewer test points where all of them would cost more multiplications than this. */
constexpr double RISK_WORK = 1e9;
enum { FEWEST_RISK_POINTS = 128, MOST_CONFIGS = 1000000 };

typedef struct {
    const rr_sweep *sweep;
    const rr_construction_options *options;
    size_t per_curve, count;
    double (*radii)[RR_MAX_LAYERS]; /* [curves]: of a formula's layers, once it has been tested. */
    rr_demand *demands;
    size_t entries;
} grid;

typedef struct {
    size_t index; /* Of the curve. */
    const rr_curve *curve;
    rr_recipe recipe;
    rr_model *model;
    rr_function function;
    rr_blueprint blueprint;
} configuration;

/* Takes one axis off a mixed-radix index. An axis that was left out yields 0. */
static double take_axis(size_t *index, const double *values, size_t count) {
    if (count == 0) return 0;
    const double value = values[*index % count];
    *index /= count;
    return value;
}

static rr_recipe recipe_of(const grid *self, size_t config) {
    const rr_construct_settings *axes = &self->sweep->construct;
    const rr_construction_options *options = self->options;
    const double precision = take_axis(&config, axes->precisions, axes->precision_count),
                 cells = take_axis(&config, axes->cells, axes->cell_count);
    rr_recipe recipe = {.n = take_axis(&config, self->sweep->sizes, self->sweep->size_count),
                        .variant = axes->form != 0};
    for (int i = 0; i < RR_MAX_LAYERS; i++) {
        recipe.cells[i] = i < options->cell_count ? options->cells[i] : cells;
        recipe.precision[i] =
            (int)(i < options->precision_count ? options->precisions[i] : precision);
    }
    return recipe;
}

static rr_status check_layers(const char *option, int given, int layers, rr_error *err) {
    if (given == 0 || given == layers) return RR_OK;
    return RR_FAIL(err, RR_BAD_INPUT,
                   "--%s has %d values, one per layer, but the class has %d; to try several, use "
                   "--set 'construct.%s=[A,B]'",
                   option, given, layers, option);
}

/* Destroy the model whatever the status. */
static rr_status open_configuration(const grid *self, size_t config, configuration *open,
                                    rr_error *err) {
    const size_t index = config / self->per_curve;
    const rr_curve *curve = &self->sweep->curves[index];
    *open = (configuration){.index = index, .curve = curve, .recipe = recipe_of(self, config)};
    if (open->recipe.n == 0 && curve->problem.target.family == RR_FAMILY_LEAST_FAVOURABLE)
        return RR_FAIL(err, RR_BAD_INPUT, "this family changes with n, so the sweep must give n");
    open->model =
        rr_model_create(&curve->problem, &curve->facts, self->sweep->seed, 0, open->recipe.n);
    rr_function *function = &open->function;
    RR_CHECK(rr_function_of_model(open->model, &curve->facts, function, err));
    RR_CHECK(check_layers("cells", self->options->cell_count, function->shape.layers, err));
    RR_CHECK(
        check_layers("precision", self->options->precision_count, function->shape.layers, err));
    function->sup = fmin(function->sup, function->shape.radius);
    for (int i = 0; i < function->shape.layers; i++)
        if (self->radii[index][i] > 0) function->layer[i].radius = self->radii[index][i];
    return rr_blueprint_create(function, &open->recipe, self->options->memory, &open->blueprint,
                               err);
}

/* A family's radius is proved, so only formulas are tested against theirs. */
static rr_status plan_configuration(grid *self, size_t config, bool *has_variant, rr_error *err) {
    configuration open;
    rr_status status = open_configuration(self, config, &open, err);
    if (status == RR_OK && config % self->per_curve == 0 &&
        open.curve->problem.target.family == RR_FAMILY_FORMULA) {
        status = rr_construct_plan(&open.function, &open.recipe, self->options->memory,
                                   &open.blueprint, err);
        for (int i = 0; i < RR_MAX_LAYERS; i++)
            self->radii[open.index][i] = open.function.layer[i].radius;
    }
    rr_model_destroy(open.model);
    if (status != RR_OK)
        return RR_FAIL(err, status, "%s: %s%s: %s", open.curve->origin, open.curve->label,
                       open.curve->facts.unit_cube ? "" : ", mapped to the unit cube", err->text);
    const double nonzeros = open.blueprint.entries;
    self->demands[config] = (rr_demand){0.01 + 1e-7 * fmin(30 * nonzeros, 1e7 + nonzeros), 1};
    self->entries += (size_t)nonzeros;
    *has_variant |= open.blueprint.variant_layers > 0;
    return RR_OK;
}

static rr_status plan(grid *self, rr_error *err) {
    const rr_sweep *sweep = self->sweep;
    const double per_curve = (double)RR_MAX(sweep->size_count, 1) *
                             (double)RR_MAX(sweep->construct.cell_count, 1) *
                             (double)RR_MAX(sweep->construct.precision_count, 1);
    if (per_curve * (double)sweep->curve_count > MOST_CONFIGS)
        return RR_FAIL(err, RR_BAD_INPUT, "%.0f networks are more than the limit of %d",
                       per_curve * (double)sweep->curve_count, MOST_CONFIGS);
    self->per_curve = (size_t)per_curve;
    self->count = self->per_curve * sweep->curve_count;
    self->demands = RR_NEW(rr_demand, self->count);
    self->radii = rr_alloc(sweep->curve_count, sizeof *self->radii);
    bool has_variant = false;
    for (size_t config = 0; config < self->count; config++)
        RR_CHECK(plan_configuration(self, config, &has_variant, err));
    if (sweep->construct.form && !has_variant)
        return RR_FAIL(err, RR_BAD_INPUT, "the variant needs beta <= 2, which no layer here has");
    return RR_OK;
}

static void describe_configuration(const configuration *open, rr_config_row *row) {
    const rr_blueprint *blueprint = &open->blueprint;
    const double n = open->recipe.n > 0 ? open->recipe.n : NAN;
    rr_setting setting = rr_config_setting(open->curve, n);
    setting.networks = (rr_class){blueprint->size.depth, blueprint->size.width,
                                  blueprint->size.nonzeros, open->function.sup};
    if (isnan(n)) { /* No bound on a risk is left, and the cover's radius cannot be 1/n. */
        setting.sigma = setting.sup_bound = NAN;
        setting.delta = 1;
    }
    rr_describe_config(open->index, &setting, row);
    row->construction = rr_blueprint_name(blueprint, open->function.shape.layers);
}

static rr_status describe(const void *context, rr_contents *contents, rr_error *err) {
    const grid *self = context;
    rr_status status = RR_OK;
    *contents = rr_describe_curves(self->sweep, RR_CONSTRUCT_FILE, self->count);
    for (size_t config = 0; config < self->count && status == RR_OK; config++) {
        configuration open;
        status = open_configuration(self, config, &open, err);
        if (status == RR_OK) describe_configuration(&open, &contents->configs[config]);
        rr_model_destroy(open.model);
    }
    return status;
}

static void record_blueprint(const configuration *open, rr_fit_row *row) {
    const rr_blueprint *blueprint = &open->blueprint;
    const rr_composition *shape = &open->function.shape;
    const rr_class networks = {row->depth, row->width, (double)row->nonzeros, NAN};
    row->clip = open->function.sup;
    row->radius = shape->radius;
    for (int i = 0; i < shape->layers; i++)
        row->radius = fmax(row->radius, open->function.layer[i].radius);
    row->sup_error_bound = blueprint->size.error;
    row->rounding_allowance = blueprint->rounding;
    if (!isnan(shape->radius))
        row->sup_error_lower_bound = rr_approximation_lower_bound(shape, &networks).error;
    const rr_resolution *first = blueprint->resolutions;
    while (first->cells == 0) first++; /* A sum has no grid. */
    row->cells = first->cells;
    row->precision = first->precision;
    row->form = blueprint->variant_layers == 0 ? RR_FORM_FULL
                : blueprint->full_layers == 0  ? RR_FORM_VARIANT
                                               : RR_FORM_MIXED;
    row->derivatives = blueprint->numerically      ? RR_DERIVATIVES_NUMERICAL
                       : blueprint->differentiates ? RR_DERIVATIVES_EXACT
                                                   : RR_DERIVATIVES_NONE;
}

static rr_status record_risk(const grid *self, const configuration *open, const rr_network *net,
                             rr_fit_row *row, rr_error *err) {
    const size_t affordable = (size_t)fmax(RISK_WORK / (double)net->count, FEWEST_RISK_POINTS);
    const rr_test test = {.model = open->model,
                          .inputs = net->width[0],
                          .points = RR_MIN(self->sweep->test_points, affordable)};
    rr_risk risk;
    RR_CHECK(rr_measure_network(&RR_ALONE, &test, net, row->clip, &risk, err));
    row->risk = risk.risk;
    row->risk_se = risk.risk_se;
    row->risk_points = (int64_t)test.points;
    row->clipped_share = risk.clipped_share;
    return RR_OK;
}

static rr_status build(const void *context, const rr_task *task, rr_fit_row *row,
                       rr_network *network, rr_error *err) {
    const grid *self = context;
    configuration open;
    rr_construction built = {};
    rr_status status;
    row->failure = RR_FAILURE_CONSTRUCTION;
    RR_TRY(open_configuration(self, task->fit, &open, err));
    RR_TRY(rr_construct(&open.function, &open.blueprint, self->options->points, &built, err));
    rr_record_construction(&built, row);
    record_blueprint(&open, row);
    row->failure = RR_FAILURE_RISK;
    RR_TRY(record_risk(self, &open, &built.network, row, err));
    row->failure = RR_FAILURE_NONE;
done:
    *network = built.network;
    rr_model_destroy(open.model);
    return status;
}

rr_status rr_construct_sweep(const rr_group *world, const rr_sweep *sweep,
                             const rr_construction_options *options, rr_error *err) {
    grid self = {.sweep = sweep, .options = options};
    rr_status status = rr_group_agree(world, plan(&self, err), err);
    const rr_job job = {.file = {.room = self.entries, .describe = describe, .context = &self},
                        .workload = {self.count, 1, self.demands},
                        .work = build,
                        .context = &self};
    if (status == RR_OK) status = rr_drive_construction(world, job, sweep->key, options, err);
    free(self.demands);
    free(self.radii);
    return status;
}
