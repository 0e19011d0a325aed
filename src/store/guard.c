#include "store/guard.h"

#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/status.h"

/* A sound file takes under a hundredth of this. */
enum { BASE_SECONDS = 2, ROWS_PER_SECOND = 2000 };

static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGVTALRM};
static struct sigaction before[RR_COUNT(signals)];
static char *message;
static timer_t timer;
static bool timed;

static void give_up(int number) {
    (void)number;
    const ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written;
    _exit(RR_FAILED);
}

void rr_guard_begin(const char *path) {
    message = rr_format("relurate: %s is corrupted: HDF5 cannot read its text\n", path);
    const struct sigaction action = {.sa_handler = give_up};
    for (size_t i = 0; i < RR_COUNT(signals); i++) sigaction(signals[i], &action, &before[i]);
    /* This thread's own time, which a slow disk or a busy node does not use up. */
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGVTALRM};
    timed = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    rr_guard_allow(0);
}

void rr_guard_allow(size_t rows) {
    const struct itimerspec limit = {.it_value.tv_sec =
                                         BASE_SECONDS + (time_t)rows / ROWS_PER_SECOND};
    if (timed) timer_settime(timer, 0, &limit, NULL);
}

void rr_guard_end(void) {
    if (timed) timer_delete(timer);
    for (size_t i = 0; i < RR_COUNT(signals); i++) sigaction(signals[i], &before[i], NULL);
    free(message);
}
