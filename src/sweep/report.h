/* The summary of a result file, as people read it. */
#ifndef RR_SWEEP_REPORT_H
#define RR_SWEEP_REPORT_H

#include <stdio.h>

#include "base/status.h"

typedef enum {
    RR_REPORT_BRIEF,  /* Counts, slopes and failures; the points too if they are few. */
    RR_REPORT_POINTS, /* Every curve's points as well. */
} rr_report_detail;

/* Local. */
rr_status rr_report(const char *path, rr_report_detail detail, FILE *out, rr_error *err);

#endif
