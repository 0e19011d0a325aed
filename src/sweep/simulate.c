#include "sweep/simulate.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "estimate/rivals/rows.h"
#include "sweep/config_theory.h"
#include "sweep/measure.h"

typedef struct {
    const rr_sweep *sweep;
    const rr_curve *curve;
    size_t replicate;
    double n;
} trial;

typedef struct {
    rr_model *model;
    rr_sample sample;
    double *f0; /* At the sample's rows. */
} draw;

static rr_status draw_share(const trial *what, const rr_group *group, draw *data, rr_error *err) {
    const rr_facts *facts = &what->curve->facts;
    const size_t total = (size_t)what->n, count = rr_share_rows(total, group->rank, group->size);
    data->model =
        rr_model_create(&what->curve->problem, facts, what->sweep->seed, what->replicate, what->n);
    data->sample =
        (rr_sample){.inputs = facts->inputs,
                    .total = total,
                    .rows = count,
                    .x = rr_resize(nullptr, count, (size_t)facts->inputs * sizeof(double)),
                    .y = RR_NEW(double, count)};
    data->f0 = RR_NEW(double, count);
    const rr_rows rows = {
        .first = (size_t)group->rank, .stride = (size_t)group->size, .count = count};
    return rr_group_agree(
        group, rr_model_draw(data->model, &rows, data->sample.x, data->sample.y, data->f0, err),
        err);
}

static void free_draw(draw *data) {
    rr_model_destroy(data->model);
    free(data->sample.x);
    free(data->sample.y);
    free(data->f0);
}

static void describe_fit(const rr_fit *fit, const draw *data, rr_fit_row *row) {
    const bool *truth = rr_model_true_inputs(data->model);
    for (int j = 0; j < data->sample.inputs; j++) {
        row->inputs_used += fit->uses[j];
        row->true_inputs += fit->uses[j] && truth[j];
    }
    row->false_inputs = row->inputs_used - row->true_inputs;
    row->train_mse = fit->train_mse;
    row->gap = fit->gap;
    row->clip = fit->clip;
    row->binding = fit->binding;
    row->restarts = fit->restarts;
    row->depth = fit->network.depth;
    row->width = fit->network.depth ? rr_network_width(&fit->network) : 0;
    row->nonzeros = (int64_t)fit->network.count;
}

static rr_status measure(const trial *what, const rr_group *group, const draw *data,
                         const rr_fit *fit, rr_fit_row *row, rr_error *err) {
    const rr_sample *sample = &data->sample;
    const rr_test test = {.model = data->model,
                          .inputs = sample->inputs,
                          .points = what->sweep->test_points,
                          .constant = rr_rows_mean_response(group, sample),
                          .noisy = true};
    rr_risk risk;
    RR_CHECK(rr_measure_risk(group, &test, fit, &risk, err));
    if (!isfinite(risk.risk))
        return RR_FAIL(err, RR_FAILED, "the risk is not finite: the fit or the target overflows");
    row->risk = risk.risk;
    row->risk_se = risk.risk_se;
    row->relative_risk = risk.risk / risk.constant_risk;
    row->test_rmse = sqrt(risk.noisy_mse);
    row->clipped_share = risk.clipped_share;
    row->empirical_risk = rr_fit_distance(group, fit, data->f0); /* (4.3) */
    return RR_OK;
}

static rr_status run_trial(const trial *what, const rr_task *task, rr_fit_row *row,
                           rr_network *network, rr_error *err) {
    const rr_curve *curve = what->curve;
    rr_status status;
    rr_fit fit = {};
    draw data;
    row->failure = RR_FAILURE_SAMPLE;
    RR_TRY(draw_share(what, task->group, &data, err));

    /* The key leaves out the method, so that a comparison of two classes is paired. */
    const rr_request request = {.method = curve->method,
                                .limits = rr_config_class(curve, what->n),
                                .key = rr_key_text(rr_model_key(data.model), "estimator"),
                                .true_inputs = rr_model_true_inputs(data.model),
                                .watch = task->watch};
    row->failure = RR_FAILURE_ESTIMATOR;
    RR_TRY(rr_fit_sample(task->group, &data.sample, &request, &fit, err));
    row->failure = RR_FAILURE_RISK;
    RR_TRY(measure(what, task->group, &data, &fit, row, err));
    row->failure = RR_FAILURE_NONE;
    describe_fit(&fit, &data, row);
    if (fit.network.depth && what->replicate < what->sweep->keep_networks)
        *network = rr_network_copy(&fit.network);
done:
    rr_fit_free(&fit);
    free_draw(&data);
    return status;
}

rr_status rr_simulate(const void *context, const rr_task *task, rr_fit_row *row,
                      rr_network *network, rr_error *err) {
    const rr_sweep *sweep = context;
    const size_t config = task->fit / sweep->replicates;
    const trial what = {sweep, rr_config_curve(sweep, config), task->fit % sweep->replicates,
                        rr_config_size(sweep, config)};
    return run_trial(&what, task, row, network, err);
}

rr_cost rr_run_pilot(const rr_sweep *sweep, size_t curve, double n, size_t replicate) {
    const trial what = {sweep, &sweep->curves[curve], replicate, n};
    const rr_task task = {.group = &RR_ALONE};
    rr_fit_row row = rr_blank_fit();
    rr_network network = {};
    rr_error ignored;
    const double began = rr_cpu_seconds();
    const rr_status status = run_trial(&what, &task, &row, &network, &ignored);
    rr_network_free(&network);
    return (rr_cost){.seconds = status == RR_OK ? rr_cpu_seconds() - began : NAN,
                     .nonzeros = (double)row.nonzeros};
}
