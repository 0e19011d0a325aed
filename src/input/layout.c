#include "input/layout.h"

#include <stdlib.h>
#include <string.h>

#include "input/preview.h"

typedef struct {
    rr_preview view;
    const rr_row *header; /* nullptr if there is none. */
    const rr_row *data;   /* The first row of data, or the end. */
    bool doubtful;        /* The header may be a row of data with a slip. */
} guess;

/* What a row holds in the numeric columns. */
typedef struct {
    size_t numbers, texts;
} tally;

static const rr_row *end_of(const rr_preview *view) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): a preview always has its array. */
    return view->rows + view->count;
}

/* R leaves out the name of its row names. */
static bool fits_as_header(const rr_preview *view, const rr_row *row) {
    return row->filled && row->count + 1 >= view->width && row->filled <= view->width;
}

static tally tally_of(const rr_preview *view, const rr_row *row) {
    tally found = {0, 0};
    for (size_t j = 0; j < RR_MIN(row->count, view->width); j++) {
        if (!view->numeric[j]) continue;
        found.numbers += row->kinds[j] >= RR_CELL_SPOILT;
        found.texts +=
            row->kinds[j] == RR_CELL_TEXT || !rr_cell_compare(row->cells[j], rr_cell_of("-"));
    }
    return found;
}

static bool is_plain_data(const rr_preview *view, const rr_row *row) {
    if (row->remark || row->count != view->width) return false;
    for (size_t j = 0; j < row->count; j++)
        if (view->numeric[j] && row->kinds[j] == RR_CELL_TEXT) return false;
    return tally_of(view, row).numbers > 0;
}

/* pandas names the columns of an array 0, 1, 2, ... */
static bool counts_columns(const rr_preview *view, const rr_row *row) {
    const size_t first = row->count && !row->cells[0].length;
    if (row->count < first + 2 || row + 1 == end_of(view)) return false;
    for (size_t j = first; j < row->count; j++) {
        char number[RR_DECIMAL_SIZE];
        snprintf(number, sizeof number, "%zu", j - first);
        if (rr_cell_compare(row->cells[j], rr_cell_of(number))) return false;
    }
    for (size_t j = 0; j < row[1].count; j++)
        if (row[1].kinds[j] > RR_CELL_INTEGER) return true;
    return row->count > 4;
}

static bool holds(const rr_row *row, const char *name) {
    for (size_t j = 0; name && j < row->count; j++) {
        const int order = row->kinds[j] >= RR_CELL_INTEGER
                              ? rr_cell_compare(row->cells[j], rr_cell_of(name))
                              : rr_cell_compare_names(row->cells[j], rr_cell_of(name));
        if (!order) return true;
    }
    return false;
}

/* Above 0 for a row that could be the header: one that names at least half the columns. */
static size_t header_merit(const rr_preview *view, const rr_row *row, const char *expected) {
    size_t named = 0, texts = 0;
    if (!fits_as_header(view, row)) return 0;
    for (size_t j = 0; j < row->count; j++) {
        named += row->cells[j].length > 0;
        texts += row->kinds[j] == RR_CELL_TEXT;
    }
    const bool whole = row->count >= view->width;
    if (!texts || (row->remark && !whole)) return 0;
    if (holds(row, expected)) return 4 * (view->width + named) + whole;
    if (2 * named < view->width || (named == 1 && view->width > 1 && !row->quoted && !whole))
        return 0;
    return 4 * named + whole + !row->remark;
}

static const rr_row *find_header(const rr_preview *view, const char *expected) {
    const rr_row *best = nullptr;
    size_t most = 0;
    for (const rr_row *row = view->rows; row < end_of(view); row++) {
        const bool is_data = is_plain_data(view, row);
        /* Columns named by year look like data. */
        if (is_data && holds(row, expected) && !(best && holds(best, expected))) return row;
        /* "Year,2024,,," above the header is no row of data. */
        if (is_data && 2 * row->filled > view->width) break;
        const size_t merit = is_data ? 0 : header_merit(view, row, expected);
        const bool apart = best && row->line > best->line + (size_t)(row - best);
        if (merit > most || (merit && merit == most && apart && tally_of(view, row).texts)) {
            best = row;
            most = merit;
        }
    }
    return best;
}

static guess make_guess(rr_preview view, const rr_table_options *options, const char *expected) {
    guess made = {view, nullptr, view.rows, false};
    if (expected && !expected[strspn(expected, "0123456789")] &&
        strtoul(expected, nullptr, 10) <= view.width)
        expected = nullptr; /* A column's number. */
    if (options->header_line < 0) made.header = find_header(&view, expected);
    for (const rr_row *row = view.rows; row < end_of(&view); row++)
        if ((long)row->line == options->header_line) made.header = row;
    if (made.header) {
        const tally found = tally_of(&view, made.header);
        made.doubtful = options->header_line < 0 && !holds(made.header, expected) &&
                        made.header->count == view.width && found.numbers &&
                        found.numbers >= found.texts;
        made.data = made.header + 1;
        return made;
    }
    /* A title has one cell, or no number. */
    for (; made.data < end_of(&view); made.data++) {
        const rr_row *row = made.data;
        const tally found = tally_of(&view, row);
        const bool title = row->count == view.width
                               ? found.texts && !found.numbers
                               : row->filled < 2 || found.texts || !found.numbers;
        if (!row->remark && (!title || options->header_line == 0)) break;
    }
    return made;
}

/* Spaces also occur inside cells, and must win clearly. */
static double score(const guess *made) {
    const rr_preview *view = &made->view;
    if (view->width < 2) return 0;
    const double evidence = (double)view->numeric_bytes + 1e-3 * (double)view->regular;
    const bool named = made->header && made->header->count >= view->width;
    return evidence * (named ? 4 : 1) * (view->separator == ' ' ? 0.6 : 1);
}

static guess best_guess(rr_table *table, const rr_table_options *options, const char *expected) {
    const char *separators = options->separator ? (char[]){options->separator, 0} : "\t;|, ";
    rr_records *in = &table->records;
    guess best = make_guess(rr_preview_take(in, *separators, table->arena), options, expected);
    for (const char *separator = separators + 1; *separator; separator++) {
        if (!memchr(in->buffer, *separator, in->complete) && *separator != ' ') continue;
        const guess next =
            make_guess(rr_preview_take(in, *separator, table->arena), options, expected);
        /* One column, whose name stands above cells such as "1,5" or "New York". */
        const bool splits_cells = best.view.width == 1 && best.header &&
                                  best.header == best.view.rows && !best.header->remark &&
                                  holds(best.header, expected);
        if (score(&next) > score(&best) && !(splits_cells && !next.view.rows->quoted)) best = next;
    }
    return best;
}

static bool is_regular(const rr_preview *view, const rr_row *row) {
    return !row->remark && row->count == view->width;
}

static int compare_cells(const void *a, const void *b) {
    return rr_cell_compare(*(const rr_cell *)a, *(const rr_cell *)b);
}

static bool starts_with_row_names(const guess *made, rr_arena *arena) {
    rr_cell *names = RR_ARENA_NEW(arena, rr_cell, made->view.count);
    size_t count = 0;
    for (const rr_row *row = made->data; row < end_of(&made->view); row++) {
        if (!is_regular(&made->view, row)) continue;
        if (row->kinds[0] > RR_CELL_INTEGER) return false;
        names[count++] = row->cells[0];
    }
    qsort(names, count, sizeof *names, compare_cells);
    for (size_t i = 1; i < count; i++)
        if (!rr_cell_compare(names[i - 1], names[i])) return false;
    return true;
}

static rr_status refuse_header(const rr_table *table, const guess *made, const rr_row *header,
                               rr_error *err) {
    return RR_FAIL(
        err, RR_BAD_INPUT,
        "%s:%zu: this line has %zu cells, but the rows below it have %zu; correct it, or "
        "give --separator or --header",
        table->name, header->line, header->filled, made->view.width);
}

static rr_status take_names(rr_table *table, const guess *made, rr_error *err) {
    const rr_preview *view = &made->view;
    const rr_row *header = made->header;
    size_t filled = 0;
    for (const rr_row *row = made->data; row < end_of(view); row++)
        if (is_regular(view, row)) filled = RR_MAX(filled, row->filled);
    /* A separator at the end of every line adds no column. */
    table->columns = (int)RR_MAX(filled, header ? header->filled : 1);
    if (!header) {
        const rr_row *above = made->data > view->rows ? made->data - 1 : nullptr;
        if (above && !above->remark && view->separator != ' ' && above->filled > 1 &&
            2 * above->filled > view->width && above->line + 1 == made->data->line)
            return refuse_header(table, made, above, err);
        return RR_OK;
    }
    const size_t shift = header->count < filled;
    if (!fits_as_header(view, header) || (shift && !starts_with_row_names(made, table->arena)))
        return refuse_header(table, made, header, err);
    table->header_line = header->line;
    table->names = RR_ARENA_NEW(table->arena, const char *, table->columns);
    for (size_t j = 0; j < (size_t)table->columns; j++) {
        const rr_cell name = j < shift ? rr_cell_of("") : header->cells[j - shift];
        table->names[j] = RR_ARENA_FORMAT(table->arena, "%.*s", (int)name.length, name.text);
    }
    return RR_OK;
}

/* Skips a row of units below the header, or the numbers that stand in for a header. */
static void skip_labels(rr_table *table, guess *made) {
    const rr_preview *view = &made->view;
    const rr_row *row = made->data;
    if (row == end_of(view) || !is_regular(view, row)) return;
    const tally found = tally_of(view, row);
    size_t numeric = 0;
    for (size_t j = 0; j < view->width; j++) numeric += view->numeric[j];
    if (made->header ? found.numbers || found.texts < 2 || 2 * found.texts < numeric
                     : !counts_columns(view, row))
        return;
    rr_text_add(&table->notes, "line %zu is taken for column %s and skipped\n", row->line,
                made->header ? "units" : "numbers");
    made->data++;
}

/* A column's own cells settle its decimal mark; failing that, those of the other columns. */
static void take_columns(rr_table *table, const guess *made, char decimal) {
    const rr_preview *view = &made->view;
    size_t all_points = 0, all_commas = 0;
    for (int j = 0; j < table->columns; j++) {
        size_t seen[RR_CELL_AMBIGUOUS + 1] = {}, numbers = 0;
        for (const rr_row *row = made->data; row < end_of(view); row++) {
            if (!is_regular(view, row)) continue;
            seen[row->kinds[j]]++;
            numbers += row->kinds[j] >= RR_CELL_SPOILT;
        }
        const size_t points = seen[RR_CELL_POINT_NUMBER], commas = seen[RR_CELL_COMMA_NUMBER];
        table->kinds[j] = seen[RR_CELL_TEXT] > numbers ? RR_COLUMN_TEXT
                          : numbers                    ? RR_COLUMN_NUMERIC
                                                       : RR_COLUMN_UNKNOWN;
        table->marks[j] = decimal ? decimal : commas > points ? ',' : points ? '.' : 0;
        if (table->kinds[j] != RR_COLUMN_NUMERIC) continue;
        all_points += points;
        all_commas += commas;
    }
    for (int j = 0; j < table->columns; j++)
        if (!table->marks[j] && !all_points != !all_commas)
            table->marks[j] = all_points ? '.' : ',';
}

rr_status rr_layout_detect(rr_table *table, const rr_table_options *options, const char *expected,
                           rr_error *err) {
    guess made = best_guess(table, options, expected);
    if (!made.view.count) return RR_FAIL(err, RR_BAD_INPUT, "%s is empty", table->name);
    if (options->header_line > 0 && !made.header)
        return RR_FAIL(err, RR_BAD_INPUT, "%s:%ld: --header names a line that holds no names",
                       table->name, options->header_line);
    if (made.doubtful)
        return RR_FAIL(
            err, RR_BAD_INPUT,
            "%s:%zu: this line mixes names and numbers; if it is the header, give --header %zu",
            table->name, made.header->line, made.header->line);
    const rr_row *top = made.header ? made.header : made.data;
    if (top > made.view.rows)
        rr_text_add(&table->notes, "the table starts on line %zu; the lines above are skipped\n",
                    top->line);
    RR_CHECK(take_names(table, &made, err));
    if (options->header_line != 0) skip_labels(table, &made);
    table->kinds = RR_ARENA_NEW(table->arena, rr_column_kind, table->columns);
    table->marks = RR_ARENA_NEW(table->arena, char, table->columns);
    take_columns(table, &made, options->decimal);
    table->records.separator = made.view.separator;
    table->records.position = made.data->position;
    table->records.next_line = made.data->line;
    return RR_OK;
}
