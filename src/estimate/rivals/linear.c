/* Ridge regression on the inputs. */
#include <cblas.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "estimate/estimators.h"
#include "estimate/rivals/lapack.h"
#include "estimate/rivals/ridge.h"

typedef struct {
    rr_features features;
    rr_ridge ridge;
} linear_model;

static void predict(void *predictor, size_t rows, const double *x, double *out) {
    const linear_model *model = predictor;
    rr_ridge_predict(&model->ridge, &model->features, rows, x, out);
}

static void release(void *predictor) {
    free(((linear_model *)predictor)->ridge.weights);
    free(predictor);
}

/* Overwrites n vectors of length d with an orthonormal basis that spans them. */
static void orthonormalise(int n, int d, double *vectors) {
    const int work_size = 64 * n;
    double *tau = RR_NEW(double, n), *work = RR_NEW(double, work_size);
    int info;
    dgeqrf_(&d, &n, vectors, &d, tau, work, &work_size, &info);
    dorgqr_(&d, &n, &n, vectors, &d, tau, work, &work_size, &info);
    free(tau);
    free(work);
}

/* The weights lie in the span of the rows, so with d > n the same fit comes from n features. */
static rr_ridge fit_in_span(rr_journal *journal, const rr_sample *sample) {
    const rr_group *group = journal->group;
    const int n = (int)sample->total, d = sample->inputs;
    double *basis = rr_rows_gather(group, sample->x, n, d), *weights = RR_NEW(double, d);
    orthonormalise(n, d, basis);
    rr_group_broadcast(group, basis, sizeof *basis * n * d);
    rr_sample projected = *sample;
    projected.inputs = n;
    projected.x = rr_alloc(sample->rows, n * sizeof(double));
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)sample->rows, n, d, 1, sample->x, d,
                basis, d, 0, projected.x, n);
    rr_ridge ridge = rr_ridge_fit(journal, &projected, &(rr_features){.inputs = n, .count = n});
    cblas_dgemv(CblasRowMajor, CblasTrans, n, d, 1, basis, d, ridge.weights, 1, 0, weights, 1);
    free(ridge.weights);
    ridge.weights = weights;
    free(projected.x);
    free(basis);
    return ridge;
}

rr_status rr_fit_linear(const rr_group *group, const rr_sample *sample, const rr_request *request,
                        rr_fit *fit, rr_error *err) {
    const int d = sample->inputs;
    linear_model *model = RR_NEW(linear_model, 1);
    model->features = (rr_features){.inputs = d, .count = d};
    rr_journal journal = rr_journal_open(group, request->watch);
    model->ridge = (size_t)d > sample->total ? fit_in_span(&journal, sample)
                                             : rr_ridge_fit(&journal, sample, &model->features);
    rr_journal_close(&journal);
    fit->predictor = model;
    fit->predict = predict;
    fit->release = release;
    for (int j = 0; j < d; j++) fit->uses[j] = model->ridge.weights[j] != 0;
    return rr_ridge_status(&model->ridge, err);
}

rr_cost rr_cost_linear(const rr_method *, const rr_class *, double n, int d, int ranks) {
    rr_cost cost = rr_ridge_cost(n, fmin(n, d), 1e-8, ranks);
    if (d > n) {
        cost.seconds += (2 + 6.0 * ranks) * n * n * d / RR_DOUBLE_FLOPS;
        cost.bytes += sizeof(double) * n * (d + n / ranks);
    }
    return cost;
}
