#include "sweep/queue.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"

enum { TAG_REPORT, TAG_GRANT };

/* A leader waits half of this for each batch, and every waking takes time from rank 0's own fit. */
static const struct timespec NAP = {.tv_nsec = 3000000};

struct rr_queue {
    MPI_Comm comm;
    int rank;
    rr_agenda *agenda;
    rr_progress *progress;
    pthread_mutex_t books; /* Guards the two above. */
    enum { SERVES_NOBODY, SERVES_BY_THREAD, SERVES_BY_HAND } service;
    pthread_t server;
    atomic_bool closing;
};

static void answer(rr_queue *queue, const rr_check_in *report, rr_grant *grant) {
    pthread_mutex_lock(&queue->books);
    rr_agenda_answer(queue->agenda, report, grant);
    if (queue->progress) rr_progress_show(queue->progress, rr_agenda_tally(queue->agenda));
    pthread_mutex_unlock(&queue->books);
}

/* A probe that finds nothing may still bring a message in, which only the next one sees. */
static bool report_waits(const rr_queue *queue, MPI_Status *from) {
    int found = 0;
    for (int probe = 0; probe < 2 && !found; probe++)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG_REPORT, queue->comm, &found, from);
    return found;
}

static void answer_waiting(rr_queue *queue) {
    for (MPI_Status from; report_waits(queue, &from);) {
        rr_check_in report;
        rr_grant grant;
        MPI_Recv(&report, sizeof report, MPI_BYTE, from.MPI_SOURCE, TAG_REPORT, queue->comm,
                 MPI_STATUS_IGNORE);
        answer(queue, &report, &grant);
        const size_t bytes = offsetof(rr_grant, fits) + grant.count * sizeof *grant.fits;
        MPI_Send(&grant, (int)bytes, MPI_BYTE, from.MPI_SOURCE, TAG_GRANT, queue->comm);
    }
}

static void *serve(void *context) {
    rr_queue *queue = context;
    while (!queue->closing) {
        answer_waiting(queue);
        nanosleep(&NAP, nullptr);
    }
    return nullptr;
}

rr_queue *rr_queue_open(const rr_group *world, rr_agenda *agenda, rr_progress *progress) {
    rr_queue *queue = RR_NEW(rr_queue, 1);
    MPI_Comm_dup(world->comm, &queue->comm);
    queue->rank = world->rank;
    queue->agenda = agenda;
    queue->progress = progress;
    pthread_mutex_init(&queue->books, nullptr);
    if (world->rank == 0 && world->size > 1) {
        int level;
        MPI_Query_thread(&level);
        const bool threaded = level == MPI_THREAD_MULTIPLE &&
                              pthread_create(&queue->server, nullptr, serve, queue) == 0;
        queue->service = threaded ? SERVES_BY_THREAD : SERVES_BY_HAND;
    }
    return queue;
}

void rr_queue_tend(rr_queue *queue) {
    if (queue->service == SERVES_BY_HAND) answer_waiting(queue);
}

void rr_queue_exchange(rr_queue *queue, const rr_check_in *report, rr_grant *grant) {
    if (queue->rank == 0)
        answer(queue, report, grant);
    else
        MPI_Sendrecv(report, sizeof *report, MPI_BYTE, 0, TAG_REPORT, grant, sizeof *grant,
                     MPI_BYTE, 0, TAG_GRANT, queue->comm, MPI_STATUS_IGNORE);
}

/* A blocking barrier would keep idle ranks spinning, perhaps for hours. */
static void wait_for_all(rr_queue *queue) {
    MPI_Request barrier;
    MPI_Ibarrier(queue->comm, &barrier);
    for (int arrived = 0; MPI_Test(&barrier, &arrived, MPI_STATUS_IGNORE), !arrived;) {
        rr_queue_tend(queue);
        nanosleep(&NAP, nullptr);
    }
}

void rr_queue_close(rr_queue *queue) {
    wait_for_all(queue);
    queue->closing = true;
    if (queue->service == SERVES_BY_THREAD) pthread_join(queue->server, nullptr);
    pthread_mutex_destroy(&queue->books);
    MPI_Comm_free(&queue->comm);
    free(queue);
}
