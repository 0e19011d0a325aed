#include "sweep/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/phrase.h"

enum { BAR_WIDTH = 20 };

/* mpirun gives its ranks a pipe, so what counts is where its own stderr leads. */
static bool on_terminal(void) {
    if (!getenv("OMPI_COMM_WORLD_SIZE")) return isatty(STDERR_FILENO);
    char *link = rr_format("/proc/%d/fd/2", (int)getppid()), device[16] = "";
    const bool read = readlink(link, device, sizeof device - 1) > 0;
    free(link);
    return read && (!strncmp(device, "/dev/pts/", 9) || !strncmp(device, "/dev/tty", 8));
}

rr_progress rr_progress_start(void) {
    const double now = rr_seconds();
    return (rr_progress){.started = now, .shown = now, .terminal = on_terminal()};
}

void rr_progress_rebase(rr_progress *progress, size_t done, size_t failed, size_t pending) {
    progress->fits = done + failed + pending;
    progress->done = done;
    progress->failed = failed;
    progress->counting_since = rr_seconds();
}

/* A log gets a line every 5 s at first, and every 10 min in the end. */
static double period(const rr_progress *progress, double elapsed) {
    return progress->terminal ? 0.2 : fmin(fmax(elapsed / 10, 5), 600);
}

static void describe(const rr_progress *progress, rr_tally tally, double now, char *text,
                     size_t size) {
    const size_t failed = progress->failed + tally.failed;
    char failures[40] = "", left[48] = "";
    if (failed) snprintf(failures, sizeof failures, " (%zu failed)", failed);
    if (tally.forecast_done > 0) {
        const double ratio = fmax(tally.forecast_total / tally.forecast_done - 1, 0);
        snprintf(left, sizeof left, ", %s left",
                 rr_say_seconds(ceil((now - progress->counting_since) * ratio)).text);
    }
    snprintf(text, size, "%zu/%zu fits%s in %s%s", progress->done + tally.done + failed,
             progress->fits, failures, rr_say_seconds(round(now - progress->started)).text, left);
}

void rr_progress_show(rr_progress *progress, rr_tally tally) {
    const double now = rr_seconds();
    if (now - progress->shown < period(progress, now - progress->started)) return;
    progress->shown = now;
    char text[192];
    describe(progress, tally, now, text, sizeof text);
    if (!progress->terminal) {
        fprintf(stderr, "%s\n", text);
        return;
    }
    const double before = (double)(progress->done + progress->failed) / (double)progress->fits;
    const double share = before + (1 - before) * tally.forecast_done / tally.forecast_total;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i + 0.5 < share * BAR_WIDTH ? '#' : '-';
    fprintf(stderr, "\r[%s] %.56s\033[K", bar, text);
    progress->bar_is_up = true;
}

void rr_progress_clear(rr_progress *progress) {
    if (progress->bar_is_up) fputs("\r\033[K", stderr);
    progress->bar_is_up = false;
}
