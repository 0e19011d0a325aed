#include "store/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "store/head.h"

/* Above what HDF5 spends on the layout, and on one string beyond its bytes. */
enum { LAYOUT_BYTES = 256 << 10, STRING_BYTES = 64 };

static double row_bytes(const rr_schema *schema, rr_kind kind) {
    size_t bytes = 0;
    for (size_t j = 0; j < schema->count; j++) {
        const rr_stored_column *column = &schema->columns[j];
        if (column->kinds & kind)
            bytes += column->type == RR_STORED_TEXT ? STRING_BYTES : rr_stored_size(column->type);
    }
    return (double)bytes;
}

static double table_bytes(const rr_schema *schema, rr_kind kind, double rows) {
    return rows * (sizeof(int32_t) + row_bytes(schema, kind));
}

static double body_bytes(rr_kind kind, double fits, double entries) {
    return table_bytes(&rr_fit_schema, kind, fits) +
           fits * (row_bytes(&rr_span_schema, kind) + RR_REASON_BYTES) +
           entries * row_bytes(&rr_entry_schema, kind);
}

double rr_store_bytes(rr_kind kind, double curves, double configs, double fits, double entries) {
    return LAYOUT_BYTES + table_bytes(&rr_curve_schema, kind, curves) +
           table_bytes(&rr_config_schema, kind, configs) + body_bytes(kind, fits, entries);
}

static double text_bytes(const rr_schema *schema, size_t count, const char *rows) {
    size_t bytes = 0;
    for (size_t j = 0; j < schema->count; j++)
        for (size_t i = 0; schema->columns[j].type == RR_STORED_TEXT && i < count; i++)
            bytes += strlen(rr_cell_text(&schema->columns[j], rows + i * schema->row_size));
    return (double)bytes;
}

static double draft_bytes(rr_contents *contents, size_t pool) {
    double bytes = LAYOUT_BYTES + text_bytes(&rr_root_schema, 1, (char *)&contents->root) +
                   body_bytes(contents->kind, (double)rr_contents_fits(contents), (double)pool);
    for (int k = 0; k < RR_STORED_TABLES; k++) {
        const rr_stored_table table = rr_contents_table(contents, k);
        bytes += table_bytes(table.schema, contents->kind, (double)*table.count) +
                 text_bytes(table.schema, *table.count, *table.rows);
    }
    return bytes;
}

static rr_status reserve(const rr_draft *draft, double bytes, rr_error *err) {
    const int cause = bytes < 0x1p62 ? posix_fallocate(draft->descriptor, 0, (off_t)bytes) : EFBIG;
    if (cause)
        return RR_FAIL(err, RR_FAILED, "cannot reserve %.1f MB for %s: %s", bytes / 1e6,
                       draft->path, strerror(cause));
    return RR_OK;
}

static hid_t create_file(const char *path) {
    const hid_t access = rr_h5_access(), properties = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_obj_track_times(properties, false);
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, properties, access);
    H5Pclose(properties);
    H5Pclose(access);
    return file;
}

rr_status rr_draft_begin(const char *path, rr_contents *contents, size_t pool, rr_draft *draft,
                         rr_error *err) {
    *draft = (rr_draft){.path = path, .temporary = rr_format("%s.tmp", path)};
    unlink(draft->temporary);
    draft->descriptor = open(draft->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (draft->descriptor < 0) return rr_h5_write_failed(draft->temporary, err);

    /* HDF5 does not survive a full disk, so the space is tried before it starts, and reserved again
     * after it has emptied the file. */
    const double bytes = draft_bytes(contents, pool);
    RR_CHECK(reserve(draft, bytes, err));
    const hid_t file = draft->body.file = create_file(draft->temporary);
    RR_CHECK(reserve(draft, bytes, err));

    const rr_kind kind = contents->kind;
    const size_t fits = rr_contents_fits(contents);
    errno = 0;
    if (file > 0 && rr_head_create(file, contents) &&
        rr_sheet_create(file, &rr_fit_schema, kind, fits) &&
        rr_sheet_create(file, &rr_span_schema, kind, fits) &&
        rr_sheet_create(file, &rr_entry_schema, kind, pool) &&
        rr_sheet_create_reasons(file, fits, !contents->root.finished) &&
        rr_body_open(file, kind, (size_t)contents->root.replicates, &draft->body))
        return RR_OK;
    return rr_h5_write_failed(path, err);
}

rr_status rr_update_statistics(const char *path, rr_summariser *summarise, rr_error *err) {
    rr_file *file;
    RR_CHECK(rr_file_open(path, &file, err));
    rr_status status = summarise(file, err);
    /* The contents outlive the reader, since HDF5 will not write a file that it has open to read.
     */
    rr_contents contents = *rr_file_contents(file);
    *rr_file_contents(file) = (rr_contents){};
    rr_file_close(file);
    errno = 0;
    if (status == RR_OK && !rr_head_update(path, &contents)) status = rr_h5_write_failed(path, err);
    rr_contents_free(&contents);
    return status;
}

/* Gives back what was reserved beyond the end of the file. */
static bool close_and_trim(rr_draft *draft) {
    hsize_t size;
    return H5Fflush(draft->body.file, H5F_SCOPE_LOCAL) >= 0 &&
           H5Fget_filesize(draft->body.file, &size) >= 0 &&
           ftruncate(draft->descriptor, (off_t)size) == 0 && rr_body_close(&draft->body);
}

/* Makes a rename last. Some file systems cannot sync a directory, and need not. */
static void sync_directory(const char *path) {
    char *copy = rr_format("%s", path);
    const int directory = open(dirname(copy), O_RDONLY | O_CLOEXEC);
    free(copy);
    if (directory < 0) return;
    fsync(directory);
    close(directory);
}

rr_status rr_draft_commit(rr_draft *draft, rr_summariser *summarise, rr_error *err) {
    errno = 0;
    if (!close_and_trim(draft)) return rr_h5_write_failed(draft->path, err);
    if (summarise) RR_CHECK(rr_update_statistics(draft->temporary, summarise, err));
    struct stat old;
    if (stat(draft->path, &old) == 0) fchmod(draft->descriptor, old.st_mode);
    if (fsync(draft->descriptor) != 0 || rename(draft->temporary, draft->path) != 0)
        return rr_h5_write_failed(draft->path, err);
    sync_directory(draft->path);
    return RR_OK;
}

void rr_draft_end(rr_draft *draft) {
    rr_body_close(&draft->body);
    if (draft->descriptor >= 0) {
        unlink(draft->temporary);
        close(draft->descriptor);
    }
    free(draft->temporary);
}
