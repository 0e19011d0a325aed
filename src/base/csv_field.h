/* Fields of the CSV that the commands print. */
#ifndef RR_BASE_CSV_FIELD_H
#define RR_BASE_CSV_FIELD_H

#include <stdio.h>

/* 17 digits, so that it reads back exactly; NaN as both pandas and R spell it. */
void rr_csv_number(FILE *out, double value);
/* Quoted. An apostrophe goes before text that a spreadsheet would take for a formula. */
void rr_csv_text(FILE *out, const char *text);

#endif
