#include "store/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "store/body.h"
#include "store/checksum.h"
#include "store/dataset.h"
#include "store/guard.h"
#include "store/head.h"

/* Entries are read ahead, since the next fit's network usually follows this one's. */
enum { WINDOW = 4096 };

struct rr_file {
    char *path;
    rr_contents contents;
    rr_body body;
    rr_entry *window;
    size_t window_start, window_count;
};

static rr_status corrupted(const char *path, rr_error *err) {
    return RR_FAIL(err, RR_FAILED, "%s is truncated or corrupted", path);
}

static rr_status check_signature(const char *path, rr_error *err) {
    struct stat about;
    if (stat(path, &about) != 0 || access(path, R_OK) != 0)
        return RR_FAIL(err, RR_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(about.st_mode))
        return RR_FAIL(err, RR_BAD_INPUT, "%s is not a regular file", path);
    if (!rr_is_hdf5(path))
        return RR_FAIL(err, RR_BAD_INPUT, "%s is not a relurate result file: it is %s", path,
                       about.st_size ? "not HDF5" : "empty");
    return RR_OK;
}

static rr_status check_format(hid_t handle, const char *path, rr_error *err) {
    const htri_t marked = handle > 0 ? H5Aexists(handle, "format") : -1;
    const htri_t versioned = marked > 0 ? H5Aexists(handle, "format_version") : marked;
    if (versioned == 0)
        return RR_FAIL(err, RR_BAD_INPUT, "%s is an HDF5 file, but not a relurate result file",
                       path);
    int32_t format;
    if (versioned < 0 || !rr_h5_get(handle, "format_version", RR_STORED_INT, &format))
        return corrupted(path, err);
    if (format != RR_FORMAT_VERSION)
        return RR_FAIL(err, RR_BAD_INPUT, "%s has format %d, and this relurate reads format %d",
                       path, format, RR_FORMAT_VERSION);
    return RR_OK;
}

typedef struct {
    const char *path;
    rr_file **opened;
    rr_error *err;
    rr_status status;
} opening;

static void open_file(void *context) {
    opening *attempt = context;
    const char *path = attempt->path;
    rr_error *err = attempt->err;
    rr_file *file = RR_NEW(rr_file, 1);
    rr_contents *contents = &file->contents;
    file->path = rr_format("%s", path);
    const hid_t handle = file->body.file = rr_h5_open(path, H5F_ACC_RDONLY);
    rr_status status = check_format(handle, path, err);
    if (status == RR_OK &&
        !(rr_head_read(handle, contents) &&
          rr_body_open(handle, contents->kind, (size_t)contents->root.replicates, &file->body) &&
          file->body.fits.rows == rr_contents_fits(contents) &&
          file->body.fits.columns == (size_t)contents->root.fit_columns))
        status = corrupted(path, err);
    const char *version = contents->root.version;
    if (status == RR_FAILED && version && strverscmp(version, RELURATE_VERSION) > 0)
        rr_error_set(err, "%s, or needs the later relurate %.20s that wrote it", err->text,
                     version);
    if (status == RR_OK)
        *attempt->opened = file;
    else
        rr_file_close(file);
    attempt->status = status;
}

rr_status rr_file_open(const char *path, rr_file **opened, rr_error *err) {
    *opened = nullptr;
    RR_CHECK(check_signature(path, err));
    opening attempt = {.path = path, .opened = opened, .err = err};
    return rr_guard_read(path, open_file, &attempt) ? attempt.status : corrupted(path, err);
}

void rr_file_close(rr_file *file) {
    if (!file) return;
    rr_body_close(&file->body);
    rr_contents_free(&file->contents);
    free(file->window);
    free(file->path);
    free(file);
}

const char *rr_file_path(const rr_file *file) {
    return file->path;
}

rr_contents *rr_file_contents(rr_file *file) {
    return &file->contents;
}

size_t rr_file_pool_size(const rr_file *file) {
    return file->body.pool.rows;
}

rr_status rr_file_read_fits(rr_file *file, size_t first, size_t count, rr_fit_row *rows,
                            rr_error *err) {
    /* During a run, these rows may own entries written since the window was read. */
    file->window_count = 0;
    return rr_body_read_rows(&file->body, first, count, rows) ? RR_OK : corrupted(file->path, err);
}

rr_status rr_file_each_fit_in(rr_file *file, size_t first, size_t end, rr_fit_visitor *visit,
                              void *context, rr_error *err) {
    rr_fit_row *rows = RR_NEW(rr_fit_row, RR_MIN(end - first, RR_FIT_BLOCK));
    rr_status status = RR_OK;
    for (size_t at = first; at < end; at += RR_FIT_BLOCK) {
        const size_t count = RR_MIN(end - at, RR_FIT_BLOCK);
        RR_TRY(rr_file_read_fits(file, at, count, rows, err));
        for (size_t i = 0; i < count; i++) RR_TRY(visit(context, at + i, &rows[i], err));
    }
done:
    free(rows);
    return status;
}

rr_status rr_file_each_fit(rr_file *file, rr_fit_visitor *visit, void *context, rr_error *err) {
    return rr_file_each_fit_in(file, 0, file->body.fits.rows, visit, context, err);
}

rr_status rr_file_each_entry(rr_file *file, const rr_fit_row *row, rr_entry_visitor *visit,
                             void *context, rr_error *err) {
    if (!file->window) file->window = RR_NEW(rr_entry, WINDOW);
    const size_t start = (size_t)row->start, end = start + (size_t)row->count;
    for (size_t at = start; at < end;) {
        if (at < file->window_start || at >= file->window_start + file->window_count) {
            file->window_start = at;
            file->window_count = RR_MIN(file->body.pool.rows - at, WINDOW);
            if (!rr_sheet_read(&file->body.pool, at, file->window_count, file->window))
                return corrupted(file->path, err);
        }
        const size_t count = RR_MIN(end, file->window_start + file->window_count) - at;
        RR_CHECK(visit(context, at - start, count, file->window + (at - file->window_start), err));
        at += count;
    }
    return RR_OK;
}

typedef struct {
    uint64_t sum;
    const rr_fit_row *row;
    rr_network *net; /* nullptr for the checksum alone. */
} assembly;

/* Within the shape that the row states, so that a damaged index cannot ask for memory. */
static bool in_shape(const assembly *whole, const rr_entry *entry) {
    const int64_t neurons = RR_MAX(whole->row->width, whole->row->count);
    const int64_t inputs = entry->layer == 0 ? whole->net->width[0] : neurons;
    return entry->layer >= 0 && entry->layer < whole->net->depth && entry->row >= 0 &&
           entry->row < neurons && entry->column >= RR_BIAS && entry->column < inputs;
}

static rr_status assemble(void *context, size_t before, size_t count, const rr_entry *entries,
                          rr_error *) {
    assembly *whole = context;
    whole->sum += rr_hash_entries(before, count, entries);
    for (size_t i = 0; whole->net && i < count; i++) {
        const rr_entry *entry = &entries[i];
        if (in_shape(whole, entry)) {
            rr_network_add(whole->net, entry->layer, entry->row, entry->column, entry->value);
        } else {
            rr_network_free(whole->net);
            *whole->net = (rr_network){};
            whole->net = nullptr;
        }
    }
    return RR_OK;
}

rr_status rr_file_read_network(rr_file *file, size_t fit, const rr_fit_row *row, rr_network *net,
                               bool *intact, rr_error *err) {
    enum { DEEPEST = 1 << 24 };
    const rr_contents *contents = &file->contents;
    const size_t pool = file->body.pool.rows, config = fit / file->body.replicates;
    *intact = false;
    if (net) *net = (rr_network){};
    if ((size_t)row->start > pool || (size_t)row->count > pool - (size_t)row->start) return RR_OK;

    assembly whole = {rr_hash_fit(contents->kind, row), row, nullptr};
    if (net && rr_fit_has_network(row) && row->depth < DEEPEST) {
        *net = rr_network_create(contents->curves[contents->configs[config].curve].d, row->depth);
        net->width[net->depth] = 1; /* The zero function has no entry to say so. */
        whole.net = net;
    }
    RR_CHECK(rr_file_each_entry(file, row, assemble, &whole, err));
    *intact = rr_checksum(whole.sum) == row->checksum && (size_t)row->config == config &&
              (size_t)row->replicate == fit % file->body.replicates;
    return RR_OK;
}

rr_status rr_file_read_reason(rr_file *file, size_t fit, char reason[RR_REASON_BYTES],
                              rr_error *err) {
    return rr_body_read_reason(&file->body, fit, reason) ? RR_OK : corrupted(file->path, err);
}
