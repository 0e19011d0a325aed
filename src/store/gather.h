/* Gathers the intact fits of some files into a new one. Creating, resuming, reusing, enlarging,
 * packing and merging are all this. Everything here is Local. */
#ifndef RR_STORE_GATHER_H
#define RR_STORE_GATHER_H

#include "store/store.h"

enum { RR_MOST_SOURCES = 65535 };

/* {0} may be freed. */
typedef struct {
    rr_contents *contents; /* Of the new file. */
    size_t file_count;
    rr_file *const *files; /* Of the same sweep. Where several hold a fit, the first gives it. */
    rr_file *old;          /* Of any sweep, or nullptr: it gives the done fits that those lack. */

    /* Set by rr_gather_survey. The pool is that of files[0], or of the new file once written. */
    rr_store_state state;
    size_t entries;
    unsigned char *status;
    uint16_t *source;    /* [fits]: the file that gives each; file_count stands for `old`. */
    int64_t *old_config; /* [configs]: the same configuration in `old`, or -1. */
} rr_gather;

/* Checks every row against its checksum, and decides where each fit comes from. */
rr_status rr_gather_survey(rr_gather *gather, rr_error *err);
/* Replaces the file at `path`, whose lock the caller holds, with the networks in fit order and
 * `room` free entries. Given `summarise`, it stores the statistics, and marks the file finished if
 * no fit is pending. */
rr_status rr_gather_write(rr_gather *gather, const char *path, size_t room,
                          rr_summariser *summarise, rr_error *err);
void rr_gather_free(rr_gather *gather);

#endif
