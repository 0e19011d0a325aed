#include "estimate/embed/layout.h"

#include <stdlib.h>

#include "base/memory.h"

enum { WAITING = -1, RUNNING_SUMS = 2 };

/* Lists each neuron straight after those it reads, so that few values are alive at once. */
static void list_depth_first(const rr_graph *graph, int node, bool *seen, int *order, int *count) {
    if (node < rr_graph_inputs(graph) || seen[node]) return;
    seen[node] = true;
    for (int e = graph->start[node + 1] - 1; e >= graph->start[node]; e--)
        list_depth_first(graph, graph->source[e], seen, order, count);
    order[(*count)++] = node;
}

typedef struct {
    const rr_graph *graph;
    int *layer;
    int *readers; /* Waiting neurons that read each node. */
    int alive;    /* Values from earlier layers that still have readers. */
} layout;

/* Places the neuron if its sources are ready and the layer then holds at most `room` values. */
static bool try_to_place(layout *l, int node, int layer, double room) {
    const rr_graph *graph = l->graph;
    int released = 0;
    for (int e = graph->start[node]; e < graph->start[node + 1]; e++) {
        const int source = graph->source[e];
        if (l->layer[source] == WAITING || l->layer[source] == layer) return false;
        released += l->readers[source] == 1;
    }
    if (l->alive - released + 1 > room) return false;
    for (int e = graph->start[node]; e < graph->start[node + 1]; e++)
        l->readers[graph->source[e]]--;
    l->alive -= released;
    l->layer[node] = layer;
    return true;
}

/* Neurons out of turn leave `reserve` places free, or they could crowd out those in turn. */
static bool fill_layers(layout *l, const int *order, int count, double width, double reserve) {
    const rr_graph *graph = l->graph;
    const int output = rr_graph_nodes(graph) - 1;
    for (int node = 0; node <= output; node++) {
        l->layer[node] = node < rr_graph_inputs(graph) ? 0 : WAITING;
        l->readers[node] = 0;
    }
    for (int e = 0; e < graph->start[output]; e++) l->readers[graph->source[e]]++;
    int layer = 0;
    for (int left = count; left > 0;) {
        l->alive = 0;
        for (int node = 0; node < output; node++)
            l->alive += l->layer[node] != WAITING && l->readers[node] > 0;
        layer++;
        int placed = 0;
        bool in_turn = true;
        for (int i = 0; i < count; i++) {
            if (l->layer[order[i]] != WAITING) continue;
            const double room = width - RUNNING_SUMS - placed - (in_turn ? 0 : reserve);
            if (try_to_place(l, order[i], layer, room))
                placed++;
            else
                in_turn = false;
        }
        if (placed == 0) return false;
        left -= placed;
    }
    l->layer[output] = layer + 1;
    return true;
}

int *rr_trunk_layout(const rr_trunk *trunk, double width) {
    const rr_graph *graph = &trunk->graph;
    const size_t nodes = (size_t)rr_graph_nodes(graph);
    bool *seen = RR_NEW(bool, nodes), done = false;
    int *order = RR_NEW(int, nodes), count = 0;
    list_depth_first(graph, rr_trunk_output(trunk), seen, order, &count);
    layout l = {graph, RR_NEW(int, nodes), RR_NEW(int, nodes), 0};
    for (int quarters = 0; quarters <= 4 && !done; quarters++)
        done = fill_layers(&l, order, count - 1, width, width * quarters / 4);
    free(seen);
    free(order);
    free(l.readers);
    if (done) return l.layer;
    free(l.layer);
    return nullptr;
}
