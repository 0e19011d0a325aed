/* One rank's work between the opening of the queue and its closing. */
#ifndef RR_SWEEP_SHIFT_H
#define RR_SWEEP_SHIFT_H

#include "sweep/checkpoint.h"
#include "sweep/drive.h"
#include "sweep/queue.h"

typedef struct {
    size_t fit;
    rr_fit_row row;
    rr_network network;
    char *reason;
} rr_finished;

/* A leader's fits that are finished and not yet in the file. {0} is empty. */
typedef struct {
    size_t count, capacity;
    rr_finished *fits;
    int64_t entries;
} rr_outbox;

/* Local. Empties it. */
void rr_outbox_free(rr_outbox *outbox);

/* The group that a rank belongs to while it runs the fits of one size. */
typedef struct {
    size_t count;
    rr_group *groups; /* Largest first. A size at which the rank is left over is missing. */
} rr_teams;

/* Collective. A group is a run of consecutive ranks, so that it stays on one node if it can. */
rr_teams rr_teams_form(const rr_group *world, const rr_workload *workload);
void rr_teams_free(rr_teams *teams);

typedef struct {
    const rr_job *job;
    const rr_teams *teams;
    rr_store *store;
    rr_queue *queue;
    rr_checkpoints *checkpoints;
    rr_outbox *outbox;
    /* A leader checks in at least this often: so a stop reaches a rank that got no signal. */
    double check_in_seconds;
} rr_shift;

/* Collective over each of the rank's groups in turn. Runs fits until there are none or the queue
 * halts. What found no room in the pool stays in the outbox. A failure, which is this rank's alone,
 * halts the others. */
rr_status rr_shift_work(const rr_shift *shift, rr_error *err);

#endif
