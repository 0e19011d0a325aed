#include "base/random_row.h"

#include <Random123/philox.h>

static inline double uniform_of(uint64_t bits) {
    return ((double)(int64_t)(bits >> 12) + 0.5) * 0x1p-52;
}

void rr_random_uniforms(uint64_t key, uint64_t row, const int *places, int count, double *out) {
    for (int k = 0; k < count; k++) {
        const uint64_t j = (uint64_t)(places ? places[k] : k);
        const philox2x64_ctr_t counter = {{row, j / 2}};
        const philox2x64_ctr_t block = philox2x64(counter, (philox2x64_key_t){{key}});
        out[j] = uniform_of(j % 2 ? block.v[1] : block.v[0]);
        if (j % 2 || k + 1 == count || (places && (uint64_t)places[k + 1] != j + 1)) continue;
        out[j + 1] = uniform_of(block.v[1]);
        k++;
    }
}
