/* A user's table, read row by row from delimited text or from blocks of cells. All Local. */
#ifndef RR_INPUT_TABLE_H
#define RR_INPUT_TABLE_H

#include "base/text.h"
#include "input/arena.h"
#include "input/cells.h"
#include "input/records.h"

typedef struct {
    char separator, decimal; /* 0: as the text shows. */
    long header_line;        /* From 1; 0 for no header; negative: as the text shows. */
} rr_table_options;

/* A table that another module decodes. `read` fills two arrays of [count][columns]: a cell of text
 * has a string from malloc, any other has nullptr and a number. */
typedef struct {
    size_t rows;
    int columns;
    char **names; /* Or nullptr. */
    void *context;
    rr_status (*read)(void *context, size_t first, size_t count, double *numbers, char **texts,
                      rr_error *err);
} rr_blocks;

typedef enum { RR_COLUMN_UNKNOWN, RR_COLUMN_NUMERIC, RR_COLUMN_TEXT } rr_column_kind;

typedef struct {
    const char *name;
    int columns;
    const char **names;    /* nullptr without a header; a name may be empty. */
    rr_column_kind *kinds; /* What the first rows hold. */
    size_t header_line;
    size_t rows, blank_rows; /* So far. Blank rows count only if they hold separators. */
    bool in_summary; /* The current row is "Total", "Mean" or the like, and no data follow. */
    rr_text notes;   /* Lines that say what was skipped or left out. */

    rr_arena *arena;
    int *by_name; /* The columns, sorted. */
    rr_records records;
    char *marks;          /* Each column's decimal mark; 0 if nothing has shown it. */
    unsigned labels_seen; /* A bit for each such word that has opened a row. */
    rr_blocks blocks;
    size_t block_rows, block_next;
    double *block_numbers;
    char **block_texts, number_text[RR_DECIMAL_SIZE];
} rr_table;

/* Both borrow their source and its name. `expected` is a name that the header should hold, or
 * nullptr. Close the table whatever the status. */
rr_status rr_table_open_text(rr_table *table, FILE *file, const char *name,
                             const rr_table_options *options, const char *expected, rr_error *err);
rr_status rr_table_open_blocks(rr_table *table, const rr_blocks *blocks, const char *name,
                               rr_error *err);
void rr_table_close(rr_table *table);

/* Moves to the next row, if there is one. */
rr_status rr_table_next(rr_table *table, bool *found, rr_error *err);
/* Takes back a row that is in the summary, with a note. Read no further. */
void rr_table_skip_summary(rr_table *table);
/* A cell of the current row: finite, or NaN if it is missing. */
rr_status rr_table_number(rr_table *table, int column, double *value, rr_error *err);
/* Valid until the next call. */
rr_cell rr_table_text(rr_table *table, int column);

/* Puts the file, the current line and the column in front of the message. */
void rr_table_locate(const rr_table *table, int column, rr_error *err);
#define RR_REFUSE_CELL(table, column, err, ...)                                                    \
    (rr_error_set((err), __VA_ARGS__), rr_table_locate((table), (column), (err)), RR_BAD_INPUT)

/* Part of opening a table. */
void rr_table_sort_names(rr_table *table);
/* The one column with this name, or else with one that resembles it. */
rr_status rr_table_find(const rr_table *table, const char *name, int *column, rr_error *err);
/* As a user names it: by name, or by its number from 1. */
rr_status rr_table_pick(const rr_table *table, const char *word, int *column, rr_error *err);

#endif
