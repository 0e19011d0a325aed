/* Splits delimited text into records, in memory that depends on the longest one. All Local. */
#ifndef RR_INPUT_RECORDS_H
#define RR_INPUT_RECORDS_H

#include <stdio.h>

#include "base/status.h"
#include "input/decimal.h"

enum { RR_MOST_COLUMNS = 200000, RR_LONGEST_RECORD = 1 << 24 };

typedef struct {
    const char *name;
    char separator;  /* ' ' stands for any run of spaces and tabs. */
    bool rehearsing; /* Ends where the buffer ends, so that the same text can be read again. */
    size_t position, next_line;

    /* The last record, valid until the next. There are no cells after the end. */
    size_t line, count;
    rr_cell *cells;
    bool quoted;

    FILE *file; /* nullptr once all of it is buffered. */
    char *buffer;
    size_t size, capacity, complete; /* Whole lines end at `complete`. */
    size_t cell_capacity;
    char *unquoted;
    size_t unquoted_size, unquoted_capacity;
} rr_records;

/* Borrows the file and its name, and buffers its first lines. Close it whatever the status. */
rr_status rr_records_open(rr_records *in, FILE *file, const char *name, rr_error *err);
/* A blank line is a record of one empty cell. */
rr_status rr_records_next(rr_records *in, rr_error *err);
/* A second reader, of the buffered lines after the last record. Close it too. */
rr_records rr_records_fork(const rr_records *in);
/* Whether every cell of the last record is empty. */
bool rr_records_blank(const rr_records *in);
void rr_records_close(rr_records *in);

#endif
