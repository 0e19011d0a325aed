/* The summary of a result file. Everything here is Local. */
#ifndef RR_SWEEP_REPORT_H
#define RR_SWEEP_REPORT_H

#include <stdio.h>

#include "store/file.h"

typedef enum {
    RR_REPORT_BRIEF,  /* Counts, slopes and failures; the points too if they are few. */
    RR_REPORT_POINTS, /* Every curve's points as well. */
    RR_REPORT_CSV     /* Every stored column, one row per configuration. */
} rr_report_detail;

enum { RR_EVERY_CURVE = -1 };

rr_status rr_report(const char *path, rr_report_detail detail, FILE *out, rr_error *err);
/* Of one curve, or RR_EVERY_CURVE. */
rr_status rr_report_curve(const char *path, rr_report_detail detail, long curve, FILE *out,
                          rr_error *err);

/* What the parts of a report share. */
typedef struct {
    rr_file *file;
    const rr_contents *contents;
    size_t first_curve, end_curve, first_config, end_config;
    FILE *out;
} rr_excerpt;

typedef struct {
    bool shown;
    const char *text;
} rr_footnote;

void rr_report_footnotes(size_t count, const rr_footnote *notes, FILE *out);
/* The tables of a sweep. */
void rr_report_risks(const rr_excerpt *excerpt, bool points);
rr_status rr_report_csv(const rr_excerpt *excerpt, rr_error *err);

#endif
