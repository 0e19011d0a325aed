/* bench_evaluate FILE.h5 FIT ROWS: the rate of kernels/evaluate.h on a stored network. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "kernels/dispatch.h"
#include "kernels/evaluate.h"
#include "store/fitted.h"

enum { TRIALS = 7 };

static double rows_per_second(const rr_network *net, size_t rows) {
    const size_t inputs = net->width[0];
    double *x = rr_alloc(rows, inputs * sizeof *x), least = INFINITY;
    double *out = rr_alloc(rows, net->width[net->depth] * sizeof *out);
    rr_stream stream = rr_stream_open(1, 0);
    for (size_t i = 0; i < rows * inputs; i++) x[i] = rr_random_uniform(&stream);
    rr_evaluator *evaluator = rr_evaluator_create(net);
    for (int trial = 0; trial < TRIALS; trial++) {
        const double start = rr_seconds();
        rr_evaluator_run(evaluator, rows, x, out);
        least = fmin(least, rr_seconds() - start);
    }
    rr_evaluator_destroy(evaluator);
    free(x);
    free(out);
    return (double)rows / least;
}

int main(int argc, char **argv) {
    rr_error err = {"usage: bench_evaluate FILE.h5 FIT ROWS"};
    rr_fitted model = {};
    rr_status status;
    size_t fits;
    RR_TRY(argc == 4 ? rr_kernels_select(getenv("RELURATE_KERNELS"), &err) : RR_BAD_INPUT);
    RR_TRY(rr_fitted_read(argv[1], strtoul(argv[2], nullptr, 10), &model, &fits, &err));
    printf("rows_per_second %.0f\n",
           rows_per_second(&model.network, strtoul(argv[3], nullptr, 10)));
done:
    if (status != RR_OK) fprintf(stderr, "%s\n", err.text);
    rr_fitted_free(&model);
    return (int)status;
}
