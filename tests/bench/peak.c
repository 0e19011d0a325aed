/* The single-precision multiply-add peak of one core, on the instruction set of the kernels. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "kernels/dispatch.h"

/* Enough independent sums to hide the latency, and few enough for sixteen registers. */
enum { SUMS = 12, ROUNDS = 1 << 22, TRIALS = 20 };

static volatile float opaque = 0.5f;

/* Defines a function that returns how many operations it did. */
#define PROBE(name, vector, multiply_add, attribute)                                               \
    __attribute__((attribute)) static double name(void) {                                          \
        const vector half = (vector){} + opaque;                                                   \
        vector sums[SUMS];                                                                         \
        for (int i = 0; i < SUMS; i++) sums[i] = half + opaque;                                    \
        for (int round = 0; round < ROUNDS; round++) {                                             \
            _Pragma("GCC unroll 12") for (int i = 0; i < SUMS; i++) {                              \
                sums[i] = multiply_add(sums[i], half, half);                                       \
            }                                                                                      \
        }                                                                                          \
        for (int i = 0; i < SUMS; i++) opaque = sums[i][0] / 2;                                    \
        return 2.0 * ROUNDS * SUMS * sizeof half / sizeof half[0];                                 \
    }

typedef float quad __attribute__((vector_size(16)));
#define UNFUSED(a, b, c) ((a) * (b) + (c))
PROBE(probe_baseline, quad, UNFUSED, noinline)

#ifdef __x86_64__
#include <immintrin.h>
PROBE(probe_avx2, __m256, _mm256_fmadd_ps, target("avx2,fma"))
PROBE(probe_avx512, __m512, _mm512_fmadd_ps, target("avx512f"))
#endif

int main(void) {
    rr_error err;
    if (rr_kernels_select(getenv("RELURATE_KERNELS"), &err) != RR_OK) {
        fprintf(stderr, "%s\n", err.text);
        return RR_BAD_INPUT;
    }
    double (*probe)(void) = probe_baseline, best = 0;
#ifdef __x86_64__
    if (strcmp(rr_kernels_name(), "avx2") == 0) probe = probe_avx2;
    if (strcmp(rr_kernels_name(), "avx512") == 0) probe = probe_avx512;
#endif
    for (int trial = 0; trial < TRIALS; trial++) {
        const double start = rr_seconds(), operations = probe();
        best = fmax(best, operations / (rr_seconds() - start));
    }
    printf("kernels %s\ngflops %.1f\n", rr_kernels_name(), best / 1e9);
    return 0;
}
