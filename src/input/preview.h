/* The first rows of a text table, split by one guess at its separator. Everything here is Local. */
#ifndef RR_INPUT_PREVIEW_H
#define RR_INPUT_PREVIEW_H

#include "input/arena.h"
#include "input/cells.h"
#include "input/records.h"

typedef struct {
    size_t position, line; /* Where it starts. */
    size_t count, filled;  /* Cells; and without the empty ones at its end. */
    rr_cell *cells;
    rr_cell_kind *kinds;
    bool quoted, remark; /* A remark starts with '#', which is not among its cells. */
} rr_row;

typedef struct {
    char separator;
    size_t count; /* Blank rows are left out. rows[count] marks where the last one ends. */
    rr_row *rows;
    size_t width;         /* The usual number of cells. */
    size_t regular;       /* Rows of that width. */
    size_t numeric_bytes; /* In their numbers: high for the right separator. */
    bool *numeric;        /* [width]: columns that hold more numbers than texts. */
} rr_preview;

/* Reads the buffered lines, and rewinds. The arena owns the result. */
rr_preview rr_preview_take(rr_records *in, char separator, rr_arena *arena);

/* A comment or a code fence, by its first cell. */
bool rr_is_remark(const rr_records *in);

#endif
