/* Symmetric positive definite systems on ScaLAPACK, block-cyclic over the group's own grid, by one
 * code path for any group size. Everything is Collective and needs MPI_Init. Matrices are
 * column-major, whole, and the same on every rank; only their lower triangles are read. */
#ifndef RR_ESTIMATE_CHOLESKY_H
#define RR_ESTIMATE_CHOLESKY_H

#include "estimate/group.h"

/* A process grid and the latest factor A = L L'. */
typedef struct rr_cholesky rr_cholesky;

rr_cholesky *rr_cholesky_create(const rr_group *group);
void rr_cholesky_destroy(rr_cholesky *solver);

/* False, on every rank, if the matrix is not positive definite or not finite. */
bool rr_cholesky_factor(rr_cholesky *solver, int order, const double *matrix);
/* Overwrites the order x columns matrix B with A^-1 B. */
void rr_cholesky_solve(rr_cholesky *solver, int columns, double *b);
/* Overwrites it with L^-1 B. */
void rr_cholesky_whiten(rr_cholesky *solver, int columns, double *b);
/* Writes both triangles of A^-1, and uses up the factor. */
void rr_cholesky_invert(rr_cholesky *solver, double *inverse);

#endif
