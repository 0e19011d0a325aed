/* Elapsed time and processor time. */
#ifndef RR_BASE_CLOCK_H
#define RR_BASE_CLOCK_H

#include <time.h>

static inline double rr_read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Seconds since an arbitrary moment; never goes back. */
static inline double rr_seconds(void) {
    return rr_read_clock(CLOCK_MONOTONIC);
}

/* Seconds that the calling thread has run, which other work on the machine does not inflate. */
static inline double rr_cpu_seconds(void) {
    return rr_read_clock(CLOCK_THREAD_CPUTIME_ID);
}

#endif
