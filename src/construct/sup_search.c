#include "construct/sup_search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "construct/blocks.h"

size_t rr_sup_search_budget(const rr_sup_search *search, double cost, double nonzeros) {
    const double fewest = 2 * RR_SEARCH_BATCH, enough = fmin(8192 + nonzeros, 131072), work = 5e8;
    const double drawing = 100.0 * search->points.dimension + search->inputs;
    return (size_t)fmax(fewest, fmin(enough, work / (cost + drawing)));
}

rr_sup_search rr_sup_search_create(int inputs, const bool *used, int cells) {
    rr_sup_search search = {.inputs = inputs, .cells = cells, .axes = RR_NEW(int, inputs)};
    int dimension = 0;
    for (int j = 0; j < inputs; j++)
        if (!used || used[j]) search.axes[dimension++] = j;
    search.points = rr_points_create(dimension);
    search.leaders = RR_NEW(double, (size_t)RR_LEADERS *inputs);
    search.batch = RR_NEW(double, (size_t)RR_SEARCH_BATCH *inputs);
    for (size_t i = 0; i < (size_t)RR_SEARCH_BATCH * inputs; i++) search.batch[i] = 0.5;
    return search;
}

void rr_sup_search_free(rr_sup_search *search) {
    rr_points_free(&search->points);
    free(search->axes);
    free(search->leaders);
    free(search->batch);
}

static double *row(const rr_sup_search *search, double *rows, size_t i) {
    return rows + i * search->inputs;
}

static void challenge(rr_sup_search *search, int leader, const double *x, double error) {
    if (isnan(error)) error = INFINITY;
    if (error <= search->errors[leader]) return;
    search->errors[leader] = error;
    memcpy(row(search, search->leaders, leader), x, search->inputs * sizeof *x);
    search->leader_count = RR_MAX(search->leader_count, leader + 1);
}

static int weakest(const rr_sup_search *search) {
    int found = 0;
    for (int i = 1; i < RR_LEADERS; i++)
        if (search->errors[i] < search->errors[found]) found = i;
    return found;
}

/* Point i of a run that gives `on_grid` points to the grid of half cells. */
static void choose_point(rr_sup_search *search, size_t i, size_t on_grid, bool whole_grid,
                         double *u) {
    const int dimension = search->points.dimension, halves = 2 * search->cells;
    if (i < on_grid && whole_grid) {
        rr_grid_node(dimension, halves, i, u);
        return;
    }
    rr_points_next(&search->points, u);
    for (int j = 0; j < dimension && i < on_grid; j++)
        u[j] = i % 2 ? (floor(u[j] * search->cells) + 0.5) / search->cells
                     : floor(u[j] * (search->cells + 1)) / search->cells;
}

static void explore(rr_sup_search *search, size_t budget, rr_objective *objective, void *context) {
    const double grid = pow(2.0 * search->cells + 1, search->points.dimension);
    const bool whole_grid = 2 * grid <= (double)budget;
    const size_t on_grid = whole_grid ? (size_t)grid : budget / 2;
    double errors[RR_SEARCH_BATCH], *u = RR_NEW(double, search->points.dimension);

    size_t count = search->leader_count;
    memcpy(search->batch, search->leaders, count * search->inputs * sizeof *u);
    for (int i = 0; i < RR_LEADERS; i++) search->errors[i] = -1;
    for (size_t chosen = 0; search->evaluated < budget; count = 0) {
        for (; count < RR_SEARCH_BATCH; count++) {
            choose_point(search, chosen++, on_grid, whole_grid, u);
            for (int j = 0; j < search->points.dimension; j++)
                row(search, search->batch, count)[search->axes[j]] = fmin(u[j], 1);
        }
        objective(context, count, search->batch, errors);
        for (size_t i = 0; i < count; i++)
            challenge(search, weakest(search), row(search, search->batch, i), errors[i]);
        search->evaluated += count;
    }
    free(u);
}

/* Random steps from each leader. Their lengths, from a cell down to 1/1000 of one, are mixed since
 * the error has features on every scale. Half of the steps leave most coordinates alone. */
static void climb(rr_sup_search *search, rr_objective *objective, void *context) {
    rr_stream *random = &search->points.random;
    const int dimension = search->points.dimension;
    double errors[RR_SEARCH_BATCH];
    for (size_t i = 0; i < RR_SEARCH_BATCH; i++) {
        double *x = row(search, search->batch, i);
        const double length = exp2(-10 * rr_random_uniform(random)) / search->cells;
        const bool one_axis = 2 * i < RR_SEARCH_BATCH;
        const int first = one_axis ? (int)rr_random_below(random, dimension) : 0;
        memcpy(x, row(search, search->leaders, i % RR_LEADERS), search->inputs * sizeof *x);
        for (int j = first; j < (one_axis ? first + 1 : dimension); j++) {
            double *moved = &x[search->axes[j]];
            *moved = fmin(1, fmax(0, *moved + length * (2 * rr_random_uniform(random) - 1)));
        }
    }
    objective(context, RR_SEARCH_BATCH, search->batch, errors);
    for (size_t i = 0; i < RR_SEARCH_BATCH; i++)
        challenge(search, (int)(i % RR_LEADERS), row(search, search->batch, i), errors[i]);
    search->evaluated += RR_SEARCH_BATCH;
}

double rr_sup_search_run(rr_sup_search *search, size_t budget, rr_objective *objective,
                         void *context) {
    search->evaluated = 0;
    explore(search, RR_MAX(budget - budget / 4, 1), objective, context);
    while (search->evaluated < budget) climb(search, objective, context);
    double largest = 0;
    for (int i = 0; i < RR_LEADERS; i++) largest = fmax(largest, search->errors[i]);
    return largest;
}
