/* Starts and ends the process, with or without an MPI launcher. */
#ifndef RR_CLI_LAUNCH_H
#define RR_CLI_LAUNCH_H

/* Initialises MPI if the command needs it. Under a launcher, rank 0 speaks either way. */
void rr_launch(bool needs_mpi, bool needs_mpi_io);
/* Whether this process is the one that prints. */
bool rr_is_speaker(void);
[[noreturn]] void rr_exit(int status);

#endif
