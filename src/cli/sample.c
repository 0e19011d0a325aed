/* relurate sample: one fit's training sample or test points, as CSV. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cli/command.h"
#include "input/sweep.h"
#include "model/model.h"

enum { CELLS_AT_ONCE = 1 << 16 };

static rr_status print_rows(rr_model *model, const rr_curve *curve, bool test, size_t total,
                            rr_error *err) {
    const int d = curve->facts.inputs;
    const size_t chunk = CELLS_AT_ONCE / (size_t)d + 1;
    double *x = RR_NEW(double, chunk *(size_t)(d + 2)), *y = x + chunk * (size_t)d, *f0 = y + chunk;
    rr_status status = RR_OK;
    for (int j = 0; j < d; j++) printf("x%d,", j + 1);
    puts("y,f0");
    for (size_t first = 0; first < total && !ferror(stdout); first += chunk) {
        const rr_rows rows = {
            .test = test, .first = first, .stride = 1, .count = RR_MIN(chunk, total - first)};
        RR_TRY(rr_model_draw(model, &rows, x, y, f0, err));
        for (size_t i = 0; i < rows.count; i++) {
            for (int j = 0; j < d; j++)
                printf("%.17g,",
                       rr_design_coordinate(&curve->problem.design, j, x[i * (size_t)d + j]));
            printf("%.17g,%.17g\n", y[i], f0[i]);
        }
    }
done:
    free(x);
    return status;
}

static rr_status print_fit(const rr_sweep *sweep, size_t fit, bool test, rr_error *err) {
    if (fit >= rr_sweep_fits(sweep))
        return RR_FAIL(err, RR_BAD_INPUT, "--fit %zu: the sweep's fits are 0 to %zu", fit,
                       rr_sweep_fits(sweep) - 1);
    const size_t config = fit / sweep->replicates;
    const rr_curve *curve = rr_config_curve(sweep, config);
    const double n = rr_config_size(sweep, config);
    rr_model *model =
        rr_model_create(&curve->problem, &curve->facts, sweep->seed, fit % sweep->replicates, n);
    const rr_status status =
        print_rows(model, curve, test, test ? sweep->test_points : (size_t)n, err);
    rr_model_destroy(model);
    return status == RR_OK ? RR_OK : RR_FAIL(err, status, "%s: %s", curve->origin, err->text);
}

static rr_status run(const rr_call *call, rr_error *err) {
    double fit = 0;
    bool test = false;
    rr_words overrides = {};
    const rr_option options[] = {
        {"fit", 0, "I", "the row of /fits, from 0 (default 0)", .number = &fit, .high = 1e15,
         .whole = true},
        {"test", 0, nullptr, "print the points at which its risk is measured", .flag = &test},
        {"set", 0, "KEY=VALUE", "override a setting, as in the run; may be repeated",
         .list = &overrides},
        {},
    };
    rr_operands files;
    RR_CHECK(rr_parse_options(call, options, &files, err));
    rr_status status;
    rr_sweep sweep = {};
    RR_TRY(rr_sweep_load(files.items[0], overrides.items, overrides.count, &sweep, err));
    RR_TRY(rr_sweep_check_sampling(&sweep, err));
    RR_TRY(print_fit(&sweep, (size_t)fit, test, err));
done:
    rr_sweep_free(&sweep);
    return status;
}

const rr_command rr_command_sample = {
    .name = "sample",
    .usage = "SWEEP.yaml [--fit I] [--test]",
    .summary = "Print one fit's sample as CSV: x1..xd, y, f0",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
