#include "store/sheet.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Bounds the scratch space of a transfer. */
enum { PIECE = 1 << 16 };

bool rr_sheet_open(hid_t file, const rr_schema *schema, rr_kind kind, rr_sheet *sheet) {
    *sheet = (rr_sheet){.schema = schema,
                        .datasets = RR_NEW(hid_t, schema->count),
                        .types = RR_NEW(hid_t, schema->count)};
    const hid_t group = H5Gopen2(file, schema->group, H5P_DEFAULT);
    bool ok = group > 0;
    for (size_t j = 0; ok && j < schema->count; j++) {
        if (!(schema->columns[j].kinds & kind) ||
            H5Lexists(group, schema->columns[j].name, H5P_DEFAULT) == 0)
            continue;
        sheet->columns++;
        sheet->types[j] = rr_h5_type(schema->columns[j].type);
        const hid_t dataset = H5Dopen2(group, schema->columns[j].name, H5P_DEFAULT);
        sheet->datasets[j] = dataset;
        if (dataset > 0 && !sheet->space) {
            sheet->space = H5Dget_space(dataset);
            sheet->rows = rr_h5_rows(dataset);
        }
        ok = dataset > 0 && rr_h5_rows(dataset) == sheet->rows;
    }
    rr_h5_close(group);
    return ok && H5Sget_simple_extent_ndims(sheet->space) == 1;
}

void rr_sheet_close(rr_sheet *sheet) {
    for (size_t j = 0; sheet->schema && j < sheet->schema->count; j++) {
        rr_h5_close(sheet->datasets[j]);
        rr_h5_close(sheet->types[j]);
    }
    rr_h5_close(sheet->space);
    free(sheet->datasets);
    free(sheet->types);
    *sheet = (rr_sheet){};
}

static void copy_cells(char *to, size_t to_stride, const char *from, size_t from_stride,
                       size_t count, size_t size) {
    /* Two loops, so that each copy has a constant size and is inlined. */
    if (size == 8)
        for (size_t i = 0; i < count; i++) memcpy(to + i * to_stride, from + i * from_stride, 8);
    else
        for (size_t i = 0; i < count; i++) memcpy(to + i * to_stride, from + i * from_stride, 4);
}

static bool read_piece(const rr_sheet *sheet, hid_t memory, size_t count, char *rows, void *cells) {
    const rr_schema *schema = sheet->schema;
    for (size_t j = 0; j < schema->count; j++) {
        if (!sheet->datasets[j]) continue;
        const size_t size = rr_stored_size(schema->columns[j].type);
        if (H5Dread(sheet->datasets[j], sheet->types[j], memory, sheet->space, H5P_DEFAULT, cells) <
            0)
            return false;
        copy_cells(rows + schema->columns[j].offset, schema->row_size, cells, size, count, size);
    }
    return true;
}

static bool write_piece(const rr_sheet *sheet, hid_t memory, size_t count, const char *rows,
                        void *cells, bool checked_too) {
    const rr_schema *schema = sheet->schema;
    for (size_t j = schema->count; j-- > 0;) {
        const rr_stored_column *column = &schema->columns[j];
        if (!sheet->datasets[j] || (column->checked && !checked_too)) continue;
        const size_t size = rr_stored_size(column->type);
        if (column->type == RR_STORED_TEXT)
            for (size_t i = 0; i < count; i++)
                ((const char **)cells)[i] = rr_cell_text(column, rows + i * schema->row_size);
        else
            copy_cells(cells, size, rows + column->offset, schema->row_size, count, size);
        if (H5Dwrite(sheet->datasets[j], sheet->types[j], memory, sheet->space, H5P_DEFAULT,
                     cells) < 0)
            return false;
    }
    return true;
}

/* Reads into `to`, or writes `from`. */
static bool transfer(const rr_sheet *sheet, size_t first, size_t count, char *to, const char *from,
                     bool checked_too) {
    void *cells = rr_resize(nullptr, RR_MIN(count, PIECE), sizeof(double));
    bool ok = first <= sheet->rows && count <= sheet->rows - first;
    for (size_t at = 0; ok && at < count; at += PIECE) {
        const size_t length = RR_MIN(count - at, PIECE), skip = at * sheet->schema->row_size;
        const hid_t memory = rr_h5_select(sheet->space, first + at, length);
        ok = to ? read_piece(sheet, memory, length, to + skip, cells)
                : write_piece(sheet, memory, length, from + skip, cells, checked_too);
        H5Sclose(memory);
    }
    free(cells);
    return ok;
}

bool rr_sheet_read(const rr_sheet *sheet, size_t first, size_t count, void *rows) {
    return transfer(sheet, first, count, rows, nullptr, true);
}

bool rr_sheet_write(const rr_sheet *sheet, size_t first, size_t count, const void *rows) {
    return transfer(sheet, first, count, nullptr, rows, true);
}

bool rr_sheet_write_unchecked(const rr_sheet *sheet, const void *rows) {
    return transfer(sheet, 0, sheet->rows, nullptr, rows, false);
}
