/* Finds the table in a user's HDF5 file. */
#include <hdf5_hl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "store/dataset_parts.h"

typedef struct rr_dataset_parts part_list;

/* Holds two rows of chunks, so that reading by blocks of rows unpacks each chunk once. */
static hid_t reopen_with_cache(hid_t place, const char *name, hid_t dataset, size_t row_bytes) {
    const hid_t layout = H5Dget_create_plist(dataset), access = H5Pcreate(H5P_DATASET_ACCESS);
    hsize_t chunk[2];
    if (H5Pget_layout(layout) == H5D_CHUNKED && H5Pget_chunk(layout, 2, chunk) > 0) {
        H5Pset_chunk_cache(access, 10007, 2 * chunk[0] * row_bytes, 1);
        H5Dclose(dataset);
        dataset = H5Dopen2(place, name, access);
    }
    H5Pclose(access);
    H5Pclose(layout);
    return dataset;
}

/* False for an object that cannot be part of a table. */
static bool add_part(part_list *parts, hid_t place, const char *name) {
    const hid_t dataset = H5Dopen2(place, name, H5P_DEFAULT);
    if (dataset < 0) return false;
    const hid_t space = H5Dget_space(dataset), stored = H5Dget_type(dataset);
    hsize_t extent[H5S_MAX_RANK] = {0, 1};
    const int rank = H5Sget_simple_extent_dims(space, extent, nullptr);
    const bool records = H5Tget_class(stored) == H5T_COMPOUND;
    const bool fits = rank == 1 || (rank == 2 && !records);
    if (fits) {
        const char *slash = strrchr(name, '/');
        rr_dataset_part part = {.name = rr_format("%s", slash ? slash + 1 : name),
                                .type = H5Tget_native_type(stored, H5T_DIR_ASCEND),
                                .rows = extent[0],
                                .width = extent[1],
                                .fields = records ? (size_t)H5Tget_nmembers(stored) : 1};
        if (!rr_h5_get(dataset, "_FillValue", RR_STORED_REAL, &part.missing)) part.missing = NAN;
        part.dataset = reopen_with_cache(place, name, dataset, part.width * H5Tget_size(stored));
        parts->items = rr_reserve(parts->items, &parts->capacity, parts->count + 1, sizeof part);
        parts->items[parts->count++] = part;
    } else {
        H5Dclose(dataset);
    }
    H5Tclose(stored);
    H5Sclose(space);
    return fits;
}

void rr_dataset_drop_parts(part_list *parts) {
    for (size_t i = 0; i < parts->count; i++) {
        rr_h5_close(parts->items[i].dataset);
        rr_h5_close(parts->items[i].type);
        free(parts->items[i].name);
    }
    free(parts->items);
    parts->items = nullptr;
    parts->count = parts->capacity = 0;
}

static herr_t add_member(hid_t group, const char *name, const H5L_info_t *, void *parts) {
    const hid_t dataset = H5Dopen2(group, name, H5P_DEFAULT);
    const bool data = dataset > 0 && H5DSis_scale(dataset) <= 0; /* A scale only labels an axis. */
    rr_h5_close(dataset);
    if (data) add_part(parts, group, name);
    return 0;
}

/* In the order of their creation, if the group kept it; else by name. */
static void add_members(part_list *parts, hid_t group) {
    const hid_t properties = H5Gget_create_plist(group);
    unsigned tracked = 0;
    H5Pget_link_creation_order(properties, &tracked);
    H5Pclose(properties);
    H5Literate(group, tracked ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, nullptr,
               add_member, parts);
}

static bool is_wide(const rr_dataset_part *part) {
    return part->width * part->fields > 1;
}

/* The first part whose length is not that of the first; nullptr if there is none. */
static const rr_dataset_part *odd_part(const part_list *parts) {
    for (size_t i = 1; i < parts->count; i++)
        if (parts->items[i].rows != parts->items[0].rows) return &parts->items[i];
    return nullptr;
}

/* The tables of a file. */
typedef struct {
    size_t count;
    rr_text names; /* With ", " between them. */
} census;

static void count_table(census *found, const char *group, const char *member) {
    rr_text_add(&found->names, "%s/%s%s%s", found->count++ ? ", " : "", group,
                *group && *member ? "/" : "", member);
}

/* A group is one table if it is vectors of one length, with at most one matrix: two matrices are
 * more often two samples. */
static void survey_group(hid_t group, const char *name, census *found) {
    part_list members = {};
    add_members(&members, group);
    size_t wide = 0;
    for (size_t i = 0; i < members.count; i++) wide += is_wide(&members.items[i]);
    if (H5Aexists(group, "pandas_type") > 0 ||
        (members.count > wide && wide <= 1 && !odd_part(&members)) || (members.count && !wide))
        count_table(found, name, "");
    else
        for (size_t i = 0; i < members.count; i++)
            if (is_wide(&members.items[i])) count_table(found, name, members.items[i].name);
    rr_dataset_drop_parts(&members);
}

static herr_t survey_link(hid_t file, const char *name, const H5L_info_t *link, void *found) {
    const hid_t group = link->type == H5L_TYPE_HARD ? H5Gopen2(file, name, H5P_DEFAULT) : -1;
    if (group > 0) survey_group(group, name, found);
    rr_h5_close(group);
    return 0;
}

static census survey_file(hid_t file) {
    census found = {};
    const hid_t root = H5Gopen2(file, "/", H5P_DEFAULT);
    survey_group(root, "", &found);
    rr_h5_close(root);
    H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, survey_link, &found);
    return found;
}

static rr_status open_object(part_list *parts, const char *object, bool *whole, rr_error *err) {
    *whole = add_part(parts, parts->file, object);
    const hid_t group = *whole ? H5I_INVALID_HID : H5Gopen2(parts->file, object, H5P_DEFAULT);
    const bool by_pandas = group > 0 && H5Aexists(group, "pandas_type") > 0;
    if (group > 0) add_members(parts, group);
    rr_h5_close(group);
    if (by_pandas)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "%s: %s is in the private layout of pandas' to_hdf; use to_csv instead",
                       parts->path, object);
    const rr_dataset_part *odd = odd_part(parts);
    if (odd)
        return RR_FAIL(err, RR_BAD_INPUT, "%s: in %s, '%s' has %zu rows but '%s' has %zu",
                       parts->path, object, parts->items->name, parts->items->rows, odd->name,
                       odd->rows);
    return RR_OK;
}

rr_status rr_dataset_find(part_list *parts, const char *object, bool *whole, rr_error *err) {
    if (object) RR_CHECK(open_object(parts, object, whole, err));
    if (parts->count) return RR_OK;
    const census found = survey_file(parts->file);
    rr_status status = RR_BAD_INPUT;
    if (!found.count)
        rr_error_set(err, "%s holds no table: no matrix, no records and no group of vectors",
                     parts->path);
    else if (object)
        rr_error_set(err, "%s has no table '%s'; it has %s", parts->path, object,
                     found.names.chars);
    else if (found.count > 1)
        rr_error_set(err, "%s holds %zu tables, so name one: %s", parts->path, found.count,
                     found.names.chars);
    else
        status = open_object(parts, found.names.chars, whole, err);
    free(found.names.chars);
    return status;
}
