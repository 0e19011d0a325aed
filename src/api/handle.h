/* What the calls of the public library share. */
#ifndef RR_API_HANDLE_H
#define RR_API_HANDLE_H

#include <relurate/relurate.h>

#include "base/status.h"
#include "input/fitted.h"

struct relurate_model {
    rr_fitted fitted;
    rr_fitted_report report;
    char *settings;
    double sup_error, sup_error_bound;
};

/* No network yet, and nothing known. */
relurate_model *rr_handle_create(void);
/* Ends a call: hands over the message of a failure. */
relurate_status rr_api_result(rr_status status, const rr_error *err, relurate_error *error);
/* Ends a call that makes a model: hands it over, or frees it after a failure. */
relurate_status rr_api_model(rr_status status, relurate_model *made, relurate_model **model,
                             const rr_error *err, relurate_error *error);
/* Refuses an argument outside [low, high], and NaN. */
rr_status rr_api_range(const char *name, double value, double low, double high, rr_error *err);

#endif
