/* Evaluation of a stored network, in double precision. */
#define RR_DOUBLE
#include "kernels/isa/forward.h"

void PER_ISA(rr_evaluate)(const rr_schedule *s, const double *parameters, int stride, size_t rows,
                          const double *x, double *out) {
    const size_t tile = (size_t)s->vectors * LANES;
    const rr_layer inputs = s->layers[0], outputs = s->layers[s->graph->layers - 1];
    for (size_t first = 0; first < rows; first += tile) {
        const size_t count = rows - first < tile ? rows - first : tile;
        for (int j = 0; j < inputs.count; j++) {
            double *input = (double *)s->tiles + j * tile;
            const double *column = x + first * stride + s->graph->column[j];
            for (size_t i = 0; i < count; i++) input[i] = column[i * stride];
        }
        if (s->vectors == 8) forward(s, parameters, 8, RELU);
        if (s->vectors == 4) forward(s, parameters, 4, RELU);
        if (s->vectors == 2) forward(s, parameters, 2, RELU);
        const double *values = (const double *)(s->tiles + outputs.at);
        for (int k = 0; k < outputs.count; k++)
            for (size_t i = 0; i < count; i++)
                out[(first + i) * outputs.count + k] = values[k * tile + i];
    }
}
