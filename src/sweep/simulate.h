/* One fit of a simulation study: draw, fit and measure. */
#ifndef RR_SWEEP_SIMULATE_H
#define RR_SWEEP_SIMULATE_H

#include "input/sweep.h"
#include "sweep/drive.h"

/* The worker of `run`, with an rr_sweep as its context. */
rr_worker rr_simulate;

/* Local. The seconds and non-zeros of one fit of the curve at this n; NaN seconds if it fails. */
rr_cost rr_run_pilot(const rr_sweep *sweep, size_t curve, double n, size_t replicate);

#endif
