/* The costs of messages behind the scaling model of docs/cluster.md.
 *   mpirun -n 2 [--mca btl tcp,self] bench_messages
 * MPI starts without threads, so that rank 0 serves the queue without its naps. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "sweep/queue.h"

enum { REPEATS = 20000, BATCH = 25 };

static void time_queue(const rr_group *world) {
    const rr_demand demand = {rr_batch_seconds(world->size) / BATCH, 1};
    const rr_workload workload = {1, (size_t)2 * REPEATS * BATCH, &demand};
    bool *wanted = memset(RR_NEW(bool, workload.replicates), true, workload.replicates);
    rr_agenda *agenda = rr_agenda_create(&workload, wanted, world->size, 0, 0);
    rr_queue *queue = rr_queue_open(world, agenda, nullptr);
    const rr_check_in report = {.ranks = 1, .done = 1, .forecast = 1, .seconds = 1};
    rr_grant grant;
    const double began = rr_seconds();
    for (int i = 0; i < REPEATS && world->rank == 1; i++) rr_queue_exchange(queue, &report, &grant);
    if (world->rank == 1)
        printf("exchange with the queue, for %zu fits: %.2f us\n", grant.count,
               1e6 * (rr_seconds() - began) / REPEATS);
    while (world->rank == 0 && rr_agenda_tally(agenda).done < REPEATS) rr_queue_tend(queue);
    rr_queue_close(queue);
    rr_agenda_destroy(agenda);
    free(wanted);
}

static void time_allreduce(const rr_group *world, size_t count) {
    float *values = RR_NEW(float, count);
    const double began = rr_seconds();
    for (int i = 0; i < REPEATS; i++) rr_group_sum_floats(world, values, count);
    if (world->rank == 1)
        printf("allreduce of %zu floats: %.2f us\n", count, 1e6 * (rr_seconds() - began) / REPEATS);
    free(values);
}

int main(void) {
    MPI_Init(nullptr, nullptr);
    const rr_group world = rr_group_of(MPI_COMM_WORLD);
    if (world.size > 1) {
        time_queue(&world);
        time_allreduce(&world, 200);
        time_allreduce(&world, 2000);
    } else {
        fputs("usage: mpirun -n 2 bench_messages\n", stderr);
    }
    MPI_Finalize();
    return world.size < 2;
}
