#include "sweep/capacity.h"

#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/phrase.h"

/* Infinite unless the text starts with a positive number. */
static double limit_in(const char *text) {
    const double value = text ? strtod(text, nullptr) : 0;
    return value > 0 ? value : INFINITY;
}

static double container_memory(void) {
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "r");
    if (!file) return INFINITY;
    char line[32];
    const double bytes = limit_in(fgets(line, sizeof line, file));
    fclose(file);
    return bytes;
}

double rr_node_memory(void) {
    const double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const double slurm_megabytes =
        fmin(limit_in(getenv("SLURM_MEM_PER_NODE")),
             limit_in(getenv("SLURM_MEM_PER_CPU")) * limit_in(getenv("SLURM_CPUS_ON_NODE")));
    return fmin(fmin(physical, container_memory()), slurm_megabytes * 0x1p20);
}

/* Collective. The ranks of this node; its communicator is already freed. */
static rr_group node_of(const rr_group *world) {
    MPI_Comm comm;
    MPI_Comm_split_type(world->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm);
    rr_group node = rr_group_of(comm);
    MPI_Comm_free(&node.comm);
    return node;
}

double rr_memory_per_rank(const rr_group *world) {
    return rr_node_memory() / node_of(world).size;
}

static double process_limit(int resource) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    return (double)limit.rlim_cur;
}

typedef struct {
    double bytes; /* Per rank. */
    size_t config;
} need;

static int larger_first(const void *left, const void *right) {
    const need *a = left, *b = right;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

/* The bytes of `ranks` ranks that run the plan's largest fits, and the largest of these. */
static double peak_bytes(const rr_plan *plan, int ranks, need *largest) {
    const size_t configs = rr_sweep_configs(plan->sweep);
    need *needs = RR_NEW(need, configs);
    for (size_t i = 0; i < configs; i++)
        needs[i] = (need){rr_plan_fits_of(plan, i) ? rr_plan_config_cost(plan, i).bytes : 0, i};
    qsort(needs, configs, sizeof *needs, larger_first);
    *largest = needs[0];
    double bytes = 0, idle = ranks;
    for (size_t i = 0; i < configs && idle > 0; i++) {
        const size_t config = needs[i].config;
        const double busy =
            fmin(idle, (double)rr_plan_fits_of(plan, config) * plan->demands[config].ranks);
        bytes += busy * needs[i].bytes;
        idle -= busy;
    }
    free(needs);
    return bytes;
}

static rr_status check_node(const rr_plan *plan, int ranks, rr_error *err) {
    need largest;
    const double peak = peak_bytes(plan, ranks, &largest), node = rr_node_memory();
    const double process = fmin(process_limit(RLIMIT_AS), process_limit(RLIMIT_DATA));
    if (peak <= node && largest.bytes <= process) return RR_OK;

    const rr_curve *curve = rr_config_curve(plan->sweep, largest.config);
    rr_error_set(err,
                 "%s: not enough memory: a fit at n = %.15g needs %s per rank in a group of %d",
                 curve->origin, rr_config_size(plan->sweep, largest.config),
                 rr_say_bytes(largest.bytes).text, plan->demands[largest.config].ranks);
    if (peak <= node)
        return RR_FAIL(err, RR_BAD_INPUT, "%s, and ulimit allows %s; raise it or --ranks-per-fit",
                       err->text, rr_say_bytes(process).text);
    return RR_FAIL(err, RR_BAD_INPUT,
                   "%s, so a node needs %s, and it has %s; use more nodes, fewer ranks per node "
                   "or a larger --ranks-per-fit",
                   err->text, rr_say_bytes(peak).text, rr_say_bytes(node).text);
}

rr_status rr_check_memory(const rr_group *world, const rr_plan *plan, rr_error *err) {
    const rr_group node = node_of(world);
    return rr_group_agree(world, node.rank == 0 ? check_node(plan, node.size, err) : RR_OK, err);
}

/* Infinite where it cannot tell: the store reports a directory that is missing. */
static double free_bytes_for(const char *path) {
    char *copy = rr_format("%s", path);
    struct statvfs disk;
    const bool known = statvfs(dirname(copy), &disk) == 0 && disk.f_blocks > 0;
    free(copy);
    return known ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
}

rr_status rr_check_space(const rr_group *world, const char *path, double bytes, const char *advice,
                         rr_error *err) {
    const bool is_new = world->rank == 0 && access(path, F_OK) != 0;
    const double available = is_new ? free_bytes_for(path) : INFINITY;
    rr_status status = RR_OK;
    if (bytes > available)
        status = RR_FAIL(
            err, RR_BAD_INPUT,
            "%s: not enough space on the disk: the file and its packed copy need %s, and %s "
            "is free; make room, or %s",
            path, rr_say_bytes(bytes).text, rr_say_bytes(available).text, advice);
    return rr_group_agree(world, status, err);
}
