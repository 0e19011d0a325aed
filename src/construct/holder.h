/* The networks that follow one blend. Local; the caller frees them. */
#ifndef RR_CONSTRUCT_HOLDER_H
#define RR_CONSTRUCT_HOLDER_H

#include "construct/blend.h"
#include "network/network.h"

/* Theorem 4.5, with `scale` its B. The parameters lie in [-1,1] if K was not understated. */
rr_network rr_build_full(const rr_blend *blend, int precision, double scale);
/* The cheaper variant, for a blend of degree 0 whose values are at most `scale` in size. */
rr_network rr_build_variant(const rr_blend *blend, int precision, double scale);

#endif
