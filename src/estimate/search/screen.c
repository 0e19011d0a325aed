#include "estimate/search/screen.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { MOST_ROWS = 8192, MOST_PARTNERS = 24, MOST_SUSPECTS = 6, MOST_PAIRED = 4096, PANEL = 128 };

typedef struct {
    const rr_training *t;
    size_t total, rows; /* Of the rows that are looked at: over all ranks, and here. */
    float *residual;
    /* Per input: its largest z^2 less what the best of those tests gets by chance. */
    double *evidence;
} screening;

static const float *column(const screening *s, size_t j) {
    return s->t->share.x + j * s->t->share.stride;
}

/* Gives each of `count` consecutive columns mean 0 and norm 1 over all ranks. */
static void normalise(const screening *s, float *columns, size_t count) {
    double *sums = RR_NEW(double, 2 * count);
    for (size_t k = 0; k < count; k++) {
        const float *values = columns + k * s->rows, one = 1;
        sums[2 * k] = cblas_dsdot((int)s->rows, values, 1, &one, 0);
        sums[2 * k + 1] = cblas_sdot((int)s->rows, values, 1, values, 1);
    }
    rr_group_sum(s->t->group, sums, 2 * count);
    for (size_t k = 0; k < count; k++) {
        const double mean = sums[2 * k] / (double)s->total;
        const double squares = sums[2 * k + 1] - mean * sums[2 * k];
        const float factor = squares > 1e-4 * sums[2 * k + 1] ? (float)(1 / sqrt(squares)) : 0;
        for (size_t i = k * s->rows; i < (k + 1) * s->rows; i++)
            columns[i] = (columns[i] - (float)mean) * factor;
    }
    free(sums);
}

/* out[k][j]: the sum over all ranks of probe k times column j of `x`. */
static void correlate(const screening *s, const float *probes, size_t count, const float *x,
                      size_t stride, size_t columns, float *out) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, (int)columns, (int)s->rows, 1,
                probes, (int)RR_MAX(s->rows, 1), x, (int)RR_MAX(stride, 1), 0, out, (int)columns);
    rr_group_sum_floats(s->t->group, out, count * columns);
}

static void note(screening *s, size_t j, double z_squared, double tests) {
    s->evidence[j] = fmax(s->evidence[j], z_squared - 2 * log(tests));
}

/* Each input and its square, against the residual, its square, and its products with the inputs in
 * use. The square catches effects of any form when the noise is low. */
static void try_partners(screening *s, const rr_graph *graph) {
    const size_t d = (size_t)s->t->inputs,
                 count = 2 + (size_t)RR_MIN(rr_graph_inputs(graph), MOST_PARTNERS);
    float *probes = RR_NEW(float, count * s->rows), *squares = RR_NEW(float, PANEL * s->rows);
    float plain[(2 + MOST_PARTNERS) * PANEL], squared[(2 + MOST_PARTNERS) * PANEL];
    cblas_scopy((int)s->rows, s->residual, 1, probes, 1);
    for (size_t k = 1; k < count; k++)
        rr_multiply(s->rows, s->residual,
                    k == 1 ? s->residual : column(s, (size_t)graph->column[k - 2]),
                    probes + k * s->rows);
    normalise(s, probes, count);
    for (size_t first = 0; first < d; first += PANEL) {
        const size_t width = RR_MIN(d - first, PANEL);
        for (size_t j = 0; j < width; j++)
            rr_multiply(s->rows, column(s, first + j), column(s, first + j), squares + j * s->rows);
        normalise(s, squares, width);
        correlate(s, probes, count, column(s, first), s->t->share.stride, width, plain);
        correlate(s, probes, count, squares, s->rows, width, squared);
        for (size_t i = 0; i < count * width; i++)
            note(s, first + i % width,
                 fmax(plain[i] * plain[i], (double)s->total * squared[i] * squared[i]),
                 2 * (double)(count * d));
    }
    free(probes);
    free(squares);
}

/* X' diag(residual) X: the principal Hessian directions of Li. */
static void try_pairs(screening *s) {
    const size_t d = (size_t)s->t->inputs;
    float *probes = RR_NEW(float, PANEL * s->rows), *moments = RR_NEW(float, PANEL *d);
    for (size_t first = 0; first < d; first += PANEL) {
        const size_t count = RR_MIN(d - first, PANEL), width = d - first;
        for (size_t k = 0; k < count; k++)
            rr_multiply(s->rows, s->residual, column(s, first + k), probes + k * s->rows);
        normalise(s, probes, count);
        correlate(s, probes, count, column(s, first), s->t->share.stride, width, moments);
        for (size_t k = 0; k < count; k++)
            for (size_t j = k + 1; j < width; j++) {
                const float z_squared = moments[k * width + j] * moments[k * width + j];
                if (z_squared < 8) continue;
                note(s, first + k, z_squared, 0.5 * (double)(d * d));
                note(s, first + j, z_squared, 0.5 * (double)(d * d));
            }
    }
    free(probes);
    free(moments);
}

bool rr_screen_inputs(const rr_training *t, const rr_trunk *trunk, const bool *allowed, bool pairs,
                      bool *inputs) {
    int open = 0, added = 0;
    for (int j = 0; j < t->inputs; j++) open += !inputs[j] && (!allowed || allowed[j]);
    if (open == 0) return false;

    screening s = {
        .t = t, .total = RR_MIN(t->rows, MOST_ROWS), .evidence = RR_NEW(double, (size_t)t->inputs)};
    s.rows = rr_share_rows(s.total, t->group->rank, t->group->size);
    s.residual = RR_NEW(float, s.rows + RR_LONGEST_TILE);
    rr_pass *pass = rr_pass_create(&trunk->graph, s.rows);
    rr_pass_run(pass, trunk->value, &t->share, 0, s.rows,
                &(rr_pass_output){.residual = s.residual});
    rr_pass_destroy(pass);
    try_partners(&s, &trunk->graph);
    if (pairs && t->inputs <= MOST_PAIRED) try_pairs(&s);

    for (; added < MOST_SUSPECTS; added++) {
        int best = -1;
        for (int j = 0; j < t->inputs; j++)
            if (!inputs[j] && (!allowed || allowed[j]) &&
                s.evidence[j] > (best < 0 ? 0 : s.evidence[best]))
                best = j;
        if (best < 0) break;
        inputs[best] = true;
    }
    free(s.residual);
    free(s.evidence);
    return added > 0;
}
