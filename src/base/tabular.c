#include "base/tabular.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/memory.h"

void rr_tabular_add(rr_tabular *table, const char *format, ...) {
    char *cell;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&cell, format, arguments);
    va_end(arguments);
    if (length < 0) rr_out_of_memory(0);
    /* A user's text must neither break a row nor steer the terminal. */
    for (char *c = cell; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = ' ';
    table->cells = rr_reserve(table->cells, &table->capacity, table->count + 1, sizeof cell);
    table->cells[table->count++] = cell;
}

void rr_tabular_number(rr_tabular *table, int digits, double value) {
    if (isnan(value))
        rr_tabular_add(table, "%s", "");
    else
        rr_tabular_add(table, "%.*g", digits, value);
}

static int characters(const char *text) {
    int count = 0;
    for (; *text; text++) count += (*text & 0xC0) != 0x80;
    return count;
}

static const char *title(const char *head) {
    return head + (*head == '<');
}

/* `cells` is nullptr for the heads. */
static void print_row(const rr_tabular *table, char *const *cells, const int *widths,
                      const char *indent, FILE *out) {
    int blanks = 0; /* Owed, and paid only if text follows. */
    fputs(indent, out);
    for (size_t j = 0; table->heads[j]; j++) {
        if (!widths[j]) continue;
        const char *text = cells ? cells[j] : title(table->heads[j]);
        const bool left = *table->heads[j] == '<';
        const int slack = widths[j] - characters(text);
        if (!left) blanks += slack;
        if (*text) {
            fprintf(out, "%*s%s", blanks, "", text);
            blanks = 0;
        }
        blanks += 2 + (left ? slack : 0);
    }
    fputc('\n', out);
}

void rr_tabular_print(rr_tabular *table, const char *indent, FILE *out) {
    size_t columns = 1;
    while (table->heads[columns]) columns++;
    int *widths = RR_NEW(int, columns);
    for (size_t i = 0; i < table->count; i++) {
        const int length = characters(table->cells[i]);
        const int head = length ? characters(title(table->heads[i % columns])) : 0;
        widths[i % columns] = RR_MAX(widths[i % columns], RR_MAX(length, head));
    }
    if (table->count) print_row(table, nullptr, widths, indent, out);
    for (size_t i = 0; i + columns <= table->count; i += columns)
        print_row(table, table->cells + i, widths, indent, out);
    for (size_t i = 0; i < table->count; i++) free(table->cells[i]);
    free(table->cells);
    free(widths);
    *table = (rr_tabular){.heads = table->heads};
}
