#include "cli/launch.h"

#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/launcher.h"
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

/* A threaded OpenBLAS starts a thread per core as it loads, and each spins for 0.1 s. */
[[gnu::weak]] extern int blas_thread_shutdown_(void);

void rr_launch(bool needs_mpi, bool needs_mpi_io) {
    /* The ranks fill the cores already, and threads would change the order of summation. */
    openblas_set_num_threads(1);
    if (blas_thread_shutdown_) blas_thread_shutdown_();
    gsl_set_error_handler_off();
    /* A write past the file size limit should fail with a message, not kill the process. */
    signal(SIGXFSZ, SIG_IGN);
    /* SLURM's warning must not kill a rank before `run` is ready for it. */
    signal(SIGUSR1, SIG_IGN);
    rr_on_out_of_memory(end_job);
    rr_guard_own_process();

    const char *rank = rr_launcher_rank();
    if (!needs_mpi) {
        /* A shell that srun started hands its rank on to every command, and only one of them could
         * initialise MPI. */
        world_rank = rank ? (int)strtol(rank, nullptr, 10) : 0;
        return;
    }
    rr_prepare_if_alone();
    /* A lone process needs Open MPI's scratch directory only for MPI-IO, and Ctrl-C or a closed
     * pipe would leave it behind. */
    if (!rank && !needs_mpi_io) setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
    int granted;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &granted);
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
