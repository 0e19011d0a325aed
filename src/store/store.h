/* The result file of a running sweep, written by many ranks through MPI-IO. Its layout is fixed
 * before they open it, so a job killed at any moment leaves a file that opens. Call everything from
 * the main thread. */
#ifndef RR_STORE_STORE_H
#define RR_STORE_STORE_H

#include "estimate/group.h"
#include "store/file.h"

typedef struct rr_store rr_store;

typedef struct {
    const char *path;
    const char *reuse; /* A file whose done fits are taken over, or nullptr. */
    uint64_t key;      /* Of all that decides the results; a file with another is refused. */
    int shard, shards; /* Fit i is run if i % shards == shard; 0 and 1 for the whole sweep. */
    size_t room;       /* Free entries in the pool of a new file. */
    /* Called on rank 0, and only if the file is new. The store sets the key and the shard, and
     * frees the contents whatever the status. */
    rr_status (*describe)(const void *context, rr_contents *contents, rr_error *err);
    const void *context;
} rr_store_request;

/* The file as it was when opened or last enlarged. */
typedef struct {
    bool resumed;                 /* The file was there already. */
    size_t done, failed, pending; /* Of this shard's fits. */
    size_t torn;                  /* Found damaged on opening, and pending again. */
    size_t reused;                /* Taken over on opening. */
    size_t pool_used, pool_size;  /* The entries from pool_used on are free. */
    const unsigned char *status;  /* On rank 0 alone: the rr_fit_status of every fit. */
} rr_store_state;

/* Collective. Locks the file, and creates or rechecks it. A file that is refused is left untouched;
 * *opened is then nullptr. */
rr_status rr_store_open(const rr_group *ranks, const rr_store_request *request, rr_store **opened,
                        rr_error *err);
/* Local. The pointer holds until the store is closed. */
const rr_store_state *rr_store_state_of(const rr_store *store);

typedef struct {
    rr_fit_row row;            /* From rr_blank_fit; done or failed. */
    const rr_network *network; /* nullptr to store none. */
    const char *reason;        /* Of a failed fit. */
} rr_result;

/* Local. Writes fits first .. first + count - 1; a run of them costs about as much as one. Their
 * networks go one after another from entry `start`, which the caller has reserved. */
rr_status rr_store_write(rr_store *store, size_t first, size_t count, const rr_result *results,
                         size_t start, rr_error *err);

/* Collective. Copies the file, leaving `room` free entries in the pool. Networks move and earlier
 * reservations lapse, so read the state again. After a failure the file is as it was, and the store
 * can only be closed. */
rr_status rr_store_enlarge(rr_store *store, size_t room, rr_error *err);

/* Fills the statistics in the file's contents from its fits; see sweep/summarise.h. */
typedef rr_status rr_summariser(rr_file *file, rr_error *err);

/* Collective. Syncs the file and stores the statistics; if no fit is pending, packs the networks
 * and marks the file finished. With nullptr for `summarise`, as after an error, it only syncs.
 * Frees the store whatever the status. A file that was finished already is not touched. */
rr_status rr_store_close(rr_store *store, rr_summariser *summarise, rr_error *err);

/* Local. A forecast. Enlarging and packing need as much again for a moment. */
double rr_store_bytes(rr_kind kind, double curves, double configs, double fits, double entries);

#endif
