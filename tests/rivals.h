/* Samples and fits for the tests and the benchmark of the rivals. */
#ifndef RR_TESTS_RIVALS_H
#define RR_TESTS_RIVALS_H

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "estimate/fit.h"

typedef struct {
    size_t n;
    int d;
    double (*f)(const double *x, int d);
    double noise;
} recipe;

static inline double plane(const double *x, int d) {
    return 3 + 2 * x[0] - x[d - 1];
}

static inline double wave(const double *x, int d) {
    return sin(6 * x[0]) + 2 * x[d - 1] * x[d - 1];
}

/* The same rows however they are shared. */
static inline rr_sample draw(const rr_group *group, recipe from, uint64_t key) {
    const size_t rows = rr_share_rows(from.n, group->rank, group->size);
    const rr_sample sample = {from.d, from.n, rows, rr_alloc(rows, from.d * sizeof(double)),
                              RR_NEW(double, rows)};
    for (size_t i = 0; i < rows; i++) {
        rr_stream stream = rr_stream_open(key, i * group->size + group->rank);
        double *x = sample.x + i * from.d;
        for (int j = 0; j < from.d; j++) x[j] = rr_random_uniform(&stream);
        sample.y[i] = from.f(x, from.d) + from.noise * rr_random_normal(&stream);
    }
    return sample;
}

/* Fresh points, with f in place of the responses. */
static inline rr_sample draw_test(recipe from, size_t points) {
    return draw(&RR_ALONE, (recipe){points, from.d, from.f, 0}, 999);
}

static inline void free_sample(rr_sample *sample) {
    free(sample->x);
    free(sample->y);
}

static inline rr_fit fit_rival(const rr_group *group, rr_estimator estimator,
                               const rr_sample *sample) {
    rr_request request = {.method.estimator = estimator};
    request.limits =
        rr_method_class(&request.method, nullptr, NAN, (double)sample->total, sample->inputs);
    rr_fit fit;
    rr_error err;
    if (rr_fit_sample(group, sample, &request, &fit, &err) != RR_OK) abort();
    return fit;
}

static inline double *predictions(const rr_fit *fit, const rr_sample *at) {
    double *out = RR_NEW(double, at->rows);
    rr_fit_predict(fit, at->rows, at->x, out);
    return out;
}

static inline double mean_squared_error(const rr_fit *fit, const rr_sample *at) {
    double *out = predictions(fit, at), sum = 0;
    for (size_t i = 0; i < at->rows; i++) sum += pow(out[i] - at->y[i], 2);
    free(out);
    return sum / (double)at->rows;
}

static inline double squared_distance(const double *a, const double *b, int d) {
    double sum = 0;
    for (int j = 0; j < d; j++) sum += (a[j] - b[j]) * (a[j] - b[j]);
    return sum;
}

#endif
