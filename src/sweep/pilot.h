/* Scales a plan's forecast to this machine and this sweep, by timing a few small fits. */
#ifndef RR_SWEEP_PILOT_H
#define RR_SWEEP_PILOT_H

#include "sweep/plan.h"

typedef struct {
    int pilots;
    double pace; /* Seconds spent per second forecast; 1 if no pilot could run. */
    double size; /* Likewise for the non-zeros of a network. */
} rr_calibration;

/* Local; needs MPI_Init. Takes a second or two. */
rr_calibration rr_calibrate(const rr_plan *plan);

#endif
