/* Allocation with checked sizes. It never returns nullptr: a rank that has run out of memory cannot
 * tell the ranks waiting for it, so the handler ends the job. Release everything with free(). */
#ifndef RR_BASE_MEMORY_H
#define RR_BASE_MEMORY_H

#include <stddef.h>

#define RR_ALLOCATES [[nodiscard, gnu::returns_nonnull]]

/* Zeroed. */
RR_ALLOCATES void *rr_alloc(size_t count, size_t size);
/* Zeroed, and aligned for any vector. */
RR_ALLOCATES void *rr_alloc_aligned(size_t count, size_t size);
/* The added part is not initialised. */
RR_ALLOCATES void *rr_resize(void *block, size_t count, size_t size);
/* Makes room for `needed` items, doubling *capacity when it is short. */
RR_ALLOCATES void *rr_reserve(void *block, size_t *capacity, size_t needed, size_t size);
RR_ALLOCATES void *rr_copy(const void *block, size_t count, size_t size);
/* A new string. */
[[gnu::format(printf, 1, 2)]]
RR_ALLOCATES char *rr_format(const char *format, ...);

/* Reports the failed request and ends the job. */
[[noreturn]] void rr_out_of_memory(double bytes);
/* Replaces exit() as the way to end the job. */
void rr_on_out_of_memory(void (*end_job)(int status));

#define RR_NEW(type, count) ((type *)rr_alloc((count), sizeof(type)))
#define RR_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define RR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RR_MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
