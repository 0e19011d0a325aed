/* The tables of columns.h as data, for code that treats every column alike. Everything is Local. */
#ifndef RR_STORE_SCHEMA_H
#define RR_STORE_SCHEMA_H

#include "store/contents.h"

typedef enum {
    RR_STORED_REAL,
    RR_STORED_INT,
    RR_STORED_LONG,
    RR_STORED_TEXT,
    RR_STORED_CODE,
    RR_STORED_BITS
} rr_stored_type;

typedef struct {
    const char *name, *description;
    const char *meanings; /* Of a CODE or BITS, with blanks between them; else nullptr. */
    rr_stored_type type;
    unsigned kinds;
    size_t offset; /* In the row's struct. */
    bool checked;  /* Enters a checksum. In /configs and /curves, the rest are the statistics. */
} rr_stored_column;

typedef struct {
    const char *group, *dimension;
    size_t row_size, count;
    const rr_stored_column *columns;
} rr_schema;

extern const rr_schema rr_root_schema, rr_fit_schema, rr_span_schema, rr_entry_schema,
    rr_config_schema, rr_curve_schema, rr_table_schema;

/* One table of an rr_contents: where it keeps its array of rows, and their number. */
typedef struct {
    const rr_schema *schema;
    void **rows;
    size_t *count;
} rr_stored_table;

enum { RR_STORED_TABLES = 6 };
rr_stored_table rr_contents_table(rr_contents *contents, int index);

const char *rr_kind_name(rr_kind kind);
size_t rr_stored_size(rr_stored_type type);
/* The code that has this meaning, or 0. */
int rr_code_of(const char *meanings, const char *meaning);
/* The meaning of a code, or "?". The caller frees it. */
char *rr_meaning_of(const char *meanings, int code);

/* Every REAL becomes NaN, and the rest 0. */
void rr_blank_rows(const rr_schema *schema, size_t count, void *rows);

/* The value of a column that is not TEXT. */
double rr_cell_number(const rr_stored_column *column, const void *row);
/* The value of a TEXT column; never nullptr. */
const char *rr_cell_text(const rr_stored_column *column, const void *row);

#endif
