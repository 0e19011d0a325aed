/* Takes a sweep from its first fit to its closed file, whatever a fit consists of. */
#ifndef RR_SWEEP_DRIVE_H
#define RR_SWEEP_DRIVE_H

#include "estimate/fit.h"
#include "store/store.h"
#include "sweep/agenda.h"

typedef struct {
    size_t fit;
    const rr_group *group;
    const rr_watch *watch; /* For rr_request; work that cannot stop midway ignores it. */
} rr_task;

/* Collective over the task's group, with the same status on each rank. The row arrives blank and
 * the network empty; the driver takes both from the group's rank 0, frees the network, and sets
 * status, ranks and seconds. RR_STOPPED leaves the fit pending. Any other failure is recorded with
 * row->failure and the message, and the sweep goes on. */
typedef rr_status rr_worker(const void *context, const rr_task *task, rr_fit_row *row,
                            rr_network *network, rr_error *err);

typedef struct {
    rr_store_request file;
    rr_workload workload;
    rr_worker *work;
    const void *context;
    double checkpoint_seconds; /* Between saves of a long fit; 0 saves only on stopping. */
} rr_job;

/* Collective. Opens or resumes the file, runs its pending fits, shows the progress and closes it.
 * RR_STOPPED if a stop (stop.h) left fits pending; RR_FAILED if every fit failed. `failed` may be
 * nullptr; else it gets the file's number of failed fits. */
rr_status rr_drive(const rr_group *world, const rr_job *job, size_t *failed, rr_error *err);

#endif
