/* Turns a sweep into the rows of its result file. Everything here is Local. */
#ifndef RR_SWEEP_DESCRIBE_H
#define RR_SWEEP_DESCRIBE_H

#include "input/sweep.h"
#include "store/contents.h"

/* For rr_store_request.describe, with an rr_sweep as the context: the whole grid, with each
 * configuration's class and theory. */
rr_status rr_describe_sweep(const void *context, rr_contents *contents, rr_error *err);

/* The root attributes and the curves alone. The caller fills the blank configurations. */
rr_contents rr_describe_curves(const rr_sweep *sweep, rr_kind kind, size_t configs);
/* A configuration's class and theory. An n of NaN is stored as 0. */
void rr_describe_config(size_t curve, const rr_setting *setting, rr_config_row *row);

#endif
