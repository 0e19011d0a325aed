/* The slope of log mean risk on log n, with its Monte Carlo error. */
#ifndef RR_SWEEP_SLOPE_H
#define RR_SWEEP_SLOPE_H

#include "store/contents.h"

/* Local. Sets the statistics of every curve. The configurations have their counts and means;
 * `risks` has one per fit, NaN unless it is done. */
void rr_fit_slopes(rr_contents *contents, const double *risks);

#endif
