/* Counter-based random numbers (Philox). A number depends on its key and its position alone, never
 * on the rank that draws it or on what was drawn before. */
#ifndef RR_BASE_RANDOM_H
#define RR_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* Each derives a new key from a key and what it is for. */
uint64_t rr_key_integer(uint64_t key, uint64_t value);
uint64_t rr_key_number(uint64_t key, double value);
uint64_t rr_key_text(uint64_t key, const char *text);

/* out[j] becomes the j-th rr_random_uniform of the row, for the `count` increasing places j;
 * nullptr stands for 0, 1, 2, ... It is quicker than a stream. */
void rr_random_uniforms(uint64_t key, uint64_t row, const int *places, int count, double *out);

/* Reads one row from its start. */
typedef struct {
    uint64_t key, row, drawn, bits[2];
} rr_stream;

rr_stream rr_stream_open(uint64_t key, uint64_t row);
uint64_t rr_random_bits(rr_stream *stream);
/* In the open interval (0,1). */
double rr_random_uniform(rr_stream *stream);
double rr_random_normal(rr_stream *stream);
/* Uniform on 0..count-1. */
size_t rr_random_below(rr_stream *stream, size_t count);

#endif
