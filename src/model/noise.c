#include "model/noise.h"

#include <gsl/gsl_sort_int.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "model/design.h"

double rr_noise_standard_sd(const rr_noise *noise) {
    switch (noise->law) {
    case RR_NOISE_T:
        return noise->df > 2 ? sqrt(noise->df / (noise->df - 2)) : NAN;
    case RR_NOISE_LAPLACE:
        return M_SQRT2;
    case RR_NOISE_CONTAMINATED:
        return sqrt(1 + noise->fraction * (noise->factor * noise->factor - 1));
    default:
        return 1;
    }
}

double rr_noise_draw(const rr_noise *noise, uint64_t key, uint64_t index) {
    rr_stream stream = rr_stream_open(key, index);
    if (noise->law == RR_NOISE_NORMAL) return rr_random_normal(&stream);
    const double u = rr_random_uniform(&stream);
    if (noise->law == RR_NOISE_CONTAMINATED)
        return rr_random_normal(&stream) * (u < noise->fraction ? noise->factor : 1);
    const double v = rr_random_uniform(&stream);
    if (noise->law == RR_NOISE_LAPLACE) return v < 0.5 ? log(u) : -log(u);
    /* One coordinate of a spherical t in the plane, whose radius has an explicit quantile. */
    return sqrt(noise->df * expm1(-2 * log(u) / noise->df)) * cos(2 * M_PI * v);
}

static rr_status probe_scale(const rr_checker *c, rr_formula *scale) {
    const rr_design *design = &c->problem->design;
    int *columns = rr_copy(scale->input, (size_t)scale->reads, sizeof *columns);
    double *row = RR_NEW(double, (size_t)c->facts->inputs);
    gsl_sort_int(columns, 1, (size_t)scale->reads);
    rr_status status = RR_OK;
    for (int i = 0; i < (scale->reads ? RR_PROBES : 1) && status == RR_OK; i++) {
        rr_design_probe(design, i, columns, scale->reads, row);
        rr_design_place(design, row, 1, scale);
        status = rr_check_result(c, "noise.scale", scale, rr_formula_evaluate(scale),
                                 (rr_interval){0, INFINITY}, "noise.scale must not be negative");
    }
    free(columns);
    free(row);
    return status;
}

static rr_status check_scale(const rr_checker *c) {
    rr_status status;
    rr_formula scale;
    RR_TRY(rr_check_formula(c, "noise.scale", c->problem->noise.scale, c->facts->inputs, &scale));
    if (c->largest_n > 0 || !scale.reads) RR_TRY(probe_scale(c, &scale));
    c->facts->noise_scale = scale.reads ? NAN : rr_formula_evaluate(&scale);
    if (scale.reads) c->facts->key = rr_key_integer(c->facts->key, scale.key);
done:
    rr_formula_free(&scale);
    return status;
}

static rr_status check_sd(const rr_checker *c) {
    const rr_noise *noise = &c->problem->noise;
    const double standard = rr_noise_standard_sd(noise);
    if (isnan(noise->sd)) {
        c->facts->noise_scale = isnan(standard) ? 1 : 1 / standard;
        return RR_OK;
    }
    RR_CHECK(rr_check_range(c, "noise.sd", noise->sd, 0, RR_HUGE));
    if (isnan(standard))
        return RR_REFUSE(c, "noise.sd", "t noise with df = %g has no sd; give its scale",
                         noise->df);
    c->facts->noise_scale = noise->sd / standard;
    return RR_OK;
}

rr_status rr_noise_check(const rr_checker *c) {
    const rr_noise *noise = &c->problem->noise;
    rr_facts *facts = c->facts;
    facts->key = rr_key_text(facts->key, rr_noise_names[noise->law]);
    facts->key = rr_key_text(facts->key, rr_signal_names[noise->relative_to]);
    if (noise->law == RR_NOISE_T) {
        RR_CHECK(rr_check_range(c, "noise.df", noise->df, 0.5, RR_HUGE));
        facts->key = rr_key_number(facts->key, noise->df);
    }
    if (noise->law == RR_NOISE_CONTAMINATED) {
        RR_CHECK(rr_check_range(c, "noise.fraction", noise->fraction, 0, 1));
        RR_CHECK(rr_check_range(c, "noise.factor", noise->factor, 1e-6, 1e12));
        facts->key = rr_key_number(rr_key_number(facts->key, noise->fraction), noise->factor);
    }
    if (noise->scale && !isnan(noise->sd))
        return RR_REFUSE(c, "noise.scale", "give the noise's sd or its scale, not both");
    RR_CHECK(noise->scale ? check_scale(c) : check_sd(c));
    if (!isnan(facts->noise_scale)) facts->key = rr_key_number(facts->key, facts->noise_scale);
    facts->row_seconds += 40e-9;
    return RR_OK;
}
