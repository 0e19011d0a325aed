#include "model/family.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

const rr_family_code rr_families[] = {
    [RR_FAMILY_FORMULA] = {" formula q t beta layers K ", rr_formula_shape, rr_formula_bound,
                           rr_formula_draw},
    [RR_FAMILY_ROUGH] = {" q t beta layers sd K levels ", rr_rough_shape, rr_random_bound,
                         rr_random_draw},
    [RR_FAMILY_SUBSET] = {" t beta sd K levels ", rr_rough_shape, rr_random_bound, rr_random_draw},
    [RR_FAMILY_SINGLE_INDEX] = {" active beta sd K levels ", rr_sum_shape, rr_random_bound,
                                rr_random_draw},
    [RR_FAMILY_ADDITIVE] = {" active beta sd K levels ", rr_sum_shape, rr_random_bound,
                            rr_random_draw},
    [RR_FAMILY_LINK] = {" active beta outer_beta sd K levels ", rr_sum_shape, rr_random_bound,
                        rr_random_draw},
    [RR_FAMILY_FIVE_VARIABLE] = {" beta outer_beta sd K levels ", rr_five_variable_shape,
                                 rr_random_bound, rr_random_draw},
    [RR_FAMILY_LEAST_FAVOURABLE] = {" q t beta layers K ", rr_least_favourable_shape,
                                    rr_least_favourable_bound, rr_least_favourable_draw},
};

constexpr double least_beta = 1e-3;
constexpr double most_beta = 1e6;

static double count_or_nan(int count) {
    return count ? (double)count : NAN;
}

rr_status rr_family_check_keys(const rr_checker *c) {
    const rr_target *target = &c->problem->target;
    const char *taken = rr_families[target->family].keys;
    const struct {
        const char *key;
        double value, low, high; /* The value is NaN when the key is not given. */
    } keys[] = {
        {"formula", target->formula ? 0 : NAN, 0, 0},
        {"q", count_or_nan(target->q), 0, RR_MAX_LAYERS - 1},
        {"t", count_or_nan(target->t), 1, RR_MAX_INPUTS},
        {"beta", target->beta, least_beta, most_beta},
        {"layers", count_or_nan(target->layer_count), 1, RR_MAX_LAYERS},
        {"K", target->radius, RR_TINY, RR_HUGE},
        {"sd", target->sd, RR_TINY, RR_HUGE},
        {"levels", count_or_nan(target->levels), 1, RR_MAX_LEVELS},
        {"active", count_or_nan(target->active), 1, RR_MAX_INPUTS},
        {"outer_beta", target->outer_beta, least_beta, RR_MAX_BUMP_BETA},
    };
    for (size_t i = 0; i < RR_COUNT(keys); i++) {
        char spaced[16];
        if (isnan(keys[i].value)) continue;
        snprintf(spaced, sizeof spaced, " %s ", keys[i].key);
        if (!strstr(taken, spaced))
            return RR_REFUSE(c, keys[i].key, "the family %s has no key '%s'; it takes: d%.*s",
                             rr_family_names[target->family], keys[i].key, (int)strlen(taken) - 1,
                             taken);
        RR_CHECK(rr_check_range(c, keys[i].key, keys[i].value, keys[i].low, keys[i].high));
    }
    if (!isnan(target->sd) && !isnan(target->radius))
        return RR_REFUSE(c, "K", "sd and K both fix the target's scale; give one of them");
    return target->d ? rr_check_range(c, "d", target->d, 1, RR_MAX_INPUTS) : RR_OK;
}

double rr_family_beta(const rr_target *target) {
    return isnan(target->beta) ? 2 : target->beta;
}

static rr_status set_layer(const rr_checker *c, int i, int d, int t, double beta) {
    RR_CHECK(rr_check_range(c, "d", d, 1, RR_MAX_INPUTS));
    RR_CHECK(rr_check_range(c, "t", t, 1, RR_MAX_INPUTS));
    RR_CHECK(rr_check_range(c, "beta", beta, least_beta, most_beta));
    if (t > d)
        return RR_CLASH(c, "t", "t = %d exceeds d = %d: a component reads t of d inputs", t, d);
    rr_composition *g = &c->facts->composition;
    g->layers = i + 1;
    g->d[i] = d;
    g->t[i] = t;
    g->beta[i] = beta;
    c->facts->inputs = g->d[0];
    return RR_OK;
}

static rr_status take_layer(const rr_checker *c, int i, int least_d) {
    const rr_target *target = &c->problem->target;
    const rr_layer_spec *spec = &target->layers[i];
    const int known = i ? spec[-1].formula_count : target->d;
    if (known && spec->d && spec->d != known)
        return RR_CLASH(c, "d", "this layer has d = %d, but %s %d", spec->d,
                        i ? "the number of formulas before it is" : "the target has d =", known);
    if (isnan(spec->beta)) return RR_REFUSE(c, "beta", "each layer needs its beta");
    if (spec->formula_count && target->family != RR_FAMILY_FORMULA)
        return RR_REFUSE(c, "formulas", "the family %s draws its own components",
                         rr_family_names[target->family]);
    if (!spec->formula_count && !isnan(spec->range.low))
        return RR_REFUSE(c, "range", "range describes a layer's formulas, and this one has none");
    const int d = spec->d ? spec->d : known ? known : RR_MAX(spec->t, i ? 1 : least_d);
    return set_layer(c, i, d, spec->t ? spec->t : d, spec->beta);
}

rr_status rr_family_declared_class(const rr_checker *c, int least_d, int default_t) {
    const rr_target *target = &c->problem->target;
    if (!target->layer_count) {
        const int d = target->d ? target->d : RR_MAX(target->t, least_d);
        const int t = target->t ? target->t : default_t ? default_t : d;
        for (int i = 0; i <= target->q; i++)
            RR_CHECK(set_layer(c, i, i ? t : d, t, rr_family_beta(target)));
        return RR_OK;
    }
    const char *twice = target->t ? "t" : !isnan(target->beta) ? "beta" : nullptr;
    if (twice) return RR_REFUSE(c, twice, "with layers, give %s in each layer", twice);
    if (target->q && target->q != target->layer_count - 1)
        return RR_REFUSE(c, "q", "q = %d needs %d layers, not %d", target->q, target->q + 1,
                         target->layer_count);
    for (c->fault->layer = 0; c->fault->layer < target->layer_count; c->fault->layer++)
        RR_CHECK(take_layer(c, c->fault->layer, least_d));
    c->fault->layer = -1;
    return RR_OK;
}

rr_status rr_family_check_bump_class(const rr_checker *c) {
    const rr_target *target = &c->problem->target;
    const rr_composition *g = &c->facts->composition;
    for (int i = 0; i < g->layers; i++) {
        c->fault->layer = target->layer_count ? i : -1;
        RR_CHECK(rr_check_range(c, "beta", g->beta[i], least_beta, RR_MAX_BUMP_BETA));
        if (i > 0 && (double)g->d[i] * g->t[i - 1] > RR_MAX_INPUTS)
            return RR_REFUSE(c, "t", "a layer's components may read %d inputs in all, not %d x %d",
                             RR_MAX_INPUTS, g->d[i], g->t[i - 1]);
    }
    c->fault->layer = -1;
    return RR_OK;
}
