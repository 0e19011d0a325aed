#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

void rr_text_add(rr_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(nullptr, 0, format, arguments) + 1;
    va_end(arguments);
    text->chars = rr_reserve(text->chars, &text->capacity, text->length + size, 1);
    va_start(arguments, format);
    vsnprintf(text->chars + text->length, size, format, arguments);
    va_end(arguments);
    text->length += size - 1;
}

enum { LONGEST_NAME = 63 };

static bool same(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static int edits(const char *a, int m, const char *b, int n) {
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{}};
    for (int i = 0; i <= m; i++)
        for (int j = 0; j <= n; j++) {
            int least = i + j;
            if (i && j)
                least = RR_MIN(cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]),
                               1 + RR_MIN(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                least = RR_MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    return cost[m][n];
}

double rr_misspelling(const char *typed, const char *known) {
    const size_t m = strlen(typed), n = strlen(known);
    if (m > LONGEST_NAME || n > LONGEST_NAME) return INFINITY;
    const int count = edits(typed, (int)m, known, (int)n);
    if (count <= (int)RR_MAX(m, n) / 3) return count;
    /* An abbreviation, or a name with an ending. */
    return RR_MIN(m, n) >= 3 && !strncasecmp(typed, known, RR_MIN(m, n)) ? 3 : INFINITY;
}

const char *rr_nearest_name(const char *typed, const char *const *known, size_t count) {
    const char *nearest = nullptr;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double slip = rr_misspelling(typed, known[i]);
        if (slip < least) nearest = known[i];
        least = fmin(least, slip);
    }
    return nearest;
}
