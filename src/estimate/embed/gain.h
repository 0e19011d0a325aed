/* The last step of the embedding: an output map of any size, from parameters in [-1,1]. */
#ifndef RR_ESTIMATE_EMBED_GAIN_H
#define RR_ESTIMATE_EMBED_GAIN_H

#include "estimate/embed/embed.h"

/* Local. `body` is within the width, and only its last map may leave [-1,1]. Takes the cheaper of
 * an amplifier after it and copies of its last neurons. */
rr_embedding rr_realise_gain(const rr_network *body, const rr_class *limits);

/* Local. The same for max(body, floor), floor <= 0, which needs a chain for one sign only: half the
 * non-zeros and half the width. */
rr_embedding rr_realise_gain_above(const rr_network *body, double floor, const rr_class *limits);

#endif
