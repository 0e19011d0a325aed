/* Exact nearest neighbours in Euclidean distance: a k-d tree in few dimensions, matrix products in
 * many. Everything here is Local. */
#ifndef RR_ESTIMATE_RIVALS_NEIGHBOURS_H
#define RR_ESTIMATE_RIVALS_NEIGHBOURS_H

#include <stddef.h>

#include "estimate/rivals/rows.h"

typedef struct {
    double distance; /* Squared. */
    size_t row;
} rr_neighbour;

typedef struct rr_neighbours rr_neighbours;

/* Keeps a reference to the points. */
rr_neighbours *rr_neighbours_create(const rr_cloud *points);
void rr_neighbours_destroy(rr_neighbours *index);
/* Whether a search is cheaper than a look at every point. */
bool rr_neighbours_use_tree(double points, int inputs);

/* Gets the k points nearest to one query, in no order, and may rearrange them. */
typedef void rr_neighbours_visitor(void *context, size_t query, rr_neighbour *found, size_t k);
/* x is [queries][inputs]; k is from 1 to the number of points. */
void rr_neighbours_search(const rr_neighbours *index, size_t queries, const double *x, size_t k,
                          rr_neighbours_visitor *visit, void *context);

/* Moves the k nearest of `count` to the front, with the farthest of them last. Of two equally near,
 * the earlier row counts as nearer. */
void rr_neighbours_select(rr_neighbour *list, size_t count, size_t k);

#endif
