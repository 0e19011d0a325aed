/* The HDF5 datasets behind a user's table. Private to the store. */
#ifndef RR_STORE_DATASET_PARTS_H
#define RR_STORE_DATASET_PARTS_H

#include "store/dataset.h"
#include "store/h5.h"

/* One dataset: a vector, a matrix or a vector of records. */
typedef struct {
    char *name;
    hid_t dataset, type; /* The type of an element in memory. */
    size_t rows, width;  /* Elements per row. */
    size_t fields;       /* Of an element; 1 unless it is a record. */
    double missing;      /* netCDF's _FillValue, or NaN. */
} rr_dataset_part;

struct rr_dataset_parts {
    char *path;
    hid_t file;
    size_t count, capacity;
    rr_dataset_part *items;
};

/* Sets the parts of the open file's table, which have one number of rows. *whole tells a lone
 * dataset from a group. */
rr_status rr_dataset_find(struct rr_dataset_parts *parts, const char *object, bool *whole,
                          rr_error *err);
void rr_dataset_drop_parts(struct rr_dataset_parts *parts);

#endif
