/* Gauss-Newton search over a trunk's weights and its support. Everything here is Collective. */
#ifndef RR_ESTIMATE_SEARCH_SEARCH_H
#define RR_ESTIMATE_SEARCH_SEARCH_H

#include "estimate/trunk/training.h"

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

/* At most `steps` Levenberg-Marquardt steps. */
void rr_search_polish(rr_search *s, int steps);
/* Deletes weights worth less than `price` variances each, but stops at `least_size`. */
void rr_search_prune(rr_search *s, double price, int least_size);
/* Adds at most `most` parameters, as edges and neurons worth more than `price` variances per
 * weight, without changing the function. Returns whether it found any. */
bool rr_search_grow(rr_search *s, double price, int most, const bool *inputs, rr_stream *stream);

#endif
