#include "base/memory.h"

#include <stdarg.h>
#include <stdckdint.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"

enum { ALIGNMENT = 64 };

static void (*end_job_handler)(int) = exit;

void rr_on_out_of_memory(void (*end_job)(int status)) {
    end_job_handler = end_job;
}

void rr_out_of_memory(double bytes) {
    fprintf(stderr, "relurate: out of memory: could not allocate %.3g MB\n", bytes / 1e6);
    end_job_handler(RR_FAILED);
    abort();
}

/* At least 1, so that nullptr always means failure. */
static size_t checked_bytes(size_t count, size_t size) {
    size_t bytes;
    if (ckd_mul(&bytes, count, size) || bytes > PTRDIFF_MAX)
        rr_out_of_memory((double)count * (double)size);
    return bytes ? bytes : 1;
}

static void *granted(void *block, size_t bytes) {
    if (!block) rr_out_of_memory((double)bytes);
    return block;
}

void *rr_alloc(size_t count, size_t size) {
    const size_t bytes = checked_bytes(count, size);
    return granted(calloc(1, bytes), bytes);
}

void *rr_alloc_aligned(size_t count, size_t size) {
    const size_t bytes = (checked_bytes(count, size) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return memset(granted(aligned_alloc(ALIGNMENT, bytes), bytes), 0, bytes);
}

void *rr_resize(void *block, size_t count, size_t size) {
    const size_t bytes = checked_bytes(count, size);
    return granted(realloc(block, bytes), bytes);
}

void *rr_reserve(void *block, size_t *capacity, size_t needed, size_t size) {
    if (block && needed <= *capacity) return block;
    *capacity = RR_MAX(needed, 2 * *capacity);
    return rr_resize(block, *capacity, size);
}

void *rr_copy(const void *block, size_t count, size_t size) {
    void *copy = rr_resize(nullptr, count, size);
    return count ? memcpy(copy, block, count * size) : copy;
}

char *rr_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return granted(length < 0 ? nullptr : text, strlen(format));
}
