/* What a sweep will take, worked out before any fit. */
#ifndef RR_SWEEP_PLAN_H
#define RR_SWEEP_PLAN_H

#include "estimate/group.h"
#include "input/sweep.h"
#include "sweep/agenda.h"

/* Collective. rr_sweep_load, with rank 0 alone reading the file. Free the sweep whatever the
 * status. */
rr_status rr_sweep_share(const rr_group *world, const char *path, const char *const *overrides,
                         size_t override_count, rr_sweep *sweep, rr_error *err);

/* Everything below is Local. */

/* Says on stderr how many curves the grid makes impossible, if any. */
void rr_note_skipped(const rr_sweep *sweep);

typedef struct {
    int ranks;         /* Of the job. */
    int ranks_per_fit; /* 0 for the default. */
    int shard, shards;
} rr_layout;

/* Reads "I/N" into the layout; nullptr stands for the whole sweep. */
rr_status rr_parse_shard(const char *text, rr_layout *layout, rr_error *err);

typedef struct {
    const rr_sweep *sweep; /* Borrowed. */
    rr_layout layout;
    rr_demand *demands; /* [configurations] */
    /* Over the shard's fits. */
    size_t fits;
    double seconds, entries;
} rr_plan;

/* Free the plan whatever the status. */
rr_status rr_plan_create(const rr_sweep *sweep, const rr_layout *layout, rr_plan *plan,
                         rr_error *err);
void rr_plan_free(rr_plan *plan);

/* One fit with its drawing and measuring: core-seconds, and the bytes of a whole process. */
rr_cost rr_plan_cost(const rr_plan *plan, size_t curve, double n, int ranks);
rr_cost rr_plan_config_cost(const rr_plan *plan, size_t config);
/* How many of a configuration's fits are in the shard. */
size_t rr_plan_fits_of(const rr_plan *plan, size_t config);
/* The entries to set aside in a new file. */
double rr_plan_room(const rr_plan *plan);
/* Of the result file with so many entries. */
double rr_plan_file_bytes(const rr_plan *plan, double entries);
/* Of the running file and its packed copy together. */
double rr_plan_disk_bytes(const rr_plan *plan);

#endif
