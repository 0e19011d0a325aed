#include "estimate/embed/sharpen.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { ROWS = 512, MOST_ROWS = 16384, MOST_KINKS = 256 };

rr_bend *rr_trunk_bends(const rr_training *t, const rr_trunk *trunk) {
    const size_t nodes = (size_t)rr_graph_nodes(&trunk->graph);
    const size_t total = RR_MIN(t->rows, MOST_ROWS);
    const size_t mine = rr_share_rows(total, t->group->rank, t->group->size);
    const float r = trunk->graph.rounding;
    const rr_pass_output out = {.stride = ROWS,
                                .activity = RR_NEW(float, nodes *ROWS),
                                .sensitivity = RR_NEW(float, nodes *ROWS)};
    double *weight = RR_NEW(double, 3 * nodes), *below = weight + nodes, *above = below + nodes;
    for (size_t i = 0; i < 2 * nodes; i++) below[i] = -INFINITY;
    rr_pass *pass = rr_pass_create(&trunk->graph, ROWS);
    for (size_t first = 0; first < mine; first += ROWS) {
        const size_t rows = RR_MIN(mine - first, ROWS);
        rr_pass_run(pass, trunk->value, &t->share, first, rows, &out);
        for (int node = rr_graph_inputs(&trunk->graph); node < rr_trunk_output(trunk); node++) {
            const float *sensitivity = out.sensitivity + (size_t)node * ROWS;
            float z[ROWS], low = INFINITY, high = -INFINITY, sum = 0;
            rr_trunk_affine(trunk, node, out.activity, ROWS, rows, z);
            for (size_t i = 0; i < rows; i++) {
                /* Dividing by the slope gives the derivative in the unit's value. */
                const float change = sensitivity[i] * 2 * r / RR_MAX(z[i] + r, 1e-3f * r);
                sum += fabsf(z[i]) < r ? change * change : 0;
                low = RR_MIN(low, z[i]);
                high = RR_MAX(high, z[i]);
            }
            weight[node] += sum / (double)total;
            below[node] = fmax(below[node], -low);
            above[node] = fmax(above[node], high);
        }
    }
    rr_group_sum(t->group, weight, nodes);
    rr_group_max(t->group, below, 2 * nodes);
    rr_bend *bends = RR_NEW(rr_bend, nodes);
    for (int node = rr_graph_inputs(&trunk->graph); node < rr_trunk_output(trunk); node++) {
        /* Fresh points reach a little further than the sample. */
        const double margin = 0.15 * (above[node] + below[node]);
        const double low = fmin(r, fmax(-r, -below[node] - margin));
        bends[node] = (rr_bend){low, fmax(low, fmin(r, above[node] + margin)), weight[node]};
    }
    rr_pass_destroy(pass);
    free(out.activity);
    free(out.sensitivity);
    free(weight);
    return bends;
}

/* The best broken line with pieces of length h misses a parabola of curvature c by c^2 h^4 / 720 in
 * mean square. This is that error, at the output, for one piece over the whole bend. */
static double whole_error(const rr_bend *bend, float rounding) {
    return bend->weight * pow(bend->high - bend->low, 4) / (4.0 * rounding * rounding * 720);
}

/* A unit's value is the sum of slope[k] relu(z - at[k]). */
typedef struct {
    int count;
    double at[MOST_KINKS + 1], slope[MOST_KINKS + 1];
} broken_line;

/* It follows the tangents at both ends of the bend, and in between lies h^2 / (24 r) below the
 * parabola at the kinks, so that its error has mean zero. */
static void break_bend(const rr_bend *bend, double r, int kinks, broken_line *line) {
    const double inset = 1 / sqrt(6), h = (bend->high - bend->low) / (kinks - 1 + 2 * inset);
    line->count = 0;
    if (bend->low > -r) {
        line->at[0] = (bend->low - r) / 2;
        line->slope[line->count++] = (bend->low + r) / (2 * r);
    }
    for (int k = 0; k < kinks && h > 0; k++) {
        line->at[line->count] = bend->low + (inset + k) * h;
        line->slope[line->count++] =
            ((k == 0 ? inset : 0.5) + (k == kinks - 1 ? inset : 0.5)) * h / (2 * r);
    }
}

/* The nodes and weights whose sum is a unit's value. */
typedef struct {
    int first, count;
    float *weight;
} bundle;

static void feed(rr_draft *draft, const rr_trunk *trunk, const bundle *bundles, int node, int to) {
    const rr_graph *graph = &trunk->graph;
    for (int e = graph->start[node]; e < graph->start[node + 1]; e++) {
        const bundle *from = &bundles[graph->source[e]];
        for (int k = 0; k < from->count; k++)
            rr_draft_link(draft, from->first + k, to, trunk->value[e] * from->weight[k]);
    }
}

static bundle single(int node) {
    return (bundle){node, 1, rr_copy(&(float){1}, 1, sizeof(float))};
}

/* Neurons that gather the input or the sum are added where they save non-zeros. */
static bundle expand(rr_draft *draft, const rr_trunk *trunk, const bundle *bundles, int node,
                     int fan_out, const broken_line *line) {
    const rr_graph *graph = &trunk->graph;
    const double bias = trunk->value[rr_graph_bias(graph, node)];
    int fan_in = 0;
    for (int e = graph->start[node]; e < graph->start[node + 1]; e++)
        fan_in += bundles[graph->source[e]].count;
    const bool gather = (fan_in - 1) * (line->count - 1) > 3;

    bundle kinks = {(int)draft->node_count, line->count, RR_NEW(float, (size_t)line->count)};
    for (int k = 0; k < line->count; k++) {
        const bool direct = k == 0 || !gather;
        const int kink =
            rr_draft_node(draft, RR_NEURON, (direct ? bias : line->at[0]) - line->at[k]);
        if (direct)
            feed(draft, trunk, bundles, node, kink);
        else
            rr_draft_link(draft, kinks.first, kink, 1);
        kinks.weight[k] = (float)line->slope[k];
    }
    if ((fan_out - 1) * (line->count - 1) <= 3) return kinks;
    const int sum = rr_draft_node(draft, RR_NEURON, 0);
    for (int k = 0; k < kinks.count; k++)
        rr_draft_link(draft, kinks.first + k, sum, kinks.weight[k]);
    free(kinks.weight);
    return single(sum);
}

rr_trunk rr_trunk_sharpen(const rr_trunk *trunk, const rr_bend *bends, double tolerance) {
    const rr_graph *graph = &trunk->graph;
    const int inputs = rr_graph_inputs(graph), output = rr_trunk_output(trunk);
    int *fan_out = RR_NEW(int, (size_t)output);
    for (int e = 0; e < rr_graph_edges(graph); e++) fan_out[graph->source[e]]++;
    /* Errors fall as kinks^-4, so the cheapest split gives each unit kinks ~ error^(1/5). */
    double shares = 0;
    for (int node = inputs; node < output; node++)
        shares += pow(whole_error(&bends[node], graph->rounding), 0.2);

    rr_draft draft = rr_draft_empty(0);
    bundle *bundles = RR_NEW(bundle, (size_t)output);
    for (int node = 0; node < inputs; node++)
        bundles[node] = single(rr_draft_node(&draft, graph->column[node], 0));
    for (int node = inputs; node < output; node++) {
        const double kinks =
            pow(whole_error(&bends[node], graph->rounding), 0.2) * pow(shares / tolerance, 0.25);
        broken_line line;
        break_bend(&bends[node], graph->rounding, (int)fmin(fmax(kinks + 0.7, 1), MOST_KINKS),
                   &line);
        bundles[node] = expand(&draft, trunk, bundles, node, fan_out[node], &line);
    }
    draft.nodes[draft.output].bias = trunk->value[rr_graph_bias(graph, output)];
    feed(&draft, trunk, bundles, output, draft.output);
    for (int node = 0; node < output; node++) free(bundles[node].weight);
    free(bundles);
    free(fan_out);
    return rr_draft_finish(&draft, nullptr);
}
