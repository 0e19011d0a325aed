#include "sweep/recheck.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "kernels/evaluate.h"
#include "sweep/measure.h"

/* Another instruction set or group size rounds differently. That moves each prediction by up to
 * `noise`, which is all there is to the error of a perfect fit; so we compare roots. */
static rr_status compare(const char *name, double stored, double measured, double noise,
                         rr_error *err) {
    if (fabs(sqrt(stored) - sqrt(measured)) <= 1e-7 * sqrt(measured) + noise) return RR_OK;
    return RR_FAIL(err, RR_FAILED, "%s is stored as %.9g, but the network gives %.9g", name, stored,
                   measured);
}

/* Streams the training sample, which may be larger than one rank's memory. */
static rr_status measure_training(rr_model *model, size_t n, const rr_network *net, double clip,
                                  double *train_mse, double *empirical_risk, rr_error *err) {
    enum { BLOCK = 256 };
    const size_t inputs = (size_t)net->width[0];
    double *x = RR_NEW(double, BLOCK *inputs), y[BLOCK], f0[BLOCK], fitted[BLOCK];
    bool *used = RR_NEW(bool, inputs);
    rr_network_inputs_used(net, used);
    rr_evaluator *evaluator = rr_evaluator_create(net);
    rr_status status = RR_OK;
    *train_mse = *empirical_risk = 0;
    for (size_t first = 0; first < n; first += BLOCK) {
        const rr_rows rows = {
            .first = first, .stride = 1, .count = RR_MIN(n - first, BLOCK), .columns = used};
        RR_TRY(rr_model_draw(model, &rows, x, y, f0, err));
        rr_evaluator_run(evaluator, rows.count, x, fitted);
        for (size_t i = 0; i < rows.count; i++) {
            const double value = fmax(-clip, fmin(fitted[i], clip));
            *train_mse += (value - y[i]) * (value - y[i]) / (double)n;
            *empirical_risk += (value - f0[i]) * (value - f0[i]) / (double)n;
        }
    }
done:
    rr_evaluator_destroy(evaluator);
    free(used);
    free(x);
    return status;
}

rr_status rr_recheck_risks(const rr_sweep *sweep, const rr_contents *contents, size_t fit,
                           const rr_fit_row *row, const rr_network *net, rr_error *err) {
    const size_t replicates = (size_t)contents->root.replicates;
    const rr_config_row *config = &contents->configs[fit / replicates];
    const rr_curve *curve = &sweep->curves[config->curve];
    const bool trained = contents->kind == RR_SWEEP_FILE;
    const rr_test test = {.model = rr_model_create(&curve->problem, &curve->facts, sweep->seed,
                                                   fit % replicates, (double)config->n),
                          .inputs = curve->facts.inputs,
                          .points = trained ? sweep->test_points : (size_t)row->risk_points};
    rr_status status;
    rr_risk risk;
    RR_TRY(rr_measure_network(&RR_ALONE, &test, net, row->clip, &risk, err));
    /* With 0 for the constant, its risk is the mean square of f0. */
    const double noise = 1e-10 * sqrt(risk.constant_risk) + fmax(row->rounding_allowance, 0);
    RR_TRY(compare("risk", row->risk, risk.risk, noise, err));
    if (!trained) goto done;
    double train_mse, empirical_risk;
    RR_TRY(measure_training(test.model, (size_t)config->n, net, row->clip, &train_mse,
                            &empirical_risk, err));
    RR_TRY(compare("train_mse", row->train_mse, train_mse, noise, err));
    RR_TRY(compare("empirical_risk", row->empirical_risk, empirical_risk, noise, err));
done:
    rr_model_destroy(test.model);
    return status;
}
