#include <math.h>

#include "api/handle.h"
#include "sweep/config_theory.h"
#include "theory/upper.h"

static rr_status read_class(const relurate_class *functions, rr_composition *g, rr_error *err) {
    RR_CHECK(rr_api_range("layers", functions->layers, 1, RR_MAX_LAYERS, err));
    RR_CHECK(rr_api_range("radius", functions->radius, RR_SMALLEST_SCALE, RR_LARGEST_SCALE, err));
    *g = (rr_composition){.layers = functions->layers, .radius = functions->radius};
    for (int i = 0; i < g->layers; i++) {
        RR_CHECK(rr_api_range("d", g->d[i] = functions->d[i], 1, 1e9, err));
        RR_CHECK(rr_api_range("t", g->t[i] = functions->t[i], 1, g->d[i], err));
        RR_CHECK(rr_api_range("beta", g->beta[i] = functions->beta[i], 1e-9, RR_MAX_BETA, err));
    }
    return RR_OK;
}

static rr_status bounds(const relurate_class *functions, double n, double sigma,
                        relurate_theory *out, rr_error *err) {
    rr_composition g;
    RR_CHECK(read_class(functions, &g, err));
    RR_CHECK(rr_api_range("n", n, 1, RR_LARGEST_N, err));
    RR_CHECK(rr_api_range("sigma", sigma, 0, RR_LARGEST_SCALE, err));
    const rr_setting setting = rr_class_setting(&g, &(rr_class){NAN, NAN, NAN, NAN}, sigma, n);
    const rr_theory theory = rr_theory_of(&setting);
    *out = (relurate_theory){.bottleneck = (int)theory.bottleneck,
                             .rate_exponent = theory.rate_exponent,
                             .rate = theory.rate,
                             .depth = setting.networks.depth,
                             .width = setting.networks.width,
                             .sparsity = setting.networks.sparsity,
                             .clip = setting.networks.clip,
                             .log_covering = theory.log_covering,
                             .upper_bound = theory.upper_bound,
                             .upper_bound_vacuous = theory.upper_bound_vacuous != 0,
                             .lower_bound = theory.lower_bound};
    return RR_OK;
}

relurate_status relurate_bounds(const relurate_class *functions, double n, double sigma,
                                relurate_theory *theory, relurate_error *error) {
    rr_error err;
    return rr_api_result(bounds(functions, n, sigma, theory, &err), &err, error);
}
