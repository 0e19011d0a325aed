/* Kernel ridge regression with a Gaussian kernel, on Nystroem centres taken from the sample. The
 * ridge is tuned at each bandwidth; bandwidths are searched on growing parts of the sample. */
#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimate/cholesky.h"
#include "estimate/estimators.h"
#include "estimate/rivals/lapack.h"
#include "estimate/rivals/ridge.h"

enum { SCAN_ROWS = 2000, SCAN_CENTRES = 200, SCAN_STEPS = 16, WALK_ROWS = 20000, WALK_STEPS = 12 };

/* A centre this near the span of the others, in squared kernel distance, adds only rounding. */
constexpr double REDUNDANT = 1e-9;

typedef struct {
    rr_cloud centres;
    double sharpness; /* k(a, b) = exp(-sharpness |a - b|^2) */
    rr_ridge ridge;
    bool isolated; /* The centres hardly see each other. */
} kernel_model;

/* A part of the sample, the rows it offers as centres, and the best fit to it so far. */
typedef struct {
    const rr_group *group;
    rr_journal *journal;
    rr_cholesky *solver;
    rr_sample sample;
    rr_cloud offered;
    kernel_model best;
} search;

/* Every row up to 1000, which is exact kernel ridge; then growth slow enough to keep time near
 * linear in n. */
static size_t centres_for(double n) {
    return (size_t)fmin(fmin(n, 2500), 1000 * pow(fmax(1, n / WALK_ROWS), 0.125));
}

static void fill(const void *context, int rows, const double *x, double *out) {
    const kernel_model *model = context;
    rr_cloud_distances(&model->centres, 0, (int)model->centres.count, rows, x, out);
    for (size_t i = 0; i < rows * model->centres.count; i++) {
        const double exponent = model->sharpness * out[i];
        out[i] = exponent < 40 ? exp(-exponent) : 0;
    }
}

static double *kernel_matrix(const kernel_model *model) {
    const size_t m = model->centres.count;
    double *matrix = rr_resize(nullptr, m * m, sizeof *matrix);
    fill(model, (int)m, model->centres.x, matrix);
    return matrix;
}

static void free_model(kernel_model *model) {
    rr_cloud_free(&model->centres);
    free(model->ridge.weights);
}

/* Pivoting drops the redundant centres, which in few dimensions are nearly all. */
static kernel_model choose_centres(const search *s, double sharpness) {
    const int m = (int)s->offered.count, d = s->offered.inputs;
    kernel_model model = {.centres = s->offered, .sharpness = sharpness};
    int *pivots = RR_NEW(int, m), kept = 0, info;
    if (s->group->rank == 0) {
        double *matrix = kernel_matrix(&model), *work = rr_alloc(m, 2 * sizeof *work);
        model.isolated = cblas_dasum(m * m, matrix, 1) < 1.1 * m;
        dpstrf_("L", &m, matrix, &m, pivots, &kept, &REDUNDANT, work, &info, 1);
        free(matrix);
        free(work);
    }
    rr_group_broadcast(s->group, &model.isolated, sizeof model.isolated);
    rr_group_broadcast(s->group, &kept, sizeof kept);
    rr_group_broadcast(s->group, pivots, m * sizeof *pivots);
    double *x = rr_alloc(kept, d * sizeof *x);
    for (size_t i = 0; i < (size_t)kept; i++)
        memcpy(x + i * d, s->offered.x + (size_t)(pivots[i] - 1) * d, d * sizeof *x);
    model.centres = rr_cloud_create(d, kept, x);
    free(pivots);
    return model;
}

/* With K = L L' the centres' kernel matrix, plain ridge on the features L^-1 k(x) is kernel ridge.
 * Whitening each row, not their Gram matrix, avoids squaring the condition number. */
typedef struct {
    const kernel_model *model;
    double *inverse; /* L^-1 */
} whitening;

static void fill_whitened(const void *context, int rows, const double *x, double *out) {
    const whitening *map = context;
    const int m = (int)map->model->centres.count;
    fill(map->model, rows, x, out);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, m, rows, 1,
                map->inverse, m, out, m);
}

/* The weights returned are those of k(x). */
static rr_ridge fit_weights(const search *s, const kernel_model *model) {
    const int m = (int)model->centres.count;
    double *matrix = kernel_matrix(model);
    const bool definite = rr_cholesky_factor(s->solver, m, matrix);
    free(matrix);
    if (!definite) return (rr_ridge){.score = INFINITY};
    const whitening map = {model, rr_alloc(m, m * sizeof(double))};
    for (size_t j = 0; j < (size_t)m; j++) map.inverse[j * m + j] = 1;
    rr_cholesky_whiten(s->solver, m, map.inverse);
    const rr_features features = {s->sample.inputs, m, &map, fill_whitened};
    const rr_ridge ridge = rr_ridge_fit(s->journal, &s->sample, &features);
    cblas_dtrmv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, m, map.inverse, m,
                ridge.weights, 1);
    rr_group_broadcast(s->group, ridge.weights, m * sizeof *ridge.weights);
    free(map.inverse);
    return ridge;
}

typedef struct {
    bool better, isolated;
} outcome;

/* A tie, up to rounding, goes to the earlier fit. A stopped fit takes the best one's place, and
 * ends the search. */
static outcome try_sharpness(search *s, double sharpness) {
    if (s->best.ridge.stopped) return (outcome){.isolated = true};
    kernel_model model = choose_centres(s, sharpness);
    model.ridge = fit_weights(s, &model);
    const bool better = !s->best.centres.x || model.ridge.stopped ||
                        model.ridge.score < (1 - 1e-7) * s->best.ridge.score;
    const outcome result = {better, model.isolated};
    free_model(better ? &s->best : &model);
    if (better) s->best = model;
    return result;
}

/* Scores on different rows do not compare, so this forgets the best fit. */
static void move_to(search *s, const rr_sample *sample, size_t rows, size_t centres) {
    if (s->best.ridge.stopped) return;
    free_model(&s->best);
    rr_cloud_free(&s->offered);
    s->best = (kernel_model){};
    s->sample = rr_rows_first(s->group, sample, rows);
    centres = RR_MIN(centres, s->sample.total);
    s->offered = rr_cloud_create(sample->inputs, centres,
                                 rr_rows_gather(s->group, sample->x, centres, sample->inputs));
}

/* Half the mean squared distance between two points; 1 if they all coincide. */
static double spread_of(const rr_cloud *points) {
    const size_t m = points->count, d = points->inputs;
    double sum = 0;
    for (size_t a = 0; a < m; a++)
        for (size_t j = 0; j < d; j++) {
            const double gap = points->x[a * d + j] - points->x[(a + 1) % m * d + j];
            sum += gap * gap;
        }
    return sum > 0 ? sum / (2.0 * (double)m) : 1;
}

/* Halves the bandwidth from nearly linear fits to nearly isolated centres, since a fine pattern
 * looks like noise at every wider one. */
static double scan(search *s) {
    double sharpness = 1 / (128 * spread_of(&s->offered));
    for (int step = 0; step < SCAN_STEPS; step++) {
        if (try_sharpness(s, sharpness).isolated) break;
        sharpness *= 4;
    }
    return s->best.sharpness;
}

/* Returns whether it moved. */
static bool walk(search *s, double factor) {
    int steps = 0;
    while (steps < WALK_STEPS && try_sharpness(s, factor * s->best.sharpness).better) steps++;
    return steps > 0;
}

static void predict(void *predictor, size_t rows, const double *x, double *out) {
    const kernel_model *model = predictor;
    const rr_features features = {model->centres.inputs, (int)model->centres.count, model, fill};
    rr_ridge_predict(&model->ridge, &features, rows, x, out);
}

static void release(void *predictor) {
    free_model(predictor);
    free(predictor);
}

/* The networks' `auto` level. On a small sample a wide kernel can extrapolate wildly. */
static double clip_level(const rr_group *group, const rr_sample *sample) {
    double largest = 0;
    for (size_t i = 0; i < sample->rows; i++) largest = fmax(largest, fabs(sample->y[i]));
    rr_group_max(group, &largest, 1);
    return 1.5 * largest;
}

rr_status rr_fit_kernel(const rr_group *group, const rr_sample *sample, const rr_request *request,
                        rr_fit *fit, rr_error *err) {
    rr_journal journal = rr_journal_open(group, request->watch);
    search s = {.group = group, .journal = &journal, .solver = rr_cholesky_create(group)};
    move_to(&s, sample, SCAN_ROWS, SCAN_CENTRES);
    double sharpness = scan(&s);

    move_to(&s, sample, WALK_ROWS, centres_for(WALK_ROWS));
    try_sharpness(&s, sharpness);
    if (!walk(&s, 2)) walk(&s, 0.5);

    if (sample->total > WALK_ROWS) {
        /* More rows call for a narrower kernel only while there are centres to spare. */
        const bool spare = s.best.centres.count < s.offered.count;
        sharpness = s.best.sharpness;
        move_to(&s, sample, sample->total, centres_for((double)sample->total));
        try_sharpness(&s, sharpness);
        if (spare) walk(&s, 2);
    }
    rr_cloud_free(&s.offered);
    rr_cholesky_destroy(s.solver);
    rr_journal_close(&journal);
    fit->predictor = rr_copy(&s.best, 1, sizeof s.best);
    fit->predict = predict;
    fit->release = release;
    fit->clip = clip_level(group, sample);
    return rr_ridge_status(&s.best.ridge, err);
}

/* Of one bandwidth. In one or two dimensions few centres survive pivoting. */
static rr_cost trial_cost(double n, double offered, int d, int ranks) {
    const double m = fmin(offered, 50 * pow(4, d - 1));
    const double per_entry = 6e-9 + 2.0 * d / RR_DOUBLE_FLOPS;
    rr_cost cost = rr_ridge_cost(n, m, m * (per_entry + m / RR_DOUBLE_FLOPS), ranks);
    cost.seconds += ranks * (offered * offered + m * m) * per_entry;
    cost.seconds += (1.5 + 0.5 * ranks) * m * m * offered / RR_DOUBLE_FLOPS;
    cost.bytes += sizeof(double) * offered * (3 * offered + 3.0 * d);
    return cost;
}

rr_cost rr_cost_kernel(const rr_method *, const rr_class *, double n, int d, int ranks) {
    const double walked = fmin(n, WALK_ROWS);
    rr_cost cost = trial_cost(n, (double)centres_for(n), d, ranks);
    cost.seconds *= n <= WALK_ROWS ? 0 : d <= 3 ? 3 : 1;
    cost.seconds += 8 * trial_cost(fmin(n, SCAN_ROWS), fmin(n, SCAN_CENTRES), d, ranks).seconds;
    cost.seconds += 4 * trial_cost(walked, (double)centres_for(walked), d, ranks).seconds;
    return cost;
}
