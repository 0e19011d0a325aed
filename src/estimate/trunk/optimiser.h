/* Proximal Adam on a trunk, one batch at a time. */
#ifndef RR_ESTIMATE_TRUNK_OPTIMISER_H
#define RR_ESTIMATE_TRUNK_OPTIMISER_H

#include "estimate/trunk/training.h"

/* Borrows the trunk. */
typedef struct {
    rr_trunk *trunk;
    rr_pass *pass;
    rr_adam adam;
    size_t batch;
    float limit;
    int first_inputs; /* How many the trunk started with. */
    struct {
        size_t row;
        double square_memory; /* The weight that its start from zero still has in adam.square. */
    } at;
} rr_optimiser;

rr_optimiser rr_optimiser_create(const rr_training *t, rr_trunk *trunk, size_t batch);
/* Call after the trunk has changed shape. */
void rr_optimiser_attach(const rr_training *t, rr_optimiser *o);
void rr_optimiser_free(rr_optimiser *optimiser);
/* Collective. One step on the next batch; returns the batch's residual sum of squares. */
double rr_optimiser_step(const rr_training *t, rr_optimiser *o, double rate, double threshold,
                         double decay);

#endif
