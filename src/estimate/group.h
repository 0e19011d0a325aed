/* The ranks that share one fit. Everything here is Collective, and calls no MPI for a group of one.
 */
#ifndef RR_ESTIMATE_GROUP_H
#define RR_ESTIMATE_GROUP_H

#include <mpi.h>
#include <stddef.h>

#include "base/status.h"

typedef struct {
    MPI_Comm comm;
    int rank, size;
} rr_group;

#define RR_ALONE ((rr_group){MPI_COMM_SELF, 0, 1})

/* Local. Borrows the communicator. */
rr_group rr_group_of(MPI_Comm comm);

/* In place; every rank gets the same bits. */
void rr_group_sum(const rr_group *group, double *values, size_t count);
void rr_group_sum_floats(const rr_group *group, float *values, size_t count);
void rr_group_max(const rr_group *group, double *values, size_t count);
double rr_group_total(const rr_group *group, double value);
/* From rank 0. */
void rr_group_broadcast(const rr_group *group, void *bytes, size_t size);
/* Gives every rank the status and message of the lowest rank that is not RR_OK. */
rr_status rr_group_agree(const rr_group *group, rr_status local, rr_error *err);

#endif
