/* The --set options of a fit to a table. Local, and the same on every rank. */
#ifndef RR_INPUT_TABLE_METHOD_H
#define RR_INPUT_TABLE_METHOD_H

#include <stddef.h>
#include <stdint.h>

#include "base/status.h"
#include "estimate/method.h"

/* The keys of a sweep that one fit to a table has: seed, estimator and network. Effort defaults to
 * `thorough`. The caller frees *settings, the echo. */
rr_status rr_method_parse(const char *const *overrides, size_t override_count, rr_method *method,
                          uint64_t *seed, char **settings, rr_error *err);

#endif
