/* Lays out datasets so that h5py, xarray, netCDF and R all read them. */
#include <hdf5_hl.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "store/sheet.h"

static hid_t require_group(hid_t file, const char *name) {
    if (H5Lexists(file, name, H5P_DEFAULT) > 0) return H5Gopen2(file, name, H5P_DEFAULT);
    const hid_t properties = H5Pcreate(H5P_GROUP_CREATE);
    /* Readers then list the columns in the order of their table. */
    H5Pset_link_creation_order(properties, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    H5Pset_obj_track_times(properties, false);
    const hid_t group = H5Gcreate2(file, name, H5P_DEFAULT, properties, H5P_DEFAULT);
    H5Pclose(properties);
    return group;
}

/* Contiguous, so that a write to a reserved dataset changes no metadata. */
static hid_t create_dataset(hid_t group, const char *name, hid_t type, int rank,
                            const hsize_t *extent, bool reserve) {
    const hid_t space = H5Screate_simple(rank, extent, nullptr);
    const hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_alloc_time(properties, reserve ? H5D_ALLOC_TIME_EARLY : H5D_ALLOC_TIME_LATE);
    H5Pset_obj_track_times(properties, false);
    const hid_t dataset =
        H5Dcreate2(group, name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
    H5Pclose(properties);
    H5Sclose(space);
    return dataset;
}

static bool write_indices(hid_t scale, size_t rows) {
    int32_t indices[RR_FIT_BLOCK];
    const hid_t space = H5Dget_space(scale);
    bool ok = true;
    for (size_t first = 0; ok && first < rows; first += RR_FIT_BLOCK) {
        const size_t count = RR_MIN(rows - first, RR_FIT_BLOCK);
        for (size_t i = 0; i < count; i++) indices[i] = (int32_t)(first + i);
        const hid_t memory = rr_h5_select(space, first, count);
        ok = H5Dwrite(scale, H5T_NATIVE_INT32, memory, space, H5P_DEFAULT, indices) >= 0;
        H5Sclose(memory);
    }
    H5Sclose(space);
    return ok;
}

/* Holds 0, 1, 2, ... or, unless `numbered`, no values: netCDF knows those by their label. */
static hid_t create_scale(hid_t group, const char *name, hsize_t rows, bool numbered) {
    const hid_t scale = create_dataset(group, name, H5T_NATIVE_INT32, 1, &rows, numbered);
    char *bare = rr_format("This is a netCDF dimension but not a netCDF variable.%10llu", rows);
    const bool ok =
        scale > 0 && H5DSset_scale(scale, numbered ? name : bare) >= 0 &&
        rr_h5_put_text(scale, "description", numbered ? "Index, from 0" : "A dimension only") &&
        (!numbered || write_indices(scale, rows));
    free(bare);
    if (!ok) rr_h5_close(scale);
    return ok ? scale : H5I_INVALID_HID;
}

/* The CF convention for codes. */
static bool put_meanings(hid_t dataset, const rr_stored_column *column) {
    const bool bits = column->type == RR_STORED_BITS;
    int32_t values[31];
    size_t count = 0;
    for (const char *blank = column->meanings; blank; blank = strchr(blank + 1, ' '), count++)
        values[count] = bits ? 1 << count : (int32_t)count;
    return rr_h5_put(dataset, bits ? "flag_masks" : "flag_values", RR_STORED_INT, count, values) &&
           rr_h5_put_text(dataset, "flag_meanings", column->meanings);
}

static bool create_column(hid_t group, hid_t scale, const rr_stored_column *column, hsize_t rows) {
    const hid_t type = rr_h5_type(column->type);
    const hid_t dataset = create_dataset(group, column->name, type, 1, &rows, true);
    const bool ok = dataset > 0 && H5DSattach_scale(dataset, scale, 0) >= 0 &&
                    rr_h5_put_text(dataset, "description", column->description) &&
                    (!column->meanings || put_meanings(dataset, column));
    H5Tclose(type);
    return rr_h5_close(dataset) && ok;
}

bool rr_sheet_create(hid_t file, const rr_schema *schema, rr_kind kind, size_t rows) {
    const hid_t group = require_group(file, schema->group);
    const bool numbered = schema != &rr_span_schema && schema != &rr_entry_schema;
    const hid_t scale = create_scale(group, schema->dimension, rows, numbered);
    bool ok = scale > 0;
    for (size_t j = 0; ok && j < schema->count; j++)
        if (schema->columns[j].kinds & kind)
            ok = create_column(group, scale, &schema->columns[j], rows);
    ok = rr_h5_close(scale) && ok;
    return rr_h5_close(group) && ok;
}

bool rr_sheet_create_reasons(hid_t file, size_t fits, bool reserve) {
    const hsize_t extent[2] = {fits, RR_REASON_BYTES};
    const hid_t group = require_group(file, "failures");
    const hid_t rows = create_scale(group, "fit", extent[0], false);
    const hid_t bytes = create_scale(group, "byte", extent[1], false);
    const hid_t dataset = create_dataset(group, "reason", H5T_NATIVE_UINT8, 2, extent, reserve);
    bool ok = dataset > 0 && H5DSattach_scale(dataset, rows, 0) >= 0 &&
              H5DSattach_scale(dataset, bytes, 1) >= 0 &&
              rr_h5_put_text(dataset, "description", "Why the fit failed: UTF-8, padded with 0");
    const hid_t opened[] = {dataset, bytes, rows, group};
    for (size_t i = 0; i < RR_COUNT(opened); i++) ok = rr_h5_close(opened[i]) && ok;
    return ok;
}
