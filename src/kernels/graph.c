#include "kernels/graph.h"

#include <stdlib.h>

#include "base/memory.h"

rr_graph rr_graph_copy(const rr_graph *graph) {
    rr_graph copy = *graph;
    copy.first = rr_copy(graph->first, (size_t)graph->layers + 1, sizeof(int));
    copy.column = rr_copy(graph->column, (size_t)rr_graph_inputs(graph), sizeof(int));
    copy.start = rr_copy(graph->start, (size_t)rr_graph_nodes(graph) + 1, sizeof(int));
    copy.source = rr_copy(graph->source, (size_t)rr_graph_edges(graph), sizeof(int));
    return copy;
}

void rr_graph_free(rr_graph *graph) {
    free(graph->first);
    free(graph->column);
    free(graph->start);
    free(graph->source);
    *graph = (rr_graph){};
}
