/* The backward pass over one tile. A node's delta replaces its value as soon as the gradients of
 * its outgoing edges are formed, so both passes share one set of tiles. */
#ifndef RR_KERNELS_ISA_BACKWARD_H
#define RR_KERNELS_ISA_BACKWARD_H

#include "kernels/isa/forward.h"

UNROLLED void correlate_rows(const vec *delta, const int R, const vec *in, int sources, const int V,
                             float *gradient) {
    for (int j = 0; j < sources; j += 4, in += (ptrdiff_t)4 * V) {
        vec sum[3][4] = {0};
        _Pragma("GCC unroll 1") for (int v = 0; v < V; v++) EACH(c, 4) {
            const vec x = in[c * V + v];
            EACH(r, R) sum[r][c] += x * delta[r * V + v];
        }
        EACH(r, R) {
            const quad total = sum_lanes(sum[r]);
            float *at = gradient + (ptrdiff_t)r * sources + j;
            if (j + 4 <= sources)
                *(quad *)at += total;
            else
                EACH(c, 3) if (j + c < sources) at[c] += total[c];
        }
    }
}

/* Adds the gradient of full layer l's weights. */
UNROLLED void correlate(const rr_schedule *s, int l, const int V, float *gradient) {
    const rr_layer layer = s->layers[l], before = s->layers[l - 1];
    const vec *delta = (const vec *)(s->tiles + layer.at),
              *in = (const vec *)(s->tiles + before.at);
    gradient += s->graph->start[layer.first];
    ptrdiff_t row = 0;
    for (; row + 3 <= layer.count; row += 3)
        correlate_rows(delta + row * V, 3, in, before.count, V, gradient + row * before.count);
    for (; row < layer.count; row++)
        correlate_rows(delta + row * V, 1, in, before.count, V, gradient + row * before.count);
}

UNROLLED vec sum_tile(const vec *tile, const int V) {
    vec even = tile[0], odd = tile[1];
    EACH(v, V / 2 - 1) even += tile[2 * v + 2], odd += tile[2 * v + 3];
    return even + odd;
}

/* Where the pass stands in the schedule's outlets and lane sums. */
typedef struct {
    const rr_outlet *outlet;
    vec *lane;
} cursor;

/* One load of each target's delta serves the edge's gradient and, for a hidden node, its delta. */
UNROLLED void follow_outlets(const char *tiles, const float *parameters, cursor *at, int count,
                             const vec *tile, const int V, const bool hidden, vec *delta) {
    /* As much of the node's value stays in registers as the deltas leave room for. */
    const int held = hidden && V == 8 && RR_VECTOR_BYTES < 64 ? 4 : V;
    vec value[RR_MOST_VECTORS];
    EACH(v, held) {
        value[v] = tile[v];
        IN_REGISTER(value[v]);
    }
    for (const rr_outlet *end = at->outlet + count; at->outlet < end; at->outlet++) {
        const vec *target = (const vec *)(tiles + at->outlet->target_at);
        const float w = parameters[at->outlet->parameter];
        vec sum[2] = {*at->lane};
        EACH(v, V) {
            vec d = target[v];
            if (hidden) IN_REGISTER(d);
            if (v >= held) value[v] = tile[v];
            if (hidden) delta[v] += w * d;
            if (V > 4 && v == 1)
                sum[1] = value[v] * d;
            else
                sum[V > 4 ? v % 2 : 0] += value[v] * d;
        }
        if (V > 4) sum[0] += sum[1];
        *at->lane++ = sum[0];
    }
}

UNROLLED void backward_layer(const rr_schedule *s, const float *parameters, int l, cursor *at,
                             const int V, const activation kind, const bool after_product) {
    const rr_layer layer = s->layers[l];
    char *tiles = s->tiles;
    const int *outlet_count = s->outlet_count + layer.first;
    const vec *product = s->product;
    const vec *slope = kind == ROUNDED ? (const vec *)(s->slopes + layer.at) : NULL;
    for (ptrdiff_t i = layer.count - 1; i >= 0; i--) {
        vec *tile = (vec *)(tiles + layer.at) + i * V, delta[RR_MOST_VECTORS];
        EACH(v, V) delta[v] = after_product ? product[i * V + v] : splat(0);
        follow_outlets(tiles, parameters, at, outlet_count[i], tile, V, true, delta);
        EACH(v, V) {
            if (kind == ROUNDED) delta[v] *= slope[i * V + v];
            if (kind == RELU) delta[v] = where_active(tile[v], delta[v]);
            tile[v] = delta[v];
        }
        *at->lane++ += sum_tile(delta, V);
    }
}

/* The output's tile holds its delta. Full layers add to `gradient`, unless it is NULL; all else
 * adds to the lane sums. */
UNROLLED void backward(const rr_schedule *s, const float *parameters, const int V,
                       const activation kind, float *gradient) {
    const int last = s->graph->layers - 1;
    cursor at = {s->outlets, s->lanes};
    *at.lane++ += sum_tile((const vec *)(s->tiles + s->layers[last].at), V);
    for (int l = last - 1; l >= 0; l--) {
        const rr_layer after = s->layers[l + 1];
        if (after.full && gradient) correlate(s, l + 1, V, gradient);
        if (l == 0) break;
        if (after.full) {
            const matrix w = full_weights(s, parameters, l + 1);
            multiply_tiles((matrix){w.at, 1, w.row_step, w.columns, w.rows}, V,
                           (const vec *)(s->tiles + after.at), s->product);
            backward_layer(s, parameters, l, &at, V, kind, true);
        } else {
            backward_layer(s, parameters, l, &at, V, kind, false);
        }
    }
    for (ptrdiff_t j = s->layers[0].count - 1; j >= 0 && gradient; j--)
        follow_outlets(s->tiles, parameters, &at, s->outlet_count[j], (const vec *)s->tiles + j * V,
                       V, false, NULL);
}

#endif
