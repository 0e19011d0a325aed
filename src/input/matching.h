/* Reads a model's variables from a table other than the one it was fitted on. All Local. */
#ifndef RR_INPUT_MATCHING_H
#define RR_INPUT_MATCHING_H

#include "input/fitted.h"
#include "input/table.h"

/* {0} is an empty value that may be closed. */
typedef struct {
    const rr_fitted *model;
    rr_table *table;
    int *columns;                   /* Of each variable. */
    struct rr_spelling **spellings; /* Of each variable's levels, sorted. */
} rr_matching;

/* Finds each variable's column: by name or, in a table without a header, by position. Borrows the
 * model and the table. Close it whatever the status. */
rr_status rr_match_open(rr_matching *matching, const rr_fitted *model, rr_table *table,
                        rr_error *err);
/* Sets each variable's value in the next row, if there is one; NaN where it is missing. */
rr_status rr_match_next(rr_matching *matching, double *values, bool *found, rr_error *err);
void rr_match_close(rr_matching *matching);

#endif
