/* Ridge regression on any features, with a free intercept and the penalty's strength chosen by
 * cross-validation. Memory does not grow with the number of rows. */
#ifndef RR_ESTIMATE_RIVALS_RIDGE_H
#define RR_ESTIMATE_RIVALS_RIDGE_H

#include "estimate/rivals/rows.h"
#include "estimate/trunk/journal.h"

typedef struct {
    int inputs, count;
    const void *context;
    /* From x [rows][inputs] to out [rows][count]. nullptr if the features are the inputs. */
    void (*fill)(const void *context, int rows, const double *x, double *out);
} rr_features;

/* The same on every rank. */
typedef struct {
    double intercept;
    double *weights; /* [count]; the caller frees it. */
    double strength; /* INFINITY, with weights of 0, if nothing beats the mean. */
    double score;    /* Mean squared error under cross-validation; INFINITY if there is no fit. */
    bool stopped;    /* By the watch, which leaves no fit. */
} rr_ridge;

/* Collective. Minimises the sum of squared residuals plus strength |w|^2. The score is the exact
 * leave-one-out error up to 5000 rows or twice the features, and generalised cross-validation
 * beyond, where the two agree and the second saves a pass. It is one stage of the journal. */
rr_ridge rr_ridge_fit(rr_journal *journal, const rr_sample *sample, const rr_features *features);
/* Local. */
void rr_ridge_predict(const rr_ridge *ridge, const rr_features *features, size_t rows,
                      const double *x, double *out);
/* Local. The status of an estimator that ends with this fit. */
rr_status rr_ridge_status(const rr_ridge *ridge, rr_error *err);
/* Local. Of one fit, given the time to fill one row. */
rr_cost rr_ridge_cost(double n, double count, double seconds_per_row, int ranks);

#endif
