#include "base/random.h"

#include <Random123/philox.h>
#include <gsl/gsl_cdf.h>
#include <string.h>
#include <xxhash.h>

uint64_t rr_key_integer(uint64_t key, uint64_t value) {
    return XXH3_64bits_withSeed(&value, sizeof value, key);
}

uint64_t rr_key_number(uint64_t key, double value) {
    value += 0.0; /* -0 and 0 are one setting. */
    return XXH3_64bits_withSeed(&value, sizeof value, key);
}

uint64_t rr_key_text(uint64_t key, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text), key);
}

static inline philox2x64_ctr_t block_at(uint64_t key, uint64_t row, uint64_t position) {
    const philox2x64_ctr_t counter = {{row, position}};
    return philox2x64(counter, (philox2x64_key_t){{key}});
}

static inline double uniform_of(uint64_t bits) {
    return ((double)(int64_t)(bits >> 12) + 0.5) * 0x1p-52;
}

void rr_random_uniforms(uint64_t key, uint64_t row, const int *places, int count, double *out) {
    int k = 0;
    /* Two blocks at a time keep the multiplier busy. */
    for (; k + 4 <= count && (!places || places[k + 3] == k + 3); k += 4) {
        const philox2x64_ctr_t front = block_at(key, row, (uint64_t)k / 2);
        const philox2x64_ctr_t back = block_at(key, row, (uint64_t)k / 2 + 1);
        for (int i = 0; i < 2; i++) {
            out[k + i] = uniform_of(front.v[i]);
            out[k + 2 + i] = uniform_of(back.v[i]);
        }
    }
    for (; k < count; k++) {
        const uint64_t j = (uint64_t)(places ? places[k] : k);
        const philox2x64_ctr_t block = block_at(key, row, j / 2);
        out[j] = uniform_of(j % 2 ? block.v[1] : block.v[0]);
        if (j % 2 || k + 1 == count || (places && (uint64_t)places[k + 1] != j + 1)) continue;
        out[j + 1] = uniform_of(block.v[1]);
        k++;
    }
}

rr_stream rr_stream_open(uint64_t key, uint64_t row) {
    return (rr_stream){.key = key, .row = row};
}

uint64_t rr_random_bits(rr_stream *stream) {
    if (stream->drawn % 2 == 0) {
        const philox2x64_ctr_t block = block_at(stream->key, stream->row, stream->drawn / 2);
        memcpy(stream->bits, block.v, sizeof stream->bits);
    }
    return stream->bits[stream->drawn++ % 2];
}

double rr_random_uniform(rr_stream *stream) {
    return uniform_of(rr_random_bits(stream));
}

double rr_random_normal(rr_stream *stream) {
    return gsl_cdf_ugaussian_Pinv(rr_random_uniform(stream));
}

size_t rr_random_below(rr_stream *stream, size_t count) {
    return (size_t)(((__uint128_t)rr_random_bits(stream) * count) >> 64);
}
