/* A table of text with aligned columns. Everything here is Local. */
#ifndef RR_BASE_TABULAR_H
#define RR_BASE_TABULAR_H

#include <stdio.h>

/* Start from {.heads = ...}. The heads end with nullptr; one that starts with '<' aligns its column
 * to the left. */
typedef struct {
    const char *const *heads;
    size_t count, capacity;
    char **cells;
} rr_tabular;

/* Each adds the next cell, row by row. */
[[gnu::format(printf, 2, 3)]]
void rr_tabular_add(rr_tabular *table, const char *format, ...);
/* With that many significant digits; empty for NaN. */
void rr_tabular_number(rr_tabular *table, int digits, double value);

/* Leaves out the columns that have only empty cells, and frees the table. */
void rr_tabular_print(rr_tabular *table, const char *indent, FILE *out);

#endif
