/* A pass over a run of rows, tile by tile. */
#include <string.h>

#include "kernels/isa/backward.h"

static void copy_tiles(const rr_schedule *s, float *to, size_t stride) {
    const size_t tile = (size_t)s->vectors * LANES;
    const vec *from = (const vec *)s->tiles;
    for (int node = 0; node < rr_graph_nodes(s->graph); node++, to += stride)
        for (size_t i = 0; i < tile; i += LANES) *(loose_vec *)(to + i) = *from++;
}

/* Rows past `count` are computed like the rest, and get no weight. Returns the squared residuals,
 * summed by lane. */
UNROLLED vec pass_tile(const rr_schedule *s, const float *parameters, const rr_table *table,
                       size_t row, int count, const rr_pass_output *out, size_t done, const int V,
                       const activation kind) {
    vec *input = (vec *)s->tiles;
    for (int j = 0, inputs = s->layers[0].count; j < inputs; j++, input += V) {
        const loose_vec *x =
            (const loose_vec *)(table->x + s->graph->column[j] * table->stride + row);
        EACH(v, V) input[v] = x[v];
    }
    forward(s, parameters, V, kind);
    if (out->activity) copy_tiles(s, out->activity + done, out->stride);

    vec *output = (vec *)(s->tiles + s->layers[s->graph->layers - 1].at), squares = {};
    for (int v = 0; v < V; v++) {
        const mask counted = lanes_below(count - v * LANES);
        const vec error = where(counted, output[v] - ((const loose_vec *)(table->y + row))[v]);
        squares += error * error;
        if (out->residual) ((loose_vec *)(out->residual + done))[v] = -error;
        output[v] = out->sensitivity ? where(counted, splat(1)) : error;
    }
    if (out->gradient || out->sensitivity) backward(s, parameters, V, kind, out->gradient);
    if (out->sensitivity) copy_tiles(s, out->sensitivity + done, out->stride);
    return squares;
}

/* Moves the sums of the kept lanes to the gradient. */
static void empty_lanes(const rr_schedule *s, float *gradient) {
    vec *lanes = s->lanes;
    const int *owner = s->sum_owner, count = s->sum_count;
    for (int k = 0; k < count; k += 4) {
        const quad total = sum_lanes(lanes + k);
        EACH(c, 4) lanes[k + c] = splat(0);
        if (k + 4 <= count)
            EACH(c, 4) gradient[owner[k + c]] = total[c];
        else
            EACH(c, 3) if (k + c < count) gradient[owner[k + c]] = total[c];
    }
}

static void scatter_sums(const rr_schedule *s, float *gradient) {
    const float *sums = s->sums;
    const int *owner = s->sum_owner, count = s->sum_count;
    _Pragma("GCC unroll 4") for (int k = 0; k < count; k++) gradient[owner[k]] = sums[k];
}

#define VARIANT(name, V, kind)                                                                     \
    static vec name(const rr_schedule *s, const float *parameters, const rr_table *table,          \
                    size_t row, int count, const rr_pass_output *out, size_t done) {               \
        return pass_tile(s, parameters, table, row, count, out, done, V, kind);                    \
    }
VARIANT(relu_2, 2, RELU)
VARIANT(relu_4, 4, RELU)
VARIANT(relu_8, 8, RELU)
VARIANT(rounded_2, 2, ROUNDED)
VARIANT(rounded_4, 4, ROUNDED)
VARIANT(rounded_8, 8, ROUNDED)

double PER_ISA(rr_pass)(const rr_schedule *s, const float *parameters, const rr_table *table,
                        size_t first, size_t count, const rr_pass_output *output) {
    static const typeof(&relu_2) variants[2][3] = {{relu_2, relu_4, relu_8},
                                                   {rounded_2, rounded_4, rounded_8}};
    const unsigned mode = flush_subnormals();
    const size_t tile = (size_t)s->vectors * LANES, total = (size_t)rr_graph_parameters(s->graph);
    if (output->gradient && (size_t)s->sum_count < total)
        memset(output->gradient, 0, total * sizeof(float));
    if (output->gradient && !KEEP_LANES) memset(s->sums, 0, (size_t)s->sum_count * sizeof(float));
    double sum = 0;
    for (size_t done = 0, row = first; done < count; done += tile, row += tile) {
        while (row >= table->rows) row -= table->rows;
        const vec squares[4] = {variants[s->graph->rounding > 0][s->vectors / 4](
            s, parameters, table, row, (int)(count - done < tile ? count - done : tile), output,
            done)};
        sum += sum_lanes(squares)[0];
    }
    if (output->gradient) (KEEP_LANES ? empty_lanes : scatter_sums)(s, output->gradient);
    if (output->sensitivity && KEEP_LANES) memset(s->lanes, 0, (size_t)s->sum_count * sizeof(vec));
    restore_subnormals(mode);
    return sum;
}
