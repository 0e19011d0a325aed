/* With G = D diag(e) D' the Gram matrix of the centred features F, one decomposition gives the fit
 * at every strength: w = D diag(1 / (e + strength)) D' F'y. */
#include "estimate/rivals/ridge.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimate/rivals/lapack.h"

enum { BLOCK = 256, LEG_ROWS = 32 * BLOCK, PER_DECADE = 4, STRENGTHS = 2 + 13 * PER_DECADE };

/* As a share of the features' sum of squares. Under a weaker penalty, rounding would show. */
constexpr double LEAST_STRENGTH = 1e-11;

/* Least squares has infinite risk with two residual degrees of freedom or fewer, which a handful of
 * rows left out cannot show. */
constexpr double LEAST_FREEDOM = 2.5;

typedef struct {
    const rr_group *group;
    const rr_sample *sample;
    const rr_features *features;
    int m;
    rr_ridge ridge;
    bool solved;
    size_t summed;            /* Rows of the longest share. */
    double mean_y, variation; /* The sum of (y - mean_y)^2. */
    double trace;             /* Of the Gram matrix before centring. */
    double *matrix;           /* G, then D. */
    double *means, *cross;    /* Of the features; F'(y - mean_y). */
    double *values, *loads;   /* e; D' cross. */
    double *buffer;           /* [BLOCK][m] */
    double strengths[STRENGTHS], scores[STRENGTHS];
} problem;

static int block_rows(size_t rows, size_t first) {
    return (int)RR_MIN(rows - first, BLOCK);
}

static const double *features_of(const rr_features *features, const double *x, size_t first,
                                 int rows, double *buffer) {
    x += first * features->inputs;
    if (!features->fill) return x;
    features->fill(features->context, rows, x, buffer);
    return buffer;
}

/* Of a finished fit only the result is kept. */
static void describe(rr_tape *tape, void *state) {
    problem *p = state;
    const size_t vector = sizeof(double) * p->m;
    rr_tape_bytes(tape, &p->solved, sizeof p->solved);
    if (p->solved) {
        rr_tape_bytes(tape, &p->ridge.intercept, sizeof p->ridge.intercept);
        rr_tape_bytes(tape, &p->ridge.strength, sizeof p->ridge.strength);
        rr_tape_bytes(tape, &p->ridge.score, sizeof p->ridge.score);
        rr_tape_bytes(tape, p->ridge.weights, vector);
        return;
    }
    rr_tape_bytes(tape, &p->summed, sizeof p->summed);
    rr_tape_bytes(tape, &p->variation, sizeof p->variation);
    rr_tape_bytes(tape, p->means, vector);
    rr_tape_bytes(tape, p->cross, vector);
    for (size_t j = 0; j < (size_t)p->m; j++)
        rr_tape_bytes(tape, p->matrix + j * p->m + j, vector - j * sizeof(double));
}

static void add_block(problem *p, size_t first) {
    const int m = p->m, rows = block_rows(p->sample->rows, first);
    const double *f = features_of(p->features, p->sample->x, first, rows, p->buffer);
    double ones[BLOCK], y[BLOCK];
    for (int i = 0; i < rows; i++) {
        ones[i] = 1;
        y[i] = p->sample->y[first + i] - p->mean_y;
        p->variation += y[i] * y[i];
    }
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, m, rows, 1, f, m, 1, p->matrix, m);
    cblas_dgemv(CblasColMajor, CblasNoTrans, m, rows, 1, f, m, ones, 1, 1, p->means, 1);
    cblas_dgemv(CblasColMajor, CblasNoTrans, m, rows, 1, f, m, y, 1, 1, p->cross, 1);
}

/* The ranks add up their moments after every leg, saved or not, so that a checkpoint leaves no
 * trace in the rounding. Rank 0 alone carries the totals into the next. */
static void add_leg(problem *p) {
    const size_t m = (size_t)p->m, end = RR_MIN(p->summed + LEG_ROWS, p->sample->rows);
    if (p->group->rank != 0) {
        p->variation = 0;
        memset(p->matrix, 0, sizeof(double) * m * m);
        memset(p->means, 0, sizeof(double) * m);
        memset(p->cross, 0, sizeof(double) * m);
    }
    for (size_t first = p->summed; first < end; first += BLOCK) add_block(p, first);
    p->summed += LEG_ROWS;
    p->variation = rr_group_total(p->group, p->variation);
    rr_group_sum(p->group, p->matrix, m * m);
    rr_group_sum(p->group, p->means, m);
    rr_group_sum(p->group, p->cross, m);
}

static void centre_moments(problem *p) {
    const double n = (double)p->sample->total;
    p->trace = cblas_dasum(p->m, p->matrix, p->m + 1);
    cblas_dscal(p->m, 1 / n, p->means, 1);
    cblas_dsyr(CblasColMajor, CblasLower, p->m, -n, p->means, 1, p->matrix, p->m);
}

/* On rank 0 alone, since unlike processors need not agree on the vectors. */
static bool diagonalise(problem *p) {
    const int m = p->m, work_size = 1 + 70 * m + 2 * m * m, integer_size = 3 + 5 * m;
    int info = 0;
    if (p->group->rank == 0) {
        double *work = RR_NEW(double, work_size);
        int *integers = RR_NEW(int, integer_size);
        dsyevd_("V", "L", &m, p->matrix, &m, p->values, work, &work_size, integers, &integer_size,
                &info, 1, 1);
        free(work);
        free(integers);
        for (int k = 0; k < m; k++) p->values[k] = fmax(p->values[k], 0);
    }
    rr_group_broadcast(p->group, &info, sizeof info);
    rr_group_broadcast(p->group, p->matrix, sizeof *p->matrix * m * m);
    rr_group_broadcast(p->group, p->values, sizeof *p->values * m);
    return info == 0;
}

static bool leaves_one_out(double n, double count) {
    return n <= fmax(5000, 2 * count);
}

/* A row's residual when it is left out is its residual in the whole fit over 1 - leverage. */
static void score_leaving_one_out(problem *p) {
    const int m = p->m;
    const double n = (double)p->sample->total;
    double *shrink = rr_alloc(m, sizeof(double[STRENGTHS])), *offsets = RR_NEW(double, m);
    double *along = rr_alloc(m, sizeof(double[BLOCK]));
    double (*terms)[m] = rr_alloc(m, sizeof(double[2 * BLOCK]));
    double (*sums)[STRENGTHS] = rr_alloc(BLOCK, 2 * sizeof *sums);
    for (int k = 0; k < m; k++)
        for (int s = 0; s < STRENGTHS; s++)
            shrink[k * STRENGTHS + s] = 1 / (p->values[k] + p->strengths[s]);
    cblas_dgemv(CblasColMajor, CblasTrans, m, m, 1, p->matrix, m, p->means, 1, 0, offsets, 1);

    for (size_t first = 0; first < p->sample->rows; first += BLOCK) {
        const int rows = block_rows(p->sample->rows, first);
        const double *f = features_of(p->features, p->sample->x, first, rows, p->buffer);
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, m, rows, m, 1, p->matrix, m, f, m, 0,
                    along, m);
        for (int i = 0; i < rows; i++)
            for (int k = 0; k < m; k++) {
                const double u = along[(size_t)i * m + k] - offsets[k];
                terms[i][k] = u * p->loads[k];
                terms[rows + i][k] = u * u;
            }
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2 * rows, STRENGTHS, m, 1, *terms, m,
                    shrink, STRENGTHS, 0, *sums, STRENGTHS);
        for (int i = 0; i < rows; i++)
            for (int s = 0; s < STRENGTHS; s++) {
                const double residual = p->sample->y[first + i] - p->mean_y - sums[i][s];
                const double left_out = residual / (1 - 1 / n - sums[rows + i][s]);
                p->scores[s] += left_out * left_out / n;
            }
    }
    rr_group_sum(p->group, p->scores, STRENGTHS);
    free(shrink);
    free(offsets);
    free(along);
    free(terms);
    free(sums);
}

static double residual_freedom(const problem *p, double strength) {
    double freedom = (double)p->sample->total - 1;
    for (int k = 0; k < p->m; k++) freedom -= p->values[k] / (p->values[k] + strength);
    return freedom;
}

/* The leave-one-out error with every leverage replaced by their mean. */
static void score_generalised(problem *p) {
    const double n = (double)p->sample->total;
    for (int s = 0; s < STRENGTHS; s++) {
        const double freedom = residual_freedom(p, p->strengths[s]);
        double residual = p->variation;
        for (int k = 0; k < p->m; k++) {
            const double shrink = 1 / (p->values[k] + p->strengths[s]);
            residual -= p->loads[k] * p->loads[k] * shrink * (2 - p->values[k] * shrink);
        }
        p->scores[s] = n * fmax(residual, 1e-14 * p->variation) / (freedom * freedom);
    }
}

/* A tie, up to rounding, goes to the stronger penalty. */
static void choose_strength(problem *p, rr_ridge *ridge) {
    const double n = (double)p->sample->total;
    int candidates = 1;
    p->strengths[0] = INFINITY;
    for (int s = 1; s < STRENGTHS; s++) {
        p->strengths[s] = LEAST_STRENGTH * p->trace * pow(10, (STRENGTHS - 1.0 - s) / PER_DECADE);
        candidates += residual_freedom(p, p->strengths[s]) >= LEAST_FREEDOM;
    }
    if (n > 1) (leaves_one_out(n, p->m) ? score_leaving_one_out : score_generalised)(p);
    for (int s = 0; s < candidates; s++)
        if (p->scores[s] < (1 - 1e-7) * ridge->score) {
            ridge->score = p->scores[s];
            ridge->strength = p->strengths[s];
        }
}

static void set_weights(problem *p, rr_ridge *ridge) {
    const int m = p->m;
    for (int k = 0; k < m; k++) p->buffer[k] = p->loads[k] / (p->values[k] + ridge->strength);
    cblas_dgemv(CblasColMajor, CblasNoTrans, m, m, 1, p->matrix, m, p->buffer, 1, 0, ridge->weights,
                1);
    ridge->intercept = p->mean_y - cblas_ddot(m, p->means, 1, ridge->weights, 1);
}

static void solve(problem *p) {
    const int m = p->m;
    rr_ridge *ridge = &p->ridge;
    centre_moments(p);
    if (diagonalise(p)) {
        cblas_dgemv(CblasColMajor, CblasTrans, m, m, 1, p->matrix, m, p->cross, 1, 0, p->loads, 1);
        choose_strength(p, ridge);
        set_weights(p, ridge);
    }
    rr_group_broadcast(p->group, &ridge->intercept, sizeof ridge->intercept);
    rr_group_broadcast(p->group, ridge->weights, m * sizeof *ridge->weights);
    rr_group_broadcast(p->group, &ridge->strength, sizeof ridge->strength);
    rr_group_broadcast(p->group, &ridge->score, sizeof ridge->score);
    p->solved = true;
}

rr_ridge rr_ridge_fit(rr_journal *journal, const rr_sample *sample, const rr_features *features) {
    const rr_group *group = journal->group;
    const int m = features->count;
    problem p = {.group = group,
                 .sample = sample,
                 .features = features,
                 .m = m,
                 .ridge = {.weights = RR_NEW(double, m), .strength = INFINITY, .score = INFINITY},
                 .mean_y = rr_rows_mean_response(group, sample),
                 .matrix = rr_alloc(m, m * sizeof(double)),
                 .means = RR_NEW(double, m),
                 .cross = RR_NEW(double, m),
                 .values = RR_NEW(double, m),
                 .loads = RR_NEW(double, m),
                 .buffer = rr_alloc(m, sizeof(double[BLOCK]))};
    const rr_stage stage = rr_stage_begin(journal, describe, &p);
    const size_t longest_share = rr_share_rows(sample->total, 0, group->size);
    while (!p.solved && !journal->stopped && p.summed < longest_share) {
        add_leg(&p);
        rr_stage_pause(&stage);
    }
    if (!p.solved && !journal->stopped) solve(&p);
    rr_stage_end(&stage);
    p.ridge.stopped = journal->stopped;
    free(p.matrix);
    free(p.means);
    free(p.cross);
    free(p.values);
    free(p.loads);
    free(p.buffer);
    return p.ridge;
}

void rr_ridge_predict(const rr_ridge *ridge, const rr_features *features, size_t rows,
                      const double *x, double *out) {
    const int m = features->count;
    double *buffer = features->fill ? rr_resize(nullptr, m, sizeof(double[BLOCK])) : nullptr;
    for (size_t first = 0; first < rows; first += BLOCK) {
        const int count = block_rows(rows, first);
        const double *f = features_of(features, x, first, count, buffer);
        for (size_t i = 0; i < (size_t)count; i++)
            out[first + i] = ridge->intercept + cblas_ddot(m, f + i * m, 1, ridge->weights, 1);
    }
    free(buffer);
}

rr_status rr_ridge_status(const rr_ridge *ridge, rr_error *err) {
    if (ridge->stopped) return RR_FAIL(err, RR_STOPPED, "the fit was stopped");
    if (isinf(ridge->score)) return RR_FAIL(err, RR_FAILED, "no ridge penalty gives a finite fit");
    return RR_OK;
}

rr_cost rr_ridge_cost(double n, double count, double seconds_per_row, int ranks) {
    const bool twice = leaves_one_out(n, count);
    const double per_row = count * count + (twice ? count * (2 * count + 4 * STRENGTHS) : 0);
    /* The other ranks wait for the eigenvectors. */
    const double flops = n * per_row + 8.0 * ranks * count * count * count;
    return (rr_cost){.seconds = flops / RR_DOUBLE_FLOPS +
                                (1 + twice) * n * (seconds_per_row + 2e-9 * count) + 1e-5,
                     .bytes = sizeof(double) * count * (3 * count + 4 * BLOCK)};
}
