#include "input/cells.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

static bool is_among(rr_cell cell, const char *const *words) {
    for (; *words; words++)
        if (strlen(*words) == cell.length && !strncasecmp(cell.text, *words, cell.length))
            return true;
    return false;
}

bool rr_cell_is_missing(rr_cell cell) {
    static const char *const words[] = {"?", "n/a", "nan", "-nan", "null", "#n/a", "<na>", nullptr};
    /* "Na" is sodium. */
    return !cell.length || !rr_cell_compare(cell, rr_cell_of("NA")) || is_among(cell, words);
}

/* A number once its currency, its per cent sign or an accountant's minus is taken off. */
static bool has_unit(rr_cell cell) {
    static const char signs[] = "%$()- \u20AC\u00A3";
    while (cell.length && strchr(signs, cell.text[cell.length - 1])) cell.length--;
    for (; cell.length && strchr(signs, *cell.text); cell.length--) cell.text++;
    double value;
    return rr_decimal_read(cell, '.', &value) || rr_decimal_read(cell, ',', &value);
}

rr_cell_kind rr_cell_classify(rr_cell cell) {
    static const char *const placeholders[] = {
        ".",    "..",   "...",     ":",       "-",       "--",    "\u2013", "\u2014", "na",
        "n.a.", "none", "missing", "#div/0!", "#value!", "#num!", "#ref!",  nullptr};
    static const char *const infinities[] = {"inf",      "-inf",      "+inf",
                                             "infinity", "-infinity", nullptr};
    double point, comma;
    const bool has_point = rr_decimal_read(cell, '.', &point);
    const bool has_comma = rr_decimal_read(cell, ',', &comma);
    if (has_point && has_comma) return point == comma ? RR_CELL_INTEGER : RR_CELL_AMBIGUOUS;
    if (has_point || has_comma) return has_point ? RR_CELL_POINT_NUMBER : RR_CELL_COMMA_NUMBER;
    if (rr_cell_is_missing(cell)) return RR_CELL_MISSING;
    if (is_among(cell, placeholders)) return RR_CELL_PLACEHOLDER;
    return is_among(cell, infinities) || has_unit(cell) ? RR_CELL_SPOILT : RR_CELL_TEXT;
}

rr_cell rr_cell_of(const char *text) {
    return (rr_cell){text, strlen(text)};
}

int rr_cell_compare(rr_cell a, rr_cell b) {
    const int order = memcmp(a.text, b.text, RR_MIN(a.length, b.length));
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

/* The next byte that counts; 0 at the end. */
static int next_letter(rr_cell *cell) {
    while (cell->length) {
        const char letter = *cell->text++;
        cell->length--;
        if (!strchr(" _.'\n\r", letter)) return tolower((unsigned char)letter);
    }
    return 0;
}

int rr_cell_compare_names(rr_cell a, rr_cell b) {
    for (;;) {
        const int left = next_letter(&a), right = next_letter(&b);
        if (left != right || !left) return left - right;
    }
}
