#include <math.h>
#include <stdio.h>

#include "cli/bounds_options.h"
#include "cli/bounds_print.h"
#include "sweep/config_theory.h"
#include "sweep/plan.h"
#include "theory/upper.h"

static void print_row(const rr_bounds_request *request, const rr_bounds_row *row, size_t size) {
    const bool first = row->curve == 0 && size == 0;
    if (request->csv) {
        if (first) rr_bounds_csv_header(row);
        rr_bounds_csv_row(row);
        return;
    }
    if (!first && (request->details || size == 0)) putchar('\n');
    if (request->details) {
        rr_bounds_report(row);
        return;
    }
    if (size == 0) rr_bounds_table_heading(row);
    rr_bounds_table_row(row);
}

/* Works out and prints the size-th configuration of a curve; `row` carries over within a curve. */
static void answer(const rr_bounds_request *request, rr_setting setting, size_t size,
                   rr_bounds_row *row) {
    if (!isnan(request->delta)) setting.delta = request->delta;
    row->setting = setting;
    row->choices = request->choices;
    row->asked = request->asked;
    row->theory = rr_theory_with(&setting, &request->choices);
    if (size == 0 && !isnan(row->asked.risk))
        row->n_for_risk = rr_sample_size_for_risk(&setting, &request->choices, row->asked.risk);
    row->trained_bound = rr_trained_bound(&setting, row->asked.train_mse);
    row->transferred_bound = rr_transferred_bound(&setting, row->asked.empirical_risk);
    print_row(request, row, size);
}

static rr_setting setting_from_options(const rr_bounds_request *request, double n) {
    return rr_class_setting(&request->functions, &request->networks, request->sigma, n);
}

static rr_status answer_class(rr_bounds_request *request, rr_error *err) {
    if (request->size_count == 0) {
        const rr_setting setting = setting_from_options(request, 1);
        request->sizes[0] =
            rr_sample_size_for_risk(&setting, &request->choices, request->asked.risk);
        request->size_count = 1;
        if (isnan(request->sizes[0]))
            return RR_FAIL(err, RR_FAILED, "the upper bound stays above %g for every n up to %g",
                           request->asked.risk, RR_LARGEST_N);
    }
    request->details |= request->size_count == 1;
    rr_bounds_row row = {};
    for (size_t size = 0; size < request->size_count; size++)
        answer(request, setting_from_options(request, request->sizes[size]), size, &row);
    return RR_OK;
}

static rr_status answer_sweep(const rr_bounds_request *request, rr_error *err) {
    rr_sweep sweep;
    rr_status status;
    RR_TRY(rr_sweep_load(request->path, request->overrides.items, request->overrides.count, &sweep,
                         err));
    if (sweep.size_count == 0)
        RR_TRY(RR_FAIL(err, RR_BAD_INPUT, "%s: 'n' is missing", request->path));
    rr_note_skipped(&sweep);
    for (size_t i = 0; i < sweep.curve_count && !ferror(stdout); i++) {
        const rr_curve *curve = &sweep.curves[i];
        rr_bounds_row row = {.curve = i, .label = curve->label};
        for (size_t size = 0; size < sweep.size_count; size++)
            answer(request, rr_config_setting(curve, sweep.sizes[size]), size, &row);
    }
done:
    rr_sweep_free(&sweep);
    return status;
}

static rr_status run(const rr_call *call, rr_error *err) {
    rr_bounds_request request;
    RR_CHECK(rr_bounds_read_options(call, &request, err));
    RR_CHECK(request.path ? answer_sweep(&request, err) : answer_class(&request, err));
    if (!request.csv && !request.details) rr_bounds_table_legend();
    return RR_OK;
}

const rr_command rr_command_bounds = {
    .name = "bounds",
    .usage = "(SWEEP.yaml | --n N --d D,... --t T,... --beta B,...) [OPTION]...",
    .summary = "Evaluate the theory alone: rates, entropy, upper and lower bounds",
    .most_operands = 1,
    .run = run};
