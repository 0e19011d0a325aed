/* What a search can do to its trunk. Each move is Collective, and leaves in `c` the curvature of
 * the trunk as it then stands, which is stale but costs nothing. */
#ifndef RR_ESTIMATE_SEARCH_MOVES_H
#define RR_ESTIMATE_SEARCH_MOVES_H

#include "estimate/search/curvature.h"

/* Moves the weights of the block. Returns the fall of the objective. */
double rr_search_step(rr_search *s, rr_curvature *c);
/* Deletes weights of the block that are worth less than `price` variances each, but stops at
 * `least_size`. */
void rr_search_prune(rr_search *s, rr_curvature *c, double price, int least_size);
/* Adds at most `most` parameters, as edges and neurons worth more than `price` variances per
 * weight, without changing the function. Returns whether it found any. `c` starts empty, and lacks
 * the new neurons' own parameters, which have no effect yet. */
bool rr_search_grow(rr_search *s, rr_curvature *c, double price, int most, const bool *inputs,
                    rr_stream *stream);

#endif
