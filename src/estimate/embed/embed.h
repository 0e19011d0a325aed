/* The exact embedding of a ReLU trunk in F(L,N,s). */
#ifndef RR_ESTIMATE_EMBED_EMBED_H
#define RR_ESTIMATE_EMBED_EMBED_H

#include "estimate/trunk/training.h"

typedef struct {
    rr_network network; /* Empty if the trunk does not fit. */
    int binding;        /* The limits that it broke or that changed its form. */
    double nonzeros;    /* What it takes, or would take if s alone is in the way. */
} rr_embedding;

/* Local. On the unit cube the network equals the trunk, with the standardisations folded in. Given
 * a `floor` <= 0 and not NaN, it may instead equal max(trunk, floor) where that is smaller. */
rr_embedding rr_trunk_embed(const rr_training *t, const rr_trunk *trunk, const rr_class *limits,
                            double floor);

/* Local. The trunk's parameters for raw inputs and a raw response, with each neuron divided by its
 * largest incoming magnitude. ReLU is homogeneous, so the function is the same; all that remains
 * outside [-1,1] is in the output's map, and no rescaling leaves less there. Caller frees. */
double *rr_trunk_normalise(const rr_training *t, const rr_trunk *trunk);

#endif
