/* The command line of `relurate bounds`, checked. */
#ifndef RR_CLI_BOUNDS_OPTIONS_H
#define RR_CLI_BOUNDS_OPTIONS_H

#include "cli/bounds_print.h"
#include "cli/command.h"

enum { RR_BOUNDS_MOST_SIZES = 1000 };

/* A number that was not given, and has no fixed default, is NaN. */
typedef struct {
    const char *path; /* Of the sweep file; nullptr for a class given by options. */
    rr_words overrides;

    rr_composition functions;
    rr_class networks;
    double sigma;
    size_t size_count; /* 0 if n is to follow from the risk asked for. */
    double sizes[RR_BOUNDS_MOST_SIZES];

    double delta;
    rr_choices choices;
    rr_bounds_questions asked;
    bool csv, details;
} rr_bounds_request;

rr_status rr_bounds_read_options(const rr_call *call, rr_bounds_request *request, rr_error *err);

#endif
