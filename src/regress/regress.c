#include "regress/regress.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/random.h"
#include "regress/dealer.h"
#include "regress/train.h"

enum { AUTO_FOLDS = 5, ENOUGH_HELD_OUT = 200, LEAST_TO_HOLD_OUT = 5 };

typedef struct {
    const rr_group *group;
    const rr_regress_options *options;
    rr_subset all;
    bool *outlying;
    double *network, *linear, *constant; /* Held-out predictions, by row. */
} regression;

static size_t *shuffled(size_t count, uint64_t key) {
    size_t *rows = RR_NEW(size_t, count);
    rr_stream stream = rr_stream_open(key, 0);
    for (size_t i = 0; i < count; i++) {
        const size_t other = rr_random_below(&stream, i + 1);
        rows[i] = rows[other];
        rows[other] = i;
    }
    return rows;
}

static rr_status predict_fold(regression *work, const rr_subset *rest, const rr_subset *held,
                              uint64_t key, rr_error *err) {
    double mean = 0;
    for (size_t i = 0; i < rest->count; i++) mean += rest->y[rest->rows[i]] / (double)rest->count;
    for (size_t i = 0; i < held->count; i++) work->constant[held->rows[i]] = mean;
    RR_CHECK(rr_train_and_predict(work->group, rest, held, &(rr_method){.estimator = RR_LINEAR},
                                  key, work->linear, err));
    return rr_train_and_predict(work->group, rest, held, &work->options->method, key, work->network,
                                err);
}

/* Over the first `count` shuffled rows. The standard error is that of the delta method. */
static double rmse(const regression *work, size_t count, const double *predicted,
                   bool with_outliers, double *standard_error) {
    double used = 0, squares = 0, fourths = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t row = work->all.rows[i];
        if (work->outlying[row] && !with_outliers) continue;
        const double square = pow(predicted[row] - work->all.y[row], 2);
        used++;
        squares += square;
        fourths += square * square;
    }
    const double mean = squares / used, variance = fmax(fourths / used - mean * mean, 0);
    if (standard_error) *standard_error = mean == 0 ? 0 : sqrt(variance / (used - 1) / mean) / 2;
    return sqrt(mean);
}

/* Each fold chooses its own maps and its own size, from its training rows alone. */
static rr_status cross_validate(regression *work, rr_fitted_report *report, rr_error *err) {
    const bool automatic = work->options->folds == RR_AUTO_FOLDS;
    const size_t asked = automatic ? AUTO_FOLDS : (size_t)work->options->folds;
    const size_t folds = work->all.count < LEAST_TO_HOLD_OUT ? 0 : RR_MIN(asked, work->all.count);
    size_t count = 0;
    for (size_t k = 0; k < folds && !(automatic && count >= ENOUGH_HELD_OUT); k++) {
        rr_subset held, rest;
        rr_split_fold(&work->all, k, folds, work->outlying, &held, &rest);
        const uint64_t key = rr_key_integer(rr_key_text(work->options->seed, "fold"), k);
        const rr_status status = predict_fold(work, &rest, &held, key, err);
        free(rest.rows);
        RR_CHECK(status);
        count += held.count;
    }
    report->held_out_rows = count;
    report->held_out_rmse = rmse(work, count, work->network, true, &report->held_out_se);
    report->held_out_linear_rmse = rmse(work, count, work->linear, true, NULL);
    report->held_out_constant_rmse = rmse(work, count, work->constant, true, NULL);
    report->inlier_rmse = rmse(work, count, work->network, false, NULL);
    report->inlier_linear_rmse = rmse(work, count, work->linear, false, NULL);
    return RR_OK;
}

static void copy_names(const rr_frame *frame, rr_fitted *model) {
    model->variables =
        rr_copy(frame->variables, (size_t)frame->variable_count, sizeof(rr_variable));
    for (int j = 0; j < frame->variable_count; j++) {
        rr_variable *variable = &model->variables[j];
        variable->name = rr_format("%s", variable->name);
        if (!variable->level_count) continue;
        variable->levels = RR_NEW(char *, variable->level_count);
        for (int i = 0; i < variable->level_count; i++)
            variable->levels[i] = rr_format("%s", frame->variables[j].levels[i]);
    }
    model->response = rr_format("%s", frame->response);
    model->table_columns = frame->table_columns;
}

static rr_status fit_all(regression *work, rr_fitted *model, rr_fitted_report *report,
                         rr_error *err) {
    const rr_regress_options *options = work->options;
    rr_subset *all = &work->all;
    if (!options->keep_outliers)
        RR_CHECK(rr_find_outliers(work->group, all, rr_key_text(options->seed, "pilot"),
                                  work->outlying, err));
    RR_CHECK(cross_validate(work, report, err));

    for (size_t i = 0; i < all->count; i++)
        if (!work->outlying[all->rows[i]]) all->rows[report->rows++] = all->rows[i];
    report->outlier_rows = all->count - report->rows;
    all->count = report->rows;
    RR_CHECK(rr_train(work->group, all, &options->method, rr_key_text(options->seed, "final"),
                      model, report, err));
    copy_names(all->frame, model);
    return RR_OK;
}

static rr_status lead(const rr_group *group, const rr_frame *frame,
                      const rr_regress_options *options, rr_fitted *model, rr_fitted_report *report,
                      rr_error *err) {
    const double start = rr_seconds();
    const size_t rows = frame->rows;
    regression work = {
        group,
        options,
        {frame, frame->y, rows, shuffled(rows, rr_key_text(options->seed, "shuffle"))},
        RR_NEW(bool, rows),
        RR_NEW(double, rows),
        RR_NEW(double, rows),
        RR_NEW(double, rows)};
    report->missing_rows = frame->missing_rows;
    const rr_status status = fit_all(&work, model, report, err);
    report->seconds = rr_seconds() - start;
    rr_dealer_dismiss(group);
    free(work.all.rows);
    free(work.outlying);
    free(work.network);
    free(work.linear);
    free(work.constant);
    return status;
}

rr_status rr_regress(const rr_group *group, const rr_frame *frame,
                     const rr_regress_options *options, rr_fitted *model, rr_fitted_report *report,
                     rr_error *err) {
    *model = (rr_fitted){0};
    *report = (rr_fitted_report){0};
    rr_status status = RR_OK;
    if (group->rank == 0)
        status = lead(group, frame, options, model, report, err);
    else
        rr_dealer_serve(group);
    return rr_group_agree(group, status, err);
}
