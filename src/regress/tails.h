/* Tests that tell a long tail of responses from values that stand apart. All Local. */
#ifndef RR_REGRESS_TAILS_H
#define RR_REGRESS_TAILS_H

#include "regress/features.h"

/* A response that lies `miss` > 0 to one side of its prediction. */
typedef struct {
    size_t row;
    double miss;
    bool foreseen; /* The prediction itself lies far out on that side. */
} rr_miss;

/* Whether the inputs single these rows out, so that their responses are signal. */
bool rr_misses_explained(const rr_subset *all, const rr_miss *misses, size_t count);
/* Sorts the misses, largest first, and returns how many lie beyond a gap that is too wide for the
 * tail below it, and are not explained. */
size_t rr_misses_apart(const rr_subset *all, rr_miss *misses, size_t count);

#endif
