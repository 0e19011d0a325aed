/* Finds a table's columns by name. */
#include <stdlib.h>
#include <string.h>

#include "input/table.h"

enum { NAMES_SHOWN = 12 };

static rr_status refuse_name(const rr_table *table, const char *name, rr_error *err) {
    if (!table->names)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "%s has no header, so no column '%s'; give a number from 1 to %d",
                       table->name, name, table->columns);
    rr_error_set(err, "%s has no column '%s'; ", table->name, name);
    const char *nearest =
        strlen(name) > 3 ? rr_nearest_name(name, table->names, (size_t)table->columns) : nullptr;
    if (nearest) return RR_FAIL(err, RR_BAD_INPUT, "%sthe nearest is '%s'", err->text, nearest);
    for (int j = 0; j < RR_MIN(table->columns, NAMES_SHOWN); j++)
        rr_error_set(err, "%s%s'%.40s'", err->text, j ? ", " : "it has ", table->names[j]);
    return RR_FAIL(err, RR_BAD_INPUT, "%s%s", err->text,
                   table->columns > NAMES_SHOWN ? ", ..." : "");
}

static int compare_to_column(const char *name, const rr_table *table, int column) {
    return rr_cell_compare_names(rr_cell_of(name), rr_cell_of(table->names[column]));
}

static int compare_columns(const void *a, const void *b, void *context) {
    const rr_table *table = context;
    const int left = *(const int *)a, right = *(const int *)b;
    const int order = compare_to_column(table->names[left], table, right);
    return order ? order : left - right;
}

void rr_table_sort_names(rr_table *table) {
    if (!table->names) return;
    table->by_name = RR_ARENA_NEW(table->arena, int, table->columns);
    for (int j = 0; j < table->columns; j++) table->by_name[j] = j;
    qsort_r(table->by_name, (size_t)table->columns, sizeof(int), compare_columns, table);
}

/* Sets up to two columns that match, and returns how many. Exact matches hide the others. */
static int match(const rr_table *table, const char *name, int found[2]) {
    if (!table->names) return 0;
    const int *first = table->by_name, *last = first + table->columns, *end = last;
    while (first < last) {
        const int *middle = first + (last - first) / 2;
        if (compare_to_column(name, table, *middle) > 0)
            first = middle + 1;
        else
            last = middle;
    }
    int count = 0;
    for (; last < end && !compare_to_column(name, table, *last); last++)
        if (count < 2 && !strcmp(table->names[*last], name)) found[count++] = *last;
    if (count) return count;
    for (; first < last && count < 2; first++) found[count++] = *first;
    return count;
}

rr_status rr_table_find(const rr_table *table, const char *name, int *column, rr_error *err) {
    int found[2];
    const int count = match(table, name, found);
    if (!count) return refuse_name(table, name, err);
    if (count > 1)
        return RR_FAIL(err, RR_BAD_INPUT, "%s: columns %d and %d are both named '%s'", table->name,
                       found[0] + 1, found[1] + 1, name);
    *column = found[0];
    return RR_OK;
}

rr_status rr_table_pick(const rr_table *table, const char *word, int *column, rr_error *err) {
    if (!*word || word[strspn(word, "0123456789")]) return rr_table_find(table, word, column, err);
    const long number = strtol(word, nullptr, 10);
    const bool exists = number >= 1 && number <= table->columns;
    int named[2];
    if (!match(table, word, named)) {
        *column = (int)number - 1;
        return exists ? RR_OK
                      : RR_FAIL(err, RR_BAD_INPUT, "%s has no column %s; its numbers are 1 to %d",
                                table->name, word, table->columns);
    }
    if (exists && named[0] != number - 1)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "%s: '%s' is the number of one column and the name of column %d; rename it",
                       table->name, word, named[0] + 1);
    return rr_table_find(table, word, column, err);
}
