/* Numbers as people type them in a sweep file. Local. */
#ifndef RR_INPUT_ARITHMETIC_H
#define RR_INPUT_ARITHMETIC_H

/* 1e4, 10_000, 2^10, 1/3, 40*pi or 40pi; NaN for anything else. */
double rr_arithmetic_read(const char *text);

#endif
