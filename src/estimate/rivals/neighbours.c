#include "estimate/rivals/neighbours.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { LEAF = 32, MOST_TREE_INPUTS = 16, QUERY_TILE = 256, POINT_TILE = 256 };

typedef struct {
    int input;
    double threshold;
} split;

/* Node i of the tree has children 2i and 2i + 1, which halve its run of `order`. */
struct rr_neighbours {
    const rr_cloud *points;
    split *splits; /* nullptr without a tree. */
    size_t *order;
    double *x; /* The points in that order. */
};

/* Those met so far that may be among the k nearest. Letting up to 2k pile up and then halving them
 * costs a constant per point, where a heap would cost log k. */
typedef struct {
    rr_neighbour *list;
    size_t count, k;
    double limit;
} shortlist;

static bool nearer(rr_neighbour a, rr_neighbour b) {
    return (a.distance < b.distance) | ((a.distance == b.distance) & (a.row < b.row));
}

static void exchange(rr_neighbour *a, rr_neighbour *b) {
    const rr_neighbour kept = *a;
    *a = *b;
    *b = kept;
}

/* Of a few evenly spaced items, the one that should fall nearest to place `wanted`, but towards the
 * middle, so that the larger part is the one left behind. */
static rr_neighbour *choose_pivot(rr_neighbour *list, size_t low, size_t high, size_t wanted) {
    enum { MOST = 15 };
    const size_t length = high - low + 1, count = length > 256 ? MOST : 3;
    if (length <= 8) return &list[low + length / 2];
    rr_neighbour *sorted[MOST];
    for (size_t i = 0; i < count; i++) {
        rr_neighbour *next = &list[low + length * (2 * i + 1) / (2 * count)];
        size_t place = i;
        for (; place > 0 && nearer(*next, *sorted[place - 1]); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = next;
    }
    const size_t rank = (wanted - low) * count / length;
    return sorted[rank + (rank < count / 2) - (rank > count / 2)];
}

/* Quickselect, with no branch on the comparisons, which no processor could foresee. */
void rr_neighbours_select(rr_neighbour *list, size_t count, size_t k) {
    size_t low = 0, high = count - 1;
    while (low < high) {
        exchange(choose_pivot(list, low, high, k - 1), &list[high]);
        const rr_neighbour pivot = list[high];
        size_t middle = low;
        for (size_t i = low; i < high; i++) {
            const bool before = nearer(list[i], pivot);
            exchange(&list[i], &list[middle]);
            middle += before;
        }
        exchange(&list[middle], &list[high]);
        if (middle == k - 1) return;
        if (middle < k - 1)
            low = middle + 1;
        else
            high = middle - 1;
    }
}

static void shorten(shortlist *near) {
    rr_neighbours_select(near->list, near->count, near->k);
    near->count = near->k;
    near->limit = near->list[near->k - 1].distance;
}

static inline void offer(shortlist *near, double distance, size_t row) {
    if (distance > near->limit) return;
    near->list[near->count++] = (rr_neighbour){distance, row};
    if (near->count == 2 * near->k) shorten(near);
}

static int widest_input(const rr_cloud *points, const rr_neighbour *run, size_t count) {
    /* A few dozen points tell well enough. */
    const size_t stride = 1 + count / 64;
    int widest = 0;
    double width = 0;
    for (int j = 0; j < points->inputs; j++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i += stride) {
            const double value = points->x[run[i].row * points->inputs + j];
            low = RR_MIN(low, value);
            high = RR_MAX(high, value);
        }
        if (high - low <= width) continue;
        width = high - low;
        widest = j;
    }
    return widest;
}

static void build(rr_neighbours *index, size_t node, rr_neighbour *run, size_t count) {
    if (count <= LEAF) return;
    const rr_cloud *points = index->points;
    const int input = widest_input(points, run, count);
    const size_t half = count / 2;
    for (size_t i = 0; i < count; i++)
        run[i].distance = points->x[run[i].row * points->inputs + input];
    rr_neighbours_select(run, count, half);
    index->splits[node] = (split){input, run[half - 1].distance};
    build(index, 2 * node, run, half);
    build(index, 2 * node + 1, run + half, count - half);
}

bool rr_neighbours_use_tree(double points, int inputs) {
    return inputs <= fmin(MOST_TREE_INPUTS, log2(points) / 2);
}

rr_neighbours *rr_neighbours_create(const rr_cloud *points) {
    const size_t n = points->count, d = points->inputs;
    rr_neighbours *index = RR_NEW(rr_neighbours, 1);
    index->points = points;
    if (!rr_neighbours_use_tree((double)n, points->inputs)) return index;
    rr_neighbour *run = RR_NEW(rr_neighbour, n);
    for (size_t i = 0; i < n; i++) run[i].row = i;
    index->splits = RR_NEW(split, 2 * (n / LEAF + 1));
    build(index, 1, run, n);
    index->order = RR_NEW(size_t, n);
    index->x = rr_alloc(n, d * sizeof *index->x);
    for (size_t i = 0; i < n; i++) {
        index->order[i] = run[i].row;
        memcpy(index->x + i * d, points->x + run[i].row * d, d * sizeof *index->x);
    }
    free(run);
    return index;
}

void rr_neighbours_destroy(rr_neighbours *index) {
    free(index->splits);
    free(index->order);
    free(index->x);
    free(index);
}

typedef struct {
    const rr_neighbours *index;
    const double *query;
    shortlist *near;
    double gaps[MOST_TREE_INPUTS]; /* Squared, from the query to the current cell, by input. */
} descent;

/* `floor` is the sum of the gaps: no point of the cell is nearer. */
static void descend(descent *path, size_t node, size_t first, size_t count, double floor) {
    const rr_neighbours *index = path->index;
    const int d = index->points->inputs;
    if (count <= LEAF) {
        for (size_t i = first; i < first + count; i++) {
            double distance = 0;
            for (int j = 0; j < d; j++) {
                const double gap = index->x[i * d + j] - path->query[j];
                distance += gap * gap;
            }
            offer(path->near, distance, index->order[i]);
        }
        return;
    }
    const split cut = index->splits[node];
    const double gap = path->query[cut.input] - cut.threshold, outer = path->gaps[cut.input];
    const size_t firsts[2] = {first, first + count / 2}, counts[2] = {count / 2, count - count / 2};
    const int home = gap > 0, away = !home;
    descend(path, 2 * node + home, firsts[home], counts[home], floor);
    floor += gap * gap - outer;
    if (floor > path->near->limit) return;
    path->gaps[cut.input] = gap * gap;
    descend(path, 2 * node + away, firsts[away], counts[away], floor);
    path->gaps[cut.input] = outer;
}

/* Looks within the squared distance `guess` first: a good one spares most of the shortening. */
static void search_tree(const rr_neighbours *index, const double *query, double guess,
                        shortlist *near) {
    for (int try = 0; near->count < near->k && try < 2; try++) {
        near->count = 0;
        near->limit = try == 0 ? guess : INFINITY;
        descend(&(descent){index, query, near, {}}, 1, 0, index->points->count, 0);
    }
}

static void search_all_points(const rr_cloud *points, int queries, const double *x,
                              shortlist *near) {
    double *distances = rr_resize(nullptr, queries, sizeof(double[POINT_TILE]));
    for (size_t first = 0; first < points->count; first += POINT_TILE) {
        const int count = (int)RR_MIN(POINT_TILE, points->count - first);
        rr_cloud_distances(points, first, count, queries, x, distances);
        for (int q = 0; q < queries; q++)
            for (int j = 0; j < count; j++) offer(&near[q], distances[q * count + j], first + j);
    }
    free(distances);
}

void rr_neighbours_search(const rr_neighbours *index, size_t queries, const double *x, size_t k,
                          rr_neighbours_visitor *visit, void *context) {
    const rr_cloud *points = index->points;
    const size_t tile = index->splits ? 1 : QUERY_TILE;
    rr_neighbour *lists = rr_resize(nullptr, 2 * k * tile, sizeof *lists);
    shortlist near[QUERY_TILE];
    double guess = INFINITY;
    for (size_t first = 0; first < queries; first += tile) {
        const size_t count = RR_MIN(tile, queries - first);
        const double *query = x + first * points->inputs;
        for (size_t q = 0; q < count; q++) near[q] = (shortlist){lists + 2 * k * q, 0, k, INFINITY};
        if (index->splits)
            search_tree(index, query, guess, near);
        else
            search_all_points(points, (int)count, query, near);
        for (size_t q = 0; q < count; q++) {
            shorten(&near[q]);
            guess = 1.5 * near[q].limit;
            visit(context, first + q, near[q].list, k);
        }
    }
    free(lists);
}
