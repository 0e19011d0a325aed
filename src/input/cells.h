/* What a cell's text stands for. Everything here is Local. */
#ifndef RR_INPUT_CELLS_H
#define RR_INPUT_CELLS_H

#include "input/decimal.h"

typedef enum {
    RR_CELL_MISSING,     /* Empty, NA, ? and the like. */
    RR_CELL_PLACEHOLDER, /* Missing among numbers, but a level among texts: "-", "None". */
    RR_CELL_TEXT,
    RR_CELL_SPOILT,       /* Meant as a number, but not usable: "12%", "$5", "inf". */
    RR_CELL_INTEGER,      /* The same number with either decimal mark. */
    RR_CELL_POINT_NUMBER, /* A number with a decimal point only. */
    RR_CELL_COMMA_NUMBER,
    RR_CELL_AMBIGUOUS, /* "1,234" or "1.234". */
} rr_cell_kind;

rr_cell_kind rr_cell_classify(rr_cell cell);
bool rr_cell_is_missing(rr_cell cell);
rr_cell rr_cell_of(const char *text);
/* Byte by byte, like strcmp. */
int rr_cell_compare(rr_cell a, rr_cell b);
/* Without regard to letter case, spaces, '_' and '.', in which programs respell names. */
int rr_cell_compare_names(rr_cell a, rr_cell b);

/* For "%.*s" in a message. */
#define RR_SHOW(cell) (int)((cell).length < 60 ? (cell).length : 60), (cell).text

#endif
