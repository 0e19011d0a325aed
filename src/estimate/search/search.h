/* The state of a Gauss-Newton search over a trunk's weights and its support. Functions are
 * Collective unless marked. */
#ifndef RR_ESTIMATE_SEARCH_SEARCH_H
#define RR_ESTIMATE_SEARCH_SEARCH_H

#include <math.h>

#include "estimate/trunk/training.h"

/* J'J only shapes a step, so part of a large sample serves; the gradient is always exact. */
enum { RR_ROWS_PER_PARAMETER = 6, RR_LEAST_CURVATURE_ROWS = 1024 };

/* The search lowers rss + ridge |weights|^2. */
typedef struct {
    rr_training *t;
    rr_trunk trunk;
    /* The sample is raw and the trunk is a member of the class as it stands: parameters stay in
     * [-1,1], and a bias of 0 is absent. */
    bool boxed;
    double flops;    /* What it was given. */
    int most_layers; /* Growth adds no layer beyond this many. */
    struct {
        double rss, ridge, damping;
        double flops_left; /* Counted as if on one rank. Nothing new starts once they are spent. */
        double most_order; /* Of a Gauss-Newton block. */
        uint64_t blocks;   /* How many were formed. */
    } at;
} rr_search;

/* Takes over the trunk. The search may cost about `flops`. */
rr_search rr_search_begin(rr_training *t, rr_trunk trunk, double flops);
/* Local. Keeps only what the factorisations need of the ridge, for plain least squares. */
void rr_search_drop_ridge(rr_search *s);
/* Takes over a trunk in place of the present one. */
void rr_search_adopt(rr_search *s, rr_trunk trunk);
/* Local. The noise variance, as far as the residuals tell. */
double rr_search_variance(const rr_search *s);
/* Local. Parameters that count. */
int rr_search_size(const rr_search *s);
/* Local. n log(objective / n) + price x size: the criterion that chooses among supports. */
double rr_search_criterion(const rr_search *s, double price);

/* Local. rss + ridge |weights|^2. */
double rr_search_objective(const rr_search *s, const float *value, double rss);
/* Local. The nearest value that a parameter may have. */
static inline float rr_search_confine(const rr_search *s, double value) {
    return (float)(s->boxed ? fmin(1, fmax(-1, value)) : value);
}
/* As rr_training_pass over every row, at the search's expense. */
double rr_search_pass(rr_search *s, rr_pass *pass, const rr_trunk *trunk, float *gradient);

#endif
