/* Progress on stderr: a bar on a terminal, periodic lines in a log. Everything here is Local. */
#ifndef RR_SWEEP_PROGRESS_H
#define RR_SWEEP_PROGRESS_H

#include "sweep/agenda.h"

typedef struct {
    size_t fits, done, failed; /* The last two before the tally began. */
    double started, counting_since, shown;
    bool terminal, bar_is_up;
} rr_progress;

rr_progress rr_progress_start(void);
/* Says what the tallies from now on add to. */
void rr_progress_rebase(rr_progress *progress, size_t done, size_t failed, size_t pending);
/* Prints only when it is time to. */
void rr_progress_show(rr_progress *progress, rr_tally tally);
/* Takes the bar down, so that other text can follow. */
void rr_progress_clear(rr_progress *progress);

#endif
