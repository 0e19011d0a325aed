/* The LAPACK routines that the rivals use. The length of each text argument comes last. */
#ifndef RR_ESTIMATE_RIVALS_LAPACK_H
#define RR_ESTIMATE_RIVALS_LAPACK_H

#include <stddef.h>

void dsyevd_(const char *job, const char *uplo, const int *n, double *a, const int *stride,
             double *values, double *work, const int *work_size, int *integer_work,
             const int *integer_work_size, int *info, size_t job_length, size_t uplo_length);
void dpstrf_(const char *uplo, const int *n, double *a, const int *stride, int *pivots, int *rank,
             const double *tolerance, double *work, int *info, size_t uplo_length);
void dgeqrf_(const int *rows, const int *columns, double *a, const int *stride, double *tau,
             double *work, const int *work_size, int *info);
void dorgqr_(const int *rows, const int *columns, const int *reflectors, double *a,
             const int *stride, const double *tau, double *work, const int *work_size, int *info);

#endif
