/* The backward pass over one tile. A node's delta replaces its value as soon as the gradients of
 * its outgoing edges are formed, so both passes share one set of tiles. */
#ifndef RR_KERNELS_ISA_BACKWARD_H
#define RR_KERNELS_ISA_BACKWARD_H

#include "kernels/isa/forward.h"

UNROLLED void correlate_rows(const vec *delta, const int R, const vec *in, int sources, const int V,
                             float *gradient) {
    for (int j = 0; j < sources; j += 4, in += (ptrdiff_t)4 * V) {
        vec sum[3][4] = {};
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
    if (V == 2) return tile[0] + tile[1];
    const vec front = (tile[0] + tile[1]) + (tile[2] + tile[3]);
    if (V == 4) return front;
    return front + ((tile[4] + tile[5]) + (tile[6] + tile[7]));
}

/* Where the pass stands in the schedule's outlets, lanes and sums. */
typedef struct {
    const rr_outlet *outlet;
    vec *lane;
    float *sum; /* nullptr if no gradient is wanted. */
} cursor;

/* Lanes are either kept through all tiles of a pass, or drained into the sums as it goes. Keeping
 * is 5% faster under AVX2, and 10% slower under AVX-512, where it fills the cache. The baseline
 * drains, so that every machine tests that way. */
enum { KEEP_LANES = RR_VECTOR_BYTES == 32 };
/* A node adds a few more, so this about fills whole groups of LANES. */
enum { WAITING_LANES = 60 };

/* What the next lane starts from. Adding -0 compiles to nothing. */
UNROLLED vec lane_so_far(const cursor *at) {
    return KEEP_LANES ? *at->lane : -splat(0);
}

UNROLLED void add_to_lane(cursor *at, vec term) {
    const vec sum = lane_so_far(at) + term;
    *at->lane++ = sum;
}

static void add_lane_sums(const vec *lanes, int count, float *sums) {
    for (int k = 0; k < count; k += LANES)
        *(loose_vec *)(sums + k) += where(lanes_below(count - k), sum_each(lanes + k));
}

/* Once `least` lanes wait, adds them to their sums. The same few then serve again, from cache. */
UNROLLED void drain_lanes(vec *lanes, cursor *at, int least) {
    if (KEEP_LANES || __builtin_expect(at->lane < lanes + least, 1)) return;
    if (at->sum) {
        add_lane_sums(lanes, (int)(at->lane - lanes), at->sum);
        at->sum += at->lane - lanes;
    }
    at->lane = lanes;
}

/* Adds the products of two tiles to the next lane. */
UNROLLED void add_products(cursor *at, const vec *a, const vec *b, const int V) {
    vec even = lane_so_far(at) + a[0] * b[0], odd = a[1] * b[1];
    EACH(v, V / 2 - 1) even += a[2 * v + 2] * b[2 * v + 2], odd += a[2 * v + 3] * b[2 * v + 3];
    *at->lane++ = even + odd;
}

/* As much of a node's value stays in registers as its delta leaves room for. */
UNROLLED int vectors_held(const int V) {
    return V == 8 && RR_VECTOR_BYTES < 64 ? 4 : V;
}

/* One load of the target's delta serves the edge's gradient and the node's own delta. */
UNROLLED void follow_outlet(const char *tiles, const float *parameters, cursor *at, const vec *held,
                            const vec *tile, const int V, const bool first, vec *delta) {
    const vec *target = (const vec *)(tiles + at->outlet->target_at);
    const float w = parameters[at->outlet++->parameter];
    vec sum[2] = {lane_so_far(at), -splat(0)};
    EACH(v, V) {
        const vec d = in_register(target[v]), x = v < vectors_held(V) ? held[v] : tile[v];
        delta[v] = first ? w * d : delta[v] + w * d;
        sum[v % 2] += x * d;
    }
    *at->lane++ = sum[0] + sum[1];
}

/* Adds to the node's delta or, if `fresh`, sets it, for which it needs an outlet. */
UNROLLED void follow_outlets(const char *tiles, const float *parameters, cursor *at, int count,
                             const vec *tile, const int V, const bool fresh, vec *delta) {
    vec held[RR_MOST_VECTORS];
    EACH(v, V) held[v] = v < vectors_held(V) ? in_register(tile[v]) : splat(0);
    const rr_outlet *end = at->outlet + count;
    if (fresh) follow_outlet(tiles, parameters, at, held, tile, V, true, delta);
    while (at->outlet < end) follow_outlet(tiles, parameters, at, held, tile, V, false, delta);
}

/* With `inlets`, the layer is the first: its deltas go straight into the gradients of its incoming
 * edges, and are not stored. */
UNROLLED void backward_layer(const rr_schedule *s, const float *parameters, int l, cursor *at,
                             const int V, const activation kind, const bool after_product,
                             const bool inlets) {
    const rr_layer layer = s->layers[l];
    char *tiles = s->tiles;
    const int *outlet_count = s->outlet_count + layer.first, *start = s->graph->start + layer.first;
    const uint32_t *source_at = s->source_at;
    const vec *product = s->product;
    vec *lanes = s->lanes;
    const vec *slope = kind == ROUNDED ? (const vec *)(s->slopes + layer.at) : nullptr;
    for (ptrdiff_t i = 0; i < layer.count; i++) {
        vec *tile = (vec *)(tiles + layer.at) + i * V, delta[RR_MOST_VECTORS];
        EACH(v, V) delta[v] = after_product ? product[i * V + v] : splat(0);
        follow_outlets(tiles, parameters, at, outlet_count[i], tile, V, !after_product, delta);
        EACH(v, V) {
            if (kind == ROUNDED) delta[v] *= slope[i * V + v];
            if (kind == RELU) delta[v] = where_active(tile[v], delta[v]);
            if (!inlets) tile[v] = delta[v];
        }
        add_to_lane(at, sum_tile(delta, V));
        if (inlets)
            for (ptrdiff_t e = start[i], end = start[i + 1]; e < end; e++)
                add_products(at, delta, (const vec *)(tiles + source_at[e]), V);
        drain_lanes(lanes, at, WAITING_LANES);
    }
}

/* The output's tile holds its delta. Full layers add to `gradient`, unless it is nullptr; all else
 * adds to the schedule's sums. */
UNROLLED void backward(const rr_schedule *s, const float *parameters, const int V,
                       const activation kind, float *gradient) {
    const int last = s->graph->layers - 1;
    cursor at = {s->outlets, s->lanes, gradient ? s->sums : nullptr};
    add_to_lane(&at, sum_tile((const vec *)(s->tiles + s->layers[last].at), V));
    for (int l = last - 1; l >= 0; l--) {
        const rr_layer after = s->layers[l + 1];
        if (after.full && gradient) correlate(s, l + 1, V, gradient);
        if (l == 0) break;
        if (after.full) {
            const matrix w = full_weights(s, parameters, l + 1);
            multiply_tiles((matrix){w.at, 1, w.row_step, w.columns, w.rows}, V,
                           (const vec *)(s->tiles + after.at), s->product);
            backward_layer(s, parameters, l, &at, V, kind, true, false);
        } else if (s->layers[l].inlets && gradient) {
            backward_layer(s, parameters, l, &at, V, kind, false, true);
        } else {
            backward_layer(s, parameters, l, &at, V, kind, false, false);
        }
    }
    for (ptrdiff_t j = 0; j < s->layers[0].count && gradient; j++) {
        for (int k = 0; k < s->outlet_count[j]; k++)
            add_products(&at, (const vec *)s->tiles + j * V,
                         (const vec *)(s->tiles + at.outlet++->target_at), V);
        drain_lanes(s->lanes, &at, WAITING_LANES);
    }
    drain_lanes(s->lanes, &at, 1);
}

#endif
