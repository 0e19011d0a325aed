#include "sweep/describe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "sweep/config_theory.h"
#include "theory/rates.h"

static char *copy_text(const char *text) {
    return text ? rr_format("%s", text) : nullptr;
}

static char *describe_axes(const rr_sweep *sweep, const rr_curve *curve) {
    rr_text text = {};
    for (size_t a = 0; a < sweep->axis_count; a++)
        if (*curve->axis_values[a])
            rr_text_add(&text, "%s%s=%s", text.length ? "\n" : "", sweep->axis_names[a],
                        curve->axis_values[a]);
    return text.chars;
}

static void describe_class(const rr_composition *g, rr_curve_row *row) {
    if (!g->layers) return;
    const rr_rates rates = rr_composition_rates(g);
    row->q = g->layers - 1;
    row->t = g->t[rates.bottleneck];
    row->beta = g->beta[rates.bottleneck];
    row->rate_exponent = rates.exponent;
    rr_text text = {};
    for (int i = 0; i < g->layers; i++)
        rr_text_add(&text, "%s{d: %d, t: %d, beta: %.15g}", i ? ", " : "[", g->d[i], g->t[i],
                    g->beta[i]);
    rr_text_add(&text, "]");
    row->layers = text.chars;
}

static char *describe_limit(rr_limit limit) {
    if (limit.rule == RR_RULE_NUMBER) return rr_format("%.15g", limit.number);
    return copy_text(limit.rule == RR_RULE_THEORY ? "theory" : "auto");
}

static void describe_method(const rr_method *method, rr_curve_row *row) {
    row->estimator = copy_text(rr_estimator_names[method->estimator]);
    if (!rr_estimator_in_class(method->estimator)) return;
    row->effort = copy_text(rr_effort_names[method->effort]);
    row->depth_rule = describe_limit(method->depth);
    row->width_rule = describe_limit(method->width);
    row->sparsity_rule = describe_limit(method->sparsity);
    row->clip_rule = describe_limit(method->clip);
}

static void describe_problem(const rr_sweep *sweep, const rr_curve *curve, rr_curve_row *row) {
    const rr_problem *problem = &curve->problem;
    row->label = copy_text(curve->label);
    row->axes = describe_axes(sweep, curve);
    row->key =
        rr_key_name(rr_key_integer(rr_key_integer(curve->key, sweep->seed), sweep->test_points));
    row->target = copy_text(curve->axis_values[0]);
    row->family = copy_text(rr_family_names[problem->target.family]);
    row->formula = copy_text(problem->target.formula);
    row->d = curve->facts.inputs;
    row->noise = copy_text(rr_noise_names[problem->noise.law]);
    row->noise_sd = curve->facts.sigma;
    row->design = copy_text(rr_design_names[problem->design.law]);
    describe_class(&curve->facts.composition, row);
}

static void describe_maps(const rr_sweep *sweep, rr_contents *contents) {
    size_t capacity = 0;
    for (size_t i = 0; i < sweep->curve_count; i++) {
        const rr_curve *curve = &sweep->curves[i];
        if (curve->facts.unit_cube) continue;
        if (i > 0 && curve->facts.key == curve[-1].facts.key) {
            contents->curves[i].input_start = contents->curves[i - 1].input_start;
            continue;
        }
        contents->curves[i].input_start = (int64_t)contents->input_count;
        contents->inputs =
            rr_reserve(contents->inputs, &capacity,
                       contents->input_count + (size_t)curve->facts.inputs, sizeof(rr_input_row));
        for (int j = 0; j < curve->facts.inputs; j++) {
            const rr_interval box = rr_design_interval(&curve->problem.design, j);
            contents->inputs[contents->input_count++] =
                (rr_input_row){.low = -INFINITY,
                               .high = INFINITY,
                               .offset = box.low,
                               .scale = 1 / (box.high - box.low)};
        }
    }
}

rr_contents rr_describe_curves(const rr_sweep *sweep, rr_kind kind, size_t configs) {
    rr_contents contents = rr_contents_create(kind, sweep->curve_count, configs);
    rr_root_row *root = &contents.root;
    root->sweep = copy_text(sweep->text);
    root->overrides = copy_text(sweep->overrides);
    root->settings = copy_text(sweep->settings);
    root->seed = (int64_t)sweep->seed;
    root->test_points = (int64_t)sweep->test_points;
    for (size_t i = 0; i < sweep->curve_count; i++) {
        describe_problem(sweep, &sweep->curves[i], &contents.curves[i]);
        if (kind == RR_SWEEP_FILE)
            describe_method(&sweep->curves[i].method, &contents.curves[i]);
        else
            contents.curves[i].estimator = copy_text("construct");
    }
    describe_maps(sweep, &contents);
    return contents;
}

void rr_describe_config(size_t curve, const rr_setting *setting, rr_config_row *row) {
    row->curve = (int32_t)curve;
    row->n = isnan(setting->n) ? 0 : (int64_t)setting->n;
    row->depth = setting->networks.depth;
    row->width = setting->networks.width;
    row->sparsity = setting->networks.sparsity;
    row->clip = setting->networks.clip;
    row->K = setting->functions.radius;
    row->sigma = setting->sigma;
    row->sup_bound = setting->sup_bound;
    row->delta = setting->delta;
    row->theory = rr_theory_of(setting);
}

static bool same_limit(rr_limit a, rr_limit b) {
    return a.rule == b.rule && (a.rule != RR_RULE_NUMBER || a.number == b.number);
}

static int likeness(const rr_method *a, const rr_method *b) {
    return (a->effort == b->effort) + same_limit(a->depth, b->depth) +
           same_limit(a->width, b->width) + same_limit(a->sparsity, b->sparsity) +
           same_limit(a->clip, b->clip);
}

static int compare_problems(const void *left, const void *right) {
    const rr_curve *a = *(const rr_curve *const *)left, *b = *(const rr_curve *const *)right;
    if (a->facts.key != b->facts.key) return a->facts.key < b->facts.key ? -1 : 1;
    return (a > b) - (a < b);
}

/* The first curve of `sparse` among `peers`, or for a network the first that is most like it. */
static const rr_curve *choose_baseline(const rr_curve *curve, const rr_curve **peers,
                                       size_t count) {
    const rr_curve *best = nullptr;
    for (size_t i = 0; i < count; i++) {
        if (peers[i]->method.estimator != RR_SPARSE) continue;
        if (!rr_estimator_in_class(curve->method.estimator)) return peers[i];
        if (!best ||
            likeness(&curve->method, &peers[i]->method) > likeness(&curve->method, &best->method))
            best = peers[i];
    }
    return best;
}

static void pair_curves(const rr_sweep *sweep, rr_contents *contents) {
    const size_t count = sweep->curve_count;
    const rr_curve **sorted = RR_NEW(const rr_curve *, count);
    for (size_t i = 0; i < count; i++) sorted[i] = &sweep->curves[i];
    qsort(sorted, count, sizeof(const rr_curve *), compare_problems);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end]->facts.key == sorted[first]->facts.key) end++;
        for (size_t i = first; i < end; i++) {
            if (sorted[i]->method.estimator == RR_SPARSE) continue;
            const rr_curve *baseline = choose_baseline(sorted[i], sorted + first, end - first);
            if (baseline)
                contents->curves[sorted[i] - sweep->curves].baseline =
                    (int32_t)(baseline - sweep->curves);
        }
    }
    free(sorted);
}

rr_status rr_describe_sweep(const void *context, rr_contents *contents, rr_error *) {
    const rr_sweep *sweep = context;
    *contents = rr_describe_curves(sweep, RR_SWEEP_FILE, rr_sweep_configs(sweep));
    contents->root.replicates = (int64_t)sweep->replicates;
    contents->root.keep_networks = (int64_t)sweep->keep_networks;
    pair_curves(sweep, contents);
    for (size_t c = 0; c < contents->config_count; c++) {
        const rr_curve *curve = rr_config_curve(sweep, c);
        const rr_setting setting = rr_config_setting(curve, rr_config_size(sweep, c));
        rr_describe_config((size_t)(curve - sweep->curves), &setting, &contents->configs[c]);
        contents->configs[c].pending = (int32_t)sweep->replicates;
    }
    return RR_OK;
}
