#include "input/matching.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LEVELS_SHOWN = 8 };

/* What "Male" has in common with "male", and "2.0" with "2". */
typedef struct rr_spelling {
    rr_cell text;
    double number; /* Infinite for a text. */
    int level;
} spelling;

static rr_status match_positions(const rr_fitted *model, const rr_table *table, int *columns,
                                 rr_error *err) {
    const bool inputs_only = table->columns == model->variable_count;
    for (int j = 0; j < model->variable_count; j++) {
        columns[j] = inputs_only ? j : model->variables[j].position;
        if (inputs_only || (table->columns == model->table_columns && columns[j] >= 0 &&
                            columns[j] < table->columns))
            continue;
        return RR_FAIL(err, RR_BAD_INPUT,
                       "%s has %d columns and no header; add one, or give the model's %d inputs in "
                       "order, or all %d columns of its training table",
                       table->name, table->columns, model->variable_count, model->table_columns);
    }
    return RR_OK;
}

/* In a table laid out like the training table, a column may be unnamed, or have a dropped twin. */
static bool is_in_place(const rr_fitted *model, const rr_variable *variable,
                        const rr_table *table) {
    const int position = variable->position;
    if (table->columns != model->table_columns || position < 0 || position >= table->columns)
        return false;
    const char *name = table->names[position];
    return *name ? !strcmp(name, variable->name)
                 : !strncmp(variable->name, "column", strlen("column"));
}

static rr_status match_columns(const rr_fitted *model, const rr_table *table, int *columns,
                               rr_error *err) {
    if (!table->names) return match_positions(model, table, columns, err);
    int *reader = RR_NEW(int, table->columns); /* Each column's variable, from 1. */
    rr_status status = RR_OK;
    for (int j = 0; j < model->variable_count; j++) {
        columns[j] = model->variables[j].position;
        if (!is_in_place(model, &model->variables[j], table))
            RR_TRY(rr_table_find(table, model->variables[j].name, &columns[j], err));
        if (reader[columns[j]])
            RR_TRY(RR_FAIL(err, RR_BAD_INPUT, "%s has one column for both '%s' and '%s'",
                           table->name, model->variables[reader[columns[j]] - 1].name,
                           model->variables[j].name));
        reader[columns[j]] = j + 1;
    }
done:
    free(reader);
    return status;
}

static int compare_with_level(const void *cell, const void *level) {
    return rr_cell_compare(*(const rr_cell *)cell, rr_cell_of(*(char *const *)level));
}

static spelling spelling_of(rr_cell text, int level) {
    double number;
    return (spelling){text, rr_decimal_read(text, '.', &number) ? number : INFINITY, level};
}

static int compare_spellings(const void *a, const void *b) {
    const spelling *left = a, *right = b;
    if (left->number != right->number) return left->number < right->number ? -1 : 1;
    if (isfinite(left->number)) return 0;
    if (left->text.length != right->text.length)
        return left->text.length < right->text.length ? -1 : 1;
    return strncasecmp(left->text.text, right->text.text, left->text.length);
}

static spelling *list_spellings(const rr_variable *variable) {
    spelling *list = RR_NEW(spelling, variable->level_count);
    for (int i = 0; i < variable->level_count; i++)
        list[i] = spelling_of(rr_cell_of(variable->levels[i]), i);
    qsort(list, (size_t)variable->level_count, sizeof *list, compare_spellings);
    return list;
}

/* nullptr unless exactly one level is spelt like the cell. */
static const spelling *find_spelling(const spelling *list, int count, rr_cell cell) {
    const spelling wanted = spelling_of(cell, 0);
    const spelling *found = bsearch(&wanted, list, (size_t)count, sizeof *list, compare_spellings);
    if (!found || (found > list && !compare_spellings(found - 1, found))) return nullptr;
    return found + 1 < list + count && !compare_spellings(found, found + 1) ? nullptr : found;
}

static rr_status read_level(const rr_matching *matching, int j, double *value, rr_error *err) {
    const rr_variable *variable = &matching->model->variables[j];
    const rr_cell cell = rr_table_text(matching->table, matching->columns[j]);
    char **exact = bsearch(&cell, variable->levels, (size_t)variable->level_count, sizeof(char *),
                           compare_with_level);
    *value = exact ? (double)(exact - variable->levels) : NAN;
    if (exact || rr_cell_is_missing(cell)) return RR_OK;
    const spelling *similar = find_spelling(matching->spellings[j], variable->level_count, cell);
    if (similar) {
        *value = similar->level;
        return RR_OK;
    }
    rr_error_set(err, "the level '%.*s' was not seen in the fit, which had", RR_SHOW(cell));
    for (int i = 0; i < RR_MIN(variable->level_count, LEVELS_SHOWN); i++)
        rr_error_set(err, "%s%s '%.40s'", err->text, i ? "," : "", variable->levels[i]);
    return RR_REFUSE_CELL(matching->table, matching->columns[j], err, "%s%s", err->text,
                          variable->level_count > LEVELS_SHOWN ? ", ..." : "");
}

static rr_status read_row(const rr_matching *matching, double *values, rr_error *err) {
    for (int j = 0; j < matching->model->variable_count; j++)
        RR_CHECK(matching->model->variables[j].level_count
                     ? read_level(matching, j, &values[j], err)
                     : rr_table_number(matching->table, matching->columns[j], &values[j], err));
    return RR_OK;
}

rr_status rr_match_open(rr_matching *matching, const rr_fitted *model, rr_table *table,
                        rr_error *err) {
    *matching = (rr_matching){model, table, RR_NEW(int, model->variable_count),
                              RR_NEW(spelling *, model->variable_count)};
    for (int j = 0; j < model->variable_count; j++)
        matching->spellings[j] = list_spellings(&model->variables[j]);
    return match_columns(model, table, matching->columns, err);
}

/* A row of means may well be a point to predict at, so a summary is kept if it is complete. */
rr_status rr_match_next(rr_matching *matching, double *values, bool *found, rr_error *err) {
    rr_table *table = matching->table;
    RR_CHECK(rr_table_next(table, found, err));
    if (!*found) return RR_OK;
    const rr_status status = read_row(matching, values, err);
    if (!table->in_summary) return status;
    *found = status == RR_OK && rr_row_is_complete(values, (size_t)matching->model->variable_count);
    if (*found)
        rr_text_add(&table->notes,
                    "line %zu may be a summary row; it is predicted like any other\n",
                    table->records.line);
    else
        rr_table_skip_summary(table);
    return RR_OK;
}

void rr_match_close(rr_matching *matching) {
    for (int j = 0; matching->model && j < matching->model->variable_count; j++)
        free(matching->spellings[j]);
    free(matching->spellings);
    free(matching->columns);
    *matching = (rr_matching){};
}
