/* Optimal brain surgeon (Hassibi and Stork): delete a weight and move the others to make up for it.
 * The model only proposes; a deletion stands if the recomputed objective bears it out. */
#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimate/search/moves.h"

enum { LONGEST_RUN = 32 };
/* Heavier than a step's: it keeps the moves that make up for a deletion where the model holds. */
constexpr double DAMPING = 0.1;

/* The trunk after some deletions. */
typedef struct {
    int size; /* As rr_search_size. */
    float *value;
    bool *gone;            /* Per parameter. */
    int *fan_in, *fan_out; /* Per node, of the edges not gone. */
    double *diagonal; /* Of the block's inverse curvature, with the deleted weights held at 0. */
} patient;

typedef struct {
    rr_search *s;
    rr_curvature *c;
    patient now, checked;
    int *slot;           /* Each parameter's place in the block, or -1. */
    bool *refused;       /* Per parameter. */
    int *group, members; /* The parameters that go together, the chosen one first. */
    double *inverse;     /* That matrix, as of the last check. */
    double *columns;     /* Deletions since then take the outer products of these off it. */
    size_t pending, column_capacity;
    double input_surplus; /* What reading an input costs, in weights. */
} surgeon;

/* A neuron that loses its last outgoing edge takes its own parameters along. */
static void gather(surgeon *g, int parameter) {
    const rr_graph *graph = &g->s->trunk.graph;
    g->group[g->members++] = parameter;
    if (parameter >= rr_graph_edges(graph)) return;
    const int source = graph->source[parameter];
    if (--g->now.fan_out[source] > 0 || source < rr_graph_inputs(graph)) return;
    gather(g, rr_graph_bias(graph, source));
    for (int e = graph->start[source]; e < graph->start[source + 1]; e++)
        if (!g->now.gone[e]) gather(g, e);
}

static void put_back(surgeon *g) {
    const rr_graph *graph = &g->s->trunk.graph;
    for (int k = 0; k < g->members; k++)
        if (g->group[k] < rr_graph_edges(graph)) g->now.fan_out[graph->source[g->group[k]]]++;
}

/* What deleting the gathered group saves, in weights. An input with few edges was one of many that
 * could have been picked, so its edges must earn more. */
static double saving(const surgeon *g) {
    const rr_graph *graph = &g->s->trunk.graph;
    double weights = 0;
    for (int k = 0; k < g->members; k++) {
        const int p = g->group[k];
        weights += k == 0 || !g->s->boxed || g->now.value[p] != 0;
        if (p < rr_graph_edges(graph) && graph->source[p] < rr_graph_inputs(graph))
            weights += g->input_surplus / (1 + g->now.fan_out[graph->source[p]]);
    }
    return weights;
}

/* The slot of the weight that costs least per parameter saved, or -1. */
static int cheapest(surgeon *g, double most_cost) {
    const rr_trunk *trunk = &g->s->trunk;
    int best = -1;
    for (int i = 0; i < g->c->order; i++) {
        const int p = g->c->which[i], target = g->c->target[i];
        const bool edge = p < rr_graph_edges(&trunk->graph);
        if (g->now.gone[p] || g->refused[p] || (!edge && !g->s->boxed)) continue;
        /* A neuron goes by its outgoing edges, never by turning constant. */
        if (edge && g->now.fan_in[target] == 1 && target != rr_trunk_output(trunk)) continue;
        g->members = 0;
        gather(g, p);
        const double saved = saving(g);
        put_back(g);
        const double cost =
            (double)g->now.value[p] * g->now.value[p] / (g->now.diagonal[i] * saved);
        if (cost >= 0 && cost < most_cost) {
            most_cost = cost;
            best = i;
        }
    }
    return best;
}

/* Adds a column for each of the group's members, the chosen one last, and returns that one. */
static const double *eliminate(surgeon *g) {
    const int order = g->c->order;
    g->columns = rr_reserve(g->columns, &g->column_capacity, (g->pending + g->members) * order,
                            sizeof(double));
    for (int k = g->members - 1; k >= 0; k--) {
        const int slot = g->slot[g->group[k]];
        if (slot < 0) continue;
        double *column = memcpy(g->columns + g->pending * order, g->inverse + (size_t)slot * order,
                                order * sizeof(double));
        cblas_dgemv(CblasColMajor, CblasNoTrans, order, (int)g->pending++, -1, g->columns, order,
                    g->columns + slot, order, 1, column, 1);
        cblas_dscal(order, column[slot] > 0 ? 1 / sqrt(column[slot]) : 0, column, 1);
        for (int i = 0; i < order; i++) g->now.diagonal[i] -= column[i] * column[i];
    }
    return g->columns + (g->pending - 1) * order;
}

/* Deletes the weight and its group. Returns the rise of the objective that the model foresees. */
static double operate(surgeon *g, int slot) {
    const rr_search *s = g->s;
    patient *now = &g->now;
    const int *which = g->c->which, order = g->c->order;
    const double *column = eliminate(g);
    const double length = column[slot] > 0 ? now->value[which[slot]] / column[slot] : 0;
    for (int k = 0; k < g->members; k++) {
        now->size -= !s->boxed || now->value[g->group[k]] != 0;
        now->value[g->group[k]] = 0;
        now->gone[g->group[k]] = true;
    }
    for (int i = 0; i < order; i++)
        if (!now->gone[which[i]])
            now->value[which[i]] = rr_search_confine(s, now->value[which[i]] - length * column[i]);
    now->fan_in[g->c->target[slot]] -= which[slot] < rr_graph_edges(&s->trunk.graph);
    return length * length;
}

static patient allocate_patient(const surgeon *g) {
    const size_t size = (size_t)rr_trunk_size(&g->s->trunk), order = (size_t)g->c->order;
    const size_t nodes = (size_t)rr_graph_nodes(&g->s->trunk.graph);
    return (patient){.value = RR_NEW(float, size),
                     .gone = RR_NEW(bool, size),
                     .fan_in = RR_NEW(int, nodes),
                     .fan_out = RR_NEW(int, nodes),
                     .diagonal = RR_NEW(double, order)};
}

static void copy_patient(const surgeon *g, patient *to, const patient *from) {
    const size_t size = (size_t)rr_trunk_size(&g->s->trunk), order = (size_t)g->c->order;
    const size_t nodes = (size_t)rr_graph_nodes(&g->s->trunk.graph);
    to->size = from->size;
    memcpy(to->value, from->value, size * sizeof *to->value);
    memcpy(to->gone, from->gone, size * sizeof *to->gone);
    memcpy(to->fan_in, from->fan_in, nodes * sizeof *to->fan_in);
    memcpy(to->fan_out, from->fan_out, nodes * sizeof *to->fan_out);
    memcpy(to->diagonal, from->diagonal, order * sizeof *to->diagonal);
}

static void free_patient(patient *p) {
    free(p->value);
    free(p->gone);
    free(p->fan_in);
    free(p->fan_out);
    free(p->diagonal);
}

static void admit(surgeon *g) {
    const rr_trunk *trunk = &g->s->trunk;
    const rr_graph *graph = &trunk->graph;
    for (int p = 0; p < rr_trunk_size(trunk); p++) {
        g->slot[p] = -1;
        g->now.value[p] = trunk->value[p];
    }
    for (int i = 0; i < g->c->order; i++) g->slot[g->c->which[i]] = i;
    for (int node = 0; node < rr_graph_nodes(graph); node++)
        g->now.fan_in[node] = graph->start[node + 1] - graph->start[node];
    for (int e = 0; e < rr_graph_edges(graph); e++) g->now.fan_out[graph->source[e]]++;
    g->now.size = rr_search_size(g->s);
    rr_cholesky_invert(g->s->t->solver, g->inverse);
    cblas_dcopy(g->c->order, g->inverse, g->c->order + 1, g->now.diagonal, 1);
    copy_patient(g, &g->checked, &g->now);
}

/* Keeps the deletions since the last check if they raised the objective by less than `allowed`,
 * and else undoes them. */
static bool check(surgeon *g, rr_pass *pass, double allowed) {
    rr_search *s = g->s;
    const double rss = rr_search_pass(s, pass, &(rr_trunk){s->trunk.graph, g->now.value}, nullptr);
    const bool kept = rr_search_objective(s, g->now.value, rss) <
                      rr_search_objective(s, g->checked.value, s->at.rss) + allowed;
    if (kept) {
        const int order = g->c->order;
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, order, order, (int)g->pending, -1,
                    g->columns, order, g->columns, order, 1, g->inverse, order);
        s->at.flops_left -= (14.0 + 2.0 * (double)g->pending) * order * order;
        s->at.rss = rss;
    }
    g->pending = 0;
    copy_patient(g, kept ? &g->checked : &g->now, kept ? &g->now : &g->checked);
    return kept;
}

/* A check costs a pass over the sample, so it covers a run of deletions, which grows while checks
 * succeed. A size that must be reached is worth any cost. */
static void run_surgery(surgeon *g, double price, int least_size) {
    rr_search *s = g->s;
    rr_pass *pass = rr_pass_create(&s->trunk.graph, s->t->share.rows);
    const double most_cost = price * rr_search_variance(s);
    const int longest = (int)fmin(1 + (double)s->t->rows / 1000, LONGEST_RUN);
    for (int run = RR_MIN(4, longest); least_size > 0 || s->at.flops_left > -3 * s->flops;) {
        int done = 0, parameter = 0, slot;
        /* Only half of the others' slack may cover for a deletion that goes wrong. */
        double allowed = 0, slack = 0;
        for (; done < run && g->now.size > least_size && (slot = cheapest(g, most_cost)) >= 0;
             done++) {
            g->members = 0;
            gather(g, parameter = g->c->which[slot]);
            const double worth = most_cost * saving(g);
            allowed += worth - slack / 2;
            slack = worth - operate(g, slot);
        }
        if (done == 0) break;
        if (check(g, pass, allowed)) {
            run = RR_MIN(2 * run, longest);
        } else {
            g->refused[parameter] = done == 1;
            run = (done + 3) / 4;
        }
    }
    rr_pass_destroy(pass);
}

static void remove_gone(surgeon *g) {
    rr_trunk *trunk = &g->s->trunk;
    memcpy(trunk->value, g->now.value, (size_t)rr_trunk_size(trunk) * sizeof(float));
    rr_draft draft = rr_draft_of(trunk);
    for (size_t e = 0; e < draft.link_count; e++) draft.links[e].cut = g->now.gone[e];
    rr_trunk_replace(trunk, rr_curvature_carry(g->c, &draft, rr_trunk_size(trunk)));
}

void rr_search_prune(rr_search *s, rr_curvature *c, double price, int least_size) {
    if (!rr_curvature_factor(s, c, c->order, DAMPING) && !rr_curvature_factor(s, c, c->order, 1))
        return;
    const size_t size = (size_t)rr_trunk_size(&s->trunk);
    surgeon g = {.s = s,
                 .c = c,
                 .slot = RR_NEW(int, size),
                 .refused = RR_NEW(bool, size),
                 .group = RR_NEW(int, size),
                 .inverse = rr_resize(nullptr, (size_t)c->order * (size_t)c->order, sizeof(double)),
                 .input_surplus = 0.4 * log(s->t->inputs)};
    g.now = allocate_patient(&g);
    g.checked = allocate_patient(&g);
    admit(&g);
    run_surgery(&g, price, least_size);
    remove_gone(&g);
    free_patient(&g.now);
    free_patient(&g.checked);
    free(g.slot);
    free(g.refused);
    free(g.group);
    free(g.inverse);
    free(g.columns);
}
