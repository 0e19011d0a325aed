/* The columns of a table while it is loaded. Everything here is Local. */
#ifndef RR_INPUT_COLUMNS_H
#define RR_INPUT_COLUMNS_H

#include "input/frame.h"

typedef struct {
    rr_variable variable; /* Levels are in order of appearance. */
    rr_role role;
    rr_column_kind kind;
    size_t missing;
    size_t numbers;       /* Among the cells of a text column. */
    rr_error *first_text; /* Refuses the first that is not a number. */
    int *order;           /* Sorts the levels. */
    bool crowded;         /* It has more levels than are kept. */
    bool kept;
} rr_column;

rr_column rr_column_open(const rr_table *table, int position, rr_role role);
/* Reads its cell of the current row: a number, the index of a level, or NaN. */
rr_status rr_column_read(rr_column *column, rr_table *table, double *value, rr_error *err);
/* Decides whether an input is kept, from all its values, `stride` apart. */
rr_status rr_column_screen(rr_column *column, rr_table *table, const double *values, size_t stride,
                           rr_error *err);
/* Hands over the variable, with the levels that `values` hold in sorted order, and renumbers them.
 */
rr_variable rr_column_finish(rr_column *column, double *values, size_t rows, size_t stride);
void rr_column_close(rr_column *column);

#endif
