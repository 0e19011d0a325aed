/* Targets typed as one formula, or as one formula per component. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "model/design.h"
#include "model/family.h"

typedef struct {
    rr_formula formula;
    const rr_design *design; /* Inner layers have the unit cube's, which maps nothing. */
} typed;

static void evaluate(const rr_component *g, const double *in, size_t count, double *out) {
    typed *state = g->state;
    for (size_t k = 0; k < count; k++) {
        rr_design_place(state->design, in + k, RR_BLOCK, &state->formula);
        out[k] = rr_formula_evaluate(&state->formula);
    }
}

static double value_at(const rr_component *g, const double *point, const int *) {
    typed *state = g->state;
    for (int i = 0; i < g->reads; i++)
        state->formula.point[i] = rr_design_coordinate(state->design, g->input[i], point[i]);
    return rr_formula_evaluate(&state->formula);
}

static void release(void *state) {
    rr_formula_free(&((typed *)state)->formula);
    free(state);
}

/* The layers that are typed: all of them, or the whole target as one. */
static int typed_layers(const rr_target *target) {
    return target->formula ? 1 : target->layer_count;
}

static rr_layer_spec typed_layer(const rr_target *target, int i) {
    if (!target->formula) return target->layers[i];
    return (rr_layer_spec){.formula_count = 1, .formulas = &target->formula, .range = {NAN, NAN}};
}

/* Points the fault at a formula, and returns its key. */
static const char *locate(const rr_checker *c, int layer, int component) {
    if (c->problem->target.formula) return "formula";
    c->fault->layer = layer;
    c->fault->item = component;
    return "formulas";
}

static rr_status check_presence(const rr_checker *c) {
    const rr_target *target = &c->problem->target;
    if (!target->formula && !(target->layer_count && target->layers[0].formula_count))
        return RR_REFUSE(c, "formula", "a target needs a family or a formula");
    for (int i = 0; i < target->layer_count; i++) {
        const rr_layer_spec *spec = &target->layers[i];
        c->fault->layer = i;
        if (!target->formula == !spec->formula_count)
            return RR_REFUSE(c, "formulas",
                             "give the target one formula, or every layer its formulas");
        if (i == target->layer_count - 1 && spec->formula_count > 1)
            return RR_REFUSE(c, "formulas", "the last layer has one formula, f0 itself");
        if (!isnan(spec->range.low)) RR_CHECK(rr_check_interval(c, "range", spec->range));
    }
    c->fault->layer = -1;
    return RR_OK;
}

/* Compiles a layer's formulas. Raises *highest to the last input named, and *reads to the most that
 * one formula reads. */
static rr_status survey_layer(const rr_checker *c, int layer, int inputs, int *highest,
                              int *reads) {
    const rr_layer_spec spec = typed_layer(&c->problem->target, layer);
    rr_status status = RR_OK;
    for (int k = 0; k < spec.formula_count && status == RR_OK; k++) {
        rr_formula formula;
        status = rr_check_formula(c, locate(c, layer, k), spec.formulas[k], inputs, &formula);
        for (int i = 0; i < formula.reads; i++) *highest = RR_MAX(*highest, formula.input[i] + 1);
        *reads = RR_MAX(*reads, formula.reads);
        c->facts->target_key = rr_key_integer(c->facts->target_key, formula.key);
        c->facts->row_seconds += 1.5e-9 * formula.size;
        rr_formula_free(&formula);
    }
    if (status == RR_OK) c->fault->layer = c->fault->item = -1;
    return status;
}

/* The most inputs that a member of the class can depend on, through layers `first` to `last`. */
static double most_reads(const rr_composition *g, int first, int last) {
    double reads = 1;
    for (int i = last; i >= first; i--) reads = fmin(reads * g->t[i], g->d[i]);
    return reads;
}

rr_status rr_formula_shape(const rr_checker *c) {
    const rr_target *target = &c->problem->target;
    const rr_composition *g = &c->facts->composition;
    RR_CHECK(check_presence(c));
    const int listed =
        c->problem->design.law == RR_DESIGN_GAUSSIAN ? 0 : c->problem->design.range_count;
    const int stated = target->d ? target->d : target->layer_count ? target->layers[0].d : 0;
    int highest = RR_MAX(listed, 1), reads[RR_MAX_LAYERS] = {};
    RR_CHECK(survey_layer(c, 0, stated ? stated : listed, &highest, &reads[0]));
    c->facts->inputs = stated ? stated : highest;
    if (!target->layer_count && isnan(target->beta)) {
        const char *idle = target->q                ? "q"
                           : target->t              ? "t"
                           : !isnan(target->radius) ? "K"
                                                    : nullptr;
        return idle ? RR_REFUSE(c, idle, "%s belongs to a class: give beta too", idle) : RR_OK;
    }
    RR_CHECK(rr_family_declared_class(c, highest, 0));
    for (int i = 0; i < typed_layers(target); i++) {
        if (i > 0) RR_CHECK(survey_layer(c, i, g->d[i], &highest, &reads[i]));
        const double most = most_reads(g, i, target->formula ? g->layers - 1 : i);
        if (reads[i] <= most) continue;
        c->fault->layer = target->layer_count ? i : -1;
        return RR_CLASH(c, "t", "a formula reads %d inputs, but its class allows %g", reads[i],
                        most);
    }
    return RR_OK;
}

static rr_interval typed_range(const rr_target *target, int layer) {
    const rr_interval range = typed_layer(target, layer).range;
    if (!isnan(range.low)) return range;
    const double radius = isnan(target->radius) ? INFINITY : target->radius;
    return (rr_interval){-radius, radius};
}

void rr_formula_draw(const rr_problem *problem, const rr_facts *facts, uint64_t, double,
                     rr_drawn *f) {
    static const rr_component_kind kind = {evaluate, value_at, release};
    static const rr_design identity = {.high = 1};
    const rr_target *target = &problem->target;
    rr_drawn_create(f, typed_layers(target),
                    target->formula ? &facts->inputs : facts->composition.d);
    for (int i = 0; i < f->layers; i++) {
        rr_layer *layer = &f->layer[i];
        layer->about.range = typed_range(target, i);
        layer->about.radius = i ? target->radius : facts->composition.radius;
        for (int k = 0; k < layer->about.components; k++) {
            typed *state = RR_NEW(typed, 1);
            rr_error unused; /* It has compiled before. */
            int let;
            state->design = i ? &identity : &problem->design;
            rr_formula_compile(typed_layer(target, i).formulas[k], layer->inputs, target,
                               &state->formula, &let, &unused);
            layer->components[k] =
                (rr_component){&kind, state, 1, state->formula.reads, state->formula.input};
        }
    }
}

/* Evaluates the components at the first point of the block, and checks each value. */
static rr_status check_point(const rr_checker *c, rr_drawn *f) {
    for (int i = 0; i < f->layers; i++) {
        const rr_layer *layer = &f->layer[i];
        const bool stated = !isnan(typed_layer(&c->problem->target, i).range.low);
        const rr_interval range = layer->about.range;
        const double rounding = 1e-12 * (range.high - range.low);
        for (int k = 0; k < layer->about.components; k++)
            RR_CHECK(
                rr_check_result(c, locate(c, i, k), &((typed *)layer->components[k].state)->formula,
                                *rr_drawn_component(f, i, k, 1),
                                (rr_interval){range.low - rounding, range.high + rounding},
                                stated ? "the layer's range is too narrow" : "K is too small"));
    }
    c->fault->layer = c->fault->item = -1;
    return RR_OK;
}

static rr_status probe(const rr_checker *c) {
    const size_t d = (size_t)c->facts->inputs;
    rr_drawn f;
    rr_formula_draw(c->problem, c->facts, 0, 0, &f);
    int *columns;
    const int count = rr_drawn_inputs(&f, &columns);
    double *row = RR_NEW(double, d);
    rr_status status = RR_OK;
    for (int i = 0; i < RR_PROBES && status == RR_OK; i++) {
        rr_design_probe(&c->problem->design, i, columns, count, row);
        for (int k = 0; k < count; k++)
            f.layer[0].values[(size_t)columns[k] * RR_BLOCK] = row[columns[k]];
        status = check_point(c, &f);
    }
    free(row);
    free(columns);
    rr_drawn_free(&f);
    return status;
}

/* The user's K is in the design's coordinates; stretching an input by w multiplies the norm by at
 * most max(1,w)^beta, as in (4.21). */
static double radius_on_cube(const rr_checker *c) {
    const rr_design *design = &c->problem->design;
    double widest = 1;
    for (int j = 0; j < RR_MAX(design->range_count, 1); j++) {
        const rr_interval interval = rr_design_interval(design, j);
        widest = fmax(widest, interval.high - interval.low);
    }
    return c->problem->target.radius * pow(widest, c->facts->composition.beta[0]);
}

rr_status rr_formula_bound(const rr_checker *c) {
    const rr_target *target = &c->problem->target;
    rr_facts *facts = c->facts;
    for (int i = 0; i < typed_layers(target); i++) {
        const rr_interval range = typed_range(target, i);
        const double reach = fmax(-range.low, range.high);
        if (reach > target->radius) {
            c->fault->layer = i;
            return RR_REFUSE(c, "range", "a range must lie within [-K, K], and K is %g",
                             target->radius);
        }
        facts->sup = isfinite(reach) ? reach : NAN;
        facts->key = rr_key_number(rr_key_number(facts->key, range.low), range.high);
    }
    facts->composition.radius = radius_on_cube(c);
    return c->largest_n > 0 ? probe(c) : RR_OK;
}
