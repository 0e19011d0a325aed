#include "kernels/dispatch.h"

#include <string.h>

#include "base/memory.h"
#include "kernels/schedule.h"

extern const rr_kernels rr_kernels_baseline, rr_kernels_avx2, rr_kernels_avx512;

static const rr_kernels *selected;

/* The best build that this processor runs and that has this name, if one is given. */
static const rr_kernels *find(const char *name) {
    const rr_kernels *usable[] = {
#ifdef __x86_64__
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")
            ? &rr_kernels_avx512
            : nullptr,
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? &rr_kernels_avx2
                                                                        : nullptr,
#endif
        &rr_kernels_baseline};
    for (size_t i = 0; i < RR_COUNT(usable); i++)
        if (usable[i] && (!name || !*name || strcmp(name, usable[i]->name) == 0)) return usable[i];
    return nullptr;
}

rr_status rr_kernels_select(const char *name, rr_error *err) {
    const rr_kernels *kernels = find(name);
    if (!kernels)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "RELURATE_KERNELS is '%s': choose avx512, avx2 or baseline, up to %s on "
                       "this processor",
                       name, find(nullptr)->name);
    selected = kernels;
    return RR_OK;
}

const rr_kernels *rr_kernels_current(void) {
    return selected ? selected : find(nullptr);
}

const char *rr_kernels_name(void) {
    return rr_kernels_current()->name;
}
