/* From rounded units to true ReLUs. */
#ifndef RR_ESTIMATE_EMBED_SHARPEN_H
#define RR_ESTIMATE_EMBED_SHARPEN_H

#include "estimate/trunk/training.h"

/* How a unit's bend is used by the sample. */
typedef struct {
    float low, high; /* The part of the bend that is reached. */
    double weight;   /* Mean squared change of the output per squared error on the bend. */
} rr_bend;

/* Collective. One per node; the caller frees them. */
rr_bend *rr_trunk_bends(const rr_training *t, const rr_trunk *trunk);

/* Local. Replaces each rounded unit by a broken line, with as few kinks in all as keep the mean
 * squared change of the output near `tolerance`. */
rr_trunk rr_trunk_sharpen(const rr_trunk *trunk, const rr_bend *bends, double tolerance);

#endif
