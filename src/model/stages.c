#include "model/stages.h"

#include <math.h>

#include "base/memory.h"
#include "base/random.h"
#include "model/bumps.h"
#include "model/family.h"
#include "model/noise.h"
#include "theory/rates.h"

constexpr double default_sd = 1.5;
constexpr double default_n = 1e8;
/* Inner values spread as a uniform on [0,1] does, across the widest bump of the next layer. */
constexpr double inner_sd = 0.28867513459481287;

static double target_sd(const rr_target *target) {
    return isnan(target->sd) ? default_sd : target->sd;
}

static double outer_beta(const rr_target *target) {
    return isnan(target->outer_beta) ? rr_family_beta(target) : target->outer_beta;
}

/* The layer that adds up its inputs, or -1. */
static int sum_layer(rr_family family) {
    if (family == RR_FAMILY_SINGLE_INDEX) return 0;
    return family == RR_FAMILY_ADDITIVE || family == RR_FAMILY_LINK ? 1 : -1;
}

static void add_layer(rr_composition *g, int d, int t, double beta) {
    g->d[g->layers] = d;
    g->t[g->layers] = t;
    g->beta[g->layers++] = beta;
}

rr_status rr_rough_shape(const rr_checker *c) {
    RR_CHECK(rr_family_declared_class(c, 1, c->problem->target.family == RR_FAMILY_SUBSET));
    return rr_family_check_bump_class(c);
}

rr_status rr_sum_shape(const rr_checker *c) {
    const rr_target *target = &c->problem->target;
    const double beta = rr_family_beta(target), outer = outer_beta(target);
    RR_CHECK(rr_check_range(c, "beta", beta, 0, RR_MAX_BUMP_BETA));
    const int d = c->facts->inputs = target->d ? target->d : RR_MAX(target->active, 1);
    const int terms = target->active ? target->active : d;
    if (terms > d) return RR_CLASH(c, "active", "active = %d exceeds d = %d", terms, d);
    /* A sum has every smoothness; this one is high enough never to be the bottleneck. */
    const double smooth = terms * ceil(fmax(beta, outer)) + 1;
    rr_composition *g = &c->facts->composition;
    if (sum_layer(target->family) == 1) add_layer(g, d, 1, beta);
    add_layer(g, g->layers ? terms : d, terms, smooth);
    if (target->family != RR_FAMILY_ADDITIVE) add_layer(g, 1, 1, outer);
    return RR_OK;
}

rr_status rr_five_variable_shape(const rr_checker *c) {
    const rr_target *target = &c->problem->target;
    const int d = c->facts->inputs = target->d ? target->d : 5;
    if (d < 5) return RR_CLASH(c, "d", "five-variable needs d of at least 5, not %d", d);
    add_layer(&c->facts->composition, d, 3, rr_family_beta(target));
    add_layer(&c->facts->composition, 3, 3, outer_beta(target));
    return rr_family_check_bump_class(c);
}

/* Signal over noise, as variances. Where the noise has no one level, its scale counts as 1. */
static double signal_to_noise(const rr_problem *problem, const rr_facts *facts) {
    const rr_target *target = &problem->target;
    const double signal = isnan(target->radius) ? target_sd(target) : target->radius;
    const double noise = isnan(facts->noise_scale) ? 1 : facts->noise_scale;
    return pow((problem->noise.relative_to == RR_SIGNAL_NONE ? signal : 1) / noise, 2);
}

/* A sample resolves a level while each of its cells holds a point and stands out of the noise. The
 * margin leaves most of the energy below that scale in place. */
static int levels_needed(const rr_composition *g, int layer, double n, double ratio) {
    const double beta = rr_composition_rates(g).beta_star[layer], t = g->t[layer];
    const double resolved = fmin(log2(fmax(n * ratio, 1)) / (2 * beta + t), log2(n) / t);
    return (int)ceil(resolved + fmin(1 / beta, 4));
}

/* A ratio of at least 25 gives all ordinary noise levels the same function. */
static int levels_of(const rr_problem *problem, const rr_facts *facts, int layer) {
    if (problem->target.levels) return problem->target.levels;
    const double ratio = fmax(signal_to_noise(problem, facts), 25);
    return RR_MAX(4, levels_needed(&facts->composition, layer, default_n, ratio) + 1);
}

rr_stage rr_stage_of(const rr_problem *problem, const rr_facts *facts, int layer, int reads,
                     rr_interval domain) {
    const rr_target *target = &problem->target;
    const bool last = layer == facts->composition.layers - 1;
    rr_stage stage = {.sum = layer == sum_layer(target->family), .sd = inner_sd};
    if (stage.sum) {
        stage.range = (rr_interval){reads * domain.low, reads * domain.high};
        stage.radius = stage.range.high + reads;
        stage.rms = sqrt(reads) * inner_sd;
    } else {
        stage.levels = levels_of(problem, facts, layer);
        const rr_bump_sizes sizes =
            rr_bumps_sizes(reads, facts->composition.beta[layer], stage.levels);
        stage.range = (rr_interval){-sizes.sup, sizes.sup};
        stage.radius = sizes.norm;
        stage.rms = sizes.rms;
    }
    if (last && !isnan(target->radius)) {
        stage.sd = NAN;
        stage.most_gain = target->radius / stage.radius;
    } else if (last) {
        stage.sd = target_sd(target);
        stage.most_gain = stage.sd / (RR_LEAST_SD * stage.rms);
    } else if (stage.sum) {
        stage.sd = NAN;
        stage.most_gain = 1 / sqrt(reads);
    } else {
        stage.most_gain = stage.sd / (RR_ACCEPTED_SD * stage.rms);
    }
    stage.radius *= stage.most_gain;
    stage.range =
        (rr_interval){stage.most_gain * stage.range.low, stage.most_gain * stage.range.high};
    return stage;
}

void rr_stages_of(const rr_problem *problem, const rr_facts *facts, rr_stage *stages) {
    rr_interval domain = {0, 1};
    for (int i = 0; i < facts->composition.layers; domain = stages[i++].range) {
        stages[i] = rr_stage_of(problem, facts, i, facts->composition.t[i], domain);
        if (i > 0 || problem->target.family != RR_FAMILY_FIVE_VARIABLE) continue;
        const rr_stage single = rr_stage_of(problem, facts, 0, 1, domain);
        stages[0].radius = fmax(stages[0].radius, single.radius);
        if (single.range.high > stages[0].range.high) stages[0].range = single.range;
    }
}

static rr_status check_levels(const rr_checker *c, int layer, int levels) {
    if (c->largest_n < 1) return RR_OK;
    const int needed = levels_needed(&c->facts->composition, layer, c->largest_n,
                                     signal_to_noise(c->problem, c->facts));
    if (levels >= needed) return RR_OK;
    return RR_REFUSE(c, "levels",
                     "n = %.15g would out-resolve a target of %d levels; set levels to at least %d",
                     c->largest_n, levels, needed);
}

rr_status rr_random_bound(const rr_checker *c) {
    const rr_target *target = &c->problem->target;
    rr_facts *facts = c->facts;
    rr_composition *g = &facts->composition;
    rr_stage stages[RR_MAX_LAYERS];
    rr_stages_of(c->problem, facts, stages);
    double inner_radius = g->layers > 1;
    for (int i = 0; i < g->layers; i++) {
        const bool last = i == g->layers - 1;
        if (!stages[i].sum) RR_CHECK(check_levels(c, i, stages[i].levels));
        if (!last) inner_radius = fmax(inner_radius, stages[i].radius);
        if (last)
            g->radius = fmax(inner_radius, stages[i].radius), facts->sup = stages[i].range.high;
        if (!isfinite(stages[i].radius))
            return RR_REFUSE(c, "beta", "with this t and beta the Hoelder norm passes 1e308");
        facts->levels = RR_MAX(facts->levels, stages[i].levels);
        facts->row_seconds += 1e-9 * (last ? 1 : g->d[i + 1]) * g->t[i] * (stages[i].levels + 1);
        facts->key = rr_key_integer(facts->key, (uint64_t)stages[i].levels);
    }
    if (isnan(target->radius)) {
        facts->key = rr_key_number(facts->key, target_sd(target));
        /* Else the signal is measured on each draw. */
        if (c->problem->noise.relative_to == RR_SIGNAL_SD &&
            c->problem->design.law == RR_DESIGN_UNIFORM)
            facts->signal = target_sd(target);
        return RR_OK;
    }
    g->radius = target->radius;
    if (target->radius >= inner_radius) return RR_OK;
    return RR_REFUSE(c, "K", "the inner layers of this target need K of at least %.15g; or give sd",
                     ceil(inner_radius));
}
