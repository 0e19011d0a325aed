#include "input/preview.h"

#include <string.h>

enum { MOST_ROWS = 1000, MOST_CELLS = 1000000 };

bool rr_is_remark(const rr_records *in) {
    const rr_cell first = in->cells[0];
    if (in->quoted || !first.length) return false;
    if (first.length >= 3 && !memcmp(first.text, "```", 3)) return true;
    /* "#" alone names a column, and "#N/A" or "#12" is a value. */
    if (*first.text != '#') return false;
    if (first.length == 1) return in->separator == ' ' || in->count == 1;
    if (first.text[1] == ' ' || first.text[1] == '#') return true;
    return in->count == 1 && rr_cell_classify(first) == RR_CELL_TEXT;
}

static void keep_row(rr_row *row, const rr_records *in, rr_arena *arena) {
    size_t bytes = 0;
    for (size_t i = 0; i < in->count; i++) bytes += in->cells[i].length;
    char *text = RR_ARENA_NEW(arena, char, bytes);
    row->cells = RR_ARENA_NEW(arena, rr_cell, in->count);
    row->kinds = RR_ARENA_NEW(arena, rr_cell_kind, in->count);
    row->quoted = in->quoted;
    row->remark = rr_is_remark(in);
    for (size_t i = 0; i < in->count; i++) {
        rr_cell cell = {memcpy(text, in->cells[i].text, in->cells[i].length), in->cells[i].length};
        text += cell.length;
        for (; !i && row->remark && cell.length && strchr("# ", *cell.text); cell.length--)
            cell.text++;
        if (!i && row->remark && !cell.length) continue;
        row->kinds[row->count] = rr_cell_classify(cell);
        row->cells[row->count++] = cell;
        if (cell.length) row->filled = row->count;
    }
}

/* A row with numbers outvotes any title; among equals the later row wins, as titles come first. */
static size_t usual_width(const rr_preview *view, rr_arena *arena) {
    size_t widest = 1, width = 1;
    for (size_t i = 0; i < view->count; i++) widest = RR_MAX(widest, view->rows[i].count);
    size_t *votes = RR_ARENA_NEW(arena, size_t, widest + 1);
    for (const rr_row *row = view->rows; row < view->rows + view->count; row++) {
        size_t weight = 1;
        for (size_t j = 0; j < row->count; j++)
            if (row->kinds[j] >= RR_CELL_INTEGER) weight = 4;
        if (!row->count || row->remark) continue;
        votes[row->count] += weight;
        if (votes[row->count] >= votes[width]) width = row->count;
    }
    return width;
}

static void survey_columns(rr_preview *view, rr_arena *arena) {
    long *balance = RR_ARENA_NEW(arena, long, view->width);
    for (const rr_row *row = view->rows; row < view->rows + view->count; row++) {
        if (row->count != view->width || row->remark) continue;
        /* The first row may be the header, and must not outvote a single row of data. */
        const long weight = view->regular++ ? 2 : 1;
        for (size_t j = 0; j < row->count; j++) {
            if (row->kinds[j] == RR_CELL_TEXT) balance[j] -= weight;
            if (row->kinds[j] >= RR_CELL_SPOILT) balance[j] += weight;
            if (row->kinds[j] >= RR_CELL_INTEGER) view->numeric_bytes += row->cells[j].length;
        }
    }
    view->numeric = RR_ARENA_NEW(arena, bool, view->width);
    for (size_t j = 0; j < view->width; j++) view->numeric[j] = balance[j] > 0;
}

rr_preview rr_preview_take(rr_records *in, char separator, rr_arena *arena) {
    const size_t position = in->position, line = in->next_line;
    rr_preview view = {separator, .rows = RR_ARENA_NEW(arena, rr_row, MOST_ROWS + 1)};
    in->separator = separator;
    in->rehearsing = true;
    for (size_t cells = 0;;) {
        rr_row *row = &view.rows[view.count];
        rr_error ignored;
        *row = (rr_row){.position = in->position, .line = in->next_line};
        if (in->position == in->complete || view.count == MOST_ROWS || cells > MOST_CELLS) break;
        /* A broken row is reported when it is read in earnest. */
        if (rr_records_next(in, &ignored) != RR_OK) {
            view.count++;
            continue;
        }
        if (rr_records_blank(in)) continue;
        keep_row(row, in, arena);
        cells += row->count;
        view.count++;
    }
    in->position = position;
    in->next_line = line;
    in->rehearsing = false;
    view.width = usual_width(&view, arena);
    survey_columns(&view, arena);
    return view;
}
