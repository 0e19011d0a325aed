#include "kernels/pass.h"

#include <stdlib.h>

#include "base/memory.h"
#include "kernels/schedule.h"

struct rr_pass {
    rr_schedule schedule;
};

rr_pass *rr_pass_create(const rr_graph *graph, size_t batch) {
    rr_pass *pass = RR_NEW(rr_pass, 1);
    pass->schedule = rr_schedule_training(graph, batch);
    return pass;
}

void rr_pass_destroy(rr_pass *pass) {
    if (pass) rr_schedule_free(&pass->schedule);
    free(pass);
}

double rr_pass_run(rr_pass *pass, const float *parameters, const rr_table *table, size_t first,
                   size_t count, const rr_pass_output *output) {
    return pass->schedule.kernels->pass(&pass->schedule, parameters, table, first, count, output);
}

float *rr_parameter_array(size_t count) {
    return rr_alloc_aligned(count + RR_MOST_LANES, sizeof(float));
}

void rr_adam_update(const rr_adam *adam, const rr_adam_step *step) {
    rr_kernels_current()->update(adam, step);
}

void rr_multiply(size_t count, const float *a, const float *b, float *product) {
    rr_kernels_current()->multiply(count, a, b, product);
}
