/* Least squares follows a single wild response, yet a long tail is part of the mean that it
 * estimates. So a row is left out only if quick fits that have not seen it miss it by far, and
 * either it stands apart from the tail, or such misses cancel and so leave the mean as it is. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "regress/tails.h"
#include "regress/train.h"

enum { LEAST_ROWS = 20 };

/* On the scale z = asinh((y - median) / spread), where the spread covers the middle 80%. */
constexpr double SUSPECT = 1.15;     /* Without a larger |z|, no pilot is fitted. */
constexpr double PILOT_CAP = 2.5;    /* The pilots see z cut off here. */
constexpr double IN_THE_TAIL = 0.7;  /* A pilot that predicts beyond this foresees the row. */
constexpr double LEAST_MISS = 1;     /* More than any step within the spread. */
constexpr double MISS_FACTOR = 4;    /* Times the 90% quantile of the misses: 6.6 normal sd. */
constexpr double OVERWHELMING = 4.6; /* 50 spreads. */

typedef struct {
    const rr_subset *all;
    double median, spread;
    bool heaped;       /* Half the responses or more are equal, as for rare events. */
    double *z, *pilot; /* By row. */
    double limit;      /* A larger miss is a far one. */
} screening;

static double cap(double z) {
    return fmax(-PILOT_CAP, fmin(z, PILOT_CAP));
}

/* Reorders the values. */
static double quantile(double *values, size_t count, double share) {
    return gsl_stats_select(values, 1, count, (size_t)lround(share * (double)(count - 1)));
}

/* Beside a heap, the lower median of the others sets the scale. Returns whether any row is suspect.
 */
static bool compress(screening *work) {
    const size_t count = work->all->count;
    const double *y = work->all->y;
    double *values = rr_copy(y, count, sizeof *y);
    work->median = quantile(values, count, 0.5);
    work->spread = quantile(values, count, 0.9) - quantile(values, count, 0.1);
    size_t others = 0;
    for (size_t i = 0; i < count; i++)
        if (y[i] != work->median) values[others++] = fabs(y[i] - work->median);
    work->heaped = 2 * others <= count;
    if (work->heaped && others) work->spread = quantile(values, others, 0.49);
    free(values);
    bool suspect = false;
    for (size_t i = 0; others && i < count; i++) {
        work->z[i] = asinh((y[i] - work->median) / work->spread);
        suspect |= fabs(work->z[i]) > SUSPECT;
    }
    return suspect;
}

static bool is_far(const screening *work, size_t row) {
    return fabs(work->z[row]) > SUSPECT && fabs(work->z[row] - work->pilot[row]) > work->limit;
}

/* The rows above their predictions, or below for a side of -1. */
static size_t list_misses(const screening *work, int side, rr_miss *misses) {
    size_t count = 0;
    for (size_t row = 0; row < work->all->count; row++) {
        const double centred = work->all->y[row] - work->median;
        const double miss = side * (centred - work->spread * sinh(cap(work->pilot[row])));
        if (miss > 0 && !(work->heaped && centred == 0))
            misses[count++] = (rr_miss){row, miss, side * work->pilot[row] > IN_THE_TAIL};
    }
    return count;
}

/* As in symmetric noise: neither side holds under a quarter, and the sum is within two of its
 * standard errors of 0. */
static bool cancel(rr_miss *const misses[2], const size_t counts[2]) {
    double sum = 0, squares = 0;
    for (int s = 0; s < 2; s++)
        for (const rr_miss *at = misses[s]; at < misses[s] + counts[s]; at++) {
            sum += s ? at->miss : -at->miss;
            squares += at->miss * at->miss;
        }
    return 3 * RR_MIN(counts[0], counts[1]) >= RR_MAX(counts[0], counts[1]) &&
           sum * sum < 4 * squares;
}

static void mark_outliers(const screening *work, bool *outlying) {
    rr_miss *misses[2];
    size_t far[2] = {0, 0}; /* How many are far, but neither apart nor foreseen. */
    bool explained = false;
    for (int s = 0; s < 2; s++) {
        misses[s] = RR_NEW(rr_miss, work->all->count);
        const size_t count = list_misses(work, s ? 1 : -1, misses[s]);
        const size_t apart = rr_misses_apart(work->all, misses[s], count);
        for (size_t k = 0; k < count; k++) {
            if (!is_far(work, misses[s][k].row)) continue;
            if (k < apart)
                outlying[misses[s][k].row] = true;
            else if (!misses[s][k].foreseen)
                misses[s][far[s]++] = misses[s][k];
        }
        explained |= rr_misses_explained(work->all, misses[s], far[s]);
    }
    const bool noise = !work->heaped && !explained && cancel(misses, far);
    for (int s = 0; s < 2; s++) {
        for (size_t k = 0; noise && k < far[s]; k++) outlying[misses[s][k].row] = true;
        free(misses[s]);
    }
}

/* A few rows with gross inputs may well explain their huge responses, yet fitting them would leave
 * the other rows' whole variation in the noise. */
static void mark_leverage(const screening *work, bool *outlying) {
    bool *gross = RR_NEW(bool, work->all->count);
    rr_mark_gross_rows(work->all, gross);
    for (size_t row = 0; row < work->all->count; row++)
        outlying[row] |= gross[row] && fabs(work->z[row]) > OVERWHELMING;
    free(gross);
}

rr_status rr_find_outliers(const rr_group *group, const rr_subset *all, uint64_t key,
                           bool *outlying, rr_error *err) {
    const size_t count = all->count;
    screening work = {all, .z = RR_NEW(double, count), .pilot = RR_NEW(double, count)};
    double *capped = RR_NEW(double, count);
    rr_status status = RR_OK;
    if (count < LEAST_ROWS || !compress(&work)) goto done;
    for (size_t i = 0; i < count; i++) capped[i] = cap(work.z[i]);
    RR_TRY(rr_fit_pilots(group, &(rr_subset){all->frame, capped, count, all->rows},
                         (rr_method){.effort = RR_FAST}, key, work.pilot, err));
    double *misses = capped;
    for (size_t i = 0; i < count; i++) misses[i] = fabs(capped[i] - work.pilot[i]);
    work.limit = fmax(LEAST_MISS, MISS_FACTOR * quantile(misses, count, 0.9));
    mark_outliers(&work, outlying);
    if (!work.heaped) mark_leverage(&work, outlying);
done:
    free(work.z);
    free(work.pilot);
    free(capped);
    return status;
}
