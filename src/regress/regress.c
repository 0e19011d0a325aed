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
    rr_method method;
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
    return rr_train_and_predict(work->group, rest, held, &work->method, key, work->network, err);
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
    report->held_out_linear_rmse = rmse(work, count, work->linear, true, nullptr);
    report->held_out_constant_rmse = rmse(work, count, work->constant, true, nullptr);
    report->inlier_rmse = rmse(work, count, work->network, false, nullptr);
    report->inlier_linear_rmse = rmse(work, count, work->linear, false, nullptr);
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

static void keep_inliers(const regression *work, rr_subset *kept, rr_fitted_report *report) {
    const rr_subset *all = &work->all;
    report->least_outlier = INFINITY;
    report->largest_outlier = -INFINITY;
    for (const size_t *row = all->rows; row < all->rows + all->count; row++) {
        if (!work->outlying[*row]) {
            kept->rows[kept->count++] = *row;
            continue;
        }
        report->least_outlier = fmin(report->least_outlier, all->y[*row]);
        report->largest_outlier = fmax(report->largest_outlier, all->y[*row]);
    }
    report->rows = kept->count;
    report->outlier_rows = all->count - kept->count;
}

static rr_status fit_all(regression *work, rr_fitted *model, rr_fitted_report *report,
                         rr_error *err) {
    const uint64_t seed = work->options->seed;
    const rr_subset *all = &work->all;
    rr_subset kept = {all->frame, all->y, 0, RR_NEW(size_t, all->count)};
    rr_status status;
    if (!work->options->keep_outliers)
        RR_TRY(rr_find_outliers(work->group, all, rr_key_text(seed, "pilot"), work->outlying, err));
    keep_inliers(work, &kept, report);
    if (work->method.estimator == RR_SPARSE)
        RR_TRY(rr_choose_caution(work->group, &kept, rr_key_text(seed, "caution"),
                                 &work->method.caution, err));
    /* Leniency needs members to average, and room for them. */
    if (work->method.estimator == RR_SPARSE && work->method.effort == RR_THOROUGH &&
        work->method.caution == 0 && work->method.sparsity.rule != RR_RULE_NUMBER)
        RR_TRY(rr_choose_leniency(work->group, &kept, rr_key_text(seed, "leniency"),
                                  &work->method.lenient, err));
    report->caution = work->method.caution;
    RR_TRY(cross_validate(work, report, err));
    RR_TRY(rr_train(work->group, &kept, &work->method, rr_key_text(seed, "final"), model, report,
                    err));
    copy_names(all->frame, model);
done:
    free(kept.rows);
    return status;
}

static rr_status lead(const rr_group *group, const rr_frame *frame,
                      const rr_regress_options *options, rr_fitted *model, rr_fitted_report *report,
                      rr_error *err) {
    const double start = rr_seconds();
    const size_t rows = frame->rows;
    regression work = {
        group,
        options,
        options->method,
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
    *model = (rr_fitted){};
    *report = (rr_fitted_report){};
    rr_status status = RR_OK;
    if (group->rank == 0)
        status = lead(group, frame, options, model, report, err);
    else
        rr_dealer_serve(group);
    return rr_group_agree(group, status, err);
}
