#include "input/columns.h"

#include <ctype.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FEW_LEVELS = 64, MOST_LEVELS = 1000, ROWS_TO_JUDGE = 1000 };

rr_column rr_column_open(const rr_table *table, int position, rr_role role) {
    const bool named = table->names && *table->names[position];
    char *name = named ? rr_format("%s", table->names[position])
                       : rr_format(table->names ? "column%d" : "x%d", position + 1);
    return (rr_column){.variable = {.name = name, .position = position},
                       .role = role,
                       .kind = role == RR_ROLE_RESPONSE   ? RR_COLUMN_NUMERIC
                               : role == RR_ROLE_CATEGORY ? RR_COLUMN_TEXT
                                                          : table->kinds[position],
                       .kept = true};
}

void rr_column_close(rr_column *column) {
    rr_variable_free(&column->variable);
    free(column->first_text);
    free(column->order);
}

static int level_of(rr_column *column, rr_cell cell) {
    rr_variable *variable = &column->variable;
    int low = 0, high = variable->level_count;
    while (low < high) {
        const int middle = (low + high) / 2;
        const int order =
            rr_cell_compare(cell, rr_cell_of(variable->levels[column->order[middle]]));
        if (!order) return column->order[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    const int count = variable->level_count;
    column->crowded = count == (column->role == RR_ROLE_CATEGORY ? MOST_LEVELS : FEW_LEVELS);
    if (column->crowded) return 0;
    variable->levels = rr_resize(variable->levels, (size_t)count + 1, sizeof(char *));
    variable->levels[variable->level_count++] = rr_format("%.*s", (int)cell.length, cell.text);
    column->order = rr_resize(column->order, (size_t)count + 1, sizeof(int));
    memmove(column->order + low + 1, column->order + low, (size_t)(count - low) * sizeof(int));
    return column->order[low] = count;
}

static double read_level(rr_column *column, rr_table *table) {
    const int position = column->variable.position;
    const rr_cell cell = rr_table_text(table, position);
    double number;
    if (rr_cell_is_missing(cell)) return NAN;
    if (rr_decimal_read(cell, '.', &number) || rr_decimal_read(cell, ',', &number)) {
        column->numbers++;
    } else if (!column->first_text) {
        column->first_text = RR_NEW(rr_error, 1);
        rr_error_set(column->first_text, "'%.*s' is not a number", RR_SHOW(cell));
        rr_table_locate(table, position, column->first_text);
    }
    return column->crowded ? 0 : level_of(column, cell);
}

static bool read_truth(rr_cell cell, double *value) {
    static const char *const words[] = {"false", "true", "no", "yes"};
    for (size_t i = 0; i < RR_COUNT(words); i++) {
        if (rr_cell_compare_names(cell, rr_cell_of(words[i]))) continue;
        *value = (double)(i % 2);
        return true;
    }
    return false;
}

rr_status rr_column_read(rr_column *column, rr_table *table, double *value, rr_error *err) {
    const int position = column->variable.position;
    if (column->kind == RR_COLUMN_UNKNOWN) {
        const rr_cell_kind kind = rr_cell_classify(rr_table_text(table, position));
        if (kind >= RR_CELL_SPOILT)
            column->kind = RR_COLUMN_NUMERIC;
        else if (kind != RR_CELL_MISSING)
            column->kind = RR_COLUMN_TEXT;
    }
    if (column->kind == RR_COLUMN_TEXT) {
        *value = read_level(column, table);
    } else if (rr_table_number(table, position, value, err) != RR_OK) {
        if (column->role != RR_ROLE_RESPONSE)
            return RR_FAIL(err, RR_BAD_INPUT, "%s (or see --drop and --categorical)", err->text);
        if (table->kinds[position] == RR_COLUMN_NUMERIC ||
            !read_truth(rr_table_text(table, position), value))
            return RR_BAD_INPUT;
    }
    column->missing += isnan(*value) != 0;
    return RR_OK;
}

static bool is_identifier_name(const char *name) {
    static const char *const names[] = {"id", "index", "idx", "row", "rowid",  "rownames",  "obs",
                                        "no", "nr",    "#",   "key", "serial", "unnamed:0", "case"};
    for (size_t i = 0; i < RR_COUNT(names); i++)
        if (!rr_cell_compare_names(rr_cell_of(name), rr_cell_of(names[i]))) return true;
    /* "patient_id" and "PatientID", but not "acid". */
    const size_t length = strlen(name);
    if (length < 3 || strcasecmp(name + length - 2, "id") != 0) return false;
    const unsigned char before = (unsigned char)name[length - 3];
    return !isalpha(before) || (islower(before) && name[length - 2] == 'I');
}

/* Whole numbers, most of them different. */
static bool numbers_rows(const double *values, size_t rows, size_t stride) {
    double sorted[ROWS_TO_JUDGE];
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < RR_MIN(rows, (size_t)ROWS_TO_JUDGE); i++)
        if (!isnan(values[i * stride])) sorted[count++] = values[i * stride];
    gsl_sort(sorted, 1, count);
    for (size_t i = 0; i < count; i++) {
        if (sorted[i] != floor(sorted[i])) return false;
        distinct += !i || sorted[i] != sorted[i - 1];
    }
    return 2 * distinct > count;
}

static bool is_constant(const double *values, size_t rows, size_t stride) {
    double first = NAN;
    for (size_t i = 0; i < rows; i++) {
        if (isnan(first))
            first = values[i * stride];
        else if (!isnan(values[i * stride]) && values[i * stride] != first)
            return false;
    }
    return true;
}

static const char *reason_to_leave_out(const rr_column *column, const rr_table *table,
                                       const double *values, size_t stride) {
    const rr_variable *variable = &column->variable;
    const size_t present = table->rows - column->missing;
    if (!present) return "it is empty";
    if (column->role != RR_ROLE_CATEGORY) {
        const bool unnamed_first = table->names && !variable->position && !*table->names[0];
        if (column->crowded ||
            (variable->level_count > 2 && 2 * (size_t)variable->level_count > present))
            return "it is text with many different values, like an identifier (see --categorical)";
        if (column->kind == RR_COLUMN_NUMERIC &&
            (unnamed_first || is_identifier_name(variable->name)) &&
            numbers_rows(values, table->rows, stride))
            return "it is an identifier";
    }
    if (column->missing > present) return "most of its cells are missing";
    return is_constant(values, table->rows, stride) ? "it is constant" : nullptr;
}

/* "Oak" may be a slip for "oak", but "Aa" is another genotype than "aa". */
static bool note_similar_levels(const rr_variable *variable, rr_table *table) {
    for (int i = 1; i < variable->level_count; i++)
        for (int k = 0; k < i; k++) {
            const char *a = variable->levels[k], *b = variable->levels[i];
            if (rr_cell_compare_names(rr_cell_of(a), rr_cell_of(b))) continue;
            rr_text_add(&table->notes,
                        "column %d (%.60s): '%.40s' and '%.40s' are taken for different levels\n",
                        variable->position + 1, variable->name, a, b);
            return true;
        }
    return false;
}

/* A slip that looks like no other level, or only to the eye, still shows by being alone. */
static void note_lone_level(const rr_variable *variable, rr_table *table, const double *values,
                            size_t stride) {
    size_t *rows = RR_NEW(size_t, variable->level_count);
    for (size_t i = 0; i < table->rows; i++)
        if (!isnan(values[i * stride])) rows[(int)values[i * stride]]++;
    int lone = 0;
    while (lone < variable->level_count && rows[lone] != 1) lone++;
    if (lone < variable->level_count)
        rr_text_add(&table->notes, "column %d (%.60s): the level '%.40s' has only one row\n",
                    variable->position + 1, variable->name, variable->levels[lone]);
    free(rows);
}

rr_status rr_column_screen(rr_column *column, rr_table *table, const double *values, size_t stride,
                           rr_error *err) {
    const rr_variable *variable = &column->variable;
    if (column->role == RR_ROLE_CATEGORY && column->crowded)
        return RR_FAIL(err, RR_BAD_INPUT, "%s: column %d (%s) has more than %d levels", table->name,
                       variable->position + 1, variable->name, MOST_LEVELS);
    /* Its first rows looked like text, but it is a column of numbers. */
    if (column->role == RR_ROLE_INPUT && column->first_text &&
        2 * column->numbers > table->rows - column->missing)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "%s, as most of the column is (see --drop and --categorical)",
                       column->first_text->text);
    const char *reason = reason_to_leave_out(column, table, values, stride);
    column->kept = !reason;
    if (reason)
        rr_text_add(&table->notes, "column %d (%.60s) is left out: %s\n", variable->position + 1,
                    variable->name, reason);
    else if (variable->level_count && !column->numbers && !note_similar_levels(variable, table))
        note_lone_level(variable, table, values, stride);
    return RR_OK;
}

rr_variable rr_column_finish(rr_column *column, double *values, size_t rows, size_t stride) {
    rr_variable *old = &column->variable, result = {old->name, old->position, 0, nullptr};
    old->name = nullptr;
    if (!old->level_count) return result;
    int *index = RR_NEW(int, old->level_count);
    for (size_t i = 0; i < rows; i++) index[(int)values[i * stride]] = 1;
    result.levels = RR_NEW(char *, old->level_count);
    for (int i = 0; i < old->level_count; i++) {
        const int level = column->order[i];
        if (!index[level]) continue;
        index[level] = result.level_count;
        result.levels[result.level_count++] = old->levels[level];
        old->levels[level] = nullptr;
    }
    for (size_t i = 0; i < rows; i++) values[i * stride] = index[(int)values[i * stride]];
    free(index);
    return result;
}
