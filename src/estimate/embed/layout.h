/* Which layer of the strictly layered network computes each neuron of a trunk. */
#ifndef RR_ESTIMATE_EMBED_LAYOUT_H
#define RR_ESTIMATE_EMBED_LAYOUT_H

#include "estimate/trunk/trunk.h"

/* Local. Returns each node's layer, 0 for the inputs, or nullptr if `width` is too narrow; the
 * caller frees it. A layer holds its own neurons, a copy of each value that a later neuron reads,
 * and two running sums for the output. Neurons come as early as the width allows, so a narrow class
 * gets a deep network. */
int *rr_trunk_layout(const rr_trunk *trunk, double width);

#endif
