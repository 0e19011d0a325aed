/* Processor time, which other work on the machine does not inflate. */
#ifndef RR_BASE_CPU_TIME_H
#define RR_BASE_CPU_TIME_H

#include <time.h>

/* Seconds that the calling thread has run. */
static inline double rr_cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
