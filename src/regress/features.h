/* The inputs that the estimator sees in place of a table's variables. Everything here is Local. */
#ifndef RR_REGRESS_FEATURES_H
#define RR_REGRESS_FEATURES_H

#include "input/frame.h"

/* Some of a frame's rows, in random order, with the responses to fit. */
typedef struct {
    const rr_frame *frame;
    const double *y; /* [frame->rows] */
    size_t count;
    size_t *rows;
} rr_subset;

enum { RR_PIECES = 32 };

/* A plain feature is one map. A warp is the mean of RR_PIECES maps of one skewed variable: a broken
 * line that spreads its values evenly. Both lie in [0,1]. */
typedef struct {
    int plain, warps;
    rr_input_map *maps; /* The plain ones, then each warp's pieces. */
    size_t *order;      /* The estimator's input i is feature order[i]. */
} rr_features;

/* Sets gross[row] where an input lies far from all its other values. */
void rr_mark_gross_rows(const rr_subset *rows, bool *gross);

rr_features rr_features_choose(const rr_subset *rows, bool may_warp);
void rr_features_free(rr_features *features);
/* out is [plain + warps], in the estimator's order. */
void rr_features_of(const rr_features *features, const double *values, double *out);
/* Sets the model's inputs and network from a network that reads the features. A warp in use costs
 * one more layer, which is added to the limits. */
void rr_features_attach(const rr_features *features, const rr_network *trained, rr_fitted *model,
                        rr_class *limits);

#endif
