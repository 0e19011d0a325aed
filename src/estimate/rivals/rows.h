/* What the rivals ask of the rows of a sample. */
#ifndef RR_ESTIMATE_RIVALS_ROWS_H
#define RR_ESTIMATE_RIVALS_ROWS_H

#include "estimate/group.h"
#include "model/sample.h"

/* For cost forecasts: BLAS's rate in double precision on the core of rr_cost. */
constexpr double RR_DOUBLE_FLOPS = 4e10;

/* Collective. Exact when every response is the same. */
double rr_rows_mean_response(const rr_group *group, const rr_sample *sample);
/* Local. This rank's share of the first `count` rows, or of all; borrows the sample's arrays. */
rr_sample rr_rows_first(const rr_group *group, const rr_sample *sample, size_t count);
/* Collective. From each rank's share of an array of `total` rows, the whole array, in order. The
 * caller frees it. */
double *rr_rows_gather(const rr_group *group, const double *share, size_t total, int width);

/* Local. Points to measure distances to. */
typedef struct {
    int inputs;
    size_t count;
    double *x;     /* [count][inputs] */
    double *norms; /* Squared. */
} rr_cloud;

/* Takes over x. */
rr_cloud rr_cloud_create(int inputs, size_t count, double *x);
void rr_cloud_free(rr_cloud *points);
/* out[i][j] is the squared distance from row i of x to point first + j, for j < count. Rounding
 * can take it just below 0. */
void rr_cloud_distances(const rr_cloud *points, size_t first, int count, int rows, const double *x,
                        double *out);

#endif
