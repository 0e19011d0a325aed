/* Rank 0 holds the table and decides what is fitted; the other ranks only lend their share of each
 * fit. */
#ifndef RR_REGRESS_DEALER_H
#define RR_REGRESS_DEALER_H

#include "estimate/fit.h"
#include "regress/features.h"

/* The estimator sees the features of the rows, and (y - offset) / scale. */
typedef struct {
    const rr_subset *rows;
    const rr_features *features;
    double offset, scale;
} rr_deck;

/* Rank 0, while the others are in rr_dealer_serve. Free the fit whatever the status. */
rr_status rr_dealer_fit(const rr_group *group, const rr_deck *deck, const rr_request *request,
                        rr_fit *fit, rr_error *err);
/* Rank 0: lets the others return. */
void rr_dealer_dismiss(const rr_group *group);
/* Every rank but 0. */
void rr_dealer_serve(const rr_group *group);

#endif
