/* What every step of training shares: the ranks, the standardised sample and the journal. */
#ifndef RR_ESTIMATE_TRUNK_TRAINING_H
#define RR_ESTIMATE_TRUNK_TRAINING_H

#include "base/random.h"
#include "estimate/cholesky.h"
#include "estimate/trunk/journal.h"
#include "kernels/pass.h"

/* The standardised value is (raw - centre) / spread. */
typedef struct {
    double centre, spread;
} rr_scale;

typedef struct {
    const rr_group *group;
    size_t rows; /* That training may use, over all ranks: the first of the sample. */
    int inputs;
    rr_scale *x, y;               /* A constant column has spread 0, and is stored as zeros. */
    double largest_y, smallest_y; /* max |y|, and min(y, 0). */
    double caution;               /* As in rr_method. */
    bool lenient;                 /* Likewise. */
    rr_table share;               /* This rank's rows. */
    rr_table probe;               /* The first few rows of the whole sample, on every rank. */
    uint64_t key;
    rr_journal journal;
    rr_cholesky *solver; /* Made on first use. */
    float *scratch;
    size_t scratch_size;
} rr_training;

/* Collective. */
rr_training rr_training_create(const rr_group *group, const rr_sample *sample,
                               const rr_request *request);
void rr_training_free(rr_training *t);

/* Local. Leaves the last rows out of training, or takes them back in. */
void rr_training_use_rows(rr_training *t, const rr_sample *sample, size_t rows);
/* Collective. Stores the sample as it came, with centre 0 and spread 1, or standardises it again.
 */
void rr_training_use_scales(rr_training *t, const rr_sample *sample, bool standardised);

/* Local. Random numbers for the stage that began last, or for what comes before the next one. */
rr_stream rr_training_stream(const rr_training *t, const char *purpose, uint64_t round);
/* Collective. */
rr_cholesky *rr_training_solver(rr_training *t);

/* Local. Room for `count` floats until the next call. It is kept, since fresh pages are slow. */
float *rr_training_scratch(rr_training *t, size_t count);

/* Collective. The sum of squared residuals over `count` rows of the whole sample from `first`,
 * wrapping round, and, unless nullptr, the gradient of half of it, with room for one float more. */
double rr_training_pass(const rr_training *t, rr_pass *pass, const rr_trunk *trunk, size_t first,
                        size_t count, float *gradient);
/* Collective. The residual sum of squares of a trunk. */
double rr_training_rss(const rr_training *t, const rr_trunk *trunk);
/* Local. Each node's values on the probe rows, t->probe.stride apart. The caller frees them. */
float *rr_probe_activity(const rr_training *t, const rr_trunk *trunk);

#endif
