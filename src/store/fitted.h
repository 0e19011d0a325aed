/* One model in a result file. Everything here is Local and needs no MPI_Init. */
#ifndef RR_STORE_FITTED_H
#define RR_STORE_FITTED_H

#include "base/status.h"
#include "input/fitted.h"

/* Whether rr_fitted_write would accept the path: ask before the work. Even with `overwrite`, only a
 * table model is replaced. */
rr_status rr_fitted_check_path(const char *path, bool overwrite, rr_error *err);
/* The file appears whole or not at all. */
rr_status rr_fitted_write(const char *path, const rr_fitted *model, const rr_fitted_report *report,
                          const char *settings, bool overwrite, rr_error *err);
/* From a file of any kind; the variables of a sweep's fit are x1, x2, ... *fit_count is set once
 * the file has opened. Free the model whatever the status. */
rr_status rr_fitted_read(const char *path, size_t fit, rr_fitted *model, size_t *fit_count,
                         rr_error *err);

#endif
