#include "cli/launch.h"

#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "store/guard.h"

static bool mpi_started;
static int world_rank, world_size = 1;

static void end_job(int status) {
    /* With no memory left, MPI_Abort itself can end in exit handlers that wait for other ranks. */
    alarm(2);
    if (world_size > 1) MPI_Abort(MPI_COMM_WORLD, status);
    _Exit(status);
}

/* NULL if no launcher started this process. */
static const char *launcher_rank(void) {
    static const char *const names[] = {"PMIX_RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK"};
    const char *rank = NULL;
    for (size_t i = 0; i < RR_COUNT(names) && !rank; i++) rank = getenv(names[i]);
    return rank;
}

void rr_launch(bool needs_mpi) {
    /* The ranks fill the cores already, and threads would change the order of summation. */
    openblas_set_num_threads(1);
    gsl_set_error_handler_off();
    /* A write past the file size limit should fail with a message, not kill the process. */
    signal(SIGXFSZ, SIG_IGN);
    /* SLURM's warning must not kill a rank before `run` is ready for it. */
    signal(SIGUSR1, SIG_IGN);
    rr_on_out_of_memory(end_job);
    rr_guard_own_process();

    const char *rank = launcher_rank();
    if (!needs_mpi) {
        /* A shell that srun started hands its rank on to every command, and only one of them could
         * initialise MPI. */
        world_rank = rank ? (int)strtol(rank, NULL, 10) : 0;
        return;
    }
    if (!rank) {
        /* A lone process needs no daemon and no fabric, which take 0.3 s to start. */
        setenv("OMPI_MCA_pml", "ob1", 0);
        setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
        /* Such processes would all share one scratch directory, and delete it under each other. */
        const char *scratch = getenv("TMPDIR");
        char *directory =
            rr_format("%s/relurate.%d.%d", scratch ? scratch : "/tmp", getuid(), getpid());
        setenv("OMPI_MCA_orte_top_session_dir", directory, 0);
        free(directory);
    }
    int granted;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    mpi_started = true;
}

bool rr_is_speaker(void) {
    return world_rank == 0;
}

void rr_exit(int status) {
    if (mpi_started) MPI_Finalize();
    exit(status);
}
