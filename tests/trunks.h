/* Random trunks and samples, and a plain double-precision evaluation to check the kernels by. */
#ifndef RR_TESTS_TRUNKS_H
#define RR_TESTS_TRUNKS_H

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "check.h"
#include "estimate/trunk/training.h"
#include "kernels/dispatch.h"

/* Each layer reads the one before with probability `density`, and earlier ones with `skips`. */
static inline rr_trunk random_trunk(rr_stream *stream, int inputs, int hidden, int width,
                                    double density, double skips, float rounding) {
    rr_draft draft = rr_draft_empty(rounding);
    int first = 1;
    for (int j = 0; j < inputs; j++) rr_draft_node(&draft, j, 0);
    for (int l = 0; l <= hidden; l++) {
        const int end = (int)draft.node_count;
        const double spread = 1 / sqrt(1 + density * (end - first));
        for (int i = 0; i < (l < hidden ? width + l : 1); i++) {
            const int node = l < hidden ? rr_draft_node(&draft, RR_NEURON, 0) : draft.output;
            draft.nodes[node].bias = (float)(0.3 * rr_random_normal(stream));
            for (int from = 1; from < end; from++)
                if (rr_random_uniform(stream) < (from < first ? skips : l < hidden ? density : 1))
                    rr_draft_link(&draft, from, node, (float)(spread * rr_random_normal(stream)));
        }
        first = end;
    }
    return rr_draft_finish(&draft, nullptr);
}

/* This rank's share of rows that do not depend on the group. */
static inline rr_sample random_sample(const rr_group *group, int inputs, size_t total,
                                      double scale) {
    const size_t rows = rr_share_rows(total, group->rank, group->size);
    const rr_sample sample = {inputs, total, rows, RR_NEW(double, rows *inputs),
                              RR_NEW(double, rows)};
    for (size_t i = 0; i < rows; i++) {
        rr_stream stream = rr_stream_open(7, group->rank + i * group->size);
        double *x = sample.x + i * inputs;
        for (int j = 0; j < inputs; j++) x[j] = rr_random_uniform(&stream);
        sample.y[i] = scale * (2 + sin(5 * x[0]) * x[inputs - 1] + 0.1 * rr_random_normal(&stream));
    }
    return sample;
}

static inline void free_sample(const rr_sample *sample) {
    free(sample->x);
    free(sample->y);
}

/* The standardised output at a raw point. */
static inline double plain_output(const rr_training *t, const rr_graph *graph, const double *value,
                                  const double *x) {
    const int nodes = rr_graph_nodes(graph);
    const double r = graph->rounding;
    double *a = RR_NEW(double, (size_t)nodes), z = 0;
    for (int node = 0; node < rr_graph_inputs(graph); node++) {
        const int j = graph->column[node];
        a[node] = (x[j] - t->x[j].centre) / t->x[j].spread;
    }
    for (int node = rr_graph_inputs(graph); node < nodes; node++) {
        z = value[rr_graph_bias(graph, node)];
        for (int e = graph->start[node]; e < graph->start[node + 1]; e++)
            z += value[e] * a[graph->source[e]];
        a[node] = fabs(z) < r ? (z + r) * (z + r) / (4 * r) : fmax(z, 0);
    }
    free(a);
    return z;
}

static inline double *in_double(const rr_trunk *trunk) {
    double *value = RR_NEW(double, (size_t)rr_trunk_size(trunk));
    for (int i = 0; i < rr_trunk_size(trunk); i++) value[i] = trunk->value[i];
    return value;
}

/* Once for each instruction set that this processor has. */
static inline int run_with_each_kernel_build(const struct CMUnitTest *tests, size_t count) {
    const char *const builds[] = {"baseline", "avx2", "avx512"};
    int failed = 0;
    rr_error err;
    for (size_t i = 0; i < RR_COUNT(builds); i++)
        if (rr_kernels_select(builds[i], &err) == RR_OK)
            failed += _cmocka_run_group_tests(builds[i], tests, count, nullptr, nullptr);
        else
            printf("this processor cannot run the %s kernels\n", builds[i]);
    return failed;
}

#endif
