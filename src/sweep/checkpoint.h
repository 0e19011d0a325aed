/* The saved states of long fits: one file per fit, in a directory beside the result file. */
#ifndef RR_SWEEP_CHECKPOINT_H
#define RR_SWEEP_CHECKPOINT_H

#include <stdint.h>

#include "estimate/group.h"

typedef struct rr_checkpoints rr_checkpoints;

/* Collective. Rank 0 lists the directory once, so that a fit without a checkpoint costs the file
 * system nothing. `key` stands for the sweep's content. */
rr_checkpoints *rr_checkpoints_open(const rr_group *world, const char *result_path, uint64_t key);
/* Local, as are the rest. */
void rr_checkpoints_close(rr_checkpoints *checkpoints);

/* The state, for the caller to free. nullptr if there is none; also, with a note on stderr, if it
 * is damaged or comes from another sweep, group size, instruction set or version. */
void *rr_checkpoint_load(const rr_checkpoints *checkpoints, size_t fit, int ranks, size_t *size);
/* The old state stays until the new one is whole on disk. */
rr_status rr_checkpoint_save(rr_checkpoints *checkpoints, size_t fit, int ranks, const void *state,
                             size_t size, rr_error *err);
void rr_checkpoint_discard(const rr_checkpoints *checkpoints, size_t fit);

/* Removes every checkpoint of a result file, and their directory. */
void rr_checkpoints_remove(const char *result_path);

#endif
