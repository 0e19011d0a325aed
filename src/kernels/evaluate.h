/* Evaluates a network in double precision on the vector kernels. Everything here is Local. */
#ifndef RR_KERNELS_EVALUATE_H
#define RR_KERNELS_EVALUATE_H

#include "network/network.h"

typedef struct rr_evaluator rr_evaluator;

/* Keeps no reference to the network, which must be well formed. */
rr_evaluator *rr_evaluator_create(const rr_network *net);
/* x is [rows][inputs] and out is [rows][outputs], not clipped. Only the inputs that have an
 * outgoing weight are read. A row's result does not depend on the other rows. */
void rr_evaluator_run(rr_evaluator *evaluator, size_t rows, const double *x, double *out);
void rr_evaluator_destroy(rr_evaluator *evaluator);

#endif
