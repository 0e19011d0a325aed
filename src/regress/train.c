#include "regress/train.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "regress/dealer.h"

enum { PILOT_FOLDS = 3, MOST_PILOT_ROWS = 10000 };

/* The responses fill [-1,1]; predictions may pass them by their range, as the inputs may. */
constexpr double CLIP = 3;

void rr_split_fold(const rr_subset *all, size_t k, size_t folds, const bool *skip, rr_subset *held,
                   rr_subset *rest) {
    const size_t first = all->count * k / folds, end = all->count * (k + 1) / folds;
    *held = (rr_subset){all->frame, all->y, end - first, all->rows + first};
    *rest = (rr_subset){all->frame, all->y, 0, RR_NEW(size_t, all->count)};
    for (size_t i = 0; i < all->count; i++)
        if ((i < first || i >= end) && !(skip && skip[all->rows[i]]))
            rest->rows[rest->count++] = all->rows[i];
}

/* A clip given in the response's units is symmetric about 0, so then nothing is subtracted. */
static rr_deck make_deck(const rr_subset *rows, const rr_features *features, bool centred) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < rows->count; i++) {
        low = RR_MIN(low, rows->y[rows->rows[i]]);
        high = RR_MAX(high, rows->y[rows->rows[i]]);
    }
    const double offset = centred ? low / 2 + high / 2 : 0,
                 scale = fmax(high - offset, offset - low);
    return (rr_deck){rows, features, offset, scale > 0 ? scale : 1};
}

rr_status rr_train(const rr_group *group, const rr_subset *rows, const rr_method *method,
                   uint64_t key, rr_fitted *model, rr_fitted_report *report, rr_error *err) {
    /* A warp's layer would break limits that the user has set. */
    const bool may_warp = method->depth.rule != RR_RULE_NUMBER &&
                          method->width.rule != RR_RULE_NUMBER &&
                          method->sparsity.rule != RR_RULE_NUMBER;
    const bool own_clip = method->clip.rule == RR_RULE_NUMBER;
    rr_features features = rr_features_choose(rows, may_warp);
    const rr_deck deck = make_deck(rows, &features, !own_clip);

    rr_request request = {.method = *method, .key = key};
    request.method.clip =
        (rr_limit){RR_RULE_NUMBER, own_clip ? method->clip.number / deck.scale : CLIP};
    request.limits = rr_method_class(&request.method, &(rr_composition){}, NAN, (double)rows->count,
                                     features.plain + features.warps);
    rr_fit fit;
    const rr_status status = rr_dealer_fit(group, &deck, &request, &fit, err);
    *model = (rr_fitted){.clip = fit.clip,
                         .offset = deck.offset,
                         .scale = deck.scale,
                         .variable_count = rows->frame->variable_count};
    if (status == RR_OK) {
        report->limits = request.limits;
        report->restarts = fit.restarts;
        report->binding = fit.binding;
        report->train_rmse = deck.scale * sqrt(fit.train_mse);
        rr_features_attach(&features, &fit.network, model, &report->limits);
    }
    rr_fit_free(&fit);
    rr_features_free(&features);
    return status;
}

static rr_status predict_linear(const rr_group *group, const rr_subset *training,
                                const rr_subset *wanted, double *out, rr_error *err) {
    rr_features features = rr_features_choose(training, false);
    const rr_deck deck = make_deck(training, &features, true);
    const rr_request request = {.method.estimator = RR_LINEAR, .limits = {NAN, NAN, NAN, NAN}};
    rr_fit fit;
    const rr_status status = rr_dealer_fit(group, &deck, &request, &fit, err);
    double *inputs = RR_NEW(double, features.plain);
    for (size_t i = 0; status == RR_OK && i < wanted->count; i++) {
        double *prediction = &out[wanted->rows[i]];
        rr_features_of(&features, rr_frame_row(wanted->frame, wanted->rows[i]), inputs);
        rr_fit_predict(&fit, 1, inputs, prediction);
        *prediction = deck.offset + deck.scale * *prediction;
    }
    rr_fit_free(&fit);
    free(inputs);
    rr_features_free(&features);
    return status;
}

static void predict_rows(const rr_fitted *model, const rr_subset *wanted, double *out) {
    enum { BLOCK = 256 };
    const size_t width = (size_t)model->variable_count;
    rr_predictor *predictor = rr_predictor_create(model);
    double *values = RR_NEW(double, BLOCK *width), block[BLOCK];
    for (size_t first = 0; first < wanted->count; first += BLOCK) {
        const size_t count = RR_MIN((size_t)BLOCK, wanted->count - first),
                     *rows = wanted->rows + first;
        for (size_t i = 0; i < count; i++)
            memcpy(values + i * width, rr_frame_row(wanted->frame, rows[i]),
                   width * sizeof(double));
        rr_predictor_run(predictor, count, values, block);
        for (size_t i = 0; i < count; i++) out[rows[i]] = block[i];
    }
    free(values);
    rr_predictor_destroy(predictor);
}

rr_status rr_train_and_predict(const rr_group *group, const rr_subset *training,
                               const rr_subset *wanted, const rr_method *method, uint64_t key,
                               double *out, rr_error *err) {
    if (method->estimator == RR_LINEAR) return predict_linear(group, training, wanted, out, err);
    rr_fitted model;
    rr_fitted_report report;
    const rr_status status = rr_train(group, training, method, key, &model, &report, err);
    if (status == RR_OK) predict_rows(&model, wanted, out);
    rr_fitted_free(&model);
    return status;
}

rr_status rr_fit_pilots(const rr_group *group, const rr_subset *all, rr_method method, uint64_t key,
                        double *predicted, rr_error *err) {
    rr_status status = RR_OK;
    for (size_t k = 0; k < PILOT_FOLDS && status == RR_OK; k++) {
        rr_subset held, rest;
        rr_split_fold(all, k, PILOT_FOLDS, nullptr, &held, &rest);
        rest.count = RR_MIN(rest.count, (size_t)MOST_PILOT_ROWS);
        status = rr_train_and_predict(group, &rest, &held, &method, rr_key_integer(key, k),
                                      predicted, err);
        free(rest.rows);
    }
    return status;
}
