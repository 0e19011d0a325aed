/* Reads a result file, also while it is being written. Everything here is Local, needs no MPI_Init
 * and changes nothing. */
#ifndef RR_STORE_FILE_H
#define RR_STORE_FILE_H

#include "base/status.h"
#include "network/network.h"
#include "store/contents.h"

typedef struct rr_file rr_file;

/* RR_BAD_INPUT for a file that is missing, foreign or of a later format, and RR_FAILED for one that
 * is truncated or corrupted. *opened is then nullptr. */
rr_status rr_file_open(const char *path, rr_file **opened, rr_error *err);
void rr_file_close(rr_file *file);

/* They stay the file's. */
const char *rr_file_path(const rr_file *file);
rr_contents *rr_file_contents(rr_file *file);

/* One row costs as much as some hundreds: to visit many, use rr_file_each_fit. */
rr_status rr_file_read_fits(rr_file *file, size_t first, size_t count, rr_fit_row *rows,
                            rr_error *err);

/* Calls `visit` on every fit in order, until one call fails. */
typedef rr_status rr_fit_visitor(void *context, size_t fit, const rr_fit_row *row, rr_error *err);
rr_status rr_file_each_fit(rr_file *file, rr_fit_visitor *visit, void *context, rr_error *err);
/* The same for fits first .. end - 1. */
rr_status rr_file_each_fit_in(rr_file *file, size_t first, size_t end, rr_fit_visitor *visit,
                              void *context, rr_error *err);

/* Reads the network of a row that is not pending, and says whether the two match the checksum.
 * The network is empty (depth 0) if none is stored or its entries are malformed. `net` may be
 * nullptr; otherwise free it whatever the status. */
rr_status rr_file_read_network(rr_file *file, size_t fit, const rr_fit_row *row, rr_network *net,
                               bool *intact, rr_error *err);

/* Calls `visit` on the row's entries, a run at a time; `before` of them came earlier. They must lie
 * in the pool, as those of an intact row do. */
typedef rr_status rr_entry_visitor(void *context, size_t before, size_t count,
                                   const rr_entry *entries, rr_error *err);
rr_status rr_file_each_entry(rr_file *file, const rr_fit_row *row, rr_entry_visitor *visit,
                             void *context, rr_error *err);
/* The entries that the pool has room for. */
size_t rr_file_pool_size(const rr_file *file);

rr_status rr_file_read_reason(rr_file *file, size_t fit, char reason[RR_REASON_BYTES],
                              rr_error *err);

#endif
