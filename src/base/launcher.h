/* What a process should know and set before MPI_Init. Local. */
#ifndef RR_BASE_LAUNCHER_H
#define RR_BASE_LAUNCHER_H

/* The rank that mpirun or srun gave this process, or nullptr. */
const char *rr_launcher_rank(void);
/* Without one, sets the variables of Open MPI that suit a lone process, unless they are set. */
void rr_prepare_if_alone(void);

#endif
