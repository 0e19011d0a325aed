/* What growth may add to a trunk. */
#ifndef RR_ESTIMATE_SEARCH_CANDIDATES_H
#define RR_ESTIMATE_SEARCH_CANDIDATES_H

#include "estimate/search/search.h"

/* A link of weight 0, from a node of the trunk, a new input or a new neuron. */
typedef struct {
    int weights;    /* That it brings. */
    double surplus; /* Variances it must gain beyond the price of those, for having been picked from
                       many. */
} rr_candidate;

typedef struct {
    rr_draft draft; /* The trunk and all candidates; candidate k's link has origin size + k. */
    rr_candidate *list;
    int count;
} rr_candidates;

/* Collective. The absent edges with the steepest gradient, and random neurons. `inputs` marks those
 * that may be read; nullptr for all. The caller finishes the draft and frees the list. */
rr_candidates rr_draw_candidates(rr_search *s, int edges, int neurons, const bool *inputs,
                                 rr_stream *stream);

#endif
