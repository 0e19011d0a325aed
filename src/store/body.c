#include "store/body.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "kernels/dispatch.h"
#include "store/checksum.h"

bool rr_body_open(hid_t file, rr_kind kind, size_t replicates, rr_body *body) {
    *body = (rr_body){.file = file, .kind = kind, .replicates = replicates};
    if (file < 0) return false;
    body->reasons = H5Dopen2(file, "failures/reason", H5P_DEFAULT);
    return body->reasons > 0 && rr_sheet_open(file, &rr_fit_schema, kind, &body->fits) &&
           rr_sheet_open(file, &rr_span_schema, kind, &body->spans) &&
           rr_sheet_open(file, &rr_entry_schema, kind, &body->pool) &&
           body->spans.rows == body->fits.rows && body->spans.columns == rr_span_schema.count &&
           body->pool.columns == rr_entry_schema.count;
}

bool rr_body_close(rr_body *body) {
    rr_sheet_close(&body->fits);
    rr_sheet_close(&body->spans);
    rr_sheet_close(&body->pool);
    rr_h5_close(body->reasons);
    const bool closed = rr_h5_close(body->file);
    *body = (rr_body){};
    return closed;
}

bool rr_body_read_rows(const rr_body *body, size_t first, size_t count, rr_fit_row *rows) {
    rr_blank_rows(&rr_fit_schema, count, rows);
    return rr_sheet_read(&body->fits, first, count, rows) &&
           rr_sheet_read(&body->spans, first, count, rows);
}

bool rr_body_write_rows(const rr_body *body, size_t first, size_t count, const rr_fit_row *rows) {
    return rr_sheet_write(&body->spans, first, count, rows) &&
           rr_sheet_write(&body->fits, first, count, rows);
}

static bool transfer_reason(const rr_body *body, size_t fit, char *bytes, bool write) {
    const hid_t space = H5Dget_space(body->reasons), memory = rr_h5_select(space, fit, 1);
    const hid_t type = H5T_NATIVE_UINT8;
    const bool ok = H5Sget_simple_extent_npoints(memory) == RR_REASON_BYTES &&
                    (write ? H5Dwrite(body->reasons, type, memory, space, H5P_DEFAULT, bytes)
                           : H5Dread(body->reasons, type, memory, space, H5P_DEFAULT, bytes)) >= 0;
    rr_h5_close(memory);
    rr_h5_close(space);
    return ok;
}

bool rr_body_read_reason(const rr_body *body, size_t fit, char reason[RR_REASON_BYTES]) {
    const bool ok = transfer_reason(body, fit, reason, false);
    reason[RR_REASON_BYTES - 1] = '\0';
    return ok;
}

bool rr_body_write_reason(const rr_body *body, size_t fit, const char *reason) {
    char bytes[RR_REASON_BYTES] = {};
    size_t length = strnlen(reason, RR_REASON_BYTES - 1);
    while (length > 0 && (reason[length] & 0xC0) == 0x80) length--; /* Keep characters whole. */
    memcpy(bytes, reason, length);
    return transfer_reason(body, fit, bytes, true);
}

static rr_fit_row sealed_row(const rr_body *body, size_t fit, const rr_result *result,
                             size_t start) {
    const rr_network *net = result->network;
    rr_fit_row row = result->row;
    row.config = (int32_t)(fit / body->replicates);
    row.replicate = (int32_t)(fit % body->replicates);
    row.kernels = rr_code_of(RR_MEANINGS_kernels, rr_kernels_name());
    row.start = (int64_t)start;
    row.count = net ? (int64_t)net->count : 0;
    row.checksum = rr_checksum(rr_hash_fit(body->kind, &row) +
                               (net ? rr_hash_entries(0, net->count, net->entries) : 0));
    return row;
}

static bool write_networks(const rr_body *body, size_t count, const rr_result *results,
                           size_t start) {
    /* Small networks are gathered, since a write costs the same up to some thousand entries. */
    enum { GATHERED = 4096 };
    rr_entry *gathered = rr_resize(nullptr, GATHERED, sizeof *gathered);
    size_t held = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const rr_network *net = results[i].network;
        if (!net || !net->count) continue;
        if (held + net->count <= GATHERED) {
            memcpy(gathered + held, net->entries, net->count * sizeof *gathered);
            held += net->count;
            continue;
        }
        ok = rr_sheet_write(&body->pool, start, held, gathered) &&
             rr_sheet_write(&body->pool, start + held, net->count, net->entries);
        start += held + net->count;
        held = 0;
    }
    ok = ok && (!held || rr_sheet_write(&body->pool, start, held, gathered));
    free(gathered);
    return ok;
}

bool rr_body_write_results(const rr_body *body, size_t first, size_t count,
                           const rr_result *results, size_t start) {
    rr_fit_row *rows = RR_NEW(rr_fit_row, count);
    bool ok = write_networks(body, count, results, start);
    for (size_t i = 0; ok && i < count; i++) {
        rows[i] = sealed_row(body, first + i, &results[i], start);
        start += (size_t)rows[i].count;
        if (rows[i].status == RR_FIT_FAILED)
            ok = rr_body_write_reason(body, first + i, results[i].reason ? results[i].reason : "");
    }
    ok = ok && rr_body_write_rows(body, first, count, rows);
    free(rows);
    return ok;
}
