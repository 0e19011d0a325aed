/* Optimal brain surgeon (Hassibi and Stork): delete a weight and move the others to make up for it.
 * The model only proposes; a deletion stands if the recomputed objective bears it out. */
#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimate/search/curvature.h"

typedef struct {
    rr_search *s;
    rr_curvature c;
    double *inverse;
    int *slot;             /* Each parameter's place in the block, or -1. */
    bool *gone, *refused;  /* Per parameter. */
    int *fan_in, *fan_out; /* Per node, of the edges not gone. */
    int *group, members;   /* The parameters that go together, the chosen one first. */
    double *columns;       /* Theirs in the inverse, each with the earlier ones held fixed. */
    size_t column_capacity;
} surgeon;

/* A neuron that loses its last outgoing edge takes its own parameters along. */
static void gather(surgeon *g, int parameter) {
    const rr_graph *graph = &g->s->trunk.graph;
    g->group[g->members++] = parameter;
    if (parameter >= rr_graph_edges(graph)) return;
    const int source = graph->source[parameter];
    if (--g->fan_out[source] > 0 || source < rr_graph_inputs(graph)) return;
    gather(g, rr_graph_bias(graph, source));
    for (int e = graph->start[source]; e < graph->start[source + 1]; e++)
        if (!g->gone[e]) gather(g, e);
}

static void put_back(surgeon *g) {
    const rr_graph *graph = &g->s->trunk.graph;
    for (int k = 0; k < g->members; k++)
        if (g->group[k] < rr_graph_edges(graph)) g->fan_out[graph->source[g->group[k]]]++;
}

/* What deleting the gathered group saves, in weights. An input with few edges was one of many that
 * could have been picked, so its edges must earn more. */
static double saving(const surgeon *g) {
    const rr_graph *graph = &g->s->trunk.graph;
    double weights = 0;
    for (int k = 0; k < g->members; k++) {
        const int p = g->group[k];
        weights += k == 0 || !g->s->boxed || g->s->trunk.value[p] != 0;
        if (p < rr_graph_edges(graph) && graph->source[p] < rr_graph_inputs(graph))
            weights += 0.4 * log(g->s->t->inputs) / (1 + g->fan_out[graph->source[p]]);
    }
    return weights;
}

/* The slot of the weight that costs least per parameter saved, or -1. */
static int cheapest(surgeon *g, double most_cost) {
    const rr_trunk *trunk = &g->s->trunk;
    int best = -1;
    for (int i = 0; i < g->c.order; i++) {
        const int p = g->c.which[i], target = g->c.target[i];
        const bool edge = p < rr_graph_edges(&trunk->graph);
        if (g->gone[p] || g->refused[p] || (!edge && !g->s->boxed)) continue;
        /* A neuron goes by its outgoing edges, never by turning constant. */
        if (edge && g->fan_in[target] == 1 && target != rr_trunk_output(trunk)) continue;
        g->members = 0;
        gather(g, p);
        const double saved = saving(g);
        put_back(g);
        const double cost = (double)trunk->value[p] * trunk->value[p] /
                            (g->inverse[(size_t)i * g->c.order + i] * saved);
        if (cost >= 0 && cost < most_cost) {
            most_cost = cost;
            best = i;
        }
    }
    return best;
}

/* Eliminates the group's members from the inverse, the chosen one last, in `columns` alone.
 * Returns how many columns there are, each scaled so that its outer product is the downdate. */
static int eliminate(surgeon *g) {
    const size_t order = (size_t)g->c.order;
    g->columns = rr_reserve(g->columns, &g->column_capacity, g->members * order, sizeof(double));
    int count = 0;
    for (int k = g->members - 1; k >= 0; k--) {
        const int slot = g->slot[g->group[k]];
        if (slot < 0) continue;
        double *column =
            memcpy(g->columns + count * order, g->inverse + slot * order, order * sizeof(double));
        for (const double *earlier = g->columns; earlier < column; earlier += order)
            cblas_daxpy(g->c.order, -earlier[slot], earlier, 1, column, 1);
        cblas_dscal(g->c.order, column[slot] > 0 ? 1 / sqrt(column[slot]) : 0, column, 1);
        count++;
    }
    return count;
}

/* Returns how many parameters went. */
static int operate(surgeon *g, int slot, double most_cost, rr_pass *pass, float *trial) {
    rr_search *s = g->s;
    const int parameter = g->c.which[slot], order = g->c.order;
    const size_t bytes = (size_t)rr_trunk_size(&s->trunk) * sizeof(float);
    const double before = rr_objective(s, s->trunk.value, s->at.rss),
                 limit = s->boxed ? 1 : INFINITY;
    g->members = 0;
    gather(g, parameter);
    const int count = eliminate(g);
    const double *column = g->columns + (size_t)(count - 1) * order;
    const double length = column[slot] > 0 ? s->trunk.value[parameter] / column[slot] : 0;
    memcpy(trial, s->trunk.value, bytes);
    for (int i = 0; i < order; i++)
        if (!g->gone[g->c.which[i]])
            trial[g->c.which[i]] =
                (float)fmin(limit, fmax(-limit, trial[g->c.which[i]] - length * column[i]));
    int saved = 0;
    for (int k = 0; k < g->members; k++) {
        saved += !s->boxed || s->trunk.value[g->group[k]] != 0;
        trial[g->group[k]] = 0;
    }
    const double rss = rr_trial_rss(s, pass, trial);
    if (!(rr_objective(s, trial, rss) - before < most_cost * saving(g))) {
        put_back(g);
        g->refused[parameter] = true;
        return 0;
    }
    memcpy(s->trunk.value, trial, bytes);
    s->at.rss = rss;
    for (int k = 0; k < g->members; k++) g->gone[g->group[k]] = true;
    g->fan_in[g->c.target[slot]] -= parameter < rr_graph_edges(&s->trunk.graph);
    for (int k = 0; k < count; k++)
        cblas_dger(CblasColMajor, order, order, -1, g->columns + (size_t)k * order, 1,
                   g->columns + (size_t)k * order, 1, g->inverse, order);
    s->at.flops_left -= 16.0 * count * order * order;
    return saved;
}

static void remove_gone(surgeon *g) {
    rr_draft draft = rr_draft_of(&g->s->trunk);
    for (size_t e = 0; e < draft.link_count; e++) draft.links[e].cut = g->gone[e];
    rr_trunk_replace(&g->s->trunk, rr_draft_finish(&draft, NULL));
}

/* Each deletion costs a pass over the sample. A size that must be reached is worth any cost. */
static bool affordable(const rr_search *s, int least_size) {
    return least_size > 0 || s->at.flops_left > -3 * s->flops;
}

static void run_surgery(surgeon *g, double price, int least_size) {
    rr_search *s = g->s;
    const rr_graph *graph = &s->trunk.graph;
    const size_t size = (size_t)rr_trunk_size(&s->trunk);
    for (size_t p = 0; p < size; p++) g->slot[p] = -1;
    for (int i = 0; i < g->c.order; i++) g->slot[g->c.which[i]] = i;
    for (int node = 0; node < rr_graph_nodes(graph); node++)
        g->fan_in[node] = graph->start[node + 1] - graph->start[node];
    for (int e = 0; e < rr_graph_edges(graph); e++) g->fan_out[graph->source[e]]++;

    rr_pass *pass = rr_pass_create(graph, s->t->share.rows);
    float *trial = RR_NEW(float, size);
    const double most_cost = price * rr_search_variance(s);
    for (int left = rr_search_size(s), slot;
         left > least_size && affordable(s, least_size) && (slot = cheapest(g, most_cost)) >= 0;)
        left -= operate(g, slot, most_cost, pass, trial);
    rr_pass_destroy(pass);
    free(trial);
}

void rr_search_prune(rr_search *s, double price, int least_size) {
    if (s->t->journal.stopped) return;
    const size_t size = (size_t)rr_trunk_size(&s->trunk);
    const size_t nodes = (size_t)rr_graph_nodes(&s->trunk.graph);
    unsigned char *marks = rr_choose_block(s);
    for (size_t p = 0; p < size && s->boxed; p++) marks[p] *= 2;
    surgeon g = {.s = s,
                 .c = rr_curvature_form(s, &s->trunk, marks),
                 .slot = RR_NEW(int, size),
                 .gone = RR_NEW(bool, size),
                 .refused = RR_NEW(bool, size),
                 .fan_in = RR_NEW(int, nodes),
                 .fan_out = RR_NEW(int, nodes),
                 .group = RR_NEW(int, size)};
    g.inverse = RR_NEW(double, (size_t)g.c.order *(size_t)g.c.order);
    if (rr_curvature_factor(s, &g.c, g.c.order, 0.01) ||
        rr_curvature_factor(s, &g.c, g.c.order, 1)) {
        rr_cholesky_invert(s->t->solver, g.inverse);
        run_surgery(&g, price, least_size);
        remove_gone(&g);
    }
    rr_curvature_free(&g.c);
    free(marks);
    free(g.inverse);
    free(g.slot);
    free(g.gone);
    free(g.refused);
    free(g.fan_in);
    free(g.fan_out);
    free(g.group);
    free(g.columns);
}
