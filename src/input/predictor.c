/* Predicts with a stored model, a block of rows at a time. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "input/fitted.h"
#include "kernels/evaluate.h"
#include "network/algebra.h"

enum { BLOCK_VALUES = 1 << 15, LEAST_BLOCK = 64 };

struct rr_predictor {
    const rr_fitted *model;
    rr_evaluator *evaluator;
    size_t block;
    double *inputs; /* [block][the network's inputs] */
};

rr_predictor *rr_predictor_create(const rr_fitted *model) {
    rr_predictor *predictor = RR_NEW(rr_predictor, 1);
    const size_t inputs = (size_t)model->network.width[0];
    const size_t block = (BLOCK_VALUES / inputs / LEAST_BLOCK + 1) * LEAST_BLOCK;
    *predictor = (rr_predictor){model, rr_evaluator_create(&model->network), block,
                                RR_NEW(double, block *inputs)};
    return predictor;
}

static void run_block(rr_predictor *predictor, size_t rows, const double *values, double *out) {
    const rr_fitted *model = predictor->model;
    const size_t inputs = (size_t)model->network.width[0], width = (size_t)model->variable_count;
    const size_t outputs = (size_t)rr_network_outputs(&model->network);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < inputs; j++)
            predictor->inputs[i * inputs + j] = rr_map_input(&model->inputs[j], values + i * width);
    rr_evaluator_run(predictor->evaluator, rows, predictor->inputs, out);
    for (size_t i = 0; i < rows; i++) {
        const bool complete = rr_row_is_complete(values + i * width, width);
        for (double *value = out + i * outputs; value < out + (i + 1) * outputs; value++) {
            if (fabs(*value) > model->clip) *value = copysign(model->clip, *value);
            *value = complete ? model->offset + model->scale * *value : NAN;
        }
    }
}

void rr_predictor_run(rr_predictor *predictor, size_t rows, const double *values, double *out) {
    const size_t width = (size_t)predictor->model->variable_count;
    const size_t outputs = (size_t)rr_network_outputs(&predictor->model->network);
    for (size_t first = 0; first < rows; first += predictor->block)
        run_block(predictor, RR_MIN(predictor->block, rows - first), values + first * width,
                  out + first * outputs);
}

void rr_predictor_destroy(rr_predictor *predictor) {
    if (!predictor) return;
    rr_evaluator_destroy(predictor->evaluator);
    free(predictor->inputs);
    free(predictor);
}
