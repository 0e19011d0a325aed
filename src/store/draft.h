/* A new result file, built as PATH.tmp and renamed once it is whole and on disk. Private to the
 * store. Everything here is Local; the caller holds the lock. */
#ifndef RR_STORE_DRAFT_H
#define RR_STORE_DRAFT_H

#include "store/body.h"

typedef struct {
    const char *path;
    char *temporary;
    int descriptor;
    rr_body body; /* The caller writes every row. */
} rr_draft;

/* Reserves the space and writes the contents. End the draft whatever the status. */
rr_status rr_draft_begin(const char *path, rr_contents *contents, size_t pool, rr_draft *draft,
                         rr_error *err);
/* Puts the file in the place of PATH, with new statistics unless `summarise` is nullptr. */
rr_status rr_draft_commit(rr_draft *draft, rr_summariser *summarise, rr_error *err);
/* Removes a draft that was not committed. */
void rr_draft_end(rr_draft *draft);

/* Stores new statistics in a file that exists. */
rr_status rr_update_statistics(const char *path, rr_summariser *summarise, rr_error *err);

#endif
