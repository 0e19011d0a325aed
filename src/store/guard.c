#include "store/guard.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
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
static bool timed, owns_process;

static void give_up(int) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message, strlen(message));
    _exit(RR_FAILED);
}

/* Takes over the last words. */
static void arm(char *last_words) {
    message = last_words;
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
    if (timed) timer_settime(timer, 0, &limit, nullptr);
}

static void disarm(void) {
    if (timed) timer_delete(timer);
    timed = false;
    for (size_t i = 0; i < RR_COUNT(signals); i++) sigaction(signals[i], &before[i], nullptr);
    free(message);
}

void rr_guard_own_process(void) {
    owns_process = true;
}

/* True too if no child can be started or waited for. */
static bool child_survives(void (*read)(void *context), void *context) {
    const pid_t child = fork();
    if (child == 0) {
        arm(rr_format("%s", ""));
        read(context);
        _exit(RR_OK);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status == 0;
}

bool rr_guard_read(const char *path, void (*read)(void *context), void *context) {
    if (!owns_process && !child_survives(read, context)) return false;
    if (owns_process)
        arm(rr_format("relurate: %s is corrupted: HDF5 cannot read its text\n", path));
    read(context);
    if (owns_process) disarm();
    return true;
}
