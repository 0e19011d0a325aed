#include "store/store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "store/draft.h"
#include "store/gather.h"
#include "store/lock.h"

/* What rank 0 learns of the file and tells the others. */
typedef struct {
    rr_store_state state;
    rr_kind kind;
    size_t replicates;
    bool finished;
} bulletin;

struct rr_store {
    rr_group ranks;
    char *path;
    bulletin known;
    rr_body body; /* Open through MPI-IO while fits are pending. */
    /* On rank 0 alone. */
    rr_lock lock;
    unsigned char *status;
};

static rr_status check_sweep(const rr_store_request *request, const rr_contents *found,
                             rr_error *err) {
    const rr_root_row *root = &found->root;
    const char *path = request->path;
    if (found->kind == RR_TABLE_FILE)
        return RR_FAIL(err, RR_BAD_INPUT, "%s holds a model of a table; choose another output",
                       path);
    char *key = rr_key_name(request->key);
    const bool same = !strcmp(key, root->sweep_key);
    free(key);
    if (!same)
        return RR_FAIL(
            err, RR_BAD_INPUT, "%s holds a different sweep; choose another output%s", path,
            found->kind == RR_SWEEP_FILE ? " ('run --reuse' takes over the fits that the two share)"
                                         : "");
    if (root->shard != request->shard || root->shards != request->shards)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "%s holds shard %d/%d of this sweep, not %d/%d; choose another output", path,
                       root->shard, root->shards, request->shard, request->shards);
    return RR_OK;
}

static rr_status check_resumable(const char *path, const rr_root_row *root, rr_error *err) {
    if (access(path, W_OK) != 0)
        return RR_FAIL(err, RR_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
    if (strcmp(root->version, RELURATE_VERSION) != 0)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "%s was begun by relurate %s, whose fits may differ; finish it with that "
                       "version, or name it in --reuse with another output",
                       path, root->version);
    return RR_OK;
}

static rr_status open_old(const char *path, rr_file **old, rr_error *err) {
    RR_CHECK(rr_file_open(path, old, err));
    if (rr_file_contents(*old)->kind != RR_SWEEP_FILE)
        return RR_FAIL(err, RR_BAD_INPUT, "cannot reuse %s: it was not written by 'run'", path);
    return RR_OK;
}

static rr_status describe(const rr_store_request *request, rr_contents *contents, rr_error *err) {
    RR_CHECK(request->describe(request->context, contents, err));
    free(contents->root.sweep_key);
    contents->root.sweep_key = rr_key_name(request->key);
    contents->root.shard = request->shard;
    contents->root.shards = request->shards;
    return RR_OK;
}

static void adopt(rr_store *store, rr_gather *gather) {
    const rr_contents *contents = gather->contents;
    store->known = (bulletin){gather->state, contents->kind, (size_t)contents->root.replicates,
                              contents->root.finished};
    free(store->status);
    store->status = gather->status;
    gather->status = nullptr;
}

/* Rank 0's part of opening. */
static rr_status prepare(rr_store *store, const rr_store_request *request, rr_error *err) {
    rr_status status;
    rr_file *file = nullptr;
    rr_contents described = {};
    rr_gather gather = {.contents = &described, .files = &file};
    RR_TRY(rr_lock_take(request->path, &store->lock, err));
    if (store->lock.exists) {
        RR_TRY(rr_file_open(request->path, &file, err));
        gather.contents = rr_file_contents(file);
        gather.file_count = 1;
        RR_TRY(check_sweep(request, gather.contents, err));
    }
    if (request->reuse && !gather.contents->root.finished)
        RR_TRY(open_old(request->reuse, &gather.old, err));
    if (!file) RR_TRY(describe(request, &described, err));
    RR_TRY(rr_gather_survey(&gather, err));

    const rr_store_state *state = &gather.state;
    const bool finished = gather.contents->root.finished;
    if (file && (!finished || state->pending))
        RR_TRY(check_resumable(request->path, &gather.contents->root, err));
    /* A torn row must not stay marked as done, and a finished file has no room for its redo. */
    if (!file || state->torn || state->reused || (finished && state->pending))
        RR_TRY(rr_gather_write(&gather, store->lock.path, request->room, nullptr, err));
    gather.state.resumed = file != nullptr;
    adopt(store, &gather);
done:
    rr_file_close(gather.old);
    rr_gather_free(&gather);
    rr_contents_free(&described);
    rr_file_close(file);
    return status;
}

/* Rank 0 copies the file onto itself. */
static rr_status rewrite(rr_store *store, size_t room, rr_summariser *summarise, rr_error *err) {
    rr_file *file;
    RR_CHECK(rr_file_open(store->lock.path, &file, err));
    rr_gather gather = {.contents = rr_file_contents(file), .file_count = 1, .files = &file};
    rr_status status;
    RR_TRY(rr_gather_survey(&gather, err));
    RR_TRY(rr_gather_write(&gather, store->lock.path, room, summarise, err));
    const size_t torn = gather.state.torn;
    adopt(store, &gather);
    if (torn)
        status = RR_FAIL(err, RR_FAILED,
                         "%zu fits in %s were damaged during the run; run it again to redo them",
                         torn, store->path);
done:
    rr_gather_free(&gather);
    rr_file_close(file);
    return status;
}

/* Collective. Spreads rank 0's outcome, and opens the file on every rank. */
static rr_status attach(rr_store *store, rr_status status, rr_error *err) {
    const rr_group *ranks = &store->ranks;
    RR_CHECK(rr_group_agree(ranks, status, err));
    rr_group_broadcast(ranks, &store->known, sizeof store->known);
    store->known.state.status = store->status;
    if (store->known.state.pending == 0) return RR_OK;

    /* MPI_File_open can hang if it fails on some ranks only. */
    if (access(store->path, R_OK | W_OK) != 0)
        status =
            RR_FAIL(err, RR_FAILED,
                    "rank %d cannot write %s: %s; is it on a file system that all nodes share?",
                    ranks->rank, store->path, strerror(errno));
    RR_CHECK(rr_group_agree(ranks, status, err));

    const hid_t properties = rr_h5_access();
    H5Pset_fapl_mpio(properties, ranks->comm, MPI_INFO_NULL);
    H5Pset_all_coll_metadata_ops(properties, true); /* One rank reads the layout for all. */
    const hid_t file = H5Fopen(store->path, H5F_ACC_RDWR, properties);
    H5Pclose(properties);
    if (!rr_body_open(file, store->known.kind, store->known.replicates, &store->body))
        status = RR_FAIL(err, RR_FAILED, "cannot open %s through MPI-IO", store->path);
    return rr_group_agree(ranks, status, err);
}

/* Collective. Once it returns, rank 0 sees every rank's writes. */
static rr_status detach(rr_store *store, rr_error *err) {
    errno = 0;
    const bool synced = store->body.file <= 0 || H5Fflush(store->body.file, H5F_SCOPE_LOCAL) >= 0;
    const bool closed = rr_body_close(&store->body);
    return rr_group_agree(&store->ranks,
                          synced && closed ? RR_OK : rr_h5_write_failed(store->path, err), err);
}

static void destroy(rr_store *store) {
    rr_body_close(&store->body);
    rr_lock_release(&store->lock);
    free(store->status);
    free(store->path);
    free(store);
}

rr_status rr_store_open(const rr_group *ranks, const rr_store_request *request, rr_store **opened,
                        rr_error *err) {
    rr_store *store = RR_NEW(rr_store, 1);
    store->ranks = *ranks;
    store->path = rr_format("%s", request->path);
    const rr_status status =
        attach(store, ranks->rank == 0 ? prepare(store, request, err) : RR_OK, err);
    *opened = status == RR_OK ? store : nullptr;
    if (status != RR_OK) destroy(store);
    return status;
}

const rr_store_state *rr_store_state_of(const rr_store *store) {
    return &store->known.state;
}

rr_status rr_store_write(rr_store *store, size_t first, size_t count, const rr_result *results,
                         size_t start, rr_error *err) {
    errno = 0;
    return rr_body_write_results(&store->body, first, count, results, start)
               ? RR_OK
               : rr_h5_write_failed(store->path, err);
}

rr_status rr_store_enlarge(rr_store *store, size_t room, rr_error *err) {
    RR_CHECK(detach(store, err));
    return attach(store, store->ranks.rank == 0 ? rewrite(store, room, nullptr, err) : RR_OK, err);
}

typedef struct {
    const rr_contents *contents;
    size_t pending;
} pending_count;

static rr_status count_pending(void *context, size_t fit, const rr_fit_row *row, rr_error *) {
    pending_count *count = context;
    count->pending += row->status == RR_FIT_PENDING && rr_contents_owns(count->contents, fit);
    return RR_OK;
}

/* Rank 0's part of closing. A job that was told to stop has no time for a copy. */
static rr_status conclude(rr_store *store, rr_summariser *summarise, rr_error *err) {
    rr_file *file;
    RR_CHECK(rr_file_open(store->lock.path, &file, err));
    pending_count count = {rr_file_contents(file), 0};
    const rr_status status = rr_file_each_fit(file, count_pending, &count, err);
    rr_file_close(file);
    RR_CHECK(status);
    return count.pending ? rr_update_statistics(store->lock.path, summarise, err)
                         : rewrite(store, 0, summarise, err);
}

rr_status rr_store_close(rr_store *store, rr_summariser *summarise, rr_error *err) {
    rr_status status = detach(store, err);
    if (status == RR_OK && summarise && store->ranks.rank == 0 && !store->known.finished)
        status = conclude(store, summarise, err);
    status = rr_group_agree(&store->ranks, status, err);
    destroy(store);
    return status;
}
