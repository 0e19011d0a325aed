/* The share of a `fast` sweep that goes into drawing samples and measuring risk, for each family,
 * design and noise, or for each curve of the sweep file given. */
#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "sweep/config_theory.h"
#include "sweep/measure.h"

#define FRIEDMAN "name: friedman1, formula: 10*sin(pi*x1*x2) + 20*(x3-0.5)^2 + 10*x4 + 5*x5"

static const char text[] =
    "n: [1000, 8000]\nreplicates: 3\nnetwork: {effort: fast}\ntargets:\n"
    "  - {family: rough, q: [0, 2], d: 5, t: [1, 2], beta: [0.5, 2]}\n"
    "  - {family: [subset, single-index, additive, link, five-variable], d: [5, 200]}\n"
    "  - {family: least-favourable, d: 2}\n"
    "  - {" FRIEDMAN ", d: [10, 200], design: {law: [uniform, tilted, gaussian, manifold]}}\n"
    "  - {" FRIEDMAN ", d: 10, noise: {law: [t, laplace, contaminated]}}\n"
    "  - {name: norm, formula: sqrt(sum(x^2)), d: 200, noise: {sd: 0.1}}\n";

typedef struct {
    double drawing, fitting, measuring;
} seconds;

static double lap(double *clock) {
    const double start = *clock;
    *clock = rr_cpu_seconds();
    return *clock - start;
}

static rr_status time_fit(const rr_sweep *sweep, size_t config, size_t replicate, seconds *spent,
                          rr_error *err) {
    const rr_curve *curve = rr_config_curve(sweep, config);
    const double size = rr_config_size(sweep, config);
    const size_t n = (size_t)size, d = (size_t)curve->facts.inputs;
    double clock = rr_cpu_seconds(), *f0 = RR_NEW(double, n);
    rr_model *model = rr_model_create(&curve->problem, &curve->facts, sweep->seed, replicate, size);
    const rr_sample sample = {(int)d, n, n, rr_resize(nullptr, n * d, sizeof(double)),
                              RR_NEW(double, n)};
    const rr_request request = {
        .method = curve->method, .limits = rr_config_class(curve, size), .key = replicate};
    const rr_test test = {model, (int)d, sweep->test_points, 0, true};
    rr_fit fit = {};
    rr_risk risk;
    rr_status status;
    RR_TRY(rr_model_draw(model, &(rr_rows){.stride = 1, .count = n}, sample.x, sample.y, f0, err));
    spent->drawing += lap(&clock);
    RR_TRY(rr_fit_sample(&RR_ALONE, &sample, &request, &fit, err));
    spent->fitting += lap(&clock);
    RR_TRY(rr_measure_risk(&RR_ALONE, &test, &fit, &risk, err));
    spent->measuring += lap(&clock);
done:
    rr_fit_free(&fit);
    rr_model_destroy(model);
    free(sample.x);
    free(sample.y);
    free(f0);
    return status;
}

static rr_status time_sweep(const rr_sweep *sweep, rr_error *err) {
    const size_t sizes = sweep->size_count;
    puts("Per n: ms a fit to draw, fit and measure, and the share of the first and last.");
    for (size_t config = 0; config < sweep->curve_count * sizes; config++) {
        seconds spent = {};
        for (size_t replicate = 0; replicate < sweep->replicates; replicate++)
            RR_CHECK(time_fit(sweep, config, replicate, &spent, err));
        const double unit = 1e3 / (double)sweep->replicates, data = spent.drawing + spent.measuring;
        printf("%6.1f %6.1f %5.1f %5.1f%% |", unit * spent.drawing, unit * spent.fitting,
               unit * spent.measuring, 100 * data / (data + spent.fitting));
        if (config % sizes == sizes - 1) printf(" %s\n", rr_config_curve(sweep, config)->label);
    }
    return RR_OK;
}

int main(int count, char **words) {
    rr_sweep sweep;
    rr_error err;
    MPI_Init(nullptr, nullptr);
    openblas_set_num_threads(1);
    rr_status status = count > 1 ? rr_sweep_load(words[1], nullptr, 0, &sweep, &err)
                                 : rr_sweep_parse("benchmark", text, nullptr, 0, &sweep, &err);
    if (status == RR_OK) status = time_sweep(&sweep, &err);
    if (status != RR_OK) fprintf(stderr, "%s\n", err.text);
    rr_sweep_free(&sweep);
    MPI_Finalize();
    return (int)status;
}
