#include "store/head.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "store/checksum.h"
#include "store/guard.h"
#include "store/sheet.h"

static bool put_root(hid_t file, rr_contents *contents) {
    const int32_t format = RR_FORMAT_VERSION;
    const int64_t checksum = rr_checksum(rr_hash_contents(contents));
    bool ok = rr_h5_put_text(file, "format", "relurate") &&
              rr_h5_put(file, "format_version", RR_STORED_INT, 0, &format) &&
              rr_h5_put_text(file, "kind", rr_kind_name(contents->kind)) &&
              rr_h5_put(file, "checksum", RR_STORED_LONG, 0, &checksum);
    for (size_t j = 0; ok && j < rr_root_schema.count; j++) {
        const rr_stored_column *column = &rr_root_schema.columns[j];
        if (!(column->kinds & contents->kind)) continue;
        ok = column->type == RR_STORED_TEXT
                 ? rr_h5_put_text(file, column->name, rr_cell_text(column, &contents->root))
                 : rr_h5_put(file, column->name, column->type, 0,
                             (char *)&contents->root + column->offset);
    }
    return ok;
}

bool rr_head_create(hid_t file, rr_contents *contents) {
    contents->root.fit_columns = 0;
    for (size_t j = 0; j < rr_fit_schema.count; j++)
        contents->root.fit_columns += (rr_fit_schema.columns[j].kinds & contents->kind) != 0;
    bool ok = put_root(file, contents);
    for (int k = 0; ok && k < RR_STORED_TABLES; k++) {
        const rr_stored_table table = rr_contents_table(contents, k);
        if (!*table.count) continue;
        rr_sheet sheet = {};
        ok = rr_sheet_create(file, table.schema, contents->kind, *table.count) &&
             rr_sheet_open(file, table.schema, contents->kind, &sheet) &&
             rr_sheet_write(&sheet, 0, sheet.rows, *table.rows);
        rr_sheet_close(&sheet);
    }
    return ok;
}

static bool get_root(hid_t file, rr_contents *contents) {
    char *name = nullptr;
    if (!rr_h5_get(file, "kind", RR_STORED_TEXT, &name) || !name) return false;
    for (rr_kind kind = RR_SWEEP_FILE; kind <= RR_TABLE_FILE; kind <<= 1)
        if (!strcmp(name, rr_kind_name(kind))) contents->kind = kind;
    free(name);
    bool ok = contents->kind != 0;
    for (size_t j = 0; ok && j < rr_root_schema.count; j++) {
        const rr_stored_column *column = &rr_root_schema.columns[j];
        if (H5Aexists(file, column->name) != 0)
            ok = rr_h5_get(file, column->name, column->type,
                           (char *)&contents->root + column->offset);
    }
    return ok;
}

static bool read_table(hid_t file, rr_kind kind, rr_stored_table table) {
    if (H5Lexists(file, table.schema->group, H5P_DEFAULT) == 0) return true;
    rr_sheet sheet;
    bool ok = rr_sheet_open(file, table.schema, kind, &sheet);
    if (ok) {
        rr_guard_allow(sheet.rows);
        *table.count = sheet.rows;
        *table.rows = rr_alloc(sheet.rows, table.schema->row_size);
        rr_blank_rows(table.schema, sheet.rows, *table.rows);
        ok = rr_sheet_read(&sheet, 0, sheet.rows, *table.rows);
    }
    rr_sheet_close(&sheet);
    return ok;
}

bool rr_head_read(hid_t file, rr_contents *contents) {
    *contents = (rr_contents){.root.shards = 1};
    int64_t checksum;
    bool ok = get_root(file, contents) && rr_h5_get(file, "checksum", RR_STORED_LONG, &checksum);
    for (int k = 0; ok && k < RR_STORED_TABLES; k++)
        ok = read_table(file, contents->kind, rr_contents_table(contents, k));
    if (ok && contents->kind != RR_SWEEP_FILE)
        for (size_t i = 0; i < contents->curve_count; i++) contents->curves[i].baseline = -1;
    /* The allowance so far is that of the last table alone, which may be a small one. */
    rr_guard_allow(contents->config_count + contents->curve_count + contents->input_count);
    /* The shard is outside the checksum, and its readers divide by it and index with it. */
    ok = ok && contents->root.shard >= 0 && contents->root.shard < contents->root.shards;
    return ok && checksum == rr_checksum(rr_hash_contents(contents));
}

static bool update_sheet(hid_t file, const rr_schema *schema, rr_kind kind, const void *rows) {
    rr_sheet sheet;
    const bool ok =
        rr_sheet_open(file, schema, kind, &sheet) && rr_sheet_write_unchecked(&sheet, rows);
    rr_sheet_close(&sheet);
    return ok;
}

bool rr_head_update(const char *path, rr_contents *contents) {
    const hid_t file = rr_h5_open(path, H5F_ACC_RDWR);
    const bool ok = file > 0 &&
                    update_sheet(file, &rr_config_schema, contents->kind, contents->configs) &&
                    update_sheet(file, &rr_curve_schema, contents->kind, contents->curves);
    return rr_h5_close(file) && ok;
}
