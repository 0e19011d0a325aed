/* Measured data are often rough all over, with little noise for their size. There a mean of weakly
 * penalised networks beats a mean of sparse ones; on noisy data, or among idle inputs, it loses. */
#include <math.h>
#include <stdlib.h>

#include "regress/train.h"

enum { LEAST_ROWS = 100 };

rr_status rr_choose_leniency(const rr_group *group, const rr_subset *rows, uint64_t key,
                             bool *lenient, rr_error *err) {
    *lenient = false;
    if (rows->count < LEAST_ROWS) return RR_OK;
    double *predicted = RR_NEW(double, rows->frame->rows), squares[2] = {};
    rr_status status = RR_OK;
    for (int k = 0; k < 2 && status == RR_OK; k++) {
        status = rr_fit_pilots(group, rows, (rr_method){.effort = RR_DEFAULT, .lenient = k}, key,
                               predicted, err);
        for (const size_t *row = rows->rows; row < rows->rows + rows->count; row++)
            squares[k] += pow(rows->y[*row] - predicted[*row], 2);
    }
    *lenient = squares[1] < squares[0];
    free(predicted);
    return status;
}
