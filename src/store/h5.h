/* Opening files, attributes and runs of rows, in HDF5's terms. Private to the store. A function
 * that yields bool says whether it succeeded; its caller knows what to tell the user. */
#ifndef RR_STORE_H5_H
#define RR_STORE_H5_H

#include <hdf5.h>

#include "base/status.h"
#include "store/schema.h"

/* The access properties of every result file. It also silences HDF5's own error messages. */
hid_t rr_h5_access(void);
/* With the serial driver; negative on failure. */
hid_t rr_h5_open(const char *path, unsigned flags);
/* Closes an identifier of any kind, unless it is 0 or negative. */
bool rr_h5_close(hid_t id);
/* RR_FAILED, with errno as the cause if it is set. */
rr_status rr_h5_write_failed(const char *path, rr_error *err);

/* The caller closes it. */
hid_t rr_h5_type(rr_stored_type type);

/* A count of 0 makes a scalar. */
bool rr_h5_put(hid_t object, const char *name, rr_stored_type type, size_t count,
               const void *values);
bool rr_h5_put_text(hid_t object, const char *name, const char *text);
/* A scalar. The caller frees a text. */
bool rr_h5_get(hid_t object, const char *name, rr_stored_type type, void *value);

/* The rows of a dataset, or 0. */
size_t rr_h5_rows(hid_t dataset);
/* Selects rows of a dataspace of one or two dimensions, and yields their dataspace in memory. */
hid_t rr_h5_select(hid_t space, size_t first, size_t count);

#endif
