#include "input/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "input/footer.h"
#include "input/layout.h"

enum { BLOCK_CELLS = 1 << 17 };

rr_status rr_table_open_text(rr_table *table, FILE *file, const char *name,
                             const rr_table_options *options, const char *expected, rr_error *err) {
    *table = (rr_table){.name = name, .arena = rr_arena_create()};
    RR_CHECK(rr_records_open(&table->records, file, name, err));
    RR_CHECK(rr_layout_detect(table, options, expected, err));
    rr_table_sort_names(table);
    return RR_OK;
}

static void release_block(rr_table *table) {
    for (size_t i = 0; i < table->block_rows * (size_t)table->columns; i++)
        if (table->block_texts[i]) free(table->block_texts[i]);
    table->block_rows = table->block_next = 0;
}

static size_t rows_per_block(const rr_table *table) {
    return BLOCK_CELLS / (size_t)table->columns + 1;
}

static rr_status read_block(rr_table *table, rr_error *err) {
    const rr_blocks *blocks = &table->blocks;
    const size_t count = RR_MIN(rows_per_block(table), blocks->rows - table->rows);
    release_block(table);
    if (count)
        RR_CHECK(blocks->read(blocks->context, table->rows, count, table->block_numbers,
                              table->block_texts, err));
    table->block_rows = count;
    return RR_OK;
}

rr_status rr_table_open_blocks(rr_table *table, const rr_blocks *blocks, const char *name,
                               rr_error *err) {
    *table = (rr_table){.name = name, .arena = rr_arena_create(), .blocks = *blocks};
    if (blocks->columns < 1 || blocks->columns > RR_MOST_COLUMNS)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "%s has %d columns; a table has 1 to %d, and a row per "
                       "observation",
                       name, blocks->columns, RR_MOST_COLUMNS);
    table->columns = blocks->columns;
    table->names = (const char **)blocks->names;
    rr_table_sort_names(table);
    const size_t cells = rows_per_block(table) * (size_t)table->columns;
    table->block_numbers = RR_ARENA_NEW(table->arena, double, cells);
    table->block_texts = RR_ARENA_NEW(table->arena, char *, cells);
    table->kinds = RR_ARENA_NEW(table->arena, rr_column_kind, table->columns);
    table->marks = RR_ARENA_NEW(table->arena, char, table->columns);
    RR_CHECK(read_block(table, err));
    for (int j = 0; j < table->columns; j++)
        table->kinds[j] = table->block_texts[j] ? RR_COLUMN_TEXT : RR_COLUMN_NUMERIC;
    return RR_OK;
}

void rr_table_close(rr_table *table) {
    release_block(table);
    rr_records_close(&table->records);
    rr_arena_destroy(table->arena);
    free(table->notes.chars);
    *table = (rr_table){};
}

rr_status rr_table_next(rr_table *table, bool *found, rr_error *err) {
    if (table->blocks.read) {
        if (table->block_next == table->block_rows) RR_CHECK(read_block(table, err));
        *found = table->block_rows > 0;
        table->block_next += *found;
    } else {
        RR_CHECK(rr_footer_next_row(table, found, err));
    }
    table->rows += *found;
    return RR_OK;
}

void rr_table_skip_summary(rr_table *table) {
    table->rows--;
    rr_footer_note_summary(table);
}

static size_t block_index(const rr_table *table, int column) {
    return (table->block_next - 1) * (size_t)table->columns + (size_t)column;
}

rr_cell rr_table_text(rr_table *table, int column) {
    if (!table->blocks.read) return table->records.cells[column];
    const size_t index = block_index(table, column);
    if (table->block_texts[index]) return rr_cell_of(table->block_texts[index]);
    snprintf(table->number_text, sizeof table->number_text, "%.15g", table->block_numbers[index]);
    return rr_cell_of(table->number_text);
}

static rr_status read_unusual(const rr_table *table, int column, rr_cell cell, double *value,
                              rr_error *err) {
    const rr_cell_kind kind = rr_cell_classify(cell);
    const char mark = table->marks[column];
    *value = NAN;
    if (kind <= RR_CELL_PLACEHOLDER) return RR_OK;
    if (kind < RR_CELL_INTEGER)
        return RR_REFUSE_CELL(table, column, err,
                              "'%.*s' is not a finite number; correct it, or write NA",
                              RR_SHOW(cell));
    if (mark)
        return RR_REFUSE_CELL(table, column, err,
                              "'%.*s' is not a number with a decimal %s, as the "
                              "others are",
                              RR_SHOW(cell), mark == '.' ? "point" : "comma");
    if (kind == RR_CELL_AMBIGUOUS)
        return RR_REFUSE_CELL(table, column, err,
                              "the comma in '%.*s' may mark decimals or "
                              "thousands; give --decimal comma or --decimal point",
                              RR_SHOW(cell));
    rr_decimal_read(cell, kind == RR_CELL_COMMA_NUMBER ? ',' : '.', value);
    return RR_OK;
}

rr_status rr_table_number(rr_table *table, int column, double *value, rr_error *err) {
    if (table->blocks.read && !table->block_texts[block_index(table, column)]) {
        *value = table->block_numbers[block_index(table, column)];
        if (!isinf(*value)) return RR_OK;
    }
    const rr_cell cell = rr_table_text(table, column);
    const char mark = table->marks[column];
    if ((mark || !memchr(cell.text, ',', cell.length)) &&
        rr_decimal_read(cell, mark ? mark : '.', value))
        return RR_OK;
    return read_unusual(table, column, cell, value, err);
}

void rr_table_locate(const rr_table *table, int column, rr_error *err) {
    const char *name = table->names ? table->names[column] : "";
    rr_error_set(err, "column %d%s%.60s%s: %s", column + 1, *name ? " (" : "", name,
                 *name ? ")" : "", err->text);
    if (table->blocks.read)
        rr_error_set(err, "%s: row %zu, %s", table->name, table->rows, err->text);
    else
        rr_error_set(err, "%s:%zu: %s", table->name, table->records.line, err->text);
}
