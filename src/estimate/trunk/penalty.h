/* What each weight pays, and which are deleted, from their significance. */
#ifndef RR_ESTIMATE_TRUNK_PENALTY_H
#define RR_ESTIMATE_TRUNK_PENALTY_H

#include "estimate/trunk/optimiser.h"

/* Local. After a segment of `steps` steps with this mean squared residual, at a share `progress`
 * of the whole descent. */
void rr_review_weights(const rr_training *t, rr_optimiser *o, size_t steps, double mse,
                       double progress);

#endif
