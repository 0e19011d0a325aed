/* From checked settings to curves. Everything here is Local. */
#ifndef RR_INPUT_GRID_H
#define RR_INPUT_GRID_H

#include "input/settings.h"
#include "input/sweep.h"

/* One key's value at a grid point. */
typedef struct {
    const rr_node *value;
    int layer; /* -1 outside `layers`. */
} rr_choice;

typedef struct {
    size_t count, capacity;
    rr_choice *items;
} rr_choice_list;

/* How many points a node spans. */
double rr_grid_points(const rr_node *node);
/* The method of settings that have no axis. */
rr_method rr_grid_method(const rr_node *root);
/* Sets the sweep's curves, with their labels, and counts those it skips. */
rr_status rr_grid_expand(rr_document *doc, rr_node *root, rr_sweep *sweep);
/* Puts the line of a fault in front of its message. */
rr_status rr_grid_refuse(rr_document *doc, const rr_curve *curve, const rr_fault *fault);

/* Sets the labels and axes of a sweep from each curve's choices. */
void rr_label_curves(rr_sweep *sweep, const rr_choice_list *choices);

#endif
