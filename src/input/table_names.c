/* Finds a table's columns by name. */
#include <math.h>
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
    for (int j = 0; j < table->columns; j++)
        if (strlen(name) > 3 && isfinite(rr_misspelling(name, table->names[j])))
            return RR_FAIL(err, RR_BAD_INPUT, "%sthe nearest is '%s'", err->text, table->names[j]);
    for (int j = 0; j < RR_MIN(table->columns, NAMES_SHOWN); j++)
        rr_error_set(err, "%s%s'%.40s'", err->text, j ? ", " : "it has ", table->names[j]);
    return RR_FAIL(err, RR_BAD_INPUT, "%s%s", err->text,
                   table->columns > NAMES_SHOWN ? ", ..." : "");
}

/* Returns how many columns match, and sets the first two. */
static int match(const rr_table *table, const char *name, int found[2]) {
    int count = 0;
    for (int j = 0; table->names && j < table->columns && count < 2; j++)
        if (!strcmp(table->names[j], name)) found[count++] = j;
    if (count) return count;
    for (int j = 0; table->names && j < table->columns && count < 2; j++)
        if (rr_cell_resembles(rr_cell_of(table->names[j]), rr_cell_of(name))) found[count++] = j;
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
    const long number = strtol(word, NULL, 10);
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
