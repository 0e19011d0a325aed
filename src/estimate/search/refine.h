/* Rounds of Gauss-Newton search. Each function is Collective, and a stage of the journal. */
#ifndef RR_ESTIMATE_SEARCH_REFINE_H
#define RR_ESTIMATE_SEARCH_REFINE_H

#include "estimate/search/search.h"

/* Moves the weights, forming J'J at most `steps` times. */
void rr_polish(rr_search *s, int steps);
/* Polishes, prunes and polishes again. */
void rr_tidy(rr_search *s);
/* Grows and tidies while the criterion falls, for at most `rounds` rounds. */
void rr_grow(rr_search *s, int rounds, const bool *inputs);
/* Prunes to at most `size` parameters, or to a constant. */
void rr_shrink(rr_search *s, int size);
/* Lowers the rss at a given size: grows, prunes back, and keeps the round if it gained. */
void rr_swap(rr_search *s, int size, int rounds, const bool *inputs);

#endif
