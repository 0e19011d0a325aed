/* Forming J'J, with its passes through the network, against OpenBLAS's ssyrk alone on a matrix of
 * the same size. */
#include <cblas.h>
#include <stdio.h>

#include "base/clock.h"
#include "estimate/search/curvature.h"
#include "trunks.h"

int main(void) {
    openblas_set_num_threads(1);
    const rr_group alone = RR_ALONE;
    puts("order   rows  J'J GFLOP/s  ssyrk GFLOP/s  share");
    for (int width = 6; width <= 24; width *= 2) {
        rr_stream stream = rr_stream_open(1, 0);
        const rr_trunk trunk = random_trunk(&stream, 8, 3, width, 1, 0, 0.9f);
        const size_t order = (size_t)rr_trunk_size(&trunk),
                     rows = RR_MAX(RR_LEAST_CURVATURE_ROWS, RR_ROWS_PER_PARAMETER * order);
        const rr_sample sample = random_sample(&alone, 8, rows, 1);
        rr_training t = rr_training_create(&alone, &sample, &(rr_request){});
        rr_search s = rr_search_begin(&t, trunk, 1e15);
        unsigned char *marks = rr_choose_block(&s);
        float *jacobian = RR_NEW(float, rows *order), *product = RR_NEW(float, order *order);
        for (size_t i = 0; i < rows * order; i++) jacobian[i] = (float)(i % 7);
        double ours = INFINITY, theirs = INFINITY;
        for (int repeat = 0; repeat < 9; repeat++) {
            const double start = rr_seconds();
            rr_curvature c = rr_curvature_form(&s, &trunk, marks);
            const double middle = rr_seconds();
            cblas_ssyrk(CblasColMajor, CblasLower, CblasTrans, (int)order, (int)rows, 1, jacobian,
                        (int)rows, 0, product, (int)order);
            theirs = fmin(theirs, rr_seconds() - middle);
            ours = fmin(ours, middle - start);
            rr_curvature_free(&c);
        }
        const double gigaflops = (double)(rows * order * order) / 1e9;
        printf("%5zu %6zu %12.1f %14.1f %5.0f%%\n", order, rows, gigaflops / ours,
               gigaflops / theirs, 100 * theirs / ours);
        free(marks);
        free(jacobian);
        free(product);
        rr_trunk_free(&s.trunk);
        rr_training_free(&t);
        free_sample(&sample);
    }
    return 0;
}
