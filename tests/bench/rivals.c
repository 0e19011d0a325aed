/* bench_rivals N D [NOISE]: each rival's time to fit beside its forecast, its time to predict and
 * its risk, on all the ranks given. */
#include <cblas.h>
#include <stdio.h>

#include "base/clock.h"
#include "estimate/estimators.h"
#include "rivals.h"

enum { TEST_POINTS = 4096 };

static void time_rival(const rr_group *group, rr_estimator estimator, const rr_sample *sample,
                       const rr_sample *test) {
    const rr_method method = {.estimator = estimator};
    const double n = (double)sample->total, start = rr_seconds();
    rr_fit fit = fit_rival(group, estimator, sample);
    const double fitted = rr_seconds(), risk = mean_squared_error(&fit, test), end = rr_seconds();
    const rr_class limits = rr_method_class(&method, nullptr, NAN, n, sample->inputs);
    const rr_cost cost = rr_method_cost(&method, &limits, n, sample->inputs, group->size);
    if (group->rank == 0)
        printf("%-8s n %zu, d %d: fit %.3f s (forecast %.3f), %d predictions %.3f s, risk %.3g\n",
               rr_estimator_names[estimator], sample->total, sample->inputs, fitted - start,
               cost.seconds / group->size, TEST_POINTS, end - fitted, risk);
    rr_fit_free(&fit);
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: bench_rivals N D [NOISE]\n", stderr);
        return RR_BAD_INPUT;
    }
    const recipe from = {(size_t)strtod(argv[1], nullptr), (int)strtod(argv[2], nullptr), wave,
                         argc > 3 ? strtod(argv[3], nullptr) : 1};
    MPI_Init(&argc, &argv);
    openblas_set_num_threads(1);
    const rr_group group = rr_group_of(MPI_COMM_WORLD);
    rr_sample sample = draw(&group, from, 1), test = draw_test(from, TEST_POINTS);
    for (rr_estimator estimator = RR_LINEAR; estimator <= RR_KERNEL; estimator++)
        time_rival(&group, estimator, &sample, &test);
    free_sample(&sample);
    free_sample(&test);
    MPI_Finalize();
    return 0;
}
