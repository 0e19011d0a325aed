/* The complete rows of a table, as numbers in memory. Everything here is Local. */
#ifndef RR_INPUT_FRAME_H
#define RR_INPUT_FRAME_H

#include "input/fitted.h"
#include "input/table.h"

/* It owns everything; {0} is an empty value that may be freed. */
typedef struct {
    size_t rows, missing_rows;
    int variable_count;
    rr_variable *variables;
    double *x; /* [rows][variable_count]: finite values, or the indices of levels. */
    double *y;
    char *response;
    int table_columns;
} rr_frame;

typedef enum { RR_ROLE_INPUT, RR_ROLE_CATEGORY, RR_ROLE_DROPPED, RR_ROLE_RESPONSE } rr_role;

/* Reads the rest of a table. `roles` has one entry per column, and one response. Columns that are
 * of no use as inputs are left out, each with a line in the table's notes. Free the frame whatever
 * the status. */
rr_status rr_frame_read(rr_table *table, const rr_role *roles, rr_frame *frame, rr_error *err);
/* Copies x ([rows][inputs], named x1, x2, ...) and y, without the rows that hold a NaN. */
rr_status rr_frame_from_arrays(size_t rows, int inputs, const double *x, const double *y,
                               rr_frame *frame, rr_error *err);
void rr_frame_free(rr_frame *frame);

static inline const double *rr_frame_row(const rr_frame *frame, size_t row) {
    return frame->x + row * (size_t)frame->variable_count;
}

#endif
