/* The search for one network of the class, and the ways of going about it. All are Collective. */
#ifndef RR_ESTIMATE_STRATEGY_TASK_H
#define RR_ESTIMATE_STRATEGY_TASK_H

#include "estimate/search/refine.h"
#include "estimate/trunk/descent.h"
#include "estimate/trunk/start.h"

typedef struct {
    rr_training *t;
    const rr_sample *sample;
    rr_class limits;
    rr_effort effort;
    const bool *inputs; /* Those that may be read; NULL for all. */
    double price; /* Of a parameter, in choosing among networks; 0 for the least training error. */
    int repeats;  /* Multiplies the number of starts. */

    rr_network best; /* In the class; empty until one is found. */
    double score;    /* Its criterion. */
    int binding, restarts;
} rr_task;

/* Local. What one search may cost: a multiple of the Adam stage that grows with the effort. */
double rr_search_allowance(rr_effort effort, double rows);

/* Local. Embeds a ReLU trunk and keeps it if it beats the best so far. Returns the non-zeros that
 * it takes, which are above s, or infinite, if it is not in the class. */
double rr_task_offer(rr_task *task, const rr_trunk *trunk, double score);

/* Averages penalised fits. Where the class is too tight for them, goes on to the two below. */
void rr_fit_committee(rr_task *task);
/* Fits trunks of plain ReLUs and cuts them down until they embed; at price 0, fills the class. */
void rr_fit_to_budget(rr_task *task);
/* Does that for one trunk, which it frees. */
void rr_cut_to_budget(rr_task *task, rr_trunk trunk);
/* For a class with no room for an embedding: searches among its members themselves. */
void rr_fit_in_box(rr_task *task);

#endif
