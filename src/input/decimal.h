/* Numbers in tables, read and written several times faster than by strtod and printf. All Local. */
#ifndef RR_INPUT_DECIMAL_H
#define RR_INPUT_DECIMAL_H

#include <stddef.h>

/* A cell's text, without the blanks and quotes around it. It does not end with a NUL. */
typedef struct {
    const char *text;
    size_t length;
} rr_cell;

/* Reads the whole cell as a finite, correctly rounded number, or returns false. `mark` is '.' or
 * ','; the other one, a space or an apostrophe may group the thousands. */
bool rr_decimal_read(rr_cell cell, char mark, double *value);

enum { RR_DECIMAL_SIZE = 32 };
/* Writes at most 17 digits, which read back exactly, and returns their end. Adds no NUL. */
char *rr_decimal_write(double value, char *out);

#endif
