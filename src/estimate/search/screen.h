/* Looks in a trunk's residuals for inputs that it should have read. */
#ifndef RR_ESTIMATE_SEARCH_SCREEN_H
#define RR_ESTIMATE_SEARCH_SCREEN_H

#include "estimate/trunk/training.h"

/* Collective. Adds to `inputs` a few of the `allowed` ones (nullptr for all) that the residuals
 * depend on beyond chance, and returns whether there were any. `pairs` also tries all products of
 * two. */
bool rr_screen_inputs(const rr_training *t, const rr_trunk *trunk, const bool *allowed, bool pairs,
                      bool *inputs);

#endif
