#include "model/signal.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "base/memory.h"

rr_status rr_signal_size(rr_model *model, rr_signal_measure measure, size_t points, double *size,
                         rr_error *err) {
    rr_status status;
    double *f0 = RR_NEW(double, points);
    RR_TRY(
        rr_model_draw(model, &(rr_rows){.stride = 1, .count = points}, nullptr, nullptr, f0, err));
    if (measure == RR_SIGNAL_IQR)
        *size = gsl_stats_select(f0, 1, points, 3 * points / 4) -
                gsl_stats_select(f0, 1, points, points / 4);
    else
        *size = gsl_stats_sd_with_fixed_mean(
            f0, 1, points, measure == RR_SIGNAL_SD ? gsl_stats_mean(f0, 1, points) : 0);
done:
    free(f0);
    return status;
}
