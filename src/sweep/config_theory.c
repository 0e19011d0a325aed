#include "sweep/config_theory.h"

#include <math.h>

/* The Hoelder norm includes the sup, so K bounds f0 wherever the class describes it. */
static double proved_sup(const rr_facts *facts) {
    const bool in_class = facts->in_cube && facts->composition.layers > 0;
    return fmin(facts->sup, in_class ? facts->composition.radius : NAN);
}

rr_class rr_config_class(const rr_curve *curve, double n) {
    const rr_facts *facts = &curve->facts;
    return rr_method_class(&curve->method, &facts->composition, proved_sup(facts), n,
                           facts->inputs);
}

rr_setting rr_config_setting(const rr_curve *curve, double n) {
    const rr_facts *facts = &curve->facts;
    return (rr_setting){
        .functions = facts->composition,
        .networks = rr_config_class(curve, n),
        .inputs = facts->inputs,
        .n = n,
        .delta = 1 / n,
        .sigma = facts->normal_noise ? facts->sigma : NAN,
        /* Covers and approximations hold on the cube only, so no risk bound holds beyond it. */
        .sup_bound = facts->in_cube ? proved_sup(facts) : NAN,
        .density_low = facts->density_low,
        .density_high = facts->density_high};
}

static rr_limit limit_from(double number) {
    return (rr_limit){isnan(number) ? RR_RULE_THEORY : RR_RULE_NUMBER, number};
}

rr_setting rr_class_setting(const rr_composition *g, const rr_class *given, double sigma,
                            double n) {
    const double clip = isnan(given->clip) ? fmax(g->radius, 1) : given->clip;
    const rr_curve curve = {.method = {.estimator = RR_SPARSE,
                                       .effort = RR_DEFAULT,
                                       .depth = limit_from(given->depth),
                                       .width = limit_from(given->width),
                                       .sparsity = limit_from(given->sparsity),
                                       .clip = limit_from(clip)},
                            .facts = {.inputs = g->d[0],
                                      .composition = *g,
                                      .sup = clip,
                                      .sigma = sigma,
                                      .normal_noise = true,
                                      .in_cube = true,
                                      .density_low = 1,
                                      .density_high = 1}};
    return rr_config_setting(&curve, n);
}
