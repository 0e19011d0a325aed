/* Times the trainer's own step (forward, backward, penalised Adam) on a random network. */
#ifndef RR_ESTIMATE_SPEED_H
#define RR_ESTIMATE_SPEED_H

#include <stddef.h>

typedef struct {
    int inputs, hidden, width;
    size_t weights; /* From hidden + 1 to all. Each lies on a path from an input to the output. */
    size_t batch;
    bool rounded;
} rr_speed_shape;

typedef struct {
    int weights, neurons; /* As trained. */
    size_t steps;
    double flops_per_sample; /* Of the weights' multiply-adds alone. */
    double samples_per_second;
} rr_speed;

/* Local. Runs for about `seconds`. */
rr_speed rr_measure_speed(const rr_speed_shape *shape, double seconds);

#endif
