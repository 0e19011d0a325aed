/* The networks that follow one blend. Local; the caller frees them. */
#ifndef RR_CONSTRUCT_HOLDER_H
#define RR_CONSTRUCT_HOLDER_H

#include "construct/blend.h"
#include "network/network.h"
#include "theory/sizes.h"

/* Theorem 4.5, with `scale` its B. The parameters lie in [-1,1] if K was not understated. */
rr_network rr_build_full(const rr_blend *blend, int precision, double scale);
/* The cheaper variant, for a blend of degree 0 whose values are at most `scale` in size. */
rr_network rr_build_variant(const rr_blend *blend, int precision, double scale);

/* A sum, exactly. `scale` is at least its bias and its weight in size. */
rr_network rr_build_sum(const rr_blend *blend, double scale);
/* Its size, in the terms of Theorem 4.5, with `scale` as the divisor. */
rr_holder_design rr_sum_design(int inputs, double scale);

#endif
