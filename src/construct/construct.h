/* The explicit network of Theorems 4.5 and 4.15 for one function, and its measured error. Local:
 * nothing here needs MPI. */
#ifndef RR_CONSTRUCT_CONSTRUCT_H
#define RR_CONSTRUCT_CONSTRUCT_H

#include "construct/blueprint.h"
#include "network/network.h"

typedef struct {
    rr_network network; /* The caller frees it, whatever the status. */
    double sup_error;   /* The largest found, of the network clipped to the function's `sup`. */
    double blend_error; /* The same for the blend of Lemma 4.7, which the network imitates. */
    size_t points;      /* At which the network was evaluated. */
} rr_construction;

/* Refuses what is oversize, then tests the function against its class (construct/probe.h), which
 * fills in an unknown radius. RR_BAD_INPUT is the only failure. */
rr_status rr_construct_plan(rr_function *function, const rr_recipe *recipe, double memory,
                            rr_blueprint *blueprint, rr_error *err);

/* Builds the network and searches `points` points for its error; 0 leaves the number to the size.
 * RR_BAD_INPUT if the outcome shows that the function is not in its class. */
rr_status rr_construct(const rr_function *function, const rr_blueprint *blueprint, size_t points,
                       rr_construction *construction, rr_error *err);

#endif
