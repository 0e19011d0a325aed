#include "kernels/evaluate.h"

#include <stdlib.h>

#include "base/memory.h"
#include "kernels/schedule.h"

struct rr_evaluator {
    rr_graph graph;
    rr_schedule schedule;
    double *parameters;
    int stride;
};

/* Gives a node to each input that is read, and returns the node of each column. */
static int *number_inputs(const rr_network *net, rr_graph *graph) {
    const size_t columns = (size_t)net->width[0];
    bool *used = RR_NEW(bool, columns);
    int *node_of = RR_NEW(int, columns);
    graph->column = RR_NEW(int, (size_t)rr_network_inputs_used(net, used));
    for (int j = 0; j < net->width[0]; j++)
        if (used[j]) graph->column[node_of[j] = graph->first[1]++] = j;
    free(used);
    return node_of;
}

rr_evaluator *rr_evaluator_create(const rr_network *net) {
    rr_evaluator *evaluator = RR_NEW(rr_evaluator, 1);
    rr_graph *graph = &evaluator->graph;
    graph->layers = net->depth + 1;
    graph->first = RR_NEW(int, (size_t)graph->layers + 1);
    int *input_node = number_inputs(net, graph);
    for (int l = 1; l < graph->layers; l++) graph->first[l + 1] = graph->first[l] + net->width[l];

    const int nodes = rr_graph_nodes(graph);
    graph->start = RR_NEW(int, (size_t)nodes + 1);
    for (const rr_entry *e = net->entries; e < net->entries + net->count; e++)
        graph->start[graph->first[e->layer + 1] + e->row + 1] += e->column != RR_BIAS;
    for (int node = 0; node < nodes; node++) graph->start[node + 1] += graph->start[node];

    graph->source = RR_NEW(int, (size_t)rr_graph_edges(graph));
    evaluator->parameters = RR_NEW(double, (size_t)rr_graph_parameters(graph));
    int edge = 0;
    for (const rr_entry *e = net->entries; e < net->entries + net->count; e++) {
        if (e->column == RR_BIAS) {
            evaluator->parameters[rr_graph_bias(graph, graph->first[e->layer + 1] + e->row)] =
                e->value;
            continue;
        }
        graph->source[edge] = e->layer ? graph->first[e->layer] + e->column : input_node[e->column];
        evaluator->parameters[edge++] = e->value;
    }
    free(input_node);
    evaluator->stride = net->width[0];
    evaluator->schedule = rr_schedule_evaluation(graph);
    return evaluator;
}

void rr_evaluator_run(rr_evaluator *evaluator, size_t rows, const double *x, double *out) {
    evaluator->schedule.kernels->evaluate(&evaluator->schedule, evaluator->parameters,
                                          evaluator->stride, rows, x, out);
}

void rr_evaluator_destroy(rr_evaluator *evaluator) {
    if (!evaluator) return;
    rr_schedule_free(&evaluator->schedule);
    rr_graph_free(&evaluator->graph);
    free(evaluator->parameters);
    free(evaluator);
}
