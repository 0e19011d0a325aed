/* Reads a model's variables from a table other than the one it was fitted on. All Local. */
#ifndef RR_INPUT_MATCHING_H
#define RR_INPUT_MATCHING_H

#include "input/fitted.h"
#include "input/table.h"

/* Sets each variable's column: by name or, in a table without a header, by position. */
rr_status rr_match_columns(const rr_fitted *model, const rr_table *table, int *columns,
                           rr_error *err);
/* Sets each variable's value in the table's current row; NaN where it is missing. */
rr_status rr_match_row(const rr_fitted *model, rr_table *table, const int *columns, double *values,
                       rr_error *err);

#endif
