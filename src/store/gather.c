#include "store/gather.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "store/checksum.h"
#include "store/draft.h"

typedef struct {
    const char *key;
    int64_t n, config;
} config_name;

static config_name name_config(const rr_contents *contents, size_t config) {
    const rr_config_row *row = &contents->configs[config];
    return (config_name){contents->curves[row->curve].key, row->n, (int64_t)config};
}

static int compare_names(const void *left, const void *right) {
    const config_name *a = left, *b = right;
    const int order = strcmp(a->key, b->key);
    return order ? order : (a->n > b->n) - (a->n < b->n);
}

static int64_t *match_configs(const rr_contents *contents, const rr_contents *old) {
    config_name *names = RR_NEW(config_name, old->config_count);
    for (size_t c = 0; c < old->config_count; c++) names[c] = name_config(old, c);
    qsort(names, old->config_count, sizeof *names, compare_names);
    int64_t *matches = RR_NEW(int64_t, contents->config_count);
    for (size_t c = 0; c < contents->config_count; c++) {
        const config_name name = name_config(contents, c);
        const config_name *found =
            bsearch(&name, names, old->config_count, sizeof *names, compare_names);
        matches[c] = found ? found->config : -1;
    }
    free(names);
    return matches;
}

static rr_file *source_file(const rr_gather *gather, size_t source) {
    return source < gather->file_count ? gather->files[source] : gather->old;
}

/* The fit's place in a source, or -1. */
static int64_t locate(const rr_gather *gather, size_t source, size_t fit) {
    if (source < gather->file_count) return (int64_t)fit;
    const size_t replicates = (size_t)gather->contents->root.replicates;
    const int64_t config = gather->old_config[fit / replicates];
    const int64_t replicate = (int64_t)(fit % replicates);
    const int64_t old_replicates = rr_file_contents(gather->old)->root.replicates;
    return config >= 0 && replicate < old_replicates ? config * old_replicates + replicate : -1;
}

/* Reads what a source holds of a block of fits, by runs; the other rows are pending. */
static rr_status read_block(const rr_gather *gather, size_t source, size_t first, size_t count,
                            rr_fit_row *rows, rr_error *err) {
    for (size_t i = 0, run; i < count; i += run) {
        const int64_t place = locate(gather, source, first + i);
        run = 1;
        rows[i].status = RR_FIT_PENDING;
        if (place < 0) continue;
        while (i + run < count && locate(gather, source, first + i + run) == place + (int64_t)run)
            run++;
        RR_CHECK(rr_file_read_fits(source_file(gather, source), (size_t)place, run, rows + i, err));
    }
    return RR_OK;
}

static bool keeps_network(const rr_gather *gather, size_t fit) {
    const rr_root_row *root = &gather->contents->root;
    return (int64_t)fit % root->replicates < root->keep_networks;
}

static rr_status survey_fit(rr_gather *gather, size_t source, size_t fit, const rr_fit_row *row,
                            rr_error *err) {
    rr_store_state *state = &gather->state;
    const bool old = source == gather->file_count;
    if (row->status == RR_FIT_PENDING || gather->status[fit] != RR_FIT_PENDING ||
        !rr_contents_owns(gather->contents, fit))
        return RR_OK;
    const bool lacks_network =
        keeps_network(gather, fit) && row->depth > 0 && !rr_fit_has_network(row);
    if (old && (row->status != RR_FIT_DONE || lacks_network)) return RR_OK;

    bool intact;
    RR_CHECK(rr_file_read_network(source_file(gather, source), (size_t)locate(gather, source, fit),
                                  row, nullptr, &intact, err));
    state->torn += !intact && !old;
    if (!intact) return RR_OK;
    gather->status[fit] = (unsigned char)row->status;
    gather->source[fit] = (uint16_t)source;
    if (keeps_network(gather, fit)) gather->entries += (size_t)row->count;
    if (source == 0 && row->count)
        state->pool_used = RR_MAX(state->pool_used, (size_t)(row->start + row->count));
    state->reused += old;
    state->done += row->status == RR_FIT_DONE;
    state->failed += row->status == RR_FIT_FAILED;
    return RR_OK;
}

rr_status rr_gather_survey(rr_gather *gather, rr_error *err) {
    const size_t fits = rr_contents_fits(gather->contents);
    gather->state.status = gather->status = RR_NEW(unsigned char, fits);
    gather->source = RR_NEW(uint16_t, fits);
    if (gather->file_count) gather->state.pool_size = rr_file_pool_size(gather->files[0]);
    if (gather->old)
        gather->old_config = match_configs(gather->contents, rr_file_contents(gather->old));

    rr_status status = RR_OK;
    rr_fit_row *rows = RR_NEW(rr_fit_row, RR_FIT_BLOCK);
    for (size_t source = 0; source < gather->file_count + (gather->old != nullptr); source++)
        for (size_t first = 0; first < fits; first += RR_FIT_BLOCK) {
            const size_t count = RR_MIN(fits - first, RR_FIT_BLOCK);
            RR_TRY(read_block(gather, source, first, count, rows, err));
            for (size_t i = 0; i < count; i++)
                RR_TRY(survey_fit(gather, source, first + i, &rows[i], err));
        }
    for (size_t fit = 0; fit < fits; fit++)
        gather->state.pending +=
            gather->status[fit] == RR_FIT_PENDING && rr_contents_owns(gather->contents, fit);
done:
    free(rows);
    return status;
}

enum { SPOOL = 1 << 15 };

/* The writing of the new file. */
typedef struct {
    const rr_gather *gather;
    rr_draft draft;
    rr_fit_row *rows, *read; /* [RR_FIT_BLOCK] */
    rr_entry *spool;         /* Entries on their way to the pool. */
    size_t written, held;
    uint64_t dropped; /* The hash of a network that is left behind. */
} copier;

static rr_status flush_spool(copier *copy, rr_error *err) {
    errno = 0;
    if (!rr_sheet_write(&copy->draft.body.pool, copy->written, copy->held, copy->spool))
        return rr_h5_write_failed(copy->draft.path, err);
    copy->written += copy->held;
    copy->held = 0;
    return RR_OK;
}

static rr_status spool_entries(void *context, size_t, size_t count, const rr_entry *entries,
                               rr_error *err) {
    copier *copy = context;
    for (size_t i = 0; i < count; i++) {
        if (copy->held == SPOOL) RR_CHECK(flush_spool(copy, err));
        copy->spool[copy->held++] = entries[i];
    }
    return RR_OK;
}

static rr_status drop_entries(void *context, size_t before, size_t count, const rr_entry *entries,
                              rr_error *) {
    ((copier *)context)->dropped += rr_hash_entries(before, count, entries);
    return RR_OK;
}

/* Moves a fit's network and reason, and fits its row, as the source has it, to the new file. */
static rr_status move_fit(copier *copy, size_t fit, rr_fit_row *row, rr_error *err) {
    const rr_gather *gather = copy->gather;
    const size_t start = copy->written + copy->held, source = gather->source[fit];
    const rr_contents *contents = gather->contents;
    const int32_t config = (int32_t)((int64_t)fit / contents->root.replicates);
    if (gather->status[fit] == RR_FIT_PENDING) {
        row->config = config;
        row->replicate = (int32_t)((int64_t)fit % contents->root.replicates);
        row->start = (int64_t)start;
        return RR_OK;
    }
    rr_file *file = source_file(gather, source);
    const bool keep = keeps_network(gather, fit);
    copy->dropped = 0;
    RR_CHECK(rr_file_each_entry(file, row, keep ? spool_entries : drop_entries, copy, err));
    row->start = (int64_t)start;
    if (!keep) row->count = 0;
    if (source == gather->file_count) {
        /* The checksum is amended, not taken anew, so that it still tells of damage in transit. */
        const uint64_t rest =
            (uint64_t)row->checksum - copy->dropped - rr_hash_fit(contents->kind, row);
        row->config = config;
        row->checksum = rr_checksum(rest + rr_hash_fit(contents->kind, row));
    }
    if (row->status != RR_FIT_FAILED) return RR_OK;
    char reason[RR_REASON_BYTES];
    RR_CHECK(rr_file_read_reason(file, fit, reason, err));
    return rr_body_write_reason(&copy->draft.body, fit, reason)
               ? RR_OK
               : rr_h5_write_failed(copy->draft.path, err);
}

static rr_status copy_block(copier *copy, size_t first, size_t count, rr_error *err) {
    const rr_gather *gather = copy->gather;
    rr_blank_rows(&rr_fit_schema, count, copy->rows);
    for (size_t source = 0; source <= gather->file_count; source++) {
        bool read = false;
        for (size_t i = 0; i < count; i++) {
            if (gather->status[first + i] == RR_FIT_PENDING || gather->source[first + i] != source)
                continue;
            if (!read) RR_CHECK(read_block(gather, source, first, count, copy->read, err));
            read = true;
            copy->rows[i] = copy->read[i];
        }
    }
    for (size_t i = 0; i < count; i++) RR_CHECK(move_fit(copy, first + i, &copy->rows[i], err));
    errno = 0;
    return rr_body_write_rows(&copy->draft.body, first, count, copy->rows)
               ? RR_OK
               : rr_h5_write_failed(copy->draft.path, err);
}

rr_status rr_gather_write(rr_gather *gather, const char *path, size_t room,
                          rr_summariser *summarise, rr_error *err) {
    const size_t fits = rr_contents_fits(gather->contents);
    gather->contents->root.finished = summarise && gather->state.pending == 0;
    gather->state.pool_used = gather->entries;
    gather->state.pool_size = gather->entries + room;
    copier copy = {.gather = gather,
                   .rows = RR_NEW(rr_fit_row, RR_FIT_BLOCK),
                   .read = RR_NEW(rr_fit_row, RR_FIT_BLOCK),
                   .spool = RR_NEW(rr_entry, SPOOL)};
    rr_status status;
    RR_TRY(rr_draft_begin(path, gather->contents, gather->state.pool_size, &copy.draft, err));
    for (size_t first = 0; first < fits; first += RR_FIT_BLOCK)
        RR_TRY(copy_block(&copy, first, RR_MIN(fits - first, RR_FIT_BLOCK), err));
    RR_TRY(flush_spool(&copy, err));
    RR_TRY(rr_draft_commit(&copy.draft, summarise, err));
done:
    rr_draft_end(&copy.draft);
    free(copy.rows);
    free(copy.read);
    free(copy.spool);
    return status;
}

void rr_gather_free(rr_gather *gather) {
    free(gather->status);
    free(gather->source);
    free(gather->old_config);
    *gather = (rr_gather){};
}
