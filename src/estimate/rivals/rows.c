#include "estimate/rivals/rows.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

double rr_rows_mean_response(const rr_group *group, const rr_sample *sample) {
    double mean = 0;
    /* The second pass removes the rounding of the first. */
    for (int pass = 0; pass < 2; pass++) {
        double excess = 0;
        for (size_t i = 0; i < sample->rows; i++) excess += sample->y[i] - mean;
        mean += rr_group_total(group, excess) / (double)sample->total;
    }
    return mean;
}

rr_sample rr_rows_first(const rr_group *group, const rr_sample *sample, size_t count) {
    rr_sample first = *sample;
    first.total = RR_MIN(count, sample->total);
    first.rows = rr_share_rows(first.total, group->rank, group->size);
    return first;
}

double *rr_rows_gather(const rr_group *group, const double *share, size_t total, int width) {
    double *whole = rr_alloc(total, width * sizeof *whole);
    for (size_t row = group->rank, i = 0; row < total; row += group->size, i++)
        memcpy(whole + row * width, share + i * width, width * sizeof *whole);
    rr_group_sum(group, whole, total * width);
    return whole;
}

static double squared_norm(int inputs, const double *x) {
    return cblas_ddot(inputs, x, 1, x, 1);
}

rr_cloud rr_cloud_create(int inputs, size_t count, double *x) {
    const rr_cloud points = {inputs, count, x, RR_NEW(double, count)};
    for (size_t i = 0; i < count; i++) points.norms[i] = squared_norm(inputs, x + i * inputs);
    return points;
}

void rr_cloud_free(rr_cloud *points) {
    free(points->x);
    free(points->norms);
    *points = (rr_cloud){};
}

void rr_cloud_distances(const rr_cloud *points, size_t first, int count, int rows, const double *x,
                        double *out) {
    const int d = points->inputs;
    const double *norms = points->norms + first;
    for (size_t i = 0; i < (size_t)rows; i++) {
        const double norm = squared_norm(d, x + i * d);
        for (int j = 0; j < count; j++) out[i * count + j] = norm + norms[j];
    }
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, count, d, -2, x, d,
                points->x + first * d, d, 1, out, count);
}
