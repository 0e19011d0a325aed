#include "estimate/search/curvature.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { CHUNK = 512, STRIDE = CHUNK + 16 };

static size_t rows_for(const rr_search *s, int order) {
    return (size_t)fmin((double)s->t->rows,
                        fmax(RR_LEAST_CURVATURE_ROWS, RR_ROWS_PER_PARAMETER * order));
}

/* Scaling a ReLU's input up and its output down changes nothing, so one weight can stay put. */
static void fix_scales(const rr_trunk *trunk, unsigned char *marks) {
    const rr_graph *graph = &trunk->graph;
    for (int node = rr_graph_inputs(graph); node < rr_trunk_output(trunk); node++) {
        int largest = graph->start[node];
        for (int e = largest; e < graph->start[node + 1]; e++)
            if (fabsf(trunk->value[e]) > fabsf(trunk->value[largest])) largest = e;
        marks[largest] = 0;
    }
}

static void cap_block(rr_search *s, unsigned char *marks) {
    const rr_graph *graph = &s->trunk.graph;
    const int size = rr_trunk_size(&s->trunk), inputs = rr_graph_inputs(graph);
    const int output = rr_trunk_output(&s->trunk), neurons = output - inputs;
    int movable = 0;
    for (int i = 0; i < size; i++) movable += marks[i];
    if (movable <= s->at.most_order) return;

    /* A neuron owns its bias and the edges into it, and its edge to the output. */
    int *owner = rr_trunk_targets(&s->trunk), *owned = RR_NEW(int, (size_t)output + 1);
    for (int e = graph->start[output]; e < graph->start[output + 1]; e++)
        if (graph->source[e] >= inputs) owner[e] = graph->source[e];
    for (int i = 0; i < size; i++) owned[owner[i]] += marks[i];
    bool *taken = RR_NEW(bool, (size_t)output + 1);
    taken[output] = true;
    rr_stream stream = rr_training_stream(s->t, "block", s->at.blocks);
    const int first = (int)rr_random_below(&stream, (size_t)neurons);
    int order = owned[output];
    for (int k = 0; k < neurons && order < s->at.most_order; k++) {
        const int node = inputs + (first + k) % neurons;
        taken[node] = true;
        order += owned[node];
    }
    for (int i = 0; i < size; i++) marks[i] &= taken[owner[i]];
    free(owner);
    free(owned);
    free(taken);
}

unsigned char *rr_choose_block(rr_search *s) {
    const rr_trunk *trunk = &s->trunk;
    const int size = rr_trunk_size(trunk);
    unsigned char *marks = RR_NEW(unsigned char, (size_t)size);
    for (int i = 0; i < size; i++) marks[i] = !s->boxed || trunk->value[i] != 0;
    if (trunk->graph.rounding == 0 && !s->boxed) fix_scales(trunk, marks);
    cap_block(s, marks);
    s->at.blocks++;
    return marks;
}

/* This rank's part of J'J, in the training's scratch space. An edge's column of J is its source's
 * value times its target's sensitivity. */
static float *form_products(const rr_search *s, const rr_trunk *trunk, size_t rows,
                            const rr_curvature *c) {
    const rr_graph *graph = &trunk->graph;
    const size_t nodes = (size_t)rr_graph_nodes(graph), order = (size_t)c->order;
    float *space = rr_training_scratch(s->t, (2 * nodes + order) * STRIDE + order * order);
    const rr_pass_output out = {
        .stride = STRIDE, .activity = space, .sensitivity = space + nodes * STRIDE};
    float *jacobian = space + 2 * nodes * STRIDE;
    float *product = memset(jacobian + order * STRIDE, 0, order * order * sizeof(float));
    rr_pass *pass = rr_pass_create(graph, rows);
    for (size_t first = 0; first < rows; first += CHUNK) {
        const size_t count = RR_MIN(rows - first, CHUNK);
        rr_pass_run(pass, trunk->value, &s->t->share, first, count, &out);
        for (size_t i = 0; i < order; i++) {
            const float *sensitivity = out.sensitivity + (size_t)c->target[i] * STRIDE;
            if (c->which[i] < rr_graph_edges(graph))
                rr_multiply(count, out.activity + (size_t)graph->source[c->which[i]] * STRIDE,
                            sensitivity, jacobian + i * STRIDE);
            else
                memcpy(jacobian + i * STRIDE, sensitivity, count * sizeof(float));
        }
        cblas_ssyrk(CblasColMajor, CblasLower, CblasTrans, c->order, (int)count, 1, jacobian,
                    STRIDE, 1, product, RR_MAX(c->order, 1));
    }
    rr_pass_destroy(pass);
    return product;
}

rr_curvature rr_curvature_form(rr_search *s, const rr_trunk *trunk, const unsigned char *marks) {
    const rr_training *t = s->t;
    const int size = rr_trunk_size(trunk), edges = rr_graph_edges(&trunk->graph);
    int *targets = rr_trunk_targets(trunk);
    rr_curvature c = {.which = RR_NEW(int, (size_t)size),
                      .target = RR_NEW(int, (size_t)size),
                      .output = rr_trunk_output(trunk)};
    for (int mark = 1; mark <= 2; mark++)
        for (int i = 0; i < size; i++) {
            if (marks[i] != mark) continue;
            c.which[c.order] = i;
            c.target[c.order++] = targets[i];
        }
    const size_t order = (size_t)c.order, rows = rows_for(s, c.order);
    float *product =
        form_products(s, trunk, rr_share_rows(rows, t->group->rank, t->group->size), &c);
    rr_group_sum_floats(t->group, product, order * order);
    c.matrix = rr_resize(nullptr, order * order, sizeof(double));
    const double scale = (double)t->rows / (double)rows;
    for (size_t j = 0; j < order; j++) {
        for (size_t i = j; i < order; i++) c.matrix[j * order + i] = scale * product[j * order + i];
        if (c.which[j] < edges) c.matrix[j * order + j] += s->at.ridge;
    }
    s->at.flops_left -= (double)(rows * order * (order + 32));
    free(targets);
    return c;
}

void rr_curvature_free(rr_curvature *c) {
    free(c->which);
    free(c->target);
    free(c->matrix);
    *c = (rr_curvature){};
}

void rr_curvature_renew(rr_search *s, rr_curvature *c) {
    unsigned char *marks = rr_choose_block(s);
    rr_curvature_free(c);
    *c = rr_curvature_form(s, &s->trunk, marks);
    free(marks);
}

void rr_curvature_keep(rr_curvature *c, const bool *keep) {
    size_t order = 0, column = 0;
    for (int i = 0; i < c->order; i++) order += keep[i];
    for (int j = 0; j < c->order; j++) {
        if (!keep[j]) continue;
        const double *from = c->matrix + (size_t)j * (size_t)c->order;
        double *to = c->matrix + column * order + column;
        for (int i = j; i < c->order; i++)
            if (keep[i]) *to++ = from[i];
        c->which[column] = c->which[j];
        c->target[column++] = c->target[j];
    }
    c->order = (int)order;
}

rr_trunk rr_curvature_carry(rr_curvature *c, rr_draft *draft, int size) {
    int *origin, *number = RR_NEW(int, (size_t)size); /* Plus one; 0 for one that is gone. */
    const rr_trunk trunk = rr_draft_finish(draft, &origin);
    for (int p = 0; p < rr_trunk_size(&trunk); p++) number[origin[p]] = p + 1;
    int *targets = rr_trunk_targets(&trunk);
    bool *keep = RR_NEW(bool, (size_t)c->order);
    for (int i = 0; i < c->order; i++) {
        c->which[i] = number[c->which[i]] - 1;
        keep[i] = c->which[i] >= 0;
        if (keep[i]) c->target[i] = targets[c->which[i]];
    }
    rr_curvature_keep(c, keep);
    c->output = rr_trunk_output(&trunk);
    free(origin);
    free(number);
    free(targets);
    free(keep);
    return trunk;
}

void rr_curvature_descent(const rr_search *s, const rr_curvature *c, const rr_trunk *trunk,
                          const float *gradient, double *descent) {
    for (int i = 0; i < c->order; i++) {
        const int p = c->which[i];
        descent[i] =
            -gradient[p] - (p < rr_graph_edges(&trunk->graph) ? s->at.ridge * trunk->value[p] : 0);
    }
}

/* Damping by the blocks of J'J that share a hidden neuron bounds the change of each neuron's input,
 * which is what the linear model cannot follow. The diagonal term covers the rounding in J'J. */
bool rr_curvature_factor(rr_search *s, const rr_curvature *c, int order, double damping) {
    const size_t m = (size_t)order;
    const double floor = 1e-7 * damping * (double)s->t->rows + 1e-30;
    const double diagonal = 3e-7 + 1e-4 * damping;
    double *damped = rr_resize(nullptr, m * m, sizeof(double));
    for (size_t j = 0; j < m; j++) {
        const double *column = c->matrix + j * c->order;
        const int neuron = c->target[j] == c->output ? -1 : c->target[j];
        for (size_t i = j; i < m; i++)
            damped[j * m + i] = column[i] * (c->target[i] == neuron ? 1 + damping : 1);
        damped[j * m + j] += diagonal * column[j] + floor;
    }
    const bool positive = rr_cholesky_factor(rr_training_solver(s->t), order, damped);
    s->at.flops_left -= pow(order, 3);
    free(damped);
    return positive;
}
