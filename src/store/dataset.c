#include "store/dataset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "store/dataset_parts.h"

enum { MOST_COLUMNS = 1000000, LONGEST_LEVEL = 256 };

bool rr_is_hdf5(const char *path) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    return H5Fis_hdf5(path) > 0;
}

static bool has_records(const rr_dataset_part *part) {
    return H5Tget_class(part->type) == H5T_COMPOUND;
}

/* The caller closes it. */
static hid_t field_type(const rr_dataset_part *part, size_t field) {
    return has_records(part) ? H5Tget_member_type(part->type, (unsigned)field)
                             : H5Tcopy(part->type);
}

/* h5py stores a Boolean as an enumeration. Any other enumeration is a factor, and so is text. */
static bool is_number(hid_t type) {
    const H5T_class_t class = H5Tget_class(type);
    if (class == H5T_ENUM)
        return H5Tget_nmembers(type) == 2 && H5Tget_member_index(type, "TRUE") >= 0;
    return class == H5T_INTEGER || class == H5T_FLOAT;
}

static char *cell_text(hid_t type, const char *cell) {
    if (H5Tget_class(type) == H5T_ENUM) {
        char level[LONGEST_LEVEL];
        return rr_format("%s", H5Tenum_nameof(type, cell, level, sizeof level) < 0 ? "" : level);
    }
    if (H5Tis_variable_str(type) > 0) {
        const char *text;
        memcpy(&text, cell, sizeof text);
        return rr_format("%s", text ? text : "");
    }
    size_t length = strnlen(cell, H5Tget_size(type));
    while (length && cell[length - 1] == ' ') length--; /* Fortran pads with blanks. */
    return rr_format("%.*s", (int)length, cell);
}

/* The names in a matrix's attribute, if it has one. */
static rr_status read_names(const char *path, const rr_dataset_part *part, char **names,
                            rr_error *err) {
    static const char *const keys[] = {"columns", "column_names", "names", "colnames"};
    hid_t attribute = H5I_INVALID_HID;
    for (size_t k = 0; attribute < 0 && k < RR_COUNT(keys); k++)
        attribute = H5Aopen(part->dataset, keys[k], H5P_DEFAULT);
    if (attribute < 0) return RR_OK;
    const hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
    const size_t count = (size_t)H5Sget_simple_extent_npoints(space), size = H5Tget_size(type);
    char *cells = rr_alloc(count, size);
    rr_status status = RR_OK;
    if (H5Tget_class(type) == H5T_STRING && count != part->width) {
        status = RR_FAIL(err, RR_BAD_INPUT, "%s: '%s' has %zu names for %zu columns%s", path,
                         part->name, count, part->width,
                         count == part->rows ? "; it seems to be stored transposed" : "");
    } else if (H5Tget_class(type) == H5T_STRING && H5Aread(attribute, type, cells) >= 0) {
        for (size_t k = 0; k < count; k++) names[k] = cell_text(type, cells + k * size);
        H5Dvlen_reclaim(type, space, H5P_DEFAULT, cells);
    }
    free(cells);
    H5Sclose(space);
    H5Tclose(type);
    H5Aclose(attribute);
    return status;
}

/* A lone matrix has only the names in its attribute. */
static rr_status name_columns(const char *path, const rr_dataset_part *part, bool lone,
                              char **names, rr_error *err) {
    if (has_records(part)) {
        for (size_t f = 0; f < part->fields; f++) {
            char *name = H5Tget_member_name(part->type, (unsigned)f);
            names[f] = rr_format("%s", name);
            H5free_memory(name);
        }
        return RR_OK;
    }
    RR_CHECK(read_names(path, part, names, err));
    for (size_t k = 0; !lone && k < part->width; k++)
        if (!names[k])
            names[k] = part->width == 1 ? rr_format("%s", part->name)
                                        : rr_format("%s%zu", part->name, k + 1);
    return RR_OK;
}

static rr_status check_types(const char *path, const rr_dataset_part *part, char *const *names,
                             rr_error *err) {
    for (size_t f = 0; f < part->fields; f++) {
        const hid_t type = field_type(part, f);
        const H5T_class_t class = H5Tget_class(type);
        const bool known = is_number(type) || class == H5T_STRING || class == H5T_ENUM;
        rr_h5_close(type);
        if (!known)
            return RR_FAIL(err, RR_BAD_INPUT, "%s: the cells of '%s' are neither numbers nor text",
                           path, has_records(part) ? names[f] : part->name);
    }
    return RR_OK;
}

rr_status rr_dataset_open(const char *path, const char *object, rr_dataset *dataset,
                          rr_error *err) {
    struct rr_dataset_parts *parts = RR_NEW(struct rr_dataset_parts, 1);
    *dataset = (rr_dataset){.parts = parts};
    parts->path = rr_format("%s", path);
    const hid_t access = rr_h5_access();
    H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST);
    parts->file = H5Fopen(path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    if (parts->file < 0)
        return RR_FAIL(err, RR_BAD_INPUT, "cannot open %s: it is truncated, corrupted or in use",
                       path);
    bool lone;
    RR_CHECK(rr_dataset_find(parts, object, &lone, err));

    double columns = 0;
    for (size_t i = 0; i < parts->count; i++)
        columns += (double)parts->items[i].width * (double)parts->items[i].fields;
    if (columns < 1 || columns > MOST_COLUMNS)
        return RR_FAIL(err, RR_BAD_INPUT, "%s: the table has %.0f columns; it may have 1 to %d",
                       path, columns, MOST_COLUMNS);
    dataset->rows = parts->items->rows;
    dataset->columns = (int)columns;
    char **names = dataset->names = RR_NEW(char *, (size_t)columns);
    for (const rr_dataset_part *part = parts->items; part < parts->items + parts->count; part++) {
        RR_CHECK(name_columns(path, part, lone, names, err));
        RR_CHECK(check_types(path, part, names, err));
        names += part->width * part->fields;
    }
    if (!dataset->names[0]) {
        free(dataset->names);
        dataset->names = nullptr;
    }
    return RR_OK;
}

/* Some rows of the table, from the first column of one part or field on. */
typedef struct {
    size_t rows, stride;
    double *numbers;
    char **texts;
} block;

static bool spread_field(const rr_dataset_part *part, size_t field, const char *elements,
                         block to) {
    const hid_t type = field_type(part, field);
    const size_t step = H5Tget_size(part->type), size = H5Tget_size(type);
    const size_t count = to.rows * part->width;
    if (has_records(part)) elements += H5Tget_member_offset(part->type, (unsigned)field);
    double *values = nullptr;
    bool ok = true;
    if (is_number(type)) {
        values = rr_resize(nullptr, count, RR_MAX(size, sizeof(double)));
        for (size_t k = 0; k < count; k++)
            memcpy((char *)values + k * size, elements + k * step, size);
        ok = H5Tconvert(type, H5T_NATIVE_DOUBLE, count, values, nullptr, H5P_DEFAULT) >= 0;
    }
    for (size_t i = 0, k = 0; ok && i < to.rows; i++)
        for (size_t at = i * to.stride + field; k < (i + 1) * part->width; k++, at++) {
            to.numbers[at] = !values || values[k] == part->missing ? NAN : values[k];
            if (!values) to.texts[at] = cell_text(type, elements + k * step);
        }
    free(values);
    H5Tclose(type);
    return ok;
}

static bool read_part(const rr_dataset_part *part, size_t first, block to) {
    const hid_t space = H5Dget_space(part->dataset), memory = rr_h5_select(space, first, to.rows);
    char *elements = rr_alloc(to.rows * part->width, H5Tget_size(part->type));
    bool ok = H5Dread(part->dataset, part->type, memory, space, H5P_DEFAULT, elements) >= 0;
    for (size_t f = 0; ok && f < part->fields; f++) ok = spread_field(part, f, elements, to);
    if (H5Tdetect_class(part->type, H5T_STRING) > 0)
        H5Dvlen_reclaim(part->type, memory, H5P_DEFAULT, elements);
    free(elements);
    H5Sclose(memory);
    H5Sclose(space);
    return ok;
}

rr_status rr_dataset_read(const rr_dataset *dataset, size_t first, size_t count, double *numbers,
                          char **texts, rr_error *err) {
    const struct rr_dataset_parts *parts = dataset->parts;
    const size_t columns = (size_t)dataset->columns;
    memset(texts, 0, count * columns * sizeof *texts);
    block to = {count, columns, numbers, texts};
    for (const rr_dataset_part *part = parts->items; part < parts->items + parts->count; part++) {
        if (!read_part(part, first, to)) {
            for (size_t k = 0; k < count * columns; k++) free(texts[k]);
            return RR_FAIL(err, RR_BAD_INPUT,
                           "%s: cannot read '%s': it is damaged, or packed with a filter that this "
                           "HDF5 lacks, such as lzf",
                           parts->path, part->name);
        }
        to.numbers += part->width * part->fields;
        to.texts += part->width * part->fields;
    }
    return RR_OK;
}

void rr_dataset_close(rr_dataset *dataset) {
    for (int j = 0; dataset->names && j < dataset->columns; j++) free(dataset->names[j]);
    free(dataset->names);
    if (dataset->parts) {
        rr_dataset_drop_parts(dataset->parts);
        rr_h5_close(dataset->parts->file);
        free(dataset->parts->path);
        free(dataset->parts);
    }
    *dataset = (rr_dataset){};
}
