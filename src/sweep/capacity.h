/* Whether a plan fits the machine. RR_BAD_INPUT says what it needs and what would help. */
#ifndef RR_SWEEP_CAPACITY_H
#define RR_SWEEP_CAPACITY_H

#include "sweep/plan.h"

/* Local. The bytes that this job may use on this node: its memory, or less under a container's or
 * SLURM's limit. */
double rr_node_memory(void);
/* Collective. An equal share of them. */
double rr_memory_per_rank(const rr_group *world);

/* Collective. Checks the largest fits that one node may hold at the same time. */
rr_status rr_check_memory(const rr_group *world, const rr_plan *plan, rr_error *err);
/* Collective. A file that exists has its space already. `advice` follows "make room, or". */
rr_status rr_check_space(const rr_group *world, const char *path, double bytes, const char *advice,
                         rr_error *err);

#endif
