/* Chooses the (M_i, m_i) of the composed network for the whole class G. Every choice gives a valid
 * bound, so a local search is safe. Everything is Local. */
#ifndef RR_THEORY_SEARCH_H
#define RR_THEORY_SEARCH_H

#include "theory/compose.h"

typedef struct {
    rr_resolution resolutions[RR_MAX_LAYERS];
    rr_size size;
    double cost;
} rr_costed_network;

/* What a network of this size costs; not finite if it will not do. */
typedef double rr_size_cost(const rr_size *size, const void *context);

/* Whether layer i takes the variant, when it is allowed: only layer 0 is sure to be defined on the
 * whole unit cube. It is then no larger than the full form, and no less accurate. */
bool rr_layer_takes_variant(const rr_composition *g, int layer);

/* The network of least cost. Errors below `finest` are not worth their size. */
rr_costed_network rr_cheapest_construction(const rr_composition *g, bool allow_variant,
                                           double finest, rr_size_cost *cost, const void *context);

/* The least sup error of a construction within the limits; INFINITY if none fits. */
double rr_least_error_within(const rr_composition *g, bool allow_variant, const rr_class *limits);

#endif
