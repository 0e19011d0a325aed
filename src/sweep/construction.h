/* Builds explicit networks into a result file, one fit per configuration. */
#ifndef RR_SWEEP_CONSTRUCTION_H
#define RR_SWEEP_CONSTRUCTION_H

#include "construct/catalogue.h"
#include "estimate/group.h"
#include "input/sweep.h"

typedef struct {
    const char *path;
    double memory; /* Bytes that one rank may use. */
    size_t points; /* Of each search for the sup error; 0 leaves it to the size. */
    /* Values layer by layer, in place of the sweep's. The counts are 0 where there are none. */
    int cell_count, precision_count;
    double cells[RR_MAX_LAYERS], precisions[RR_MAX_LAYERS];
} rr_construction_options;

/* Collective. The configurations are the sweep's curves by its n, cells and precisions, the last
 * changing fastest. All are checked before the file is touched. The statuses are rr_drive's. */
rr_status rr_construct_sweep(const rr_group *world, const rr_sweep *sweep,
                             const rr_construction_options *options, rr_error *err);

/* Collective. A file with one block as its only fit. */
rr_status rr_construct_block(const rr_group *world, const rr_block *block,
                             const rr_construction_options *options, rr_error *err);

#endif
