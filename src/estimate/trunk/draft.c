#include <stdlib.h>

#include "base/memory.h"
#include "estimate/trunk/trunk.h"
#include "kernels/pass.h"

rr_draft rr_draft_empty(float rounding) {
    rr_draft draft = {.rounding = rounding};
    draft.output = rr_draft_node(&draft, RR_NEURON, 0);
    return draft;
}

rr_draft rr_draft_of(const rr_trunk *trunk) {
    const rr_graph *graph = &trunk->graph;
    rr_draft draft = {.output = rr_trunk_output(trunk), .rounding = graph->rounding};
    for (int node = 0; node < rr_graph_inputs(graph); node++)
        rr_draft_node(&draft, graph->column[node], 0);
    for (int node = rr_graph_inputs(graph); node <= draft.output; node++) {
        rr_draft_node(&draft, RR_NEURON, trunk->value[rr_graph_bias(graph, node)]);
        draft.nodes[node].origin = rr_graph_bias(graph, node);
        for (int e = graph->start[node]; e < graph->start[node + 1]; e++) {
            rr_draft_link(&draft, graph->source[e], node, trunk->value[e]);
            draft.links[e].origin = e;
        }
    }
    return draft;
}

int rr_draft_node(rr_draft *draft, int column, float bias) {
    draft->nodes =
        rr_reserve(draft->nodes, &draft->node_capacity, draft->node_count + 1, sizeof(rr_node));
    draft->nodes[draft->node_count] = (rr_node){column, bias, RR_NEW_PARAMETER};
    return (int)draft->node_count++;
}

int rr_draft_input(rr_draft *draft, int column) {
    for (size_t node = 0; node < draft->node_count; node++)
        if (draft->nodes[node].column == column) return (int)node;
    return rr_draft_node(draft, column, 0);
}

void rr_draft_link(rr_draft *draft, int from, int to, float weight) {
    if (draft->link_count == draft->link_capacity)
        draft->links =
            rr_reserve(draft->links, &draft->link_capacity, draft->link_count + 1, sizeof(rr_link));
    draft->links[draft->link_count++] = (rr_link){from, to, weight, RR_NEW_PARAMETER, false};
}

enum { UNSEEN = -2, CONSTANT = -1 };

/* What finishing learns about a node. */
typedef struct {
    int node, layer;
    int rank;       /* Within its layer. */
    int first_link; /* Of a list of its incoming links, or -1. */
} placing;

/* Finds the layer of a node and of all that feed it, cutting the links from constant ones. */
static void place(rr_draft *draft, placing *at, const int *next_link, int node) {
    if (at[node].layer != UNSEEN) return;
    rr_node *self = &draft->nodes[node];
    if (self->column != RR_NEURON) {
        at[node].layer = 0;
        at[node].rank = self->column;
        return;
    }
    int layer = node == draft->output ? 1 : CONSTANT;
    for (int k = at[node].first_link; k >= 0; k = next_link[k]) {
        rr_link *link = &draft->links[k];
        place(draft, at, next_link, link->from);
        link->cut = at[link->from].layer == CONSTANT;
        if (link->cut) {
            self->bias +=
                link->weight * rr_activate(draft->rounding, draft->nodes[link->from].bias);
        } else {
            layer = RR_MAX(layer, at[link->from].layer + 1);
            /* Neighbours of equal degree make the kernels' loops predictable. */
            at[node].rank++;
        }
    }
    at[node].layer = layer;
}

static int compare_placings(const void *first, const void *second) {
    const placing *a = first, *b = second;
    if (a->layer != b->layer) return a->layer - b->layer;
    return a->rank != b->rank ? a->rank - b->rank : a->node - b->node;
}

/* The live nodes in their final order. */
static placing *order_nodes(rr_draft *draft, int *count) {
    placing *at = RR_NEW(placing, draft->node_count);
    int *next_link = RR_NEW(int, draft->link_count);
    for (int node = 0; node < (int)draft->node_count; node++)
        at[node] = (placing){node, UNSEEN, 0, -1};
    for (int k = 0; k < (int)draft->link_count; k++) {
        if (draft->links[k].cut) continue;
        next_link[k] = at[draft->links[k].to].first_link;
        at[draft->links[k].to].first_link = k;
    }
    place(draft, at, next_link, draft->output);
    free(next_link);
    *count = 0;
    for (size_t node = 0; node < draft->node_count; node++)
        if (at[node].layer >= 0) at[(*count)++] = at[node];
    qsort(at, (size_t)*count, sizeof *at, compare_placings);
    return at;
}

/* A stable counting sort, by target or by source. */
static void sort_links(const rr_link *links, size_t count, int nodes, bool by_target,
                       rr_link *out) {
    size_t *next = RR_NEW(size_t, (size_t)nodes + 1);
    for (size_t k = 0; k < count; k++) next[(by_target ? links[k].to : links[k].from) + 1]++;
    for (int node = 0; node < nodes; node++) next[node + 1] += next[node];
    for (size_t k = 0; k < count; k++)
        out[next[by_target ? links[k].to : links[k].from]++] = links[k];
    free(next);
}

/* Leaves the live links in the draft, renumbered, sorted and merged. */
static void order_links(rr_draft *draft, const placing *order, int nodes) {
    int *number = RR_NEW(int, draft->node_count); /* Plus one; 0 for a dropped node. */
    for (int i = 0; i < nodes; i++) number[order[i].node] = i + 1;
    rr_link *links = draft->links;
    size_t count = 0;
    for (size_t k = 0; k < draft->link_count; k++) {
        if (links[k].cut || !number[links[k].to]) continue;
        links[count] = links[k];
        links[count].from = number[links[count].from] - 1;
        links[count].to = number[links[count].to] - 1;
        count++;
    }
    free(number);
    rr_link *by_source = RR_NEW(rr_link, count);
    sort_links(links, count, nodes, false, by_source);
    sort_links(by_source, count, nodes, true, links);
    free(by_source);
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        if (kept && links[kept - 1].to == links[k].to && links[kept - 1].from == links[k].from)
            links[kept - 1].weight += links[k].weight;
        else
            links[kept++] = links[k];
    draft->link_count = kept;
}

rr_trunk rr_draft_finish(rr_draft *draft, int **origin) {
    int nodes;
    placing *order = order_nodes(draft, &nodes);
    order_links(draft, order, nodes);

    rr_graph graph = {.layers = order[nodes - 1].layer + 1, .rounding = draft->rounding};
    graph.first = RR_NEW(int, (size_t)graph.layers + 1);
    for (int i = 0; i < nodes; i++) graph.first[order[i].layer + 1] = i + 1;
    graph.column = RR_NEW(int, (size_t)rr_graph_inputs(&graph));
    graph.start = RR_NEW(int, (size_t)nodes + 1);
    graph.source = RR_NEW(int, draft->link_count);
    float *value = rr_parameter_array(draft->link_count + (size_t)nodes);
    int *from = RR_NEW(int, draft->link_count + (size_t)nodes);
    for (size_t e = 0; e < draft->link_count; e++) {
        graph.start[draft->links[e].to + 1]++;
        graph.source[e] = draft->links[e].from;
        value[e] = draft->links[e].weight;
        from[e] = draft->links[e].origin;
    }
    for (int i = 0; i < nodes; i++) graph.start[i + 1] += graph.start[i];
    for (int i = 0; i < nodes; i++) {
        const rr_node *node = &draft->nodes[order[i].node];
        if (i < rr_graph_inputs(&graph)) {
            graph.column[i] = node->column;
        } else {
            value[rr_graph_bias(&graph, i)] = node->bias;
            from[rr_graph_bias(&graph, i)] = node->origin;
        }
    }
    if (origin)
        *origin = from;
    else
        free(from);
    free(order);
    free(draft->nodes);
    free(draft->links);
    *draft = (rr_draft){};
    return (rr_trunk){graph, value};
}
