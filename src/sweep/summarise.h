/* The statistics of a sweep: means, quartiles, paired differences and slopes. */
#ifndef RR_SWEEP_SUMMARISE_H
#define RR_SWEEP_SUMMARISE_H

#include "store/file.h"

/* Local. Fills the statistics in the file's contents, in memory, from the fits that are done. Pass
 * it to rr_store_close. */
rr_status rr_summarise(rr_file *file, rr_error *err);

#endif
