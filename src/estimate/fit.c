#include "estimate/fit.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "estimate/estimators.h"
#include "kernels/evaluate.h"

static const struct {
    rr_fitter *fit;
    rr_forecast *cost;
} estimators[RR_ESTIMATOR_COUNT] = {
    [RR_SPARSE] = {rr_fit_sparse, rr_cost_sparse},
    [RR_ERM] = {rr_fit_sparse, rr_cost_sparse},
    [RR_ORACLE] = {rr_fit_sparse, rr_cost_sparse},
    [RR_DENSE] = {rr_fit_dense, rr_cost_dense},
    [RR_CONSTANT] = {rr_fit_constant, rr_cost_constant},
    [RR_LINEAR] = {rr_fit_linear, rr_cost_linear},
    [RR_KNN] = {rr_fit_knn, rr_cost_knn},
    [RR_KERNEL] = {rr_fit_kernel, rr_cost_kernel},
};

rr_cost rr_method_cost(const rr_method *method, const rr_class *limits, double n, int d,
                       int ranks) {
    return estimators[method->estimator].cost(method, limits, n, d, ranks);
}

static void predict_by_network(void *evaluator, size_t rows, const double *x, double *out) {
    rr_evaluator_run(evaluator, rows, x, out);
}

static void release_network(void *evaluator) {
    rr_evaluator_destroy(evaluator);
}

void rr_fit_predict_with(rr_fit *fit, const rr_network *net) {
    if (fit->release) fit->release(fit->predictor);
    fit->predictor = rr_evaluator_create(net);
    fit->predict = predict_by_network;
    fit->release = release_network;
    rr_network_inputs_used(net, fit->uses);
}

double rr_fit_distance(const rr_group *group, const rr_fit *fit, const double *values) {
    const size_t rows = rr_share_rows(fit->scored, group->rank, group->size);
    double sum = 0;
    for (size_t i = 0; i < rows; i++)
        sum += (fit->fitted[i] - values[i]) * (fit->fitted[i] - values[i]);
    return rr_group_total(group, sum) / (double)fit->scored;
}

double rr_fit_score(const rr_group *group, const rr_sample *sample, rr_fit *fit) {
    const size_t rows = rr_share_rows(fit->scored, group->rank, group->size);
    fit->fitted = rr_resize(fit->fitted, rows, sizeof *fit->fitted);
    rr_fit_predict(fit, rows, sample->x, fit->fitted);
    return fit->train_mse = rr_fit_distance(group, fit, sample->y);
}

rr_status rr_fit_sample(const rr_group *group, const rr_sample *sample, const rr_request *request,
                        rr_fit *fit, rr_error *err) {
    *fit = (rr_fit){.clip = INFINITY,
                    .scored = sample->total,
                    .train_mse = NAN,
                    .gap = NAN,
                    .uses = RR_NEW(bool, (size_t)sample->inputs)};
    for (int j = 0; j < sample->inputs; j++) fit->uses[j] = true;
    double squares = 0;
    for (size_t i = 0; i < sample->rows; i++) squares += sample->y[i] * sample->y[i];
    if (!isfinite(rr_group_total(group, squares)))
        return RR_FAIL(err, RR_FAILED, "the response is not finite, or too large to square");

    RR_CHECK(estimators[request->method.estimator].fit(group, sample, request, fit, err));
    if (rr_estimator_in_class(request->method.estimator))
        RR_CHECK(rr_network_check(&fit->network, &request->limits, err));
    if (!isfinite(rr_fit_score(group, sample, fit)))
        return RR_FAIL(err, RR_FAILED, "the fit is not finite");
    return RR_OK;
}

size_t rr_fit_predict(const rr_fit *fit, size_t rows, const double *x, double *out) {
    size_t clipped = 0;
    fit->predict(fit->predictor, rows, x, out);
    for (size_t i = 0; i < rows; i++) {
        if (!(fabs(out[i]) > fit->clip)) continue;
        out[i] = copysign(fit->clip, out[i]);
        clipped++;
    }
    return clipped;
}

void rr_fit_free(rr_fit *fit) {
    if (fit->release) fit->release(fit->predictor);
    rr_network_free(&fit->network);
    free(fit->uses);
    free(fit->fitted);
    *fit = (rr_fit){};
}
