/* Many numbers of one row of random.h at once, for loops where a call per number is too slow. */
#ifndef RR_BASE_RANDOM_ROW_H
#define RR_BASE_RANDOM_ROW_H

#include <stdint.h>

/* out[j] becomes the j-th rr_random_uniform of the row, for the `count` increasing places j; NULL
 * stands for 0, 1, 2, ... */
void rr_random_uniforms(uint64_t key, uint64_t row, const int *places, int count, double *out);

#endif
