#include "sweep/measure.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "kernels/evaluate.h"

/* The test points are cut into stretches that depend on their number alone. One rank sums a whole
 * stretch, and the stretches are added in order, so the group size leaves no trace. */
enum { CHUNK = 256, MOST_STRETCHES = 256 };
enum { LOSS, SQUARED_LOSS, CONSTANT_LOSS, NOISY_LOSS, CLIPPED, SUM_COUNT };

static double square(double value) {
    return value * value;
}

/* x is work space for one chunk. */
static rr_status sum_stretch(const rr_test *test, const rr_fit *fit, size_t first, size_t end,
                             double *x, double *sums, rr_error *err) {
    double f0[CHUNK], y[CHUNK], predicted[CHUNK];
    for (; first < end; first += CHUNK) {
        const rr_rows rows = {.test = true,
                              .first = first,
                              .stride = 1,
                              .count = RR_MIN(end - first, CHUNK),
                              .columns = fit->uses};
        RR_CHECK(rr_model_draw(test->model, &rows, x, test->noisy ? y : nullptr, f0, err));
        sums[CLIPPED] += (double)rr_fit_predict(fit, rows.count, x, predicted);
        for (size_t i = 0; i < rows.count; i++) {
            const double loss = square(predicted[i] - f0[i]);
            sums[LOSS] += loss;
            sums[SQUARED_LOSS] += square(loss);
            sums[CONSTANT_LOSS] += square(test->constant - f0[i]);
            if (test->noisy) sums[NOISY_LOSS] += square(predicted[i] - y[i]);
        }
    }
    return RR_OK;
}

static rr_risk average(const rr_test *test, const double *sums, size_t stretches) {
    const double points = (double)test->points;
    double mean[SUM_COUNT] = {};
    for (size_t i = 0; i < stretches * SUM_COUNT; i++) mean[i % SUM_COUNT] += sums[i];
    for (int i = 0; i < SUM_COUNT; i++) mean[i] /= points;
    const double variance = fmax(mean[SQUARED_LOSS] - square(mean[LOSS]), 0);
    return (rr_risk){.risk = mean[LOSS],
                     .risk_se = points > 1 ? sqrt(variance / (points - 1)) : NAN,
                     .constant_risk = mean[CONSTANT_LOSS],
                     .noisy_mse = test->noisy ? mean[NOISY_LOSS] : NAN,
                     .clipped_share = mean[CLIPPED]};
}

rr_status rr_measure_risk(const rr_group *group, const rr_test *test, const rr_fit *fit,
                          rr_risk *risk, rr_error *err) {
    const size_t chunks = (test->points + CHUNK - 1) / CHUNK;
    const size_t stretches = RR_MIN(chunks, MOST_STRETCHES);
    double *sums = rr_alloc(stretches, SUM_COUNT * sizeof *sums);
    double *x = rr_alloc((size_t)test->inputs, CHUNK * sizeof *x);
    rr_status status = RR_OK;
    for (size_t i = (size_t)group->rank; i < stretches && status == RR_OK; i += (size_t)group->size)
        status = sum_stretch(test, fit, i * chunks / stretches * CHUNK,
                             RR_MIN((i + 1) * chunks / stretches * CHUNK, test->points), x,
                             sums + i * SUM_COUNT, err);
    rr_group_sum(group, sums, stretches * SUM_COUNT);
    *risk = average(test, sums, stretches);
    free(x);
    free(sums);
    return rr_group_agree(group, status, err);
}

static void evaluate(void *evaluator, size_t rows, const double *x, double *out) {
    rr_evaluator_run(evaluator, rows, x, out);
}

rr_status rr_measure_network(const rr_group *group, const rr_test *test, const rr_network *net,
                             double clip, rr_risk *risk, rr_error *err) {
    const rr_fit fit = {.clip = clip,
                        .uses = RR_NEW(bool, (size_t)test->inputs),
                        .predictor = rr_evaluator_create(net),
                        .predict = evaluate};
    rr_network_inputs_used(net, fit.uses);
    const rr_status status = rr_measure_risk(group, test, &fit, risk, err);
    rr_evaluator_destroy(fit.predictor);
    free(fit.uses);
    return status;
}
