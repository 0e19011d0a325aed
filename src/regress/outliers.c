/* Least squares follows a single wild response, yet a long tail may be the very signal. So a row is
 * an outlier only if quick fits that have not seen it miss it by far, on a compressed scale. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "regress/train.h"

enum { LEAST_ROWS = 20, PILOT_FOLDS = 3, MOST_PILOT_ROWS = 10000 };

/* On the scale z = asinh((y - median) / spread), where the spread covers the middle 80%. */
static const double SUSPECT = 1.15;    /* Without a larger |z|, no pilot is fitted. */
static const double PILOT_CAP = 2.5;   /* The pilots see z cut off here. */
static const double IN_THE_TAIL = 1.5; /* A pilot that predicts beyond this vouches for the row. */
static const double LEAST_MISS = 1;    /* More than any step within the spread. */
static const double MISS_FACTOR = 4;   /* Times the 90% quantile of the misses: 6.6 normal sd. */
static const double CLOSE = 0.2;       /* A miss that shows a level to be real. */

static double cap(double z) {
    return fmax(-PILOT_CAP, fmin(z, PILOT_CAP));
}

/* Reorders the values. */
static double quantile(double *values, size_t count, double share) {
    return gsl_stats_select(values, 1, count, (size_t)lround(share * (double)(count - 1)));
}

/* Returns false if no row is suspect, or if most responses are equal, as for rare events. */
static bool compress(const double *y, size_t count, double *z) {
    double *work = rr_copy(y, count, sizeof *y);
    const double median = quantile(work, count, 0.5);
    const double spread = quantile(work, count, 0.9) - quantile(work, count, 0.1);
    const bool varies = quantile(work, count, 0.75) > quantile(work, count, 0.25);
    free(work);
    bool suspect = false;
    for (size_t i = 0; varies && i < count; i++) {
        z[i] = asinh((y[i] - median) / spread);
        suspect |= fabs(z[i]) > SUSPECT;
    }
    return suspect;
}

static rr_status fit_pilots(const rr_group *group, const rr_subset *all, uint64_t key,
                            double *predicted, rr_error *err) {
    const rr_method quick = {.estimator = RR_SPARSE, .effort = RR_FAST};
    rr_status status = RR_OK;
    for (size_t k = 0; k < PILOT_FOLDS && status == RR_OK; k++) {
        rr_subset held, rest;
        rr_split_fold(all, k, PILOT_FOLDS, NULL, &held, &rest);
        rest.count = RR_MIN(rest.count, (size_t)MOST_PILOT_ROWS);
        status = rr_train_and_predict(group, &rest, &held, &quick, rr_key_integer(key, k),
                                      predicted, err);
        free(rest.rows);
    }
    return status;
}

rr_status rr_find_outliers(const rr_group *group, const rr_subset *all, uint64_t key,
                           bool *outlying, rr_error *err) {
    const size_t count = all->count;
    double *z = RR_NEW(double, count), *capped = RR_NEW(double, count),
           *pilot = RR_NEW(double, count);
    rr_status status = RR_OK;
    if (count < LEAST_ROWS || !compress(all->y, count, z)) goto done;
    for (size_t i = 0; i < count; i++) capped[i] = cap(z[i]);
    RR_TRY(fit_pilots(group, &(rr_subset){all->frame, capped, count, all->rows}, key, pilot, err));

    double *misses = capped;
    for (size_t i = 0; i < count; i++) misses[i] = fabs(capped[i] - pilot[i]);
    const double limit = fmax(LEAST_MISS, MISS_FACTOR * quantile(misses, count, 0.9));
    /* The edge of a rare, high plateau is missed too, but its level is met elsewhere. */
    double low = -SUSPECT, high = SUSPECT;
    for (size_t i = 0; i < count; i++) {
        if (fabs(z[i]) > PILOT_CAP + LEAST_MISS || fabs(cap(z[i]) - pilot[i]) > CLOSE) continue;
        low = fmin(low, z[i] - CLOSE);
        high = fmax(high, z[i] + CLOSE);
    }
    for (size_t i = 0; i < count; i++) {
        const bool vouched = pilot[i] * copysign(1, z[i]) > IN_THE_TAIL;
        outlying[i] = (z[i] < low || z[i] > high) && fabs(z[i] - pilot[i]) > limit && !vouched;
    }
done:
    free(z);
    free(capped);
    free(pilot);
    return status;
}
