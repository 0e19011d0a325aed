/* A user's table in an HDF5 file. Everything here is Local and needs no MPI_Init. */
#ifndef RR_STORE_DATASET_H
#define RR_STORE_DATASET_H

#include <stddef.h>

#include "base/status.h"

typedef struct {
    size_t rows;
    int columns;
    char **names;                   /* [columns], or nullptr if the file gives none. */
    struct rr_dataset_parts *parts; /* Private. */
} rr_dataset;

bool rr_is_hdf5(const char *path);

/* `object` names a matrix, a compound dataset, or a group of datasets of one length; nullptr stands
 * for the file's only table. Close the dataset whatever the status. */
rr_status rr_dataset_open(const char *path, const char *object, rr_dataset *dataset, rr_error *err);
/* Both arrays are [count][columns]. A cell of text has NaN for its number, and the caller frees its
 * text; other cells have nullptr. After a failure there is nothing to free. */
rr_status rr_dataset_read(const rr_dataset *dataset, size_t first, size_t count, double *numbers,
                          char **texts, rr_error *err);
void rr_dataset_close(rr_dataset *dataset);

#endif
