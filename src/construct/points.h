/* Quasi-random points of a cube of any dimension, the same on every run. Local. */
#ifndef RR_CONSTRUCT_POINTS_H
#define RR_CONSTRUCT_POINTS_H

#include <gsl/gsl_qrng.h>

#include "base/random.h"

enum { RR_SOBOL_DIMENSIONS = 40 };

typedef struct {
    int dimension;
    gsl_qrng *sobol;
    double shift[RR_SOBOL_DIMENSIONS];
    rr_stream random; /* Free for the caller's use too. */
} rr_points;

rr_points rr_points_create(int dimension);
void rr_points_free(rr_points *points);
void rr_points_next(rr_points *points, double *x);

#endif
