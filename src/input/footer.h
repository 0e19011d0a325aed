/* Tells a text table's rows from what stands below them: footnotes and summary rows. All Local. */
#ifndef RR_INPUT_FOOTER_H
#define RR_INPUT_FOOTER_H

#include "input/table.h"

/* Moves the records to the next row, of the right length, unless only footnotes are left. */
rr_status rr_footer_next_row(rr_table *table, bool *found, rr_error *err);
/* Says that the table is not read from the current line on. */
void rr_footer_note_summary(rr_table *table);

#endif
