/* Builds and measures a Theorem 4.5 network of about 1e7 non-zeros, without the result file.
 * Usage: bench_construct [CELLS] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "construct/construct.h"

static double target(void *, const double *x) {
    return sin(x[0] + 2 * x[1]);
}

int main(int argc, char **argv) {
    rr_callback callback = {2, target, nullptr};
    rr_function function = rr_function_of_callback(&callback, 3, 40);
    const rr_recipe recipe = {.cells = {argc > 1 ? strtod(argv[1], nullptr) : 128},
                              .precision = {20}};
    rr_blueprint blueprint;
    rr_construction built = {};
    rr_error err;
    const double start = rr_seconds();
    rr_status status = rr_construct_plan(&function, &recipe, INFINITY, &blueprint, &err);
    if (status == RR_OK) status = rr_construct(&function, &blueprint, 0, &built, &err);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (status == RR_OK)
        printf("nonzeros %zu\nsup_error %.3g\nsup_error_bound %.3g\nseconds %.2f\npeak_mb %.0f\n",
               built.network.count, built.sup_error, blueprint.size.error, rr_seconds() - start,
               (double)usage.ru_maxrss * 1024 / 1e6);
    else
        fprintf(stderr, "%s\n", err.text);
    rr_network_free(&built.network);
    return (int)status;
}
