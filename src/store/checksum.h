/* The checksums of format 1. Each is a sum of XXH3 hashes, one per cell or entry, so that it can be
 * taken in pieces and does not depend on the order of the columns. Everything here is Local. */
#ifndef RR_STORE_CHECKSUM_H
#define RR_STORE_CHECKSUM_H

#include "network/network.h"
#include "store/contents.h"

uint64_t rr_hash_fit(rr_kind kind, const rr_fit_row *row);
/* Of a run of a network's entries, `before` of which come earlier. */
uint64_t rr_hash_entries(size_t before, size_t count, const rr_entry *entries);
/* Of all that is fixed when the file is created. */
uint64_t rr_hash_contents(rr_contents *contents);

/* A sum of hashes as it is stored: 52 bits, which R and pandas hold exactly. */
static inline int64_t rr_checksum(uint64_t sum) {
    return (int64_t)(sum & ((UINT64_C(1) << 52) - 1));
}

#endif
