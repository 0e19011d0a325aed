#include "estimate/search/candidates.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { CHUNK = 512, MOST_ROWS = 65536, MOST_SIBLING_FAN = 6 };

/* Sources are numbered as the trunk's nodes, followed by the columns of the data. */
typedef struct {
    rr_search *s;
    const rr_graph *graph;
    int nodes, sources;
    int *layer;        /* Per source. */
    bool *usable;      /* Columns that the trunk reads already count as their nodes. */
    float *activity;   /* Of the nodes on the probe rows. */
    double *spread;    /* Per source. */
    double *attention; /* Running sum over the nodes of the odds of being read by a new neuron. */
    rr_candidates out;
} proposer;

static const float *probe_values(const proposer *p, int source) {
    const rr_table *probe = &p->s->t->probe;
    return source < p->nodes ? p->activity + source * probe->stride
                             : probe->x + (source - p->nodes) * probe->stride;
}

static double spread_of(const float *values, size_t rows) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < rows; i++) {
        sum += values[i];
        squares += (double)values[i] * values[i];
    }
    return sqrt(fmax(squares / (double)rows - pow(sum / (double)rows, 2), 0));
}

static void describe_sources(proposer *p, const bool *inputs) {
    const rr_training *t = p->s->t;
    const rr_graph *graph = p->graph;
    for (int l = 0; l < graph->layers; l++)
        for (int node = graph->first[l]; node < graph->first[l + 1]; node++) {
            p->layer[node] = l;
            p->spread[node] = l ? spread_of(probe_values(p, node), t->probe.rows) : 1;
            p->usable[node] = p->spread[node] > 1e-6 && node < p->nodes - 1;
        }
    for (int j = 0; j < t->inputs; j++) {
        p->usable[p->nodes + j] = t->x[j].spread > 0 && (!inputs || inputs[j]);
        p->spread[p->nodes + j] = 1;
    }
    for (int j = 0; j < rr_graph_inputs(graph); j++) p->usable[p->nodes + graph->column[j]] = false;
    for (int e = 0; e < rr_graph_edges(graph); e++) p->attention[graph->source[e]]++;
    for (int node = 0; node < p->nodes; node++)
        p->attention[node] =
            (node ? p->attention[node - 1] : 0) + (p->usable[node] ? sqrt(p->attention[node]) : 0);
}

static int draft_node(proposer *p, int source) {
    return source < p->nodes ? source : rr_draft_input(&p->out.draft, source - p->nodes);
}

/* The largest of d chance gains is about 2 log d variances. */
static double surplus_for(const proposer *p, int source) {
    if (source >= p->nodes) return 2 * log(p->s->t->inputs);
    return source < rr_graph_inputs(p->graph) ? 2 * log(rr_graph_inputs(p->graph)) : 0;
}

static void offer(proposer *p, int from, int to, rr_candidate candidate) {
    rr_draft *draft = &p->out.draft;
    rr_draft_link(draft, from, to, 0);
    draft->links[draft->link_count - 1].origin = rr_trunk_size(&p->s->trunk) + p->out.count;
    p->out.list[p->out.count++] = candidate;
}

/* Row `target` holds the gradient of an edge from each source, then the target's squared
 * sensitivity. */
static float *edge_gradients(proposer *p) {
    const rr_training *t = p->s->t;
    const size_t total = RR_MIN(t->rows, MOST_ROWS), nodes = (size_t)p->nodes,
                 width = (size_t)p->sources + 1;
    const size_t rows = rr_share_rows(total, t->group->rank, t->group->size);
    float *gradients = RR_NEW(float, nodes *width), residual[CHUNK];
    const rr_pass_output out = {nullptr, CHUNK, residual, RR_NEW(float, nodes *CHUNK),
                                RR_NEW(float, nodes *CHUNK)};
    const int skip = rr_graph_inputs(p->graph), targets = p->nodes - skip;
    float *pull = out.sensitivity + (size_t)skip * CHUNK, *into = gradients + skip * width;
    rr_pass *pass = rr_pass_create(p->graph, CHUNK);
    for (size_t first = 0; first < rows; first += CHUNK) {
        const int count = (int)RR_MIN(rows - first, CHUNK);
        rr_pass_run(pass, p->s->trunk.value, &t->share, first, (size_t)count, &out);
        for (size_t k = 0; k < (size_t)targets; k++) {
            into[k * width + p->sources] +=
                cblas_sdot(count, pull + k * CHUNK, 1, pull + k * CHUNK, 1);
            rr_multiply((size_t)count, pull + k * CHUNK, residual, pull + k * CHUNK);
        }
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, targets, p->nodes, count, 1, pull,
                    CHUNK, out.activity, CHUNK, 1, into, (int)width);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, targets, t->inputs, count, 1, pull,
                    CHUNK, t->share.x + first, (int)t->share.stride, 1, into + nodes, (int)width);
    }
    rr_group_sum_floats(t->group, gradients, nodes * width);
    p->s->at.flops_left -= 2.0 * (double)total * targets * p->sources;
    rr_pass_destroy(pass);
    free(out.activity);
    free(out.sensitivity);
    return gradients;
}

typedef struct {
    int source, target;
    double gain;
} edge;

/* `best` is ordered by falling gain, and has room for one more than `count`. */
static void keep_best(edge *best, int count, edge next) {
    int k = count;
    for (; k > 0 && best[k - 1].gain < next.gain; k--) best[k] = best[k - 1];
    best[k] = next;
}

static void offer_edges(proposer *p, int wanted) {
    const rr_graph *graph = p->graph;
    float *gradients = edge_gradients(p);
    edge *best = RR_NEW(edge, (size_t)wanted + 1);
    for (int target = rr_graph_inputs(graph); target < p->nodes; target++) {
        float *row = gradients + target * ((size_t)p->sources + 1);
        for (int e = graph->start[target]; e < graph->start[target + 1]; e++)
            row[graph->source[e]] = 0;
        for (int source = 0; source < p->sources && row[p->sources] > 0; source++) {
            if (!p->usable[source] || p->layer[source] >= p->layer[target]) continue;
            const double score = row[source] / p->spread[source];
            /* Unused inputs are many, and would fill the list by chance alone. */
            const double gain = score * score / row[p->sources] /
                                (source < p->nodes ? 1 : 1 + surplus_for(p, source));
            keep_best(best, wanted, (edge){source, target, gain});
        }
    }
    for (int k = 0; k < wanted && best[k].gain > 0; k++)
        offer(p, draft_node(p, best[k].source), best[k].target,
              (rr_candidate){1, surplus_for(p, best[k].source)});
    free(best);
    free(gradients);
}

/* Mostly a node of the trunk, the more likely the more it is read; at least half are inputs. */
static int draw_source(const proposer *p, rr_stream *stream) {
    const int inputs = rr_graph_inputs(p->graph);
    const double choice = rr_random_uniform(stream);
    const int column = p->nodes + (int)rr_random_below(stream, (size_t)p->s->t->inputs);
    if (inputs == 0 || (choice < 0.15 && p->usable[column])) return column;
    const double drawn =
        rr_random_uniform(stream) * p->attention[choice < 0.5 ? inputs - 1 : p->nodes - 1];
    int node = 0;
    while (p->attention[node] < drawn) node++;
    return node;
}

/* The probe rows are too few to place every kink of a fine fit. In standard deviations. */
static double jitter(rr_stream *stream) {
    return 0.05 * (rr_random_uniform(stream) - 0.5);
}

static void offer_neuron(proposer *p, rr_stream *stream) {
    const rr_graph *graph = p->graph;
    int sources[2] = {draw_source(p, stream), draw_source(p, stream)};
    const int fan = rr_random_uniform(stream) < 0.65 || sources[0] == sources[1] ? 1 : 2;
    if (!p->usable[sources[0]] || !p->usable[sources[fan - 1]]) return;
    /* Its target must lie above its sources, and two layers above if the trunk may not deepen. */
    const int lowest = RR_MAX(p->layer[sources[0]], p->layer[sources[fan - 1]]) +
                       (graph->layers < p->s->most_layers ? 1 : 2);
    if (lowest >= graph->layers) return;
    int target = p->nodes - 1;
    if (rr_random_bits(stream) % 2)
        target -= (int)rr_random_below(stream, (size_t)(p->nodes - graph->first[lowest]));

    /* A rounded unit bends over anything from its sources' whole range to a small part of it. */
    const double sharpness =
        graph->rounding > 0 ? graph->rounding * pow(8, rr_random_uniform(stream)) : 1;
    const size_t kink = rr_random_below(stream, p->s->t->probe.rows);
    const double angle = 2 * M_PI * rr_random_uniform(stream);
    const double direction[2] = {fan == 1 ? copysign(1, cos(angle)) : cos(angle), sin(angle)};
    const int neuron = rr_draft_node(&p->out.draft, RR_NEURON, 0);
    rr_candidate candidate = {fan + 2, 0};
    double bias = sharpness * jitter(stream);
    for (int k = 0; k < fan; k++) {
        const double weight = sharpness * direction[k] / p->spread[sources[k]];
        rr_draft_link(&p->out.draft, draft_node(p, sources[k]), neuron, (float)weight);
        bias -= weight * probe_values(p, sources[k])[kink];
        if (sources[k] >= p->nodes) candidate.surplus += surplus_for(p, sources[k]);
    }
    p->out.draft.nodes[neuron].bias = (float)bias;
    offer(p, neuron, target, candidate);
}

/* A neuron like one that the trunk has, with its kink elsewhere: what the function depends on
 * roughly in one place, it is likely to in others. Returns false if it finds no model. */
static bool offer_sibling(proposer *p, rr_stream *stream) {
    const rr_trunk *trunk = &p->s->trunk;
    const rr_graph *graph = p->graph;
    if (rr_graph_edges(graph) == 0) return false;
    int outlet = 0, model = 0, fan = 0;
    for (int try = 0; fan == 0 || fan > MOST_SIBLING_FAN; try++) {
        if (try == 8) return false;
        outlet = (int)rr_random_below(stream, (size_t)rr_graph_edges(graph));
        model = graph->source[outlet];
        fan = graph->start[model + 1] - graph->start[model];
    }

    const rr_table *probe = &p->s->t->probe;
    float *z = RR_NEW(float, probe->rows);
    rr_trunk_affine(trunk, model, p->activity, probe->stride, probe->rows, z);
    const double kink =
        z[rr_random_below(stream, probe->rows)] + jitter(stream) * spread_of(z, probe->rows);
    const float scale = graph->rounding > 0 ? (float)exp2(2 * rr_random_uniform(stream)) : 1;
    const int neuron =
        rr_draft_node(&p->out.draft, RR_NEURON,
                      scale * (float)(trunk->value[rr_graph_bias(graph, model)] - kink));
    for (int e = graph->start[model]; e < graph->start[model + 1]; e++)
        rr_draft_link(&p->out.draft, graph->source[e], neuron, scale * trunk->value[e]);
    offer(p, neuron, p->out.draft.links[outlet].to, (rr_candidate){fan + 2, 0});
    free(z);
    return true;
}

rr_candidates rr_draw_candidates(rr_search *s, int edges, int neurons, const bool *inputs,
                                 rr_stream *stream) {
    const size_t nodes = (size_t)rr_graph_nodes(&s->trunk.graph),
                 sources = nodes + (size_t)s->t->inputs;
    proposer p = {
        .s = s,
        .graph = &s->trunk.graph,
        .nodes = (int)nodes,
        .sources = (int)sources,
        .layer = RR_NEW(int, sources),
        .usable = RR_NEW(bool, sources),
        .activity = rr_probe_activity(s->t, &s->trunk),
        .spread = RR_NEW(double, sources),
        .attention = RR_NEW(double, nodes),
        .out = {rr_draft_of(&s->trunk), RR_NEW(rr_candidate, (size_t)edges + (size_t)neurons), 0}};
    describe_sources(&p, inputs);
    offer_edges(&p, edges);
    for (int k = 0; k < neurons; k++)
        if (5 * k >= 3 * neurons || !offer_sibling(&p, stream)) offer_neuron(&p, stream);
    free(p.layer);
    free(p.usable);
    free(p.activity);
    free(p.spread);
    free(p.attention);
    return p.out;
}
