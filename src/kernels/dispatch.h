/* Chooses among the builds of the kernels, one per instruction set. */
#ifndef RR_KERNELS_DISPATCH_H
#define RR_KERNELS_DISPATCH_H

#include "base/status.h"

/* Selects "avx512", "avx2" or "baseline"; nullptr or "" selects the best that the processor runs,
 * which is also the default. Objects made earlier keep the kernels they were made with. */
rr_status rr_kernels_select(const char *name, rr_error *err);
const char *rr_kernels_name(void);

#endif
