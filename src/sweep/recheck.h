/* Measures a stored network again. */
#ifndef RR_SWEEP_RECHECK_H
#define RR_SWEEP_RECHECK_H

#include "input/sweep.h"
#include "network/network.h"
#include "store/contents.h"

/* Local. RR_FAILED, with both figures, unless the row's errors are those of the network, which must
 * be well formed. `sweep` is the one in the file's settings. */
rr_status rr_recheck_risks(const rr_sweep *sweep, const rr_contents *contents, size_t fit,
                           const rr_fit_row *row, const rr_network *net, rr_error *err);

#endif
