/* The search for one network of the class, and the ways of going about it. All are Collective. */
#ifndef RR_ESTIMATE_STRATEGY_TASK_H
#define RR_ESTIMATE_STRATEGY_TASK_H

#include "estimate/search/refine.h"
#include "estimate/trunk/descent.h"
#include "estimate/trunk/start.h"

/* What fitting a parameter makes the rss understate, in noise variances: the price at which
 * finished fits are compared. A kink fits noise more readily than a bend. */
constexpr double RR_ROUNDED_OPTIMISM = 1.8;
constexpr double RR_PLAIN_OPTIMISM = 3.0;

/* Cutting a trunk down to a class may cost as much as this many searches. */
enum { RR_CUTTING_ALLOWANCES = 6 };

/* What an effort buys. None of it depends on n, so that it cannot bend a risk curve. */
typedef struct {
    double epochs;
    double search_flops;    /* Per row, for one member's search. */
    int members, explorers; /* Of a committee; explorers, past the first, read all inputs. */
    int rounds;             /* Of growth. */
    int starts, swaps;      /* Of a fit to a budget. */
    int box_starts;
} rr_recipe;

/* Local. */
rr_recipe rr_recipe_for(rr_effort effort);

typedef struct {
    rr_training *t;
    const rr_sample *sample;
    rr_class limits;
    rr_recipe recipe;
    const bool *inputs; /* Those that may be read; nullptr for all. */
    double price; /* Of a parameter, in choosing among networks; 0 for the least training error. */
    int repeats;  /* Multiplies the number of starts. */

    rr_network best; /* In the class; empty until one is found. */
    double score;    /* Its criterion. */
    int binding, restarts;
} rr_task;

/* Local. The Adam stage, its starts' widening, and the flops that one search may cost. */
rr_descent rr_task_descent(const rr_task *task);
double rr_task_widening(const rr_task *task);
double rr_task_allowance(const rr_task *task);

/* Local. Embeds a ReLU trunk and keeps it if it beats the best so far. Returns the non-zeros that
 * it takes, which are above s, or infinite, if it is not in the class. If `floored`, the network
 * may save non-zeros by being cut off below both 0 and the least y. */
double rr_task_offer(rr_task *task, const rr_trunk *trunk, double score, bool floored);

/* Averages penalised fits. Where the class is too tight for them, goes on to the two below. */
void rr_fit_committee(rr_task *task);
/* Fits trunks of plain ReLUs and cuts them down until they embed; at price 0, fills the class. */
void rr_fit_to_budget(rr_task *task);
/* Does that for one trunk, which it frees. */
void rr_cut_to_budget(rr_task *task, rr_trunk trunk);
/* Local. Whether the class has little room for an embedding. */
bool rr_class_is_tight(const rr_class *limits);
/* For such a class, or if nothing was found yet: searches among its members themselves. */
void rr_fit_in_box(rr_task *task);

#endif
