#include "input/matching.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LEVELS_SHOWN = 8 };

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

rr_status rr_match_columns(const rr_fitted *model, const rr_table *table, int *columns,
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

/* "Male" for "male", or "2.0" for "2". */
static bool stands_for(rr_cell cell, rr_cell level) {
    double a, b;
    if (rr_decimal_read(cell, '.', &a) && rr_decimal_read(level, '.', &b)) return a == b;
    return cell.length == level.length && !strncasecmp(cell.text, level.text, cell.length);
}

static rr_status read_level(const rr_variable *variable, rr_table *table, int column, double *value,
                            rr_error *err) {
    const rr_cell cell = rr_table_text(table, column);
    char **exact = bsearch(&cell, variable->levels, (size_t)variable->level_count, sizeof(char *),
                           compare_with_level);
    *value = exact ? (double)(exact - variable->levels) : NAN;
    if (exact || rr_cell_is_missing(cell)) return RR_OK;
    int matches = 0;
    for (int i = 0; i < variable->level_count; i++) {
        if (!stands_for(cell, rr_cell_of(variable->levels[i]))) continue;
        *value = i;
        matches++;
    }
    if (matches == 1) return RR_OK;
    rr_error_set(err, "the level '%.*s' was not seen in the fit, which had", RR_SHOW(cell));
    for (int i = 0; i < RR_MIN(variable->level_count, LEVELS_SHOWN); i++)
        rr_error_set(err, "%s%s '%.40s'", err->text, i ? "," : "", variable->levels[i]);
    return RR_REFUSE_CELL(table, column, err, "%s%s", err->text,
                          variable->level_count > LEVELS_SHOWN ? ", ..." : "");
}

rr_status rr_match_row(const rr_fitted *model, rr_table *table, const int *columns, double *values,
                       rr_error *err) {
    for (int j = 0; j < model->variable_count; j++) {
        const rr_variable *variable = &model->variables[j];
        RR_CHECK(variable->level_count ? read_level(variable, table, columns[j], &values[j], err)
                                       : rr_table_number(table, columns[j], &values[j], err));
    }
    return RR_OK;
}
