/* Rechecks a result file. */
#ifndef RR_SWEEP_VERIFY_H
#define RR_SWEEP_VERIFY_H

#include <stdio.h>

#include "estimate/group.h"

/* Collective; the ranks share out the fits. Checks checksums, class membership, the stored
 * statistics and, if `risks`, the stored risks. Rank 0 prints what was checked and the first
 * faults. RR_FAILED if there is any. */
rr_status rr_verify(const rr_group *ranks, const char *path, bool risks, FILE *out, rr_error *err);

#endif
