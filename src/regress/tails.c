#include "regress/tails.h"

#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

enum { LEAST_GROUP = 3, MOST_TESTED = 40, MOST_RANKED = 2000, SPACINGS = 20 };

constexpr double LEVEL = 1e-3;     /* Of both tests. */
constexpr double LEAST_RATIO = 2;  /* Across a gap. */
constexpr double MOST_APART = 0.1; /* Of all rows; more are a part of the distribution. */

/* Bounds the chance that 3/4 of so many random rows lie as close together in this variable. */
static double chance_of_crowding(const rr_subset *all, const rr_miss *misses, size_t count,
                                 int variable) {
    const size_t tested = RR_MIN(count, (size_t)MOST_TESTED), inside = (3 * tested + 3) / 4;
    const size_t ranked = RR_MIN(all->count, (size_t)MOST_RANKED);
    double below[MOST_TESTED] = {}, up_to[MOST_TESTED] = {};
    for (size_t k = 0; k < tested; k++) {
        const double value = rr_frame_row(all->frame, misses[k * count / tested].row)[variable];
        for (size_t i = 0; i < ranked; i++) {
            const double other = rr_frame_row(all->frame, all->rows[i])[variable];
            below[k] += other < value;
            up_to[k] += other <= value;
        }
    }
    gsl_sort2(below, 1, up_to, 1, tested);
    double share = 1;
    for (size_t k = 0; k + inside <= tested; k++)
        share = fmin(share, (up_to[k + inside - 1] - below[k] + 1) / (double)ranked);
    return gsl_sf_choose((unsigned)tested, (unsigned)inside) * (double)inside *
           pow(share, (double)inside - 1);
}

bool rr_misses_explained(const rr_subset *all, const rr_miss *misses, size_t count) {
    if (count < LEAST_GROUP) return false;
    size_t foreseen = 0;
    for (size_t k = 0; k < count; k++) foreseen += misses[k].foreseen;
    if (foreseen >= LEAST_GROUP && 2 * foreseen >= count) return true;
    /* A region may be too small for a fit to find, yet show in one or two variables. */
    const int variables = all->frame->variable_count;
    double least = 1, second = 1;
    for (int j = 0; j < variables; j++) {
        const double chance = variables * chance_of_crowding(all, misses, count, j);
        second = fmin(second, fmax(least, chance));
        least = fmin(least, chance);
    }
    return least * second < LEVEL;
}

/* Below the k largest. In a power-law tail these are independent and exponential with one mean
 * (Renyi's representation); in a lighter one they shrink outwards. */
static double spacing(const rr_miss *misses, size_t k) {
    return (double)k * log(misses[k - 1].miss / misses[k].miss);
}

/* Spacing k is too wide for any tail with a mean, or, by an F test, for the spacings after it. */
static bool is_gap(const rr_miss *misses, size_t k, size_t end) {
    if (misses[k - 1].miss < LEAST_RATIO * misses[k].miss) return false;
    if (spacing(misses, k) > -log(LEVEL)) return true;
    /* The smaller half of the misses is no tail. */
    const size_t others = RR_MIN((end - k) / 2, (size_t)SPACINGS);
    double sum = 0;
    for (size_t i = 1; i <= others; i++) sum += spacing(misses, k + i);
    return others && pow(sum / (sum + spacing(misses, k)), (double)others) < LEVEL;
}

static int compare_misses(const void *a, const void *b) {
    const rr_miss *left = a, *right = b;
    if (left->miss != right->miss) return left->miss < right->miss ? 1 : -1;
    return (left->row > right->row) - (left->row < right->row);
}

size_t rr_misses_apart(const rr_subset *all, rr_miss *misses, size_t count) {
    if (!count) return 0;
    qsort(misses, count, sizeof *misses, compare_misses);
    size_t end = count;
    for (size_t k = RR_MIN(count - 1, (size_t)(MOST_APART * (double)all->count)); k > 0; k--) {
        if (!is_gap(misses, k, end)) continue;
        if (!rr_misses_explained(all, misses, k)) return k;
        end = k; /* A slip may lie beyond the explained group in turn. */
    }
    return 0;
}
