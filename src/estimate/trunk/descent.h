/* Mini-batch Adam with a penalty that finds the trunk's size. */
#ifndef RR_ESTIMATE_TRUNK_DESCENT_H
#define RR_ESTIMATE_TRUNK_DESCENT_H

#include "estimate/trunk/training.h"

typedef struct {
    size_t steps, batch;
    double rate;
    double penalty; /* L1, in standard errors; 0 also turns pruning off. */
    double limit;   /* On every parameter's magnitude. */
    double decay;   /* L2, as a share of the rate. */
} rr_descent;

/* The schedule for a sample of this size. It does not depend on the number of ranks. */
rr_descent rr_descent_for(double rows, double epochs);

/* Collective, and a stage of the journal. */
void rr_descend(rr_training *t, rr_trunk *trunk, const rr_descent *plan);

#endif
