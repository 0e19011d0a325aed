/* Runs cmocka tests on four ranks, split into groups of 1, of 2, of 3 and 1, and of 4. */
#ifndef RR_TESTS_MPI_GROUPS_H
#define RR_TESTS_MPI_GROUPS_H

#include <cblas.h>
#include <stdlib.h>

#include "check.h"
#include "estimate/group.h"

static rr_group group_under_test;

/* A failed assertion ends the job, since the other ranks would wait for ever. */
static inline int run_in_groups(const struct CMUnitTest *tests, size_t count) {
    int failed = 0;
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    MPI_Init(nullptr, nullptr);
    openblas_set_num_threads(1);
    const rr_group world = rr_group_of(MPI_COMM_WORLD);
    for (int size = 1; size <= world.size; size++) {
        MPI_Comm comm;
        MPI_Comm_split(world.comm, world.rank / size, world.rank, &comm);
        group_under_test = rr_group_of(comm);
        failed += _cmocka_run_group_tests("groups", tests, count, nullptr, nullptr);
        MPI_Comm_free(&comm);
    }
    MPI_Finalize();
    return failed;
}

#endif
