#include "input/footer.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/phrase.h"
#include "input/preview.h"

/* A summary has one of the first MAIN_LABELS. "Max" on its own is more likely a name. */
static const char labels[][12] = {"total", "totals", "grand total", "sum",    "mean", "average",
                                  "avg",   "median", "min",         "max",    "sd",   "std",
                                  "stdev", "count",  "minimum",     "maximum"};
enum { MAIN_LABELS = 7 };

/* In a table of one column, "" is how a missing value is written. */
static bool is_blank(const rr_table *table, const rr_records *in) {
    return rr_records_blank(in) && !(in->quoted && table->columns == 1);
}

/* Skips blank rows and remarks. */
static rr_status next_filled(rr_table *table, bool *found, rr_error *err) {
    rr_records *in = &table->records;
    for (;;) {
        RR_CHECK(rr_records_next(in, err));
        *found = in->count > 0;
        if (!*found) return RR_OK;
        if (is_blank(table, in))
            table->blank_rows += in->count > 1;
        else if (!rr_is_remark(in))
            return RR_OK;
    }
}

static size_t cells_without_padding(const rr_records *in, size_t least) {
    size_t count = in->count;
    while (count > least && !in->cells[count - 1].length) count--;
    return count;
}

/* Such as "Source: ...": text that cannot be a row of this table. */
static bool is_prose(const rr_table *table, const rr_records *in) {
    const size_t columns = (size_t)table->columns;
    const bool alone = columns > 1 && cells_without_padding(in, 1) == 1;
    const bool fits = cells_without_padding(in, columns) == columns;
    const rr_cell first = in->cells[0];
    if ((fits && !alone) || rr_cell_classify(first) != RR_CELL_TEXT) return false;
    if (table->kinds[0] == RR_COLUMN_NUMERIC) return true;
    return !fits && (memmem(first.text, first.length, ": ", 2) ||
                     (alone && memchr(first.text, ' ', first.length)));
}

static rr_status skip_footnotes(rr_table *table, bool *found, rr_error *err) {
    const size_t line = table->records.line;
    while (*found && is_prose(table, &table->records)) RR_CHECK(next_filled(table, found, err));
    if (*found)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "%s:%zu: this line is text, not a row of the table's %d columns",
                       table->name, line, table->columns);
    rr_text_add(&table->notes, "the text from line %zu on is taken for footnotes and skipped\n",
                line);
    return RR_OK;
}

/* The bit of the label in "Total", "total:" or "Total (n = 30)"; 0 for any other cell. */
static unsigned label_of_cell(rr_cell cell) {
    /* Every row comes here, and two letters rule out nearly all. */
    if (cell.length < 2 || cell.text[0] < 'A' || cell.text[1] < 'A') return 0;
    const char start[2] = {(char)tolower(cell.text[0]), (char)tolower(cell.text[1])};
    for (size_t i = 0; i < RR_COUNT(labels); i++) {
        if (memcmp(start, labels[i], sizeof start) != 0) continue;
        size_t end = strlen(labels[i]);
        if (end > cell.length || strncasecmp(cell.text, labels[i], end) != 0) continue;
        while (end < cell.length && cell.text[end] == ' ') end++;
        if (end == cell.length || strchr(":.(", cell.text[end])) return 1U << i;
    }
    return 0;
}

/* A label comes first in its row, or second, after a row number. */
static unsigned label_of_row(const rr_records *in) {
    size_t first = 0;
    while (first + 1 < in->count && !in->cells[first].length) first++;
    const unsigned label = label_of_cell(in->cells[first]);
    return label || first + 1 == in->count ? label : label_of_cell(in->cells[first + 1]);
}

/* A label that recurs, or has data below it, is a level of its column. */
static bool starts_summary(const rr_table *table, unsigned label) {
    if (!label || !table->rows || (label & table->labels_seen)) return false;
    rr_records ahead = rr_records_fork(&table->records);
    rr_error ignored;
    unsigned found = label;
    bool valid;
    while ((valid = rr_records_next(&ahead, &ignored) == RR_OK) && ahead.count) {
        if (is_blank(table, &ahead) || rr_is_remark(&ahead) || is_prose(table, &ahead)) continue;
        const unsigned next = label_of_row(&ahead);
        if (!next || (next & (found | table->labels_seen))) break;
        found |= next;
    }
    const bool at_end = valid && !ahead.count && !ahead.file;
    rr_records_close(&ahead);
    return at_end && found % (1U << MAIN_LABELS) != 0;
}

void rr_footer_note_summary(rr_table *table) {
    rr_text_add(&table->notes, "the rows from line %zu on are taken for a summary and skipped\n",
                table->records.line);
}

rr_status rr_footer_next_row(rr_table *table, bool *found, rr_error *err) {
    const rr_records *in = &table->records;
    RR_CHECK(next_filled(table, found, err));
    if (!*found) return RR_OK;
    const unsigned label = label_of_row(in);
    table->in_summary = table->in_summary || starts_summary(table, label);
    table->labels_seen |= label;
    const bool prose = is_prose(table, in);
    const size_t count = cells_without_padding(in, (size_t)table->columns);
    if (!prose && count == (size_t)table->columns) return RR_OK;
    if (table->in_summary) {
        *found = false;
        rr_footer_note_summary(table);
        return RR_OK;
    }
    if (prose) return skip_footnotes(table, found, err);
    return RR_FAIL(err, RR_BAD_INPUT,
                   "%s:%zu: this row has %zu cell%s, but the table has %d columns", table->name,
                   in->line, count, rr_plural(count), table->columns);
}
