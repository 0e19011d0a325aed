/* Carries the leaders' reports to the agenda on rank 0, and its grants back. A thread answers, so
 * rank 0 fits like any other. It uses plain messages: one-sided MPI stalls or fails across hosts.
 */
#ifndef RR_SWEEP_QUEUE_H
#define RR_SWEEP_QUEUE_H

#include "estimate/group.h"
#include "sweep/agenda.h"
#include "sweep/progress.h"

typedef struct rr_queue rr_queue;

/* Collective. Borrows the agenda and the progress display, which only rank 0 needs. */
rr_queue *rr_queue_open(const rr_group *world, rr_agenda *agenda, rr_progress *progress);
/* Local. One round trip. */
void rr_queue_exchange(rr_queue *queue, const rr_check_in *report, rr_grant *grant);
/* Local and cheap. Where MPI grants no threads, rank 0 answers in this call: make it often. */
void rr_queue_tend(rr_queue *queue);
/* Collective. Sleeps until every rank has finished. */
void rr_queue_close(rr_queue *queue);

#endif
