/* Rounds of Gauss-Newton search. Each function is Collective, and a stage of the journal. */
#ifndef RR_ESTIMATE_SEARCH_REFINE_H
#define RR_ESTIMATE_SEARCH_REFINE_H

#include "estimate/search/search.h"

/* What a weight must lower the rss by, in noise variances. */
#define RR_PRICE (s->trunk.graph.rounding > 0 ? T(PRICE, 5.5) : T(PRICE0, 4))

/* At most `steps` Levenberg-Marquardt steps. */
void rr_polish(rr_search *s, int steps);
/* Polishes, prunes and polishes again. */
void rr_tidy(rr_search *s);
/* Grows and tidies while the criterion falls, for at most `rounds` rounds. */
void rr_grow(rr_search *s, int rounds, int patience, const bool *inputs);
/* Prunes to at most `size` parameters, or to a constant. */
void rr_shrink(rr_search *s, int size);
/* Lowers the rss at a given size: grows, prunes back, and keeps the round if it gained. */
void rr_swap(rr_search *s, int size, int rounds, const bool *inputs);

#endif
