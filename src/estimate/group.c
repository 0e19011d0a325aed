#include "estimate/group.h"

#include <limits.h>

#include "base/memory.h"

/* MPI counts in int, so long arrays go in pieces. */
enum { PIECE = 1 << 26 };

rr_group rr_group_of(MPI_Comm comm) {
    rr_group group = {.comm = comm};
    MPI_Comm_rank(comm, &group.rank);
    MPI_Comm_size(comm, &group.size);
    return group;
}

static void reduce(const rr_group *group, void *values, size_t count, size_t size,
                   MPI_Datatype type, MPI_Op op) {
    if (group->size == 1) return;
    for (size_t at = 0; at < count; at += PIECE)
        MPI_Allreduce(MPI_IN_PLACE, (char *)values + at * size, (int)RR_MIN(count - at, PIECE),
                      type, op, group->comm);
}

void rr_group_sum(const rr_group *group, double *values, size_t count) {
    reduce(group, values, count, sizeof *values, MPI_DOUBLE, MPI_SUM);
}

void rr_group_sum_floats(const rr_group *group, float *values, size_t count) {
    reduce(group, values, count, sizeof *values, MPI_FLOAT, MPI_SUM);
}

void rr_group_max(const rr_group *group, double *values, size_t count) {
    reduce(group, values, count, sizeof *values, MPI_DOUBLE, MPI_MAX);
}

double rr_group_total(const rr_group *group, double value) {
    rr_group_sum(group, &value, 1);
    return value;
}

void rr_group_broadcast(const rr_group *group, void *bytes, size_t size) {
    if (group->size == 1) return;
    for (size_t at = 0; at < size; at += PIECE)
        MPI_Bcast((char *)bytes + at, (int)RR_MIN(size - at, PIECE), MPI_BYTE, 0, group->comm);
}

rr_status rr_group_agree(const rr_group *group, rr_status local, rr_error *err) {
    if (group->size == 1) return local;
    int first = local == RR_OK ? INT_MAX : group->rank, code = (int)local;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, group->comm);
    if (first == INT_MAX) return local;
    MPI_Bcast(&code, 1, MPI_INT, first, group->comm);
    MPI_Bcast(err->text, (int)sizeof err->text, MPI_CHAR, first, group->comm);
    return code == RR_OK ? RR_FAILED : (rr_status)code;
}
