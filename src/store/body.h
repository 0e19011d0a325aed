/* The parts of an open file that grow with the fits: rows, networks and reasons. Private to the
 * store. Under MPI-IO, opening and closing are Collective and the rest is Local. */
#ifndef RR_STORE_BODY_H
#define RR_STORE_BODY_H

#include "store/sheet.h"
#include "store/store.h"

/* {0} may be closed. */
typedef struct {
    hid_t file, reasons;
    rr_kind kind;
    size_t replicates;
    rr_sheet fits, spans, pool;
} rr_body;

/* Takes over `file`. Close the body whatever the outcome. */
bool rr_body_open(hid_t file, rr_kind kind, size_t replicates, rr_body *body);
bool rr_body_close(rr_body *body);

/* The status is read first and written last. */
bool rr_body_read_rows(const rr_body *body, size_t first, size_t count, rr_fit_row *rows);
bool rr_body_write_rows(const rr_body *body, size_t first, size_t count, const rr_fit_row *rows);

bool rr_body_read_reason(const rr_body *body, size_t fit, char reason[RR_REASON_BYTES]);
bool rr_body_write_reason(const rr_body *body, size_t fit, const char *reason);

/* As rr_store_write: networks and reasons, then the rows with their checksums. */
bool rr_body_write_results(const rr_body *body, size_t first, size_t count,
                           const rr_result *results, size_t start);

#endif
