#include "construct/points.h"

#include "base/memory.h"

/* Sobol's points are dyadic, and Mult is exact at dyadic points: hence the shift. */
rr_points rr_points_create(int dimension) {
    rr_points points = {.dimension = dimension,
                        .sobol =
                            gsl_qrng_alloc(gsl_qrng_sobol, RR_MIN(dimension, RR_SOBOL_DIMENSIONS)),
                        .random = rr_stream_open(rr_key_text(0, "search"), 0)};
    for (int j = 0; j < RR_SOBOL_DIMENSIONS; j++)
        points.shift[j] = rr_random_uniform(&points.random);
    return points;
}

void rr_points_free(rr_points *points) {
    gsl_qrng_free(points->sobol);
}

void rr_points_next(rr_points *points, double *x) {
    gsl_qrng_get(points->sobol, x);
    for (int j = 0; j < points->dimension; j++) {
        x[j] =
            j < RR_SOBOL_DIMENSIONS ? x[j] + points->shift[j] : rr_random_uniform(&points->random);
        if (x[j] > 1) x[j] -= 1;
    }
}
