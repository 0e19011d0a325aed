#include "model/problem.h"

#include <math.h>
#include <stddef.h>

const char *const rr_family_names[] = {"formula",  "rough", "subset",        "single-index",
                                       "additive", "link",  "five-variable", "least-favourable",
                                       nullptr};
const char *const rr_design_names[] = {"uniform", "tilted", "gaussian", "manifold", nullptr};
const char *const rr_correlation_names[] = {"equal", "ar1", nullptr};
const char *const rr_noise_names[] = {"normal", "t", "laplace", "contaminated", nullptr};
const char *const rr_signal_names[] = {"none", "sd", "iqr", "rms", nullptr};

rr_problem rr_problem_default(void) {
    rr_problem problem = {
        .target = {.beta = NAN, .radius = NAN, .sd = NAN, .outer_beta = NAN},
        .design = {.high = 1, .ratio = 4, .sd = 1, .dimension = 1},
        .noise = {.sd = NAN, .df = 3, .fraction = 0.1, .factor = 10},
    };
    for (int i = 0; i < RR_MAX_LAYERS; i++)
        problem.target.layers[i] = (rr_layer_spec){.beta = NAN, .range = {NAN, NAN}};
    return problem;
}
