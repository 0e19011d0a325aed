/* The mean response of the k nearest rows, with k chosen by leaving one row out. Every rank holds
 * the whole sample, since predictions are local, and the ranks share the rows to leave out. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "estimate/estimators.h"
#include "estimate/rivals/neighbours.h"

/* Tuning looks at k up to a reach, which it quadruples while the best k is near it. */
enum { FIRST_REACH = 256, LAST_REACH = 4096, MOST_SIZES = 64, PROBES = 4096, BATCH = 256 };

typedef struct {
    rr_cloud points;
    double *y;
    rr_neighbours *index;
    size_t k;
} knn_model;

typedef struct {
    const double *y;
    size_t first_row; /* Of the batch. */
    int count;
    size_t sizes[MOST_SIZES];
    double errors[MOST_SIZES];
} tuning;

/* Relative to a base, so that equal responses cancel exactly. */
static double sum_above(const double *y, double base, const rr_neighbour *found, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += y[found[i].row] - base;
    return sum;
}

static void score_row(void *context, size_t query, rr_neighbour *found, size_t count) {
    tuning *tune = context;
    const size_t row = tune->first_row + query;
    for (size_t i = 0; i < count; i++)
        if (found[i].row == row) found[i] = found[--count];
    for (int s = tune->count - 1; s >= 0; s--) {
        rr_neighbours_select(found, count, tune->sizes[s]);
        count = tune->sizes[s];
    }
    double sum = 0;
    size_t summed = 0;
    for (int s = 0; s < tune->count; s++) {
        sum += sum_above(tune->y, tune->y[row], found + summed, tune->sizes[s] - summed);
        summed = tune->sizes[s];
        const double error = sum / (double)summed;
        tune->errors[s] += error * error;
    }
}

/* Leaves out each of the first `probes` rows in turn. A tie goes to the smaller k. */
static size_t best_size(const rr_group *group, const knn_model *model, size_t reach,
                        size_t probes) {
    tuning tune = {.y = model->y};
    for (size_t k = 1; k < reach; k += 1 + k / 3) tune.sizes[tune.count++] = k;
    tune.sizes[tune.count++] = reach;
    for (size_t first = (size_t)group->rank * BATCH; first < probes;
         first += (size_t)group->size * BATCH) {
        tune.first_row = first;
        rr_neighbours_search(model->index, RR_MIN(BATCH, probes - first),
                             model->points.x + first * model->points.inputs, reach + 1, score_row,
                             &tune);
    }
    rr_group_sum(group, tune.errors, tune.count);
    int best = 0;
    for (int s = 1; s < tune.count; s++)
        if (tune.errors[s] < (1 - 1e-9) * tune.errors[best]) best = s;
    return tune.sizes[best];
}

/* A larger k has a smaller risk, which takes more rows to see; only a tree affords them. */
static size_t tune_size(const rr_group *group, const knn_model *model) {
    const size_t n = model->points.count;
    const bool tree = rr_neighbours_use_tree((double)n, model->points.inputs);
    size_t probes = tree ? 2 * PROBES : PROBES;
    /* Of two rows, each predicts the other at any k. */
    if (n <= 2) return n;
    for (size_t reach = FIRST_REACH;; reach *= 4) {
        const size_t k = best_size(group, model, RR_MIN(reach, n - 1), RR_MIN(probes, n));
        /* Leaving one out, n - 1 stands for all the rows. */
        if (k == n - 1) return n;
        if (4 * k <= 3 * reach || reach >= RR_MIN(LAST_REACH, n - 1)) return k;
        if (tree) probes += probes / 2;
    }
}

typedef struct {
    const double *y;
    double *out;
} averaging;

static void average(void *context, size_t query, rr_neighbour *found, size_t k) {
    const averaging *job = context;
    const double base = job->y[found[0].row];
    job->out[query] = base + sum_above(job->y, base, found, k) / (double)k;
}

static void predict(void *predictor, size_t rows, const double *x, double *out) {
    const knn_model *model = predictor;
    rr_neighbours_search(model->index, rows, x, model->k, average, &(averaging){model->y, out});
}

static void release(void *predictor) {
    knn_model *model = predictor;
    rr_neighbours_destroy(model->index);
    rr_cloud_free(&model->points);
    free(model->y);
    free(model);
}

rr_status rr_fit_knn(const rr_group *group, const rr_sample *sample, const rr_request *,
                     rr_fit *fit, rr_error *) {
    const size_t n = sample->total;
    const int d = sample->inputs;
    knn_model *model = RR_NEW(knn_model, 1);
    model->points = rr_cloud_create(d, n, rr_rows_gather(group, sample->x, n, d));
    model->y = rr_rows_gather(group, sample->y, n, 1);
    model->index = rr_neighbours_create(&model->points);
    model->k = tune_size(group, model);
    fit->predictor = model;
    fit->predict = predict;
    fit->release = release;
    /* On every row this would take time quadratic in n. */
    fit->scored = RR_MIN(n, PROBES);
    return RR_OK;
}

rr_cost rr_cost_knn(const rr_method *, const rr_class *, double n, int d, int ranks) {
    const bool tree = rr_neighbours_use_tree(n, d);
    /* The best k grows like n^(2 / (2 + d)) for a Lipschitz target. */
    const double reach = fmin(fmin(n, LAST_REACH), fmax(FIRST_REACH, pow(n, 2.0 / (2 + d))));
    const double queries = fmin(n, (tree ? 3 : 2) * PROBES);
    const double visited = tree ? fmin(n, reach * pow(2, d + 1)) : n;
    const double per_point = 1e-9 + (tree ? 4e-10 * d : 2.0 * d / RR_DOUBLE_FLOPS);
    const double per_query = visited * per_point + 1e-7 * reach;
    const double indexing = n * (5e-9 * d + (tree ? 1e-8 * log2(n) : 0));
    return (rr_cost){.seconds = queries * per_query + ranks * indexing,
                     .bytes = sizeof(double) * n * (tree ? 2 * d + 6 : d + 2) +
                              2.0 * BATCH * fmin(n, LAST_REACH) * sizeof(rr_neighbour)};
}
