/* Searches the unit cube for the largest value of an error. What it finds is attained, so it is at
 * most the supremum. Local. */
#ifndef RR_CONSTRUCT_SUP_SEARCH_H
#define RR_CONSTRUCT_SUP_SEARCH_H

#include <stddef.h>

#include "construct/points.h"

enum { RR_LEADERS = 16, RR_SEARCH_BATCH = 64 };

/* x is [count][inputs], with count at most RR_SEARCH_BATCH. */
typedef void rr_objective(void *context, size_t count, const double *x, double *errors);

typedef struct {
    int inputs, cells;
    int *axes; /* [points.dimension]: the inputs that matter. The others stay at 1/2. */
    rr_points points;
    int leader_count;
    double *leaders; /* [RR_LEADERS][inputs]: the worst points so far. */
    double errors[RR_LEADERS];
    double *batch;
    size_t evaluated; /* In the last run. */
} rr_sup_search;

/* How many points to give to a network with so many non-zeros, when one point costs as much as
 * `cost` non-zeros. A larger network has more places to look at, and dearer points. */
size_t rr_sup_search_budget(const rr_sup_search *search, double cost, double nonzeros);

/* `used` marks at least one input; nullptr stands for all. */
rr_sup_search rr_sup_search_create(int inputs, const bool *used, int cells);
void rr_sup_search_free(rr_sup_search *search);

/* Tries the last run's worst points, the grid's nodes and midpoints (a sample, if there are too
 * many) and quasi-random points, then climbs from the worst. About `budget` points in all. An error
 * of NaN counts as infinite. */
double rr_sup_search_run(rr_sup_search *search, size_t budget, rr_objective *objective,
                         void *context);

#endif
