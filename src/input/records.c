#include "input/records.h"

#include <csv.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { BLOCK = 1 << 18, FIRST_LINES = 40 };

static bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static rr_status refuse_length(const rr_records *in, size_t line, rr_error *err) {
    return RR_FAIL(err, RR_BAD_INPUT, "%s:%zu: a row may have at most %d MB and %d columns",
                   in->name, line, RR_LONGEST_RECORD >> 20, RR_MOST_COLUMNS);
}

static rr_status read_block(rr_records *in, rr_error *err) {
    in->buffer = rr_reserve(in->buffer, &in->capacity, in->size + BLOCK + 1, 1);
    const size_t old_size = in->size, got = fread(in->buffer + in->size, 1, BLOCK, in->file);
    if (ferror(in->file))
        return RR_FAIL(err, RR_BAD_INPUT, "cannot read %s: %s", in->name, strerror(errno));
    if (memchr(in->buffer + in->size, 0, got))
        return RR_FAIL(err, RR_BAD_INPUT,
                       "%s is neither UTF-8 text nor HDF5; unpack it, or save it as CSV in UTF-8",
                       in->name);
    in->size += got;
    if (got < BLOCK) {
        if (in->size && in->buffer[in->size - 1] != '\n') in->buffer[in->size++] = '\n';
        in->complete = in->size;
        in->file = nullptr;
        return RR_OK;
    }
    /* A final CR may yet be followed by its LF. */
    size_t end = in->size - (in->buffer[in->size - 1] == '\r');
    while (end > old_size && !ends_line(in->buffer[end - 1])) end--;
    if (end > old_size) in->complete = end;
    return in->size - in->complete > RR_LONGEST_RECORD ? refuse_length(in, in->next_line, err)
                                                       : RR_OK;
}

rr_status rr_records_open(rr_records *in, FILE *file, const char *name, rr_error *err) {
    *in = (rr_records){.name = name, .file = file, .next_line = 1};
    for (size_t lines = 0, at = 0; in->file && lines < FIRST_LINES && at < RR_LONGEST_RECORD;) {
        RR_CHECK(read_block(in, err));
        for (; at < in->complete && lines < FIRST_LINES; at++) lines += ends_line(in->buffer[at]);
    }
    if (in->size >= 3 && !memcmp(in->buffer, "\xEF\xBB\xBF", 3)) in->position = 3;
    return RR_OK;
}

/* Afterwards a whole line starts at the position, unless the text has ended. A block more is kept
 * in view, so that a fork can see whether the text ends soon. */
static rr_status need_line(rr_records *in, rr_error *err) {
    if (!in->file || in->rehearsing) return RR_OK;
    if (in->position < in->complete && in->size - in->position >= BLOCK) return RR_OK;
    in->size -= in->position;
    in->complete -= in->position;
    memmove(in->buffer, in->buffer + in->position, in->size);
    in->position = 0;
    do RR_CHECK(read_block(in, err));
    while (!in->complete && in->file);
    return RR_OK;
}

static void leave_line(rr_records *in, const char *end) {
    in->position = (size_t)(end - in->buffer) + 1;
    in->position += *end == '\r' && in->position < in->complete && end[1] == '\n';
    in->next_line++;
}

static rr_cell trimmed(const char *start, const char *end) {
    while (start < end && is_blank(*start)) start++;
    while (end > start && is_blank(end[-1])) end--;
    return (rr_cell){start, (size_t)(end - start)};
}

static void add_cell(rr_records *in, rr_cell cell) {
    if (in->count > RR_MOST_COLUMNS) return;
    if (in->count == in->cell_capacity)
        in->cells = rr_reserve(in->cells, &in->cell_capacity, in->count + 1, sizeof cell);
    in->cells[in->count++] = cell;
}

/* The usual line needs no copy. Returns false at a quoted cell. */
static bool split_in_place(rr_records *in) {
    const char separator = in->separator, other = separator == ' ' ? '\t' : separator;
    for (const char *at = in->buffer + in->position;; at++) {
        const char *start = at;
        while (*at != separator && *at != other && !ends_line(*at)) at++;
        const rr_cell cell = trimmed(start, at);
        if (cell.length && *cell.text == '"') return false;
        if (cell.length || separator != ' ') add_cell(in, cell);
        if (!ends_line(*at)) continue;
        leave_line(in, at);
        return true;
    }
}

static void take_cell(void *text, size_t length, void *context) {
    rr_records *in = context;
    if (!text && in->separator == ' ') return;
    in->unquoted = rr_reserve(in->unquoted, &in->unquoted_capacity, in->unquoted_size + length, 1);
    if (text) memcpy(in->unquoted + in->unquoted_size, text, length);
    in->unquoted_size += length;
    add_cell(in, (rr_cell){nullptr, length});
}

static void take_end(int, void *context) {
    ((rr_records *)context)->quoted = true;
}

/* libcsv knows one separator; in a table of aligned columns a tab is a space too. */
static bool feed(rr_records *in, struct csv_parser *parser, const char *start, const char *end) {
    while (start < end) {
        const char *tab =
            in->separator == ' ' ? memchr(start, '\t', (size_t)(end - start)) : nullptr;
        const size_t length = (size_t)((tab ? tab : end) - start);
        if (csv_parse(parser, start, length, take_cell, take_end, in) != length ||
            (tab && csv_parse(parser, " ", 1, take_cell, take_end, in) != 1))
            return false;
        start += length + (tab != nullptr);
    }
    return true;
}

static rr_status feed_lines(rr_records *in, struct csv_parser *parser, rr_error *err) {
    for (size_t fed = 0; !in->quoted;) {
        RR_CHECK(need_line(in, err));
        if (in->position == in->complete || fed > RR_LONGEST_RECORD)
            return RR_FAIL(err, RR_BAD_INPUT, "%s:%zu: column %zu opens a quote that is not closed",
                           in->name, in->line, in->count + 1);
        const char *start = in->buffer + in->position, *end = start;
        while (!ends_line(*end)) end++;
        leave_line(in, end);
        fed += (size_t)(end - start) + 1;
        if (!feed(in, parser, start, end + 1))
            return RR_FAIL(
                err, RR_BAD_INPUT,
                "%s:%zu: column %zu has a stray quote; inside quotes, write \"\" for one", in->name,
                in->line, in->count + 1);
    }
    return RR_OK;
}

static rr_status split_quoted(rr_records *in, rr_error *err) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser, (unsigned char)in->separator);
    csv_set_blk_size(&parser, 1000);
    in->count = in->unquoted_size = 0;
    const rr_status status = feed_lines(in, &parser, err);
    csv_free(&parser);
    const char *text = in->unquoted;
    for (size_t i = 0; i < in->count; i++) {
        const size_t length = in->cells[i].length;
        in->cells[i] = trimmed(text, text + length);
        text += length;
    }
    return status;
}

rr_status rr_records_next(rr_records *in, rr_error *err) {
    in->count = 0;
    in->quoted = false;
    in->line = in->next_line;
    RR_CHECK(need_line(in, err));
    if (in->position == in->complete) return RR_OK;
    if (!split_in_place(in)) RR_CHECK(split_quoted(in, err));
    if (!in->count) add_cell(in, (rr_cell){"", 0});
    return in->count > RR_MOST_COLUMNS ? refuse_length(in, in->line, err) : RR_OK;
}

rr_records rr_records_fork(const rr_records *in) {
    const size_t size = in->complete - in->position;
    return (rr_records){.name = in->name,
                        .separator = in->separator,
                        .rehearsing = true,
                        .next_line = in->next_line,
                        .file = in->file,
                        .buffer = rr_copy(in->buffer + in->position, size, 1),
                        .size = size,
                        .capacity = size,
                        .complete = size};
}

bool rr_records_blank(const rr_records *in) {
    for (size_t i = 0; i < in->count; i++)
        if (in->cells[i].length) return false;
    return true;
}

void rr_records_close(rr_records *in) {
    free(in->buffer);
    free(in->cells);
    free(in->unquoted);
    *in = (rr_records){};
}
