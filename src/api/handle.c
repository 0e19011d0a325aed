/* Models: their lifetime, their files and their predictions. */
#include "api/handle.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "network/algebra.h"
#include "store/fitted.h"

const char *relurate_version(void) {
    return RELURATE_VERSION;
}

relurate_status rr_api_result(rr_status status, const rr_error *err, relurate_error *error) {
    if (error) snprintf(error->text, sizeof error->text, "%s", status == RR_OK ? "" : err->text);
    if (status == RR_OK) return RELURATE_OK;
    return status == RR_BAD_INPUT ? RELURATE_BAD_INPUT : RELURATE_FAILED;
}

relurate_status rr_api_model(rr_status status, relurate_model *made, relurate_model **model,
                             const rr_error *err, relurate_error *error) {
    if (status != RR_OK) relurate_free(made);
    *model = status == RR_OK ? made : nullptr;
    return rr_api_result(status, err, error);
}

rr_status rr_api_range(const char *name, double value, double low, double high, rr_error *err) {
    if (value >= low && value <= high) return RR_OK;
    return RR_FAIL(err, RR_BAD_INPUT, "%s must be from %g to %g, not %g", name, low, high, value);
}

relurate_model *rr_handle_create(void) {
    relurate_model *model = RR_NEW(relurate_model, 1);
    model->report = (rr_fitted_report){.train_rmse = NAN,
                                       .held_out_rmse = NAN,
                                       .held_out_linear_rmse = NAN,
                                       .held_out_constant_rmse = NAN,
                                       .held_out_se = NAN,
                                       .inlier_rmse = NAN,
                                       .inlier_linear_rmse = NAN,
                                       .limits = {NAN, NAN, NAN, NAN},
                                       .seconds = NAN};
    model->sup_error = model->sup_error_bound = NAN;
    return model;
}

void relurate_free(relurate_model *model) {
    if (!model) return;
    rr_fitted_free(&model->fitted);
    free(model->settings);
    free(model);
}

relurate_summary relurate_describe(const relurate_model *model) {
    const rr_network *net = &model->fitted.network;
    return (relurate_summary){.inputs = model->fitted.variable_count,
                              .outputs = rr_network_outputs(net),
                              .depth = net->depth,
                              .width = rr_network_width(net),
                              .nonzeros = net->count,
                              .rows = model->report.rows,
                              .missing_rows = model->report.missing_rows,
                              .outlier_rows = model->report.outlier_rows,
                              .train_rmse = model->report.train_rmse,
                              .held_out_rmse = model->report.held_out_rmse,
                              .sup_error = model->sup_error,
                              .sup_error_bound = model->sup_error_bound};
}

static rr_status predict(const rr_fitted *fitted, size_t rows, int inputs, const double *x,
                         double *predictions, rr_error *err) {
    if (inputs != fitted->variable_count)
        return RR_FAIL(err, RR_BAD_INPUT, "the model has %d inputs, not %d", fitted->variable_count,
                       inputs);
    rr_predictor *predictor = rr_predictor_create(fitted);
    rr_predictor_run(predictor, rows, x, predictions);
    rr_predictor_destroy(predictor);
    return RR_OK;
}

relurate_status relurate_predict(const relurate_model *model, size_t rows, int inputs,
                                 const double *x, double *predictions, relurate_error *error) {
    rr_error err;
    return rr_api_result(predict(&model->fitted, rows, inputs, x, predictions, &err), &err, error);
}

relurate_status relurate_load(const char *path, size_t fit, relurate_model **model,
                              relurate_error *error) {
    rr_error err;
    size_t fits;
    relurate_model *made = rr_handle_create();
    return rr_api_model(rr_fitted_read(path, fit, &made->fitted, &fits, &err), made, model, &err,
                        error);
}

relurate_status relurate_save(const relurate_model *model, const char *path, int force,
                              relurate_error *error) {
    rr_error err;
    const rr_network *net = &model->fitted.network;
    rr_fitted_report report = model->report;
    if (isnan(report.limits.depth)) /* No class was asked for: record the least that holds it. */
        report.limits =
            (rr_class){net->depth, rr_network_width(net), (double)net->count, model->fitted.clip};
    const rr_status status =
        rr_network_outputs(net) == 1
            ? rr_fitted_write(path, &model->fitted, &report, model->settings, force, &err)
            : RR_FAIL(&err, RR_BAD_INPUT, "only a model with one output can be saved");
    return rr_api_result(status, &err, error);
}
