/* Works out a text table's separator, header and decimal marks from its first rows. All Local. */
#ifndef RR_INPUT_LAYOUT_H
#define RR_INPUT_LAYOUT_H

#include "input/table.h"

/* Describes the table, and moves its records to the first row of data. `expected` is a name that
 * the header should hold, a column's number, or nullptr. */
rr_status rr_layout_detect(rr_table *table, const rr_table_options *options, const char *expected,
                           rr_error *err);

#endif
