#include "estimate/speed.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "estimate/trunk/optimiser.h"

enum { LEAST_ROWS = 4096 };

/* Chains from an input to the output keep every neuron alive; the other weights are drawn evenly
 * from the remaining places (selection sampling). Too few weights for `width` chains give fewer. */
static rr_trunk random_trunk(const rr_speed_shape *shape, rr_stream *stream) {
    const int hidden = shape->hidden;
    const int width = (int)RR_MIN((size_t)shape->width, shape->weights / (size_t)(hidden + 1));
    double places = width * (shape->inputs - 1 + (hidden - 1.0) * (width - 1));
    double wanted = (double)shape->weights - (hidden + 1.0) * width;
    const double spread = sqrt(2.0 * hidden * width / (double)shape->weights);

    rr_draft draft = rr_draft_empty(shape->rounded ? 1 : 0);
    int first = (int)draft.node_count;
    for (int j = 0; j < shape->inputs; j++) rr_draft_node(&draft, j, 0);
    for (int l = 0; l < hidden; l++) {
        const int sources = (int)draft.node_count - first;
        for (int i = 0; i < width; i++) {
            const int node = rr_draft_node(&draft, RR_NEURON, 0.1f);
            for (int j = 0; j < sources; j++) {
                if (j != i % sources) {
                    if (rr_random_uniform(stream) * places-- >= wanted) continue;
                    wanted--;
                }
                rr_draft_link(&draft, first + j, node, (float)(spread * rr_random_normal(stream)));
            }
        }
        first += sources;
    }
    for (int i = 0; i < width; i++)
        rr_draft_link(&draft, first + i, draft.output,
                      (float)(rr_random_normal(stream) / sqrt(width)));
    return rr_draft_finish(&draft, nullptr);
}

static rr_training random_training(const rr_group *group, int inputs, size_t rows,
                                   rr_stream *stream) {
    const rr_sample sample = {inputs, rows, rows, RR_NEW(double, rows *inputs),
                              RR_NEW(double, rows)};
    for (size_t i = 0; i < rows * inputs; i++) sample.x[i] = rr_random_uniform(stream);
    for (size_t i = 0; i < rows; i++)
        sample.y[i] = sin(6 * sample.x[i * inputs]) + rr_random_uniform(stream);
    const rr_training t = rr_training_create(group, &sample, &(rr_request){});
    free(sample.x);
    free(sample.y);
    return t;
}

rr_speed rr_measure_speed(const rr_speed_shape *shape, double seconds) {
    const rr_group alone = RR_ALONE;
    rr_stream stream = rr_stream_open(1, 0);
    rr_training t =
        random_training(&alone, shape->inputs, RR_MAX(shape->batch, LEAST_ROWS), &stream);
    rr_trunk trunk = random_trunk(shape, &stream);
    rr_optimiser optimiser = rr_optimiser_create(&t, &trunk, shape->batch);

    const rr_graph *graph = &trunk.graph;
    /* Edges from the inputs need no delta. */
    rr_speed speed = {.weights = rr_graph_edges(graph),
                      .neurons = rr_trunk_output(&trunk) - rr_graph_inputs(graph),
                      .flops_per_sample =
                          6.0 * rr_graph_edges(graph) - 2.0 * graph->start[graph->first[2]]};
    const size_t between_clocks = 1 + 4000000 / (shape->weights * shape->batch);
    const double start = rr_seconds();
    double elapsed;
    do {
        for (size_t i = 0; i < between_clocks; i++)
            rr_optimiser_step(&t, &optimiser, 1e-4, 1e-3, 0);
        speed.steps += between_clocks;
        elapsed = rr_seconds() - start;
    } while (elapsed < seconds);
    speed.samples_per_second = (double)(speed.steps * shape->batch) / elapsed;
    rr_optimiser_free(&optimiser);
    rr_trunk_free(&trunk);
    rr_training_free(&t);
    return speed;
}
