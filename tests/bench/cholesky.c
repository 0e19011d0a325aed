/* Times estimate/cholesky.h on all the ranks given, beside LAPACK on one. */
#include <cblas.h>
#include <f77blas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "estimate/cholesky.h"

enum { FACTOR, SOLVE, INVERT, STAGES };

static void keep_least(double *least, double *since) {
    const double now = rr_seconds();
    *least = fmin(*least, 1e6 * (now - *since));
    *since = now;
}

static void time_grid(rr_cholesky *solver, int n, const double *a, double *b, double *work,
                      double least[STAGES]) {
    double since = rr_seconds();
    if (!rr_cholesky_factor(solver, n, a)) abort();
    keep_least(&least[FACTOR], &since);
    rr_cholesky_solve(solver, 1, b);
    keep_least(&least[SOLVE], &since);
    rr_cholesky_invert(solver, work);
    keep_least(&least[INVERT], &since);
}

static void time_lapack(int n, const double *a, double *b, double *work, double least[STAGES]) {
    int info;
    double since = rr_seconds();
    memcpy(work, a, sizeof *a * n * n);
    dpotrf_("L", &n, work, &n, &info);
    keep_least(&least[FACTOR], &since);
    cblas_dtrsv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, n, work, n, b, 1);
    cblas_dtrsv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, n, work, n, b, 1);
    keep_least(&least[SOLVE], &since);
    dpotri_("L", &n, work, &n, &info);
    keep_least(&least[INVERT], &since);
}

static void compare(const rr_group *group, rr_cholesky *solver, int n) {
    const size_t cells = (size_t)n * n;
    double *a = RR_NEW(double, cells), *work = RR_NEW(double, cells), *b = RR_NEW(double, n);
    double grid[STAGES] = {INFINITY, INFINITY, INFINITY};
    double lapack[STAGES] = {INFINITY, INFINITY, INFINITY};
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) a[(size_t)j * n + i] = 1.0 / (1 + abs(i - j));
    for (int repeat = 0; repeat < 2 + 2000 / n; repeat++) {
        for (int i = 0; i < n; i++) b[i] = 1;
        time_grid(solver, n, a, b, work, grid);
        time_lapack(n, a, b, work, lapack);
    }
    if (group->rank == 0)
        printf("%5d %9.1f %9.1f %9.1f %9.1f %9.1f %9.1f\n", n, grid[FACTOR], lapack[FACTOR],
               grid[SOLVE], lapack[SOLVE], grid[INVERT], lapack[INVERT]);
    free(a);
    free(work);
    free(b);
}

int main(int argc, char **argv) {
    static const int orders[] = {30, 60, 120, 250, 500, 1500};
    MPI_Init(&argc, &argv);
    openblas_set_num_threads(1);
    const rr_group group = rr_group_of(MPI_COMM_WORLD);
    rr_cholesky *solver = rr_cholesky_create(&group);
    if (group.rank == 0)
        puts("microseconds\norder    factor    LAPACK     solve    LAPACK    invert    LAPACK");
    for (size_t i = 0; i < RR_COUNT(orders); i++) compare(&group, solver, orders[i]);
    rr_cholesky_destroy(solver);
    MPI_Finalize();
    return 0;
}
