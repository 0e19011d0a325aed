#include "estimate/trunk/training.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { PROBE_ROWS = 256, TRANSPOSED_ROWS = 64 };

/* Column j of the sample, with y as the last one. */
static double cell(const rr_sample *sample, size_t row, int j) {
    return j < sample->inputs ? sample->x[row * sample->inputs + j] : sample->y[row];
}

/* Fills t->x and t->y. Sums are taken about the first row, so a constant column gives exactly 0. */
static void measure_scales(rr_training *t, const rr_sample *sample) {
    const int d = sample->inputs;
    double extremes[2] = {};
    const size_t columns = (size_t)d + 1;
    double *origin = RR_NEW(double, 3 * columns), *sum = origin + columns, *square = sum + columns;
    for (int j = 0; j <= d && t->group->rank == 0; j++) origin[j] = cell(sample, 0, j);
    rr_group_broadcast(t->group, origin, columns * sizeof *origin);
    for (size_t row = 0; row < sample->rows; row++) {
        const double *x = sample->x + row * d, y = sample->y[row] - origin[d];
        for (int j = 0; j < d; j++) {
            sum[j] += x[j] - origin[j];
            square[j] += (x[j] - origin[j]) * (x[j] - origin[j]);
        }
        sum[d] += y;
        square[d] += y * y;
        extremes[0] = fmax(extremes[0], fabs(sample->y[row]));
        extremes[1] = fmax(extremes[1], -sample->y[row]);
    }
    rr_group_sum(t->group, sum, 2 * columns);
    rr_group_max(t->group, extremes, 2);
    t->largest_y = extremes[0];
    t->smallest_y = -extremes[1];
    for (int j = 0; j <= d; j++) {
        const double mean = sum[j] / (double)sample->total;
        const double variance = square[j] / (double)sample->total - mean * mean;
        *(j < d ? &t->x[j] : &t->y) = (rr_scale){origin[j] + mean, sqrt(fmax(variance, 0))};
    }
    free(origin);
}

static rr_table allocate_table(size_t rows, int inputs) {
    /* An odd number of cache lines, so that the columns do not compete for one cache set. */
    const size_t stride = ((rows + RR_LONGEST_TILE + 15) / 16 | 1) * 16;
    float *x = rr_alloc_aligned(stride * ((size_t)inputs + 1), sizeof(float));
    return (rr_table){rows, stride, x, x + stride * inputs};
}

static void wrap_round(rr_table *table, int inputs) {
    for (int j = 0; j <= inputs && table->rows; j++) {
        float *column = table->x + j * table->stride;
        for (size_t i = 0; i < RR_LONGEST_TILE; i++) column[table->rows + i] = column[i];
    }
}

/* Rows from `first` to the end of the share. */
static void fill_share(rr_training *t, const rr_sample *sample, size_t first) {
    for (; first < t->share.rows; first += TRANSPOSED_ROWS) {
        const size_t end = RR_MIN(first + TRANSPOSED_ROWS, t->share.rows);
        for (int j = 0; j <= t->inputs; j++) {
            const rr_scale scale = j < t->inputs ? t->x[j] : t->y;
            const double factor = scale.spread > 0 ? 1 / scale.spread : 0;
            float *column = t->share.x + j * t->share.stride;
            for (size_t row = first; row < end; row++)
                column[row] = (float)((cell(sample, row, j) - scale.centre) * factor);
        }
    }
    wrap_round(&t->share, t->inputs);
}

static void fill_probe(rr_training *t) {
    const size_t rank = (size_t)t->group->rank, ranks = (size_t)t->group->size;
    free(t->probe.x);
    t->probe = allocate_table(RR_MIN(t->rows, PROBE_ROWS), t->inputs);
    for (int j = 0; j <= t->inputs; j++)
        for (size_t row = rank; row < t->probe.rows; row += ranks)
            t->probe.x[j * t->probe.stride + row] = t->share.x[j * t->share.stride + row / ranks];
    rr_group_sum_floats(t->group, t->probe.x, t->probe.stride * ((size_t)t->inputs + 1));
    wrap_round(&t->probe, t->inputs);
}

void rr_training_use_scales(rr_training *t, const rr_sample *sample, bool standardised) {
    if (standardised) {
        measure_scales(t, sample);
    } else {
        for (int j = 0; j < t->inputs; j++) t->x[j] = (rr_scale){0, 1};
        t->y = (rr_scale){0, 1};
    }
    fill_share(t, sample, 0);
    fill_probe(t);
}

void rr_training_use_rows(rr_training *t, const rr_sample *sample, size_t rows) {
    const size_t intact = t->share.rows;
    t->rows = rows;
    t->share.rows = rr_share_rows(rows, t->group->rank, t->group->size);
    fill_share(t, sample, intact);
}

rr_training rr_training_create(const rr_group *group, const rr_sample *sample,
                               const rr_request *request) {
    rr_training t = {.group = group,
                     .rows = sample->total,
                     .inputs = sample->inputs,
                     .x = RR_NEW(rr_scale, (size_t)sample->inputs),
                     .share = allocate_table(sample->rows, sample->inputs),
                     .caution = request->method.caution,
                     .lenient = request->method.lenient,
                     .key = request->key,
                     .journal = rr_journal_open(group, request->watch)};
    rr_training_use_scales(&t, sample, true);
    return t;
}

void rr_training_free(rr_training *t) {
    free(t->x);
    free(t->scratch);
    free(t->share.x);
    free(t->probe.x);
    rr_journal_close(&t->journal);
    if (t->solver) rr_cholesky_destroy(t->solver);
}

rr_stream rr_training_stream(const rr_training *t, const char *purpose, uint64_t round) {
    return rr_stream_open(rr_key_integer(rr_key_text(t->key, purpose), t->journal.stages), round);
}

rr_cholesky *rr_training_solver(rr_training *t) {
    if (!t->solver) t->solver = rr_cholesky_create(t->group);
    return t->solver;
}

float *rr_training_scratch(rr_training *t, size_t count) {
    if (count > t->scratch_size) {
        free(t->scratch);
        t->scratch_size = count + count / 4;
        t->scratch = rr_alloc_aligned(t->scratch_size, sizeof(float));
    }
    return t->scratch;
}

double rr_training_pass(const rr_training *t, rr_pass *pass, const rr_trunk *trunk, size_t first,
                        size_t count, float *gradient) {
    const rr_group *group = t->group;
    const rr_pass_output output = {.gradient = gradient};
    if (group->size == 1) return rr_pass_run(pass, trunk->value, &t->share, first, count, &output);

    const size_t end = first + count, start = rr_share_rows(first, group->rank, group->size);
    size_t mine = rr_share_rows(RR_MIN(end, t->rows), group->rank, group->size) - start;
    if (end > t->rows) mine += rr_share_rows(end - t->rows, group->rank, group->size);
    const double rss = rr_pass_run(pass, trunk->value, &t->share, start, mine, &output);
    if (!gradient) return rr_group_total(group, rss);
    /* One message carries both. */
    const size_t size = (size_t)rr_trunk_size(trunk);
    gradient[size] = (float)rss;
    rr_group_sum_floats(group, gradient, size + 1);
    const double total = gradient[size];
    gradient[size] = 0;
    return total;
}

double rr_training_rss(const rr_training *t, const rr_trunk *trunk) {
    rr_pass *pass = rr_pass_create(&trunk->graph, t->share.rows);
    const double rss = rr_training_pass(t, pass, trunk, 0, t->rows, nullptr);
    rr_pass_destroy(pass);
    return rss;
}

float *rr_probe_activity(const rr_training *t, const rr_trunk *trunk) {
    const rr_table *probe = &t->probe;
    float *activity = RR_NEW(float, (size_t)rr_graph_nodes(&trunk->graph) * probe->stride);
    rr_pass *pass = rr_pass_create(&trunk->graph, probe->rows);
    rr_pass_run(pass, trunk->value, probe, 0, probe->rows,
                &(rr_pass_output){.stride = probe->stride, .activity = activity});
    rr_pass_destroy(pass);
    return activity;
}
