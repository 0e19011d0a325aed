/* Joins the shards of a sweep. */
#ifndef RR_SWEEP_MERGE_H
#define RR_SWEEP_MERGE_H

#include <stddef.h>

#include "base/status.h"

/* Local. The shards are only read. An output that exists must be of the same sweep, and keeps its
 * fits. RR_STOPPED, naming the shards at fault, if the output was written with fits pending. */
rr_status rr_merge(size_t count, char *const *shards, const char *output, rr_error *err);

#endif
