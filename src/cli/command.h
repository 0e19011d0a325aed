/* The commands, and the parsing of their options. */
#ifndef RR_CLI_COMMAND_H
#define RR_CLI_COMMAND_H

#include <stddef.h>

#include "base/status.h"

typedef struct {
    size_t count;
    const char *items[256];
} rr_words;

/* Exactly one of flag, text, list and number is set. An option left out keeps its value. */
typedef struct {
    const char *name;
    char letter;
    const char *value_name, *help;
    bool *flag;
    const char **text;
    rr_words *list; /* For an option that may be repeated. */
    double *number; /* Finite, from low to high. */
    double low, high;
    bool whole;
} rr_option;

typedef struct rr_command rr_command;

typedef struct {
    const rr_command *command;
    int argc;
    char **argv;
} rr_call;

struct rr_command {
    const char *name, *usage, *summary;
    size_t least_operands, most_operands;
    /* A parallel command runs on every rank, after MPI_Init, and returns the same status and
     * message on each. Any other runs on one process, and must not call MPI. */
    bool parallel;
    rr_status (*run)(const rr_call *call, rr_error *err);
};

extern const rr_command rr_command_run, rr_command_plan, rr_command_bounds, rr_command_construct,
    rr_command_fit, rr_command_predict, rr_command_sample, rr_command_summary, rr_command_verify,
    rr_command_merge, rr_command_bench;

typedef struct {
    size_t count;
    char **items; /* Borrowed from argv. */
} rr_operands;

/* `options` ends with {0}. On --help it prints the help and ends the program. */
rr_status rr_parse_options(const rr_call *call, const rr_option *options, rr_operands *operands,
                           rr_error *err);

typedef struct {
    const char *name; /* Of the option. */
    double low, high;
    bool whole;
} rr_list_rule;

/* Reads an option's value of up to `most` numbers, as in "5,2". */
rr_status rr_parse_list(rr_list_rule rule, const char *text, double *values, size_t most,
                        size_t *count, rr_error *err);

#endif
