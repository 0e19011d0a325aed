/* Reasons for this process to stop early: signals and the time limit. Everything here is Local. */
#ifndef RR_SWEEP_STOP_H
#define RR_SWEEP_STOP_H

#include "base/status.h"

typedef enum {
    RR_STOP_NONE,
    RR_STOP_TIME_LIMIT,
    RR_STOP_SIGUSR1,
    RR_STOP_SIGTERM,
    RR_STOP_SIGPIPE,
    RR_STOP_SIGINT
} rr_stop_cause;

/* The seconds in "90", "15m", "1h30m" or one of SLURM's forms, as "2-12:00:00"; else NaN. */
double rr_parse_duration(const char *text);

/* Catches the signals from now on; a second Ctrl-C kills. `time_limit` is a duration from now, or
 * nullptr for none. */
rr_status rr_stop_arm(const char *time_limit, rr_error *err);
rr_stop_cause rr_stop_wanted(void);
const char *rr_stop_name(rr_stop_cause cause);

#endif
