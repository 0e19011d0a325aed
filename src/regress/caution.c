/* The estimator prices a parameter as if the noise were normal. Under a long tail, or for rare
 * events, a spike at one row is then worth its price, and the fit is far worse than a constant. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "regress/train.h"

enum { LEAST_ROWS = 20, STEPS = 3, STEP = 3 };

/* About the price of a spike, in variances. A smaller squared residual cannot pay for one. */
constexpr double SPIKE = 20;

static double response(const rr_subset *rows, size_t i) {
    return rows->y[rows->rows[i]];
}

/* The variance to add so that no residual pays for a spike, as a multiple of var(y). `predicted`
 * may be nullptr; a row that the mean fits better than it does was missed by a spike elsewhere. */
static double caution_for(const rr_subset *rows, const double *predicted) {
    const double count = (double)rows->count;
    double mean = 0, variance = 0, noise = 0, largest = 0;
    for (size_t i = 0; i < rows->count; i++) mean += response(rows, i) / count;
    for (size_t i = 0; i < rows->count; i++) {
        double square = pow(response(rows, i) - mean, 2);
        variance += square / count;
        if (predicted) square = fmin(square, pow(response(rows, i) - predicted[rows->rows[i]], 2));
        noise += square / count;
        largest = fmax(largest, square);
    }
    return largest > SPIKE * noise ? (largest / SPIKE - noise) / variance : 0;
}

/* By more than the standard error of the paired differences. */
static bool predicts_better(const rr_subset *rows, const double *first, const double *second) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const size_t row = rows->rows[i];
        const double gain = pow(rows->y[row] - second[row], 2) - pow(rows->y[row] - first[row], 2);
        sum += gain;
        squares += gain * gain;
    }
    return sum > sqrt(squares);
}

/* A few held-out rows may miss a spike, so caution is given up only for a clear gain. */
rr_status rr_choose_caution(const rr_group *group, const rr_subset *rows, uint64_t key,
                            double *caution, rr_error *err) {
    *caution = 0;
    if (rows->count < LEAST_ROWS || caution_for(rows, nullptr) == 0) return RR_OK;
    const size_t size = rows->frame->rows;
    double *bold = RR_NEW(double, size), *best = RR_NEW(double, size), *next = RR_NEW(double, size);
    rr_status status;
    RR_TRY(rr_fit_pilots(group, rows, (rr_method){.effort = RR_FAST}, key, bold, err));
    const double most = caution_for(rows, bold);
    if (most == 0) goto done;
    for (int step = 0; step < STEPS; step++) {
        const double tried = most / pow(STEP, step);
        RR_TRY(rr_fit_pilots(group, rows, (rr_method){.effort = RR_FAST, .caution = tried}, key,
                             next, err));
        if (step && !predicts_better(rows, next, best)) continue;
        memcpy(best, next, size * sizeof *best);
        *caution = tried;
    }
    if (predicts_better(rows, bold, best)) *caution = 0;
done:
    free(bold);
    free(best);
    free(next);
    return status;
}
