/* Vectors of RR_VECTOR_BYTES, of double if RR_DOUBLE is defined and else of float. This is the only
 * place that names an instruction. */
#ifndef RR_KERNELS_ISA_VECTOR_H
#define RR_KERNELS_ISA_VECTOR_H

#include <math.h>
#include <stdint.h>

#include "kernels/schedule.h"

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define PER_ISA(name) JOIN(name##_, RR_ISA)
/* Called with constant sizes, so that loops unroll and sums stay in registers. */
#define UNROLLED [[gnu::always_inline]] static inline
#ifdef __clang__
/* Given a count, Clang unrolls before it inlines, and the sums end up in memory. */
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif
/* NOLINTNEXTLINE(bugprone-macro-parentheses): i is being declared. */
#define EACH(i, count) UNROLL for (int i = 0; (i) < (count); (i)++)

#ifdef RR_DOUBLE
typedef double real;
typedef int64_t real_bits;
#define SUFFIX _pd
#else
typedef float real;
typedef int32_t real_bits;
#define SUFFIX _ps
#endif

enum { LANES = RR_VECTOR_BYTES / sizeof(real) };
typedef real vec __attribute__((vector_size(RR_VECTOR_BYTES), may_alias));
typedef real loose_vec __attribute__((vector_size(RR_VECTOR_BYTES), may_alias, aligned(4)));
typedef real_bits mask __attribute__((vector_size(RR_VECTOR_BYTES)));
typedef real quad __attribute__((vector_size(4 * sizeof(real)), may_alias, aligned(4)));

UNROLLED vec splat(real value) {
    return value - (vec){};
}

UNROLLED vec where(mask condition, vec value) {
    return (vec)(condition & (mask)value);
}

#ifdef __x86_64__
#include <immintrin.h>
#if RR_VECTOR_BYTES == 64
#define INTRINSIC(name) JOIN(_mm512_##name, SUFFIX)
#elif RR_VECTOR_BYTES == 32
#define INTRINSIC(name) JOIN(_mm256_##name, SUFFIX)
#else
#define INTRINSIC(name) JOIN(_mm_##name, SUFFIX)
#endif
/* Both return b when it is NaN. */
#define larger(a, b) INTRINSIC(max)(a, b)
#define smaller(a, b) INTRINSIC(min)(a, b)
#define root(a) INTRINSIC(sqrt)(a)
/* Within each group of four lanes: two lanes of a, then the same two of b. */
#define evens(a, b) INTRINSIC(shuffle)(a, b, 0x88)
#define odds(a, b) INTRINSIC(shuffle)(a, b, 0xdd)
/* The sums of neighbouring groups of four lanes: those of a, then those of b. */
#if RR_VECTOR_BYTES == 64
#define fold_groups(a, b) (_mm512_shuffle_f32x4(a, b, 0x88) + _mm512_shuffle_f32x4(a, b, 0xdd))
#elif RR_VECTOR_BYTES == 32
#define fold_groups(a, b) (_mm256_permute2f128_ps(a, b, 0x21) + _mm256_blend_ps(a, b, 0xf0))
#endif
/* Stops the compiler from loading a vector again for each of its uses. */
UNROLLED vec in_register(vec a) {
    __asm__("" : "+v"(a));
    return a;
}
#else
#define in_register(a) (a)
UNROLLED vec larger(vec a, vec b) {
    return where(a > b, a) + where(~(a > b), b);
}
UNROLLED vec smaller(vec a, vec b) {
    return where(a < b, a) + where(~(a < b), b);
}
UNROLLED vec root(vec a) {
    EACH(i, LANES) a[i] = (real)sqrt(a[i]);
    return a;
}
#define evens(a, b) ((vec){(a)[0], (a)[2], (b)[0], (b)[2]})
#define odds(a, b) ((vec){(a)[1], (a)[3], (b)[1], (b)[3]})
#endif

/* Bounds on z by a number that is not negative, and delta where value = relu(z) is positive. AVX2's
 * integer forms leave the multipliers' ports free. */
#if defined(__AVX2__) && RR_VECTOR_BYTES == 32 && !defined(RR_DOUBLE)
#define at_least(bound, z) (vec) _mm256_max_epi32((__m256i)(bound), (__m256i)(z))
#define at_most(bound, z) (vec) _mm256_min_epi32((__m256i)(bound), (__m256i)(z))
#define where_active(value, delta) (vec) _mm256_sign_epi32((__m256i)(delta), (__m256i)(value))
#else
#define at_least(bound, z) larger(bound, z)
#define at_most(bound, z) smaller(bound, z)
#define where_active(value, delta) where((value) > 0, delta)
#endif

#ifndef RR_DOUBLE
/* The first `count` lanes. */
UNROLLED mask lanes_below(int count) {
    mask position;
    EACH(i, LANES) position[i] = i;
    return position < count;
}

/* Within each group of four lanes: its sum in each of four vectors. */
UNROLLED vec sum_groups(const vec four[4]) {
    const vec front = evens(four[0], four[1]) + odds(four[0], four[1]);
    const vec back = evens(four[2], four[3]) + odds(four[2], four[3]);
    return evens(front, back) + odds(front, back);
}

/* The sum over the lanes of each of LANES vectors. */
UNROLLED vec sum_each(const vec *vectors) {
    vec part[LANES / 4];
    EACH(i, LANES / 4) part[i] = sum_groups(vectors + (ptrdiff_t)4 * i);
#if RR_VECTOR_BYTES == 64
    EACH(i, 2) part[i] = fold_groups(part[(ptrdiff_t)2 * i], part[2 * i + 1]);
#endif
#if RR_VECTOR_BYTES >= 32
    part[0] = fold_groups(part[0], part[1]);
#endif
    return part[0];
}

/* The same for four vectors. */
UNROLLED quad sum_lanes(const vec four[4]) {
    const vec all = sum_groups(four);
    quad sum = ((const quad *)&all)[0];
    EACH(i, LANES / 4 - 1) sum += ((const quad *)&all)[i + 1];
    return sum;
}

/* Subnormal numbers, which decaying moments reach, take a hundred times as long. */
UNROLLED unsigned flush_subnormals(void) {
#ifdef __x86_64__
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return mode;
#else
    return 0;
#endif
}

UNROLLED void restore_subnormals([[maybe_unused]] unsigned mode) {
#ifdef __x86_64__
    _mm_setcsr(mode);
#endif
}
#endif

void PER_ISA(rr_evaluate)(const rr_schedule *s, const double *parameters, int stride, size_t rows,
                          const double *x, double *out);
double PER_ISA(rr_pass)(const rr_schedule *s, const float *parameters, const rr_table *table,
                        size_t first, size_t count, const rr_pass_output *output);

#endif
