/* The mean of the responses. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimate/estimators.h"
#include "estimate/rivals/rows.h"

static void predict(void *predictor, size_t rows, const double *, double *out) {
    for (size_t i = 0; i < rows; i++) out[i] = *(const double *)predictor;
}

rr_status rr_fit_constant(const rr_group *group, const rr_sample *sample, const rr_request *,
                          rr_fit *fit, rr_error *) {
    const double mean = rr_rows_mean_response(group, sample);
    fit->predictor = rr_copy(&mean, 1, sizeof mean);
    fit->predict = predict;
    fit->release = free;
    memset(fit->uses, 0, sample->inputs * sizeof *fit->uses);
    return RR_OK;
}

rr_cost rr_cost_constant(const rr_method *, const rr_class *, double n, int, int) {
    return (rr_cost){.seconds = 1e-6 + 3e-9 * n};
}
