/* What the queue and the file cost: a sweep of made-up fits that each use a fixed processor time.
 *   mpirun -n 2 bench_overhead OUT.h5 [FITS [MILLISECONDS [ENTRIES]]]
 * All else counts as overhead: creating the file, waiting, the server thread, writing, packing. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "sweep/drive.h"

enum { CONFIGS = 10 };

typedef struct {
    size_t replicates;
    double seconds;
    int entries;
} load;

static double last_fit_ended;

static rr_status pretend(const void *context, const rr_task *task, rr_fit_row *row,
                         rr_network *network, rr_error *) {
    const load *fits = context;
    const double end = rr_cpu_seconds() + fits->seconds;
    *network = rr_network_create(fits->entries, 1);
    for (int j = 0; j < fits->entries; j++) rr_network_add(network, 0, 0, j, 0.5);
    row->risk = 1 + (double)(task->fit % 7);
    row->depth = 1;
    row->nonzeros = fits->entries;
    while (rr_cpu_seconds() < end) task->watch->poll(task->watch->context);
    last_fit_ended = rr_seconds();
    return RR_OK;
}

static rr_status describe(const void *context, rr_contents *contents, rr_error *) {
    const load *fits = context;
    *contents = rr_contents_create(RR_SWEEP_FILE, 1, CONFIGS);
    contents->root.replicates = contents->root.keep_networks = (int64_t)fits->replicates;
    contents->curves[0].d = fits->entries;
    for (int i = 0; i < CONFIGS; i++) contents->configs[i].n = 100 << i;
    return RR_OK;
}

static rr_status measure(const rr_group *world, const char *path, const load *fits, rr_error *err) {
    rr_demand demands[CONFIGS];
    for (int i = 0; i < CONFIGS; i++) demands[i] = (rr_demand){1, 1};
    const size_t count = CONFIGS * fits->replicates;
    const rr_job job = {.file = {.path = path,
                                 .shards = 1,
                                 .room = count * (size_t)fits->entries * 3 / 2,
                                 .describe = describe,
                                 .context = fits},
                        .workload = {CONFIGS, fits->replicates, demands},
                        .work = pretend,
                        .context = fits};
    MPI_Barrier(world->comm);
    const double began = rr_seconds();
    RR_CHECK(rr_drive(world, &job, nullptr, err));
    const double elapsed = rr_seconds() - began, finishing = rr_seconds() - last_fit_ended;
    const double lost = elapsed * world->size - (double)count * fits->seconds;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (world->rank != 0) return RR_OK;
    printf("%zu fits of %g ms and %d entries on %d ranks: %.3f s, the last %.3f s finishing\n"
           "overhead %.2f%%, %.1f us of core time per fit; rank 0 held %.0f MB\n",
           count, 1e3 * fits->seconds, fits->entries, world->size, elapsed, finishing,
           100 * lost / (elapsed * world->size), 1e6 * lost / (double)count,
           (double)usage.ru_maxrss / 1e3);
    unlink(path);
    return RR_OK;
}

int main(int argc, char **argv) {
    double values[] = {4000, 10, 100};
    for (int i = 2; i < argc && i < 5; i++) values[i - 2] = strtod(argv[i], nullptr);
    const load fits = {(size_t)values[0] / CONFIGS, values[1] / 1e3, (int)values[2]};
    if (argc < 2 || access(argv[1], F_OK) == 0 || !fits.replicates || fits.entries < 1) {
        fputs("usage: bench_overhead NEW.h5 [FITS [MILLISECONDS [ENTRIES]]]\n", stderr);
        return RR_BAD_INPUT;
    }
    int granted;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &granted);
    const rr_group world = rr_group_of(MPI_COMM_WORLD);
    rr_error err;
    const rr_status status = measure(&world, argv[1], &fits, &err);
    if (status != RR_OK && world.rank == 0) fprintf(stderr, "%s\n", err.text);
    MPI_Finalize();
    return (int)status;
}
