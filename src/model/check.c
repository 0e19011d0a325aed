/* Checks a problem part by part, and gathers its facts. */
#include <math.h>

#include "base/random.h"
#include "model/design.h"
#include "model/family.h"
#include "model/noise.h"
#include "model/signal.h"

/* The sd of most formulas to half a per cent. */
enum { SIGNAL_POINTS = 1 << 15 };

static uint64_t key_class(uint64_t key, const rr_composition *g) {
    for (int i = 0; i < g->layers; i++) {
        key = rr_key_integer(rr_key_integer(key, (uint64_t)g->d[i]), (uint64_t)g->t[i]);
        key = rr_key_number(key, g->beta[i]);
    }
    return key;
}

/* A formula is the same in every replicate, so its size is measured once, on points of its own. */
static rr_status measure_formula(const rr_problem *problem, rr_facts *facts, rr_fault *fault,
                                 rr_error *err) {
    rr_facts plain = *facts;
    plain.signal = 1;
    plain.key = plain.target_key;
    rr_model *model = rr_model_create(problem, &plain, 0, 0, 0);
    const rr_status status =
        rr_signal_size(model, problem->noise.relative_to, SIGNAL_POINTS, &facts->signal, err);
    rr_model_destroy(model);
    if (status == RR_OK) return RR_OK;
    fault->key = "formula";
    return RR_BAD_INPUT;
}

/* Everything but the size of the noise. */
static rr_status check_parts(const rr_problem *problem, double largest_n, rr_facts *facts,
                             rr_fault *fault, rr_error *err) {
    const rr_target *target = &problem->target;
    const rr_noise *noise = &problem->noise;
    const rr_family_code *family = &rr_families[target->family];
    const rr_checker c = {problem, largest_n, facts, fault, err};
    *fault = (rr_fault){.layer = -1, .item = -1};
    *facts = (rr_facts){.target_key = rr_key_text(0, rr_family_names[target->family]),
                        .composition.radius = NAN,
                        .sup = NAN,
                        .signal = noise->relative_to == RR_SIGNAL_NONE ? 1 : NAN};
    RR_CHECK(rr_family_check_keys(&c));
    RR_CHECK(family->shape(&c));
    facts->target_key = rr_key_integer(facts->target_key, (uint64_t)facts->inputs);
    facts->key = facts->target_key = key_class(facts->target_key, &facts->composition);
    RR_CHECK(rr_design_check(&c));
    RR_CHECK(rr_noise_check(&c));
    RR_CHECK(family->bound(&c));
    if (!isnan(target->radius) || target->family == RR_FAMILY_LEAST_FAVOURABLE)
        facts->key = rr_key_number(facts->key, facts->composition.radius);
    return RR_OK;
}

rr_status rr_problem_check(const rr_problem *problem, double largest_n, rr_facts *facts,
                           rr_fault *fault, rr_error *err) {
    RR_CHECK(check_parts(problem, largest_n, facts, fault, err));
    if (isnan(facts->signal) && problem->target.family == RR_FAMILY_FORMULA)
        RR_CHECK(measure_formula(problem, facts, fault, err));
    facts->sigma = facts->noise_scale * facts->signal * rr_noise_standard_sd(&problem->noise);
    facts->normal_noise = problem->noise.law == RR_NOISE_NORMAL && !isnan(facts->sigma);
    return RR_OK;
}

rr_status rr_problem_check_sampling(const rr_problem *problem, double largest_n, rr_fault *fault,
                                    rr_error *err) {
    rr_facts facts;
    return check_parts(problem, largest_n, &facts, fault, err);
}
