#include "estimate/search/curvature.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Products are summed in single precision over this many rows, and in double beyond. */
enum { CHUNK = 512, STRIDE = CHUNK + 16 };

/* J'J only shapes the step, so part of a large sample serves; the gradient is always exact. */
static size_t rows_for(const rr_search *s, int order) {
    return (size_t)fmin((double)s->t->rows, fmax(1536, 16 * order));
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

/* Adds this rank's part of J'J. An edge's column of J is its source's value times its target's
 * sensitivity. */
static void add_products(const rr_search *s, const rr_trunk *trunk, rr_pass *pass, size_t rows,
                         rr_curvature *c) {
    const rr_graph *graph = &trunk->graph;
    const size_t nodes = (size_t)rr_graph_nodes(graph), order = (size_t)c->order;
    const rr_pass_output out = {.stride = STRIDE,
                                .activity = rr_resize(NULL, nodes * STRIDE, sizeof(float)),
                                .sensitivity = rr_resize(NULL, nodes * STRIDE, sizeof(float))};
    float *jacobian = rr_resize(NULL, order * STRIDE, sizeof(float));
    float *product = rr_resize(NULL, order * order, sizeof(float));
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
                    STRIDE, 0, product, RR_MAX(c->order, 1));
        for (size_t j = 0; j < order; j++)
            for (size_t i = j; i < order; i++) c->matrix[j * order + i] += product[j * order + i];
    }
    free(out.activity);
    free(out.sensitivity);
    free(jacobian);
    free(product);
}

rr_curvature rr_curvature_form(rr_search *s, const rr_trunk *trunk, const unsigned char *marks) {
    const rr_training *t = s->t;
    const int size = rr_trunk_size(trunk), edges = rr_graph_edges(&trunk->graph);
    rr_pass *pass = rr_pass_create(&trunk->graph, t->share.rows);
    float *gradient = rr_parameter_array((size_t)size);
    rr_training_pass(t, pass, trunk, 0, t->rows, gradient);

    int *targets = rr_trunk_targets(trunk);
    rr_curvature c = {.which = RR_NEW(int, (size_t)size),
                      .target = RR_NEW(int, (size_t)size),
                      .descent = RR_NEW(double, (size_t)size)};
    for (int mark = 1; mark <= 2; mark++)
        for (int i = 0; i < size; i++) {
            const double value = trunk->value[i];
            const double descent = -gradient[i] - (i < edges ? s->at.ridge * value : 0);
            if (marks[i] != mark ||
                (mark == 1 && s->boxed && fabs(value) >= 1 && descent * value > 0))
                continue;
            c.which[c.order] = i;
            c.target[c.order] = targets[i];
            c.descent[c.order++] = descent;
        }
    const size_t order = (size_t)c.order, rows = rows_for(s, c.order);
    c.matrix = RR_NEW(double, order *order);
    add_products(s, trunk, pass, rr_share_rows(rows, t->group->rank, t->group->size), &c);
    rr_group_sum(t->group, c.matrix, order * order);
    const double scale = (double)t->rows / (double)rows;
    for (size_t j = 0; j < order; j++) {
        for (size_t i = j; i < order; i++) c.matrix[j * order + i] *= scale;
        if (c.which[j] < edges) c.matrix[j * order + j] += s->at.ridge;
    }
    s->at.flops_left -= (double)(rows * order * (order + 32)) + 12.0 * size * (double)t->rows;
    rr_pass_destroy(pass);
    free(gradient);
    free(targets);
    return c;
}

void rr_curvature_free(rr_curvature *c) {
    free(c->which);
    free(c->target);
    free(c->matrix);
    free(c->descent);
}

/* Damping by the blocks of J'J that share a hidden neuron bounds the change of each neuron's input,
 * which is what the linear model cannot follow. The diagonal term covers the rounding in J'J. */
bool rr_curvature_factor(rr_search *s, const rr_curvature *c, int order, double damping) {
    const size_t m = (size_t)order;
    const int output = c->order ? c->target[order - 1] : 0;
    const double floor = 1e-7 * damping * (double)s->t->rows + 1e-30;
    const double diagonal = 3e-7 + 1e-4 * damping;
    double *damped = rr_resize(NULL, m * m, sizeof(double));
    for (size_t j = 0; j < m; j++) {
        const double *column = c->matrix + j * c->order;
        const int neuron = c->target[j] == output ? -1 : c->target[j];
        for (size_t i = j; i < m; i++)
            damped[j * m + i] = column[i] * (c->target[i] == neuron ? 1 + damping : 1);
        damped[j * m + j] += diagonal * column[j] + floor;
    }
    const bool positive = rr_cholesky_factor(rr_training_solver(s->t), order, damped);
    s->at.flops_left -= pow(order, 3);
    free(damped);
    return positive;
}

double rr_objective(const rr_search *s, const float *value, double rss) {
    double squares = 0;
    for (int e = 0; e < rr_graph_edges(&s->trunk.graph); e++) squares += value[e] * value[e];
    return rss + s->at.ridge * squares;
}

double rr_trial_rss(rr_search *s, rr_pass *pass, float *value) {
    s->at.flops_left -= 4.0 * rr_trunk_size(&s->trunk) * (double)s->t->rows;
    return rr_training_pass(s->t, pass, &(rr_trunk){s->trunk.graph, value}, 0, s->t->rows, NULL);
}
