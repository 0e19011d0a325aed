/* One table in a file: a dataset per column, moved to and from an array of structs. Private to the
 * store. Under MPI-IO, opening and closing are Collective and the rest is Local. */
#ifndef RR_STORE_SHEET_H
#define RR_STORE_SHEET_H

#include "store/h5.h"

/* {0} may be closed. */
typedef struct {
    const rr_schema *schema;
    size_t rows, columns;
    hid_t space;
    hid_t *datasets, *types; /* By column; 0 for one that the file lacks. */
} rr_sheet;

/* Lays out the datasets, with their scale and attributes, and writes none of their values. */
bool rr_sheet_create(hid_t file, const rr_schema *schema, rr_kind kind, size_t rows);
/* The same for /failures/reason. Unless `reserve`, it takes no space until it is written. */
bool rr_sheet_create_reasons(hid_t file, size_t fits, bool reserve);

/* Close the sheet whatever the outcome. */
bool rr_sheet_open(hid_t file, const rr_schema *schema, rr_kind kind, rr_sheet *sheet);
void rr_sheet_close(rr_sheet *sheet);

/* Column 0 is read first and written last, so that it can vouch for the others. Fields without a
 * dataset keep their values. */
bool rr_sheet_read(const rr_sheet *sheet, size_t first, size_t count, void *rows);
bool rr_sheet_write(const rr_sheet *sheet, size_t first, size_t count, const void *rows);
/* Every row of the columns outside the checksum. */
bool rr_sheet_write_unchecked(const rr_sheet *sheet, const void *rows);

#endif
