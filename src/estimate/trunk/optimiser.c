#include "estimate/trunk/optimiser.h"

#include <math.h>
#include <stdlib.h>

void rr_optimiser_attach(const rr_training *t, rr_optimiser *o) {
    const size_t ranks = (size_t)t->group->size;
    rr_pass_destroy(o->pass);
    o->pass = rr_pass_create(&o->trunk->graph, (o->batch + ranks - 1) / ranks);
    o->adam.count = (size_t)rr_trunk_size(o->trunk);
    o->adam.value = o->trunk->value;
}

rr_optimiser rr_optimiser_create(const rr_training *t, rr_trunk *trunk, size_t batch) {
    const size_t size = (size_t)rr_trunk_size(trunk);
    rr_optimiser o = {.trunk = trunk,
                      .batch = batch,
                      .limit = INFINITY,
                      .first_inputs = rr_graph_inputs(&trunk->graph),
                      .at.square_memory = 1};
    o.adam = (rr_adam){.gradient = rr_parameter_array(size),
                       .mean = rr_parameter_array(size),
                       .square = rr_parameter_array(size),
                       .penalty = rr_parameter_array(size),
                       .total = rr_parameter_array(size)};
    for (int e = 0; e < rr_graph_edges(&trunk->graph); e++) o.adam.penalty[e] = 1;
    rr_optimiser_attach(t, &o);
    return o;
}

void rr_optimiser_free(rr_optimiser *optimiser) {
    rr_pass_destroy(optimiser->pass);
    free(optimiser->adam.gradient);
    free(optimiser->adam.mean);
    free(optimiser->adam.square);
    free(optimiser->adam.penalty);
    free(optimiser->adam.total);
}

double rr_optimiser_step(const rr_training *t, rr_optimiser *o, double rate, double threshold,
                         double decay) {
    const double rss =
        rr_training_pass(t, o->pass, o->trunk, o->at.row, o->batch, o->adam.gradient);
    o->at.row += o->batch;
    if (o->at.row >= t->rows) o->at.row -= t->rows;
    if (o->at.square_memory > 1e-9) o->at.square_memory *= RR_ADAM_SQUARE_MEMORY;
    rr_adam_update(&o->adam, &(rr_adam_step){.gradient_scale = 1 / (float)o->batch,
                                             .rate = (float)rate,
                                             .square_scale = 1 / (float)(1 - o->at.square_memory),
                                             .threshold = (float)(rate * threshold),
                                             .decay = (float)(rate * decay),
                                             .limit = o->limit});
    return rss;
}
