/* Is a composition's slope limited by the optimiser? Fits each sample of a sweep twice: as `run`
 * does, and by the same Gauss-Newton search started from the true structure, that is, from ReLU
 * networks trained on each component without noise and then composed. The second is no estimator.
 *
 *     bench_true_start SWEEP.yaml      (targets with layers, such as `rough` and `link`)
 */
#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "estimate/estimators.h"
#include "estimate/strategy/task.h"
#include "input/sweep.h"
#include "model/layers.h"

enum { TEACHER_ROWS = 16384, MOST_WIDTH = 64 };
/* Keeps a component's value positive, so that it passes through a ReLU. */
constexpr float LIFT = 16;
static const rr_group alone = RR_ALONE;

/* The value gain x node + offset. */
typedef struct {
    int node;
    double gain, offset;
} wire;

typedef struct {
    rr_trunk trunk;
    rr_scale x[MOST_WIDTH], y;
} teacher;

/* Learns one component, to about the accuracy that n noisy rows could support at best. */
static teacher learn(rr_model *model, int layer, int component, double n) {
    const int *reads, inputs = rr_component_inputs(model, layer, component, &reads);
    const rr_interval domain = rr_model_layer_at(model, layer).domain;
    const rr_sample sample = {inputs, TEACHER_ROWS, TEACHER_ROWS,
                              RR_NEW(double, (size_t)TEACHER_ROWS *inputs),
                              RR_NEW(double, TEACHER_ROWS)};
    rr_stream stream = rr_stream_open(1, 0);
    for (size_t i = 0; i < TEACHER_ROWS; i++) {
        double *point = sample.x + i * inputs;
        for (int j = 0; j < inputs; j++)
            point[j] = domain.low + (domain.high - domain.low) * rr_random_uniform(&stream);
        sample.y[i] = rr_component_derivative(model, layer, component, point, nullptr);
    }
    rr_training t = rr_training_create(&alone, &sample, &(rr_request){});
    t.caution = 0.02 * TEACHER_ROWS / n;
    const rr_shape shape = rr_shape_for(1, false, 0, RR_MOST_HIDDEN, nullptr);
    const rr_descent plan = rr_descent_for(TEACHER_ROWS, 100);
    rr_trunk trunk = rr_trunk_start(&t, &shape);
    rr_descend(&t, &trunk, &plan);
    rr_search s = rr_search_begin(&t, trunk, 5e10);
    rr_tidy(&s);
    rr_grow(&s, 20, nullptr);
    teacher result = {.trunk = s.trunk, .y = t.y};
    for (int j = 0; j < inputs; j++) result.x[j] = t.x[j];
    rr_training_free(&t);
    free(sample.x);
    free(sample.y);
    return result;
}

/* Copies the teacher into the draft, with its output in a neuron of its own. */
static wire graft(rr_draft *draft, const teacher *g, const int *reads, const wire *before) {
    const rr_graph *graph = &g->trunk.graph;
    const int output = rr_trunk_output(&g->trunk);
    wire *twin = RR_NEW(wire, (size_t)output + 1);
    for (int node = 0; node < rr_graph_inputs(graph); node++) {
        const wire in = before[reads[graph->column[node]]];
        const rr_scale x = g->x[graph->column[node]];
        twin[node] = (wire){in.node, in.gain / x.spread, (in.offset - x.centre) / x.spread};
    }
    for (int node = rr_graph_inputs(graph); node <= output; node++) {
        const float bias = g->trunk.value[rr_graph_bias(graph, node)] + (node == output ? LIFT : 0);
        twin[node] = (wire){rr_draft_node(draft, RR_NEURON, bias), 1, 0};
        for (int e = graph->start[node]; e < graph->start[node + 1]; e++) {
            const wire from = twin[graph->source[e]];
            rr_draft_link(draft, from.node, twin[node].node,
                          (float)(g->trunk.value[e] * from.gain));
            draft->nodes[twin[node].node].bias += (float)(g->trunk.value[e] * from.offset);
        }
    }
    const wire result = {twin[output].node, g->y.spread, g->y.centre - LIFT * g->y.spread};
    free(twin);
    return result;
}

static rr_trunk true_structure(rr_model *model, int layers, const rr_training *t) {
    rr_draft draft = rr_draft_empty(0);
    wire values[RR_MAX_LAYERS + 1][MOST_WIDTH] = {};
    for (int j = 0; j < t->inputs; j++)
        values[0][j] = (wire){rr_draft_input(&draft, j), t->x[j].spread, t->x[j].centre};
    for (int layer = 0; layer < layers; layer++)
        for (int k = 0; k < rr_model_layer_at(model, layer).components; k++) {
            const int *reads;
            rr_component_inputs(model, layer, k, &reads);
            teacher g = learn(model, layer, k, (double)t->rows);
            values[layer + 1][k] = graft(&draft, &g, reads, values[layer]);
            rr_trunk_free(&g.trunk);
        }
    const wire f0 = values[layers][0];
    rr_draft_link(&draft, f0.node, draft.output, (float)(f0.gain / t->y.spread));
    draft.nodes[draft.output].bias = (float)((f0.offset - t->y.centre) / t->y.spread);
    return rr_draft_finish(&draft, nullptr);
}

/* The search runs until the sample, not the start, has settled the weights and the size. */
static void fit_from_truth(rr_model *model, int layers, const rr_sample *sample, rr_fit *fit) {
    rr_training t = rr_training_create(&alone, sample, &(rr_request){});
    rr_search s = rr_search_begin(&t, true_structure(model, layers, &t), 1e13);
    for (int round = 0; round < 4; round++) rr_tidy(&s);
    rr_grow(&s, 8, nullptr);
    rr_task task = {.t = &t, .limits = {INFINITY, INFINITY, INFINITY, NAN}};
    rr_task_offer(&task, &s.trunk, 0, false);
    rr_fit_predict_with(fit, &task.best);
    rr_network_free(&task.best);
    rr_trunk_free(&s.trunk);
    rr_training_free(&t);
}

static rr_status draw(rr_model *model, int inputs, size_t rows, bool test, rr_sample *sample,
                      rr_error *err) {
    *sample = (rr_sample){inputs, rows, rows, RR_NEW(double, rows *inputs), RR_NEW(double, rows)};
    return rr_model_draw(model, &(rr_rows){.test = test, .stride = 1, .count = rows}, sample->x,
                         test ? nullptr : sample->y, test ? sample->y : nullptr, err);
}

static double error_on(const rr_sample *sample, rr_fit *fit) {
    fit->scored = sample->total;
    return rr_fit_score(&alone, sample, fit);
}

/* Adds the risk and the training error of each way to `sums`. */
static rr_status compare(const rr_sweep *sweep, size_t config, size_t replicate, double *sums,
                         rr_error *err) {
    const rr_curve *curve = rr_config_curve(sweep, config);
    const rr_facts *facts = &curve->facts;
    const double n = rr_config_size(sweep, config);
    rr_model *model = rr_model_create(&curve->problem, facts, sweep->seed, replicate, n);
    const rr_request request = {.method = curve->method,
                                .key = rr_model_key(model),
                                .limits = rr_method_class(&curve->method, &facts->composition,
                                                          facts->sup, n, facts->inputs)};
    rr_sample sample = {}, test = {};
    rr_fit fit = {};
    rr_status status;
    RR_TRY(facts->inputs <= MOST_WIDTH
               ? rr_model_require_layers(model, err)
               : RR_FAIL(err, RR_BAD_INPUT, "more than %d inputs", MOST_WIDTH));
    RR_TRY(draw(model, facts->inputs, (size_t)n, false, &sample, err));
    RR_TRY(draw(model, facts->inputs, sweep->test_points, true, &test, err));
    RR_TRY(rr_fit_sample(&alone, &sample, &request, &fit, err));
    sums[0] += error_on(&test, &fit);
    sums[1] += error_on(&sample, &fit);
    fit_from_truth(model, facts->composition.layers, &sample, &fit);
    sums[2] += error_on(&test, &fit);
    sums[3] += error_on(&sample, &fit);
done:
    rr_fit_free(&fit);
    rr_model_destroy(model);
    free(sample.x);
    free(sample.y);
    free(test.x);
    free(test.y);
    return status;
}

int main(int argc, char **argv) {
    MPI_Init(nullptr, nullptr);
    openblas_set_num_threads(1);
    rr_sweep sweep;
    rr_error err;
    rr_status status = rr_sweep_load(argc > 1 ? argv[1] : "", nullptr, 0, &sweep, &err);
    puts("       n     risk  train_mse | from the truth: risk  train_mse");
    for (size_t config = 0; status == RR_OK && config < rr_sweep_configs(&sweep); config++) {
        double sums[4] = {};
        for (size_t r = 0; status == RR_OK && r < sweep.replicates; r++)
            status = compare(&sweep, config, r, sums, &err);
        for (int k = 0; k < 4; k++) sums[k] /= (double)sweep.replicates;
        printf("%8.0f %8.4f %10.4f | %20.4f %10.4f  %s\n", rr_config_size(&sweep, config), sums[0],
               sums[1], sums[2], sums[3], rr_config_curve(&sweep, config)->label);
        fflush(stdout);
    }
    if (status != RR_OK) fprintf(stderr, "%s\n", err.text);
    rr_sweep_free(&sweep);
    MPI_Finalize();
    return (int)status;
}
