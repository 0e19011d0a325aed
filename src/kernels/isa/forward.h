/* The forward pass over one tile, in either precision. V is the number of vectors in a tile. */
#ifndef RR_KERNELS_ISA_FORWARD_H
#define RR_KERNELS_ISA_FORWARD_H

#include "kernels/isa/vector.h"

/* A matrix of weights, or its transpose. */
typedef struct {
    const real *at;
    ptrdiff_t row_step, column_step;
    int rows, columns;
} matrix;

UNROLLED void multiply_rows(const matrix *m, int row, const int R, ptrdiff_t V, const vec *in,
                            vec *out) {
    for (ptrdiff_t v = 0; v < V; v += 2) {
        vec sum[6][2] = {};
        const real *w = m->at + row * m->row_step;
        const vec *x = in + v;
        _Pragma("GCC unroll 2") for (int k = 0; k < m->columns; k++, w += m->column_step, x += V) {
            const vec left = x[0], right = x[1];
            EACH(r, R) {
                sum[r][0] += w[r * m->row_step] * left;
                sum[r][1] += w[r * m->row_step] * right;
            }
        }
        EACH(r, R) EACH(c, 2) out[(row + r) * V + v + c] = sum[r][c];
    }
}

/* out = m in. Twelve sums in registers make each load serve several products. */
static void multiply_tiles(const matrix m, int V, const vec *in, vec *out) {
    int row = 0;
    for (; m.rows - row >= 6 && m.rows - row != 8; row += 6) multiply_rows(&m, row, 6, V, in, out);
    for (; m.rows - row >= 4; row += 4) multiply_rows(&m, row, 4, V, in, out);
    for (; row < m.rows; row++) multiply_rows(&m, row, 1, V, in, out);
}

/* The weights of full layer l, a row per node. */
UNROLLED matrix full_weights(const rr_schedule *s, const real *parameters, int l) {
    const int columns = s->layers[l - 1].count;
    return (matrix){parameters + s->graph->start[s->layers[l].first], columns, 1,
                    s->layers[l].count, columns};
}

typedef enum { AFFINE, RELU, ROUNDED } activation;

UNROLLED void activate(const activation kind, real rounding, vec z, vec *value, vec *slope) {
    if (kind == ROUNDED) {
        const vec c = at_most(splat(1), at_least(splat(0), z * ((real)0.5 / rounding) + (real)0.5));
        *slope = c;
        *value = at_least(rounding * c * c, z); /* The parabola lies above its tangent z. */
    } else {
        *value = z;
        if (kind == RELU) *value = at_least(splat(0), z);
    }
}

UNROLLED void forward_layer(const rr_schedule *s, const real *parameters, int l, const int V,
                            const activation kind) {
    const rr_layer layer = s->layers[l];
    const real rounding = s->graph->rounding;
    const char *tiles = s->tiles;
    const uint32_t *source_at = s->source_at;
    const int *start = s->graph->start + layer.first;
    const real *bias = parameters + rr_graph_bias(s->graph, layer.first);
    vec *out = (vec *)(s->tiles + layer.at);
    vec *slope = kind == ROUNDED ? (vec *)(s->slopes + layer.at) : out;
    if (layer.full) {
        multiply_tiles(full_weights(s, parameters, l), V,
                       (const vec *)(tiles + s->layers[l - 1].at), out);
        for (int i = 0; i < layer.count; i++, out += V, slope += V)
            EACH(v, V) activate(kind, rounding, out[v] + bias[i], out + v, slope + v);
        return;
    }
    ptrdiff_t e = start[0];
    for (int i = 0; i < layer.count; i++, out += V, slope += V) {
        vec sum[RR_MOST_VECTORS];
        EACH(v, V) sum[v] = splat(bias[i]);
        for (const ptrdiff_t end = start[i + 1]; e < end; e++) {
            const vec *x = (const vec *)(tiles + source_at[e]);
            const real w = parameters[e];
            EACH(v, V) sum[v] += w * x[v];
        }
        EACH(v, V) activate(kind, rounding, sum[v], out + v, slope + v);
    }
}

/* The inputs' tiles are filled already. */
UNROLLED void forward(const rr_schedule *s, const real *parameters, const int V,
                      const activation hidden) {
    const int last = s->graph->layers - 1;
    for (int l = 1; l < last; l++) forward_layer(s, parameters, l, V, hidden);
    forward_layer(s, parameters, last, V, AFFINE);
}

#endif
