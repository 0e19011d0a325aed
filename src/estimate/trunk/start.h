/* The random trunk that training starts from. */
#ifndef RR_ESTIMATE_TRUNK_START_H
#define RR_ESTIMATE_TRUNK_START_H

#include "estimate/trunk/training.h"

enum { RR_MOST_HIDDEN = 6, RR_SHAPE_COUNT = 4 };

typedef struct {
    int hidden, width[RR_MOST_HIDDEN];
    bool skips; /* The inputs and every hidden layer also feed the output. */
    int waist;  /* A hidden layer, from 1, that starts linear and that no skip passes; or 0. */
    float rounding;
    const bool *inputs; /* Those it may read; nullptr for all. */
} rr_shape;

/* Local. What the standard widths are multiplied by. Fixed ones would saturate on large samples,
 * and wider ones are wasted where s is small. */
double rr_shape_widening(double rows, double sparsity);
/* Local. One of the standard shapes, taken in turn. */
rr_shape rr_shape_for(double widening, bool rounded, int index, int most_hidden,
                      const bool *inputs);

/* Local, with the same result on every rank. Layers are fully connected. Each neuron's input has a
 * set spread over the probe rows, and its kink lies on one of them, so none starts dead. */
rr_trunk rr_trunk_start(const rr_training *t, const rr_shape *shape);

#endif
