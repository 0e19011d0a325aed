#include "model/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "model/design.h"
#include "model/family.h"
#include "model/layers.h"
#include "model/noise.h"
#include "model/signal.h"

enum { SIGNAL_POINTS = 4096 };

struct rr_model {
    const rr_problem *problem;
    rr_facts facts;
    uint64_t key;
    rr_drawn f;
    int true_count, *true_list;
    bool *true_inputs;
    rr_formula scale; /* Of the noise, when it varies with x. */
    bool *scale_inputs;
    double noise_unit;   /* Multiplies the standard law and that formula. */
    double *row;         /* [d] */
    int *drawn, *copied; /* [d]: the columns that the current call draws, and hands out. */
};

static bool *mask_of(const int *list, int count, int inputs) {
    bool *mask = RR_NEW(bool, (size_t)inputs);
    for (int i = 0; i < count; i++) mask[list[i]] = true;
    return mask;
}

rr_model *rr_model_create(const rr_problem *problem, const rr_facts *facts, uint64_t seed,
                          uint64_t replicate, double n) {
    const int d = facts->inputs;
    const uint64_t replicate_key = rr_key_integer(rr_key_integer(0, seed), replicate);
    const uint64_t target_key = rr_key_integer(replicate_key, facts->target_key);
    rr_model *model = RR_NEW(rr_model, 1);
    rr_error unused; /* The check has compiled the scale, and random targets are finite. */
    int let;
    *model = (rr_model){.problem = problem,
                        .facts = *facts,
                        .row = RR_NEW(double, (size_t)d),
                        .drawn = RR_NEW(int, (size_t)d),
                        .copied = RR_NEW(int, (size_t)d)};
    rr_families[problem->target.family].draw(problem, facts, target_key, n, &model->f);
    model->true_count = rr_drawn_inputs(&model->f, &model->true_list);
    model->true_inputs = mask_of(model->true_list, model->true_count, d);
    if (isnan(facts->noise_scale))
        rr_formula_compile(problem->noise.scale, d, &problem->target, &model->scale, &let, &unused);
    model->scale_inputs = mask_of(model->scale.input, model->scale.reads, d);

    model->noise_unit = facts->signal;
    model->key = rr_key_text(target_key, "signal"); /* One size along the whole curve. */
    if (isnan(facts->signal))
        rr_signal_size(model, problem->noise.relative_to, SIGNAL_POINTS, &model->noise_unit,
                       &unused);
    if (!isnan(facts->noise_scale)) model->noise_unit *= facts->noise_scale;
    model->key = rr_key_number(rr_key_integer(replicate_key, facts->key), n);
    return model;
}

void rr_model_destroy(rr_model *model) {
    if (!model) return;
    rr_drawn_free(&model->f);
    rr_formula_free(&model->scale);
    free(model->true_list);
    free(model->true_inputs);
    free(model->scale_inputs);
    free(model->row);
    free(model->drawn);
    free(model->copied);
    free(model);
}

uint64_t rr_model_key(const rr_model *model) {
    return model->key;
}

const bool *rr_model_true_inputs(const rr_model *model) {
    return model->true_inputs;
}

/* Makes a row point k of the target's block. */
static void enter_row(rr_model *model, const double *row, size_t k) {
    double *block = model->f.layer[0].values + k;
    for (int i = 0; i < model->true_count; i++)
        block[(size_t)model->true_list[i] * RR_BLOCK] = row[model->true_list[i]];
}

void rr_model_evaluate(rr_model *model, size_t count, const double *x, double *f0) {
    for (size_t start = 0; start < count; start += RR_BLOCK) {
        const size_t size = RR_MIN(count - start, RR_BLOCK);
        for (size_t k = 0; k < size; k++)
            enter_row(model, x + (start + k) * model->facts.inputs, k);
        memcpy(f0 + start, rr_drawn_evaluate(&model->f, size), size * sizeof *f0);
    }
}

/* One call of rr_model_draw. */
typedef struct {
    const rr_rows *rows;
    uint64_t design_key, noise_key;
    int drawn, copied; /* The lengths of the model's lists. */
    double *x, *y, *f0;
} request;

static void hand_out(const rr_model *model, const request *r, size_t place) {
    double *out = r->x + place * (size_t)(r->rows->packed ? r->copied : model->facts.inputs);
    if (r->copied == model->facts.inputs)
        memcpy(out, model->row, (size_t)r->copied * sizeof *out);
    else
        for (int i = 0; i < r->copied; i++)
            out[r->rows->packed ? i : model->copied[i]] = model->row[model->copied[i]];
}

static double draw_noise(rr_model *model, uint64_t key, uint64_t index) {
    const double noise = model->noise_unit * rr_noise_draw(&model->problem->noise, key, index);
    if (!model->scale.reads) return noise;
    rr_design_place(&model->problem->design, model->row, 1, &model->scale);
    return noise * rr_formula_evaluate(&model->scale);
}

static rr_status not_finite(rr_model *model, const request *r, size_t place, bool target,
                            rr_error *err) {
    const rr_design *design = &model->problem->design;
    rr_formula point =
        target ? (rr_formula){.reads = model->true_count, .input = model->true_list} : model->scale;
    point.point = RR_NEW(double, (size_t)point.reads);
    rr_design_draw(design, r->design_key, r->rows->first + place * r->rows->stride, model->drawn,
                   r->drawn, model->row);
    rr_design_place(design, model->row, 1, &point);
    char *where = rr_formula_where(&point);
    rr_error_set(err, "%s is not finite on the design%s", target ? "the formula" : "noise.scale",
                 where);
    free(where);
    free(point.point);
    return RR_FAILED;
}

static rr_status draw_block(rr_model *model, const request *r, size_t start, size_t size,
                            rr_error *err) {
    const bool evaluated = r->y || r->f0;
    for (size_t k = 0; k < size; k++) {
        const uint64_t index = r->rows->first + (start + k) * r->rows->stride;
        rr_design_draw(&model->problem->design, r->design_key, index, model->drawn, r->drawn,
                       model->row);
        if (r->x) hand_out(model, r, start + k);
        if (evaluated) enter_row(model, model->row, k);
        if (r->y) r->y[start + k] = draw_noise(model, r->noise_key, index);
    }
    if (!evaluated) return RR_OK;
    const double *values = rr_drawn_evaluate(&model->f, size);
    for (size_t k = 0; k < size; k++) {
        if (r->f0) r->f0[start + k] = values[k];
        if (r->y) r->y[start + k] += values[k];
        if (!isfinite(r->y ? r->y[start + k] : values[k]))
            return not_finite(model, r, start + k, !isfinite(values[k]), err);
    }
    return RR_OK;
}

rr_status rr_model_draw(rr_model *model, const rr_rows *rows, double *x, double *y, double *f0,
                        rr_error *err) {
    const uint64_t key = rr_key_text(model->key, rows->test ? "test" : "training");
    request r = {rows, rr_key_text(key, "design"), rr_key_text(key, "noise"), 0, 0, x, y, f0};
    for (int j = 0; j < model->facts.inputs; j++) {
        const bool wanted = x && (!rows->columns || rows->columns[j]);
        if (wanted) model->copied[r.copied++] = j;
        if (wanted || ((y || f0) && model->true_inputs[j]) || (y && model->scale_inputs[j]))
            model->drawn[r.drawn++] = j;
    }
    for (size_t start = 0; start < rows->count; start += RR_BLOCK)
        RR_CHECK(draw_block(model, &r, start, RR_MIN(rows->count - start, RR_BLOCK), err));
    return RR_OK;
}

rr_status rr_model_require_layers(const rr_model *model, rr_error *err) {
    const rr_composition *g = &model->facts.composition;
    if (!g->layers)
        return RR_FAIL(err, RR_BAD_INPUT, "the formula declares no class: give its beta and K");
    if (g->layers > model->f.layers)
        return RR_FAIL(
            err, RR_BAD_INPUT,
            "a composition is built from its components: give each layer its 'formulas'");
    for (int i = 0; i < g->layers - 1; i++)
        if (!isfinite(model->f.layer[i].about.range.high))
            return RR_FAIL(err, RR_BAD_INPUT, "give K, or each inner layer its 'range'");
    return RR_OK;
}

rr_model_layer rr_model_layer_at(const rr_model *model, int layer) {
    rr_model_layer about = model->f.layer[layer].about;
    about.domain = layer ? model->f.layer[layer - 1].about.range : (rr_interval){0, 1};
    return about;
}

int rr_component_inputs(const rr_model *model, int layer, int component, const int **inputs) {
    const rr_component *g = &model->f.layer[layer].components[component];
    *inputs = g->input;
    return g->reads;
}

double rr_component_derivative(rr_model *model, int layer, int component, const double *point,
                               const int *order) {
    const rr_component *g = &model->f.layer[layer].components[component];
    return g->kind ? g->gain * g->kind->derivative(g, point, order) : 0;
}
