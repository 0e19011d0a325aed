/* The distributed solver against a textbook Cholesky factor. */
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "estimate/cholesky.h"
#include "groups.h"

/* Around the edges of blocks, and shrinking as well as growing: one solver serves them all. */
static const int orders[] = {1, 2, 65, 401, 64, 200, 5};

static double *random_matrix(int rows, int columns) {
    rr_stream stream = rr_stream_open(7, (uint64_t)rows * 1000 + columns);
    double *matrix = RR_NEW(double, (size_t)rows *columns);
    for (int i = 0; i < rows * columns; i++) matrix[i] = 2 * rr_random_uniform(&stream) - 1;
    return matrix;
}

/* Diagonally dominant, with NaN in the triangle that must not be read. */
static double *definite_matrix(int n) {
    double *a = random_matrix(n, n);
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < j; i++) a[j * n + i] = NAN;
        a[j * n + j] += n + 1;
    }
    return a;
}

static double *textbook_factor(int n, const double *a) {
    double *l = RR_NEW(double, (size_t)n *n);
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++) {
            double rest = a[j * n + i];
            for (int k = 0; k < j; k++) rest -= l[k * n + i] * l[k * n + j];
            l[j * n + i] = i == j ? sqrt(rest) : rest / l[j * n + j];
        }
    return l;
}

/* Row i of M x, for M lower triangular or else symmetric. */
static double product(int n, const double *m, bool symmetric, int i, const double *x) {
    double sum = 0;
    for (int k = 0; k <= i; k++) sum += m[k * n + i] * x[k];
    for (int k = i + 1; symmetric && k < n; k++) sum += m[i * n + k] * x[k];
    return sum;
}

static void assert_same_on_every_rank(const double *values, size_t count) {
    double *first = rr_copy(values, count, sizeof *values);
    rr_group_broadcast(&group_under_test, first, count * sizeof *first);
    assert_memory_equal(values, first, count * sizeof *first);
    free(first);
}

static void check_right_sides(rr_cholesky *solver, int n, const double *a, const double *l,
                              int columns) {
    const size_t cells = (size_t)n * columns;
    double *b = random_matrix(n, columns);
    double *solved = rr_copy(b, cells, sizeof *b), *white = rr_copy(b, cells, sizeof *b);
    rr_cholesky_solve(solver, columns, solved);
    rr_cholesky_whiten(solver, columns, white);
    for (size_t at = 0; at < cells; at += n)
        for (int i = 0; i < n; i++) {
            assert_near(product(n, a, true, i, solved + at), b[at + i], 1e-12);
            assert_near(product(n, l, false, i, white + at), b[at + i], 1e-12);
        }
    assert_same_on_every_rank(solved, cells);
    free(b);
    free(solved);
    free(white);
}

static void solves_whitens_and_inverts(void **) {
    rr_cholesky *solver = rr_cholesky_create(&group_under_test);
    for (size_t o = 0; o < RR_COUNT(orders); o++) {
        const int n = orders[o];
        const size_t cells = (size_t)n * n;
        double *a = definite_matrix(n), *l = textbook_factor(n, a);
        double *inverse = random_matrix(n, n);
        assert_true(rr_cholesky_factor(solver, n, a));
        check_right_sides(solver, n, a, l, 1);
        check_right_sides(solver, n, a, l, 70);
        rr_cholesky_invert(solver, inverse);
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++)
                assert_near(product(n, a, true, i, inverse + (size_t)j * n), i == j, 1e-12);
        assert_same_on_every_rank(inverse, cells);
        free(a);
        free(l);
        free(inverse);
    }
    rr_cholesky_destroy(solver);
}

static void refuses_bad_matrices_and_goes_on(void **) {
    enum { N = 150 };
    static const double faults[] = {NAN, INFINITY, -INFINITY, -1e3};
    static const int places[][2] = {{0, 0}, {70, 70}, {149, 149}, {1, 0}, {70, 3}, {149, 148}};
    rr_cholesky *solver = rr_cholesky_create(&group_under_test);
    double *a = definite_matrix(N);
    for (size_t f = 0; f < RR_COUNT(faults); f++)
        for (size_t p = 0; p < RR_COUNT(places); p++) {
            double *entry = &a[places[p][1] * N + places[p][0]], kept = *entry;
            *entry = faults[f];
            assert_false(rr_cholesky_factor(solver, N, a));
            *entry = kept;
        }
    assert_true(rr_cholesky_factor(solver, N, a));
    free(a);
    rr_cholesky_destroy(solver);
}

static void accepts_an_empty_system(void **) {
    double untouched = 3;
    rr_cholesky *solver = rr_cholesky_create(&group_under_test);
    assert_true(rr_cholesky_factor(solver, 0, &untouched));
    rr_cholesky_solve(solver, 1, &untouched);
    rr_cholesky_invert(solver, &untouched);
    assert_near(untouched, 3, 0);
    rr_cholesky_destroy(solver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solves_whitens_and_inverts),
        cmocka_unit_test(refuses_bad_matrices_and_goes_on),
        cmocka_unit_test(accepts_an_empty_system),
    };
    return run_in_groups(tests, RR_COUNT(tests));
}
