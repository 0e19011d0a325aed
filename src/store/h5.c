#include "store/h5.h"

#include <errno.h>
#include <string.h>

hid_t rr_h5_access(void) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    /* Later formats mark a file as open, and a killed writer would leave it so. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    /* We lock a file of our own (lock.h), and let readers in during a run. */
    H5Pset_file_locking(access, false, true);
    /* A buffer could serve a reader bytes older than the flag that vouches for them. */
    H5Pset_sieve_buf_size(access, 0);
    return access;
}

hid_t rr_h5_open(const char *path, unsigned flags) {
    const hid_t access = rr_h5_access();
    const hid_t file = H5Fopen(path, flags, access);
    H5Pclose(access);
    return file;
}

bool rr_h5_close(hid_t id) {
    return id <= 0 || H5Idec_ref(id) >= 0;
}

rr_status rr_h5_write_failed(const char *path, rr_error *err) {
    return RR_FAIL(err, RR_FAILED, "cannot write %s: %s", path, strerror(errno ? errno : EIO));
}

hid_t rr_h5_type(rr_stored_type type) {
    if (type == RR_STORED_REAL) return H5Tcopy(H5T_NATIVE_DOUBLE);
    if (type == RR_STORED_LONG) return H5Tcopy(H5T_NATIVE_INT64);
    if (type != RR_STORED_TEXT) return H5Tcopy(H5T_NATIVE_INT32);
    /* Strings of a fixed length crash netCDF 4.9.0. */
    const hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, H5T_VARIABLE);
    H5Tset_cset(text, H5T_CSET_UTF8);
    return text;
}

bool rr_h5_put(hid_t object, const char *name, rr_stored_type type, size_t count,
               const void *values) {
    const hsize_t length = count;
    const hid_t space = count ? H5Screate_simple(1, &length, nullptr) : H5Screate(H5S_SCALAR);
    const hid_t stored = rr_h5_type(type);
    const hid_t attribute = H5Acreate2(object, name, stored, space, H5P_DEFAULT, H5P_DEFAULT);
    const bool written = attribute > 0 && H5Awrite(attribute, stored, values) >= 0;
    H5Tclose(stored);
    H5Sclose(space);
    return rr_h5_close(attribute) && written;
}

bool rr_h5_put_text(hid_t object, const char *name, const char *text) {
    return rr_h5_put(object, name, RR_STORED_TEXT, 0, &text);
}

bool rr_h5_get(hid_t object, const char *name, rr_stored_type type, void *value) {
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    if (attribute < 0) return false;
    const hid_t space = H5Aget_space(attribute), stored = rr_h5_type(type);
    const bool read =
        H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, stored, value) >= 0;
    H5Tclose(stored);
    rr_h5_close(space);
    H5Aclose(attribute);
    return read;
}

size_t rr_h5_rows(hid_t dataset) {
    hsize_t extent[H5S_MAX_RANK] = {};
    const hid_t space = H5Dget_space(dataset);
    H5Sget_simple_extent_dims(space, extent, nullptr);
    rr_h5_close(space);
    return extent[0];
}

hid_t rr_h5_select(hid_t space, size_t first, size_t count) {
    hsize_t start[H5S_MAX_RANK] = {first}, extent[H5S_MAX_RANK];
    const int rank = H5Sget_simple_extent_dims(space, extent, nullptr);
    extent[0] = count;
    H5Sselect_hyperslab(space, H5S_SELECT_SET, start, nullptr, extent, nullptr);
    return H5Screate_simple(rank, extent, nullptr);
}
