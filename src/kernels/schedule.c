#include "kernels/schedule.h"

#include <stdlib.h>

#include "base/memory.h"

/* A layer smaller than this either way gains nothing from the register-blocked product. */
enum { LEAST_FULL_SIDE = 6 };
/* What one layer's tiles may take of the second-level cache, in evaluation. */
enum { CACHE_BYTES = 262144 };

static bool is_full(const rr_graph *graph, int l) {
    const int sources = graph->first[l] - graph->first[l - 1];
    if (sources < LEAST_FULL_SIDE || graph->first[l + 1] - graph->first[l] < LEAST_FULL_SIDE)
        return false;
    for (int node = graph->first[l]; node < graph->first[l + 1]; node++)
        if (graph->start[node + 1] - graph->start[node] != sources ||
            graph->source[graph->start[node]] != graph->first[l - 1])
            return false;
    return true;
}

static rr_schedule describe_layers(const rr_graph *graph) {
    rr_schedule s = {.kernels = rr_kernels_current(),
                     .graph = graph,
                     .vectors = RR_MOST_VECTORS,
                     .layers = RR_NEW(rr_layer, (size_t)graph->layers)};
    for (int l = 0; l < graph->layers; l++)
        s.layers[l] = (rr_layer){.first = graph->first[l],
                                 .count = graph->first[l + 1] - graph->first[l],
                                 .full = l > 0 && is_full(graph, l)};
    return s;
}

static size_t tile_bytes(const rr_schedule *s) {
    return (size_t)s->vectors * (size_t)s->kernels->vector_bytes;
}

static size_t widest_layer(const rr_schedule *s) {
    int widest = 0;
    for (int l = 0; l < s->graph->layers; l++) widest = RR_MAX(widest, s->layers[l].count);
    return (size_t)widest;
}

static void allocate_tiles(rr_schedule *s, size_t count) {
    /* Offsets have 32 bits. */
    if (count * tile_bytes(s) > UINT32_MAX) rr_out_of_memory((double)(count * tile_bytes(s)));
    /* The blocked gradient reads whole groups of four tiles. */
    s->tiles = rr_alloc_aligned(count + 3, tile_bytes(s));
    size_t product = 0;
    for (int l = 1; l < s->graph->layers; l++)
        if (s->layers[l].full)
            product = RR_MAX(product, (size_t)RR_MAX(s->layers[l].count, s->layers[l - 1].count));
    s->product = rr_alloc_aligned(product, tile_bytes(s));
    s->source_at = RR_NEW(uint32_t, (size_t)rr_graph_edges(s->graph));
}

rr_schedule rr_schedule_evaluation(const rr_graph *graph) {
    rr_schedule s = describe_layers(graph);
    const size_t widest = widest_layer(&s);
    while (s.vectors > 2 && widest * tile_bytes(&s) > CACHE_BYTES) s.vectors /= 2;
    allocate_tiles(&s, 2 * widest);
    for (int l = 1; l < graph->layers; l++) {
        const rr_layer *before = &s.layers[l - 1];
        s.layers[l].at = l % 2 ? widest * tile_bytes(&s) : 0;
        for (int e = graph->start[graph->first[l]]; e < graph->start[graph->first[l + 1]]; e++)
            s.source_at[e] =
                before->at + (size_t)(graph->source[e] - before->first) * tile_bytes(&s);
    }
    return s;
}

static bool fed_by_outlets(const rr_layer *layer) {
    return !layer->full && !layer->inlets;
}

static void list_outlets(rr_schedule *s) {
    const rr_graph *graph = s->graph;
    const int nodes = rr_graph_nodes(graph);
    s->outlet_count = RR_NEW(int, (size_t)nodes);
    for (int l = 1; l < graph->layers; l++)
        if (fed_by_outlets(&s->layers[l]))
            for (int e = graph->start[graph->first[l]]; e < graph->start[graph->first[l + 1]]; e++)
                s->outlet_count[graph->source[e]]++;

    int *next = RR_NEW(int, (size_t)nodes), outlets = 0;
    for (int l = graph->layers - 1; l >= 0; l--)
        for (int node = graph->first[l]; node < graph->first[l + 1]; node++) {
            next[node] = outlets;
            outlets += s->outlet_count[node];
        }
    s->outlets = RR_NEW(rr_outlet, (size_t)outlets);
    for (int l = 1; l < graph->layers; l++) {
        if (!fed_by_outlets(&s->layers[l])) continue;
        for (int node = graph->first[l]; node < graph->first[l + 1]; node++)
            for (int e = graph->start[node]; e < graph->start[node + 1]; e++)
                s->outlets[next[graph->source[e]]++] = (rr_outlet){node * tile_bytes(s), e};
    }
    free(next);
}

static void list_sums(rr_schedule *s) {
    const rr_graph *graph = s->graph;
    s->sum_owner = RR_NEW(int, (size_t)rr_graph_parameters(graph));
    const rr_outlet *outlet = s->outlets;
    for (int l = graph->layers - 1; l >= 0; l--)
        for (int node = graph->first[l]; node < graph->first[l + 1]; node++) {
            for (int k = 0; k < s->outlet_count[node]; k++)
                s->sum_owner[s->sum_count++] = (int)(outlet++)->parameter;
            if (l > 0) s->sum_owner[s->sum_count++] = rr_graph_bias(graph, node);
            for (int e = graph->start[node]; e < graph->start[node + 1] && s->layers[l].inlets; e++)
                s->sum_owner[s->sum_count++] = e;
        }
    s->lanes =
        rr_alloc_aligned((size_t)s->sum_count + RR_MOST_LANES, (size_t)s->kernels->vector_bytes);
    s->sums = rr_parameter_array((size_t)s->sum_count);
}

rr_schedule rr_schedule_training(const rr_graph *graph, size_t batch) {
    rr_schedule s = describe_layers(graph);
    while (s.vectors > 2 && tile_bytes(&s) / sizeof(float) >= 2 * batch) s.vectors /= 2;
    allocate_tiles(&s, (size_t)rr_graph_nodes(graph));
    if (graph->rounding > 0)
        s.slopes = rr_alloc_aligned((size_t)rr_graph_nodes(graph), tile_bytes(&s));
    for (int l = 0; l < graph->layers; l++) s.layers[l].at = graph->first[l] * tile_bytes(&s);
    for (int e = 0; e < rr_graph_edges(graph); e++)
        s.source_at[e] = graph->source[e] * tile_bytes(&s);
    s.layers[1].inlets = graph->layers > 2 && !s.layers[1].full && !s.layers[2].full;
    list_outlets(&s);
    list_sums(&s);
    return s;
}

void rr_schedule_free(rr_schedule *schedule) {
    free(schedule->layers);
    free(schedule->source_at);
    free(schedule->tiles);
    free(schedule->product);
    free(schedule->outlet_count);
    free(schedule->outlets);
    free(schedule->slopes);
    free(schedule->sum_owner);
    free(schedule->lanes);
    free(schedule->sums);
}
