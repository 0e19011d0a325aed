#include "kernels/dispatch.h"

rr_status rr_kernels_select(const char *name, rr_error *err) {
    return name && *name ? RR_FAIL(err, RR_BAD_INPUT, "unknown kernels '%s'", name) : RR_OK;
}

const char *rr_kernels_name(void) {
    return "baseline";
}
