/* One rank's share of a training sample. */
#ifndef RR_MODEL_SAMPLE_H
#define RR_MODEL_SAMPLE_H

#include <stddef.h>

/* Rows are dealt like cards: rank r of R holds rows r, r + R, r + 2R, ..., so any run of rows is
 * spread evenly over the ranks. A share may be empty. Batches are runs of rows, so the rows must be
 * in random order. */
typedef struct {
    int inputs;
    size_t total; /* n, over all ranks. */
    size_t rows;  /* On this rank. */
    double *x;    /* [rows][inputs], after the affine map to the unit cube. */
    double *y;
} rr_sample;

/* How many of the first `total` rows a rank holds. */
static inline size_t rr_share_rows(size_t total, int rank, int ranks) {
    return (total + (size_t)(ranks - 1 - rank)) / (size_t)ranks;
}

#endif
