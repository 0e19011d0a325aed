/* What the construction of a sweep and that of a block share. */
#ifndef RR_SWEEP_CONSTRUCTION_JOB_H
#define RR_SWEEP_CONSTRUCTION_JOB_H

#include "sweep/construction.h"
#include "sweep/drive.h"

/* Local. The network's size, and what the search for its sup error found. */
void rr_record_construction(const rr_construction *built, rr_fit_row *row);

/* Collective. rr_drive, if the disk has room. It sets the file's path, shard and key; `content` is
 * the key of what is built. */
rr_status rr_drive_construction(const rr_group *world, rr_job job, uint64_t content,
                                const rr_construction_options *options, rr_error *err);

#endif
