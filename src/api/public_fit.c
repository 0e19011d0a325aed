#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <mpi.h>
#include <stdlib.h>

#include "api/handle.h"
#include "base/launcher.h"
#include "input/table_method.h"
#include "model/problem.h"
#include "regress/regress.h"

static void finish_mpi(void) {
    int finished;
    MPI_Finalized(&finished);
    if (!finished) MPI_Finalize();
}

/* ScaLAPACK needs MPI even on one process. */
static rr_status need_mpi(rr_error *err) {
    int started, finished, granted;
    MPI_Finalized(&finished);
    if (finished) return RR_FAIL(err, RR_FAILED, "a fit needs MPI, but MPI_Finalize was called");
    MPI_Initialized(&started);
    if (started) return RR_OK;
    rr_prepare_if_alone();
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted);
    atexit(finish_mpi);
    return RR_OK;
}

static rr_status fit(size_t rows, int inputs, const double *x, const double *y,
                     const relurate_fit_options *asked, relurate_model *model, rr_error *err) {
    rr_regress_options options = {.folds = asked->skip_held_out ? 0 : RR_AUTO_FOLDS,
                                  .keep_outliers = asked->keep_outliers};
    size_t count = 0;
    while (asked->settings && asked->settings[count]) count++;
    rr_frame frame = {};
    rr_status status;
    RR_TRY(rr_api_range("inputs", inputs, 1, RR_MAX_INPUTS, err));
    RR_TRY(rr_method_parse(asked->settings, count, &options.method, &options.seed, &model->settings,
                           err));
    RR_TRY(rr_frame_from_arrays(rows, inputs, x, y, &frame, err));
    RR_TRY(need_mpi(err));
    RR_TRY(rr_regress(&RR_ALONE, &frame, &options, &model->fitted, &model->report, err));
done:
    rr_frame_free(&frame);
    return status;
}

/* The libraries are set up as in the program, so that both give the same bits, and then put back.
 */
relurate_status relurate_fit(size_t rows, int inputs, const double *x, const double *y,
                             const relurate_fit_options *options, relurate_model **model,
                             relurate_error *error) {
    static const relurate_fit_options defaults;
    const int threads = openblas_get_num_threads();
    gsl_error_handler_t *handler = gsl_set_error_handler_off();
    openblas_set_num_threads(1);
    rr_error err;
    relurate_model *made = rr_handle_create();
    const rr_status status = fit(rows, inputs, x, y, options ? options : &defaults, made, &err);
    openblas_set_num_threads(threads);
    gsl_set_error_handler(handler);
    return rr_api_model(status, made, model, &err, error);
}
