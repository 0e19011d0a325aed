#include "construct/catalogue.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "construct/blocks.h"
#include "construct/sup_search.h"
#include "kernels/evaluate.h"
#include "network/algebra.h"

typedef enum { PARABOLA, MULT, PRODUCT, MONOMIALS, HATS, SCALE, KINDS } block_kind;
enum { PRECISION = 1, INPUTS = 2, DEGREE = 4, CELLS = 8, GAIN = 16 };

static const struct {
    const char *name;
    int parameters, inputs;
} kinds[KINDS] = {
    [PARABOLA] = {"parabola", PRECISION, 1},
    [MULT] = {"mult", PRECISION, 2},
    [PRODUCT] = {"product", PRECISION | INPUTS, 0},
    [MONOMIALS] = {"mon", PRECISION | INPUTS | DEGREE, 0},
    [HATS] = {"hat", PRECISION | INPUTS | CELLS, 0},
    [SCALE] = {"scale", GAIN, 2},
};

typedef struct {
    block_kind kind;
    int inputs, precision, degree, cells, outputs;
    double gain;
    rr_monomials monomials;
    rr_evaluator *evaluator;
    double *values, *exact;
} specimen;

static specimen specimen_of(const rr_block *block) {
    block_kind kind = PARABOLA;
    while (kind < KINDS && strcasecmp(kinds[kind].name, block->name) != 0) kind++;
    return (specimen){.kind = kind,
                      .inputs = kind < KINDS && kinds[kind].inputs ? kinds[kind].inputs
                                                                   : (int)block->inputs,
                      .precision = (int)block->precision,
                      .degree = (int)block->degree,
                      .cells = (int)block->cells,
                      .gain = block->gain};
}

/* Hat for one input ends on a ReLU, so on its own it needs one more map. */
static bool ends_on_relu(const specimen *block) {
    return block->kind == HATS && block->inputs == 1;
}

static rr_size size_of(const specimen *block) {
    const int m = block->precision;
    switch (block->kind) {
    case PARABOLA:
        return (rr_size){m + 1, 3, 8 * m - 3, rr_mult_error(m)};
    case MULT:
        return rr_mult_size(m);
    case PRODUCT:
        return rr_product_size(block->inputs, m);
    case MONOMIALS:
        return rr_monomials_size(block->inputs, block->degree, m);
    case HATS:
        return rr_hat_size(block->inputs, block->cells, m);
    default:
        return rr_scale_size(block->gain);
    }
}

static rr_network build(const specimen *block) {
    const int m = block->precision;
    switch (block->kind) {
    case PARABOLA:
        return rr_block_parabola(m);
    case MULT:
        return rr_block_mult(m);
    case PRODUCT:
        return rr_block_product(block->inputs, m);
    case MONOMIALS:
        return rr_block_monomials(&block->monomials, m);
    case HATS:
        return rr_block_hats(block->inputs, block->cells, m);
    default:
        return rr_network_scale(block->gain);
    }
}

/* Multiplies out the hats of one axis after another, from the last node down, in place. */
static void exact_hats(const specimen *block, const double *x, double *hats) {
    const int cells = block->cells;
    hats[0] = 1;
    for (int j = 0, filled = 1; j < block->inputs; j++, filled *= cells + 1)
        for (int i = cells; i >= 0; i--) {
            const double hat = fmax(0, 1.0 / cells - fabs(x[j] - (double)i / cells));
            for (int node = 0; node < filled; node++) hats[i * filled + node] = hat * hats[node];
        }
}

/* What the block approximates. */
static const double *exact(const specimen *block, const double *x) {
    double *values = block->exact;
    switch (block->kind) {
    case PARABOLA:
        values[0] = x[0] * (1 - x[0]);
        return values;
    case MONOMIALS:
        rr_monomials_at(&block->monomials, x, values);
        return values + 1;
    case HATS:
        exact_hats(block, x, values);
        return values;
    case SCALE:
        values[0] = block->gain * (x[0] - x[1]);
        return values;
    default:
        values[0] = 1;
        for (int j = 0; j < block->inputs; j++) values[0] *= x[j];
        return values;
    }
}

static void block_errors(void *context, size_t count, const double *x, double *errors) {
    const specimen *block = context;
    rr_evaluator_run(block->evaluator, count, x, block->values);
    for (size_t i = 0; i < count; i++) {
        const double *truth = exact(block, x + i * block->inputs);
        errors[i] = 0;
        for (int j = 0; j < block->outputs; j++)
            errors[i] = RR_MAX(errors[i], fabs(block->values[i * block->outputs + j] - truth[j]));
    }
}

/* Also writes the label. */
static rr_status check_parameters(const rr_block *block, block_kind kind, rr_text *label,
                                  rr_error *err) {
    static const char *const names[] = {"precision", "inputs", "degree", "cells", "gain"};
    const double values[] = {block->precision, block->inputs, block->degree, block->cells,
                             block->gain};
    rr_text_add(label, "%s", kinds[kind].name);
    for (size_t i = 0; i < RR_COUNT(names); i++) {
        const bool taken = kinds[kind].parameters >> i & 1;
        if (taken != (values[i] != 0))
            return RR_FAIL(err, RR_BAD_INPUT, "the block %s %s --%s", kinds[kind].name,
                           taken ? "needs" : "takes no", names[i]);
        if (taken) rr_text_add(label, " %s=%.15g", names[i], values[i]);
    }
    if (kind == PRODUCT && block->inputs < 2)
        return RR_FAIL(err, RR_BAD_INPUT, "a product needs --inputs of at least 2");
    return RR_OK;
}

rr_status rr_block_check(const rr_block *block, double memory, rr_block_plan *plan, rr_error *err) {
    const specimen given = specimen_of(block);
    *plan = (rr_block_plan){.inputs = given.inputs};
    if (given.kind == KINDS)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "unknown block '%s'; choose parabola, mult, product, mon, hat or scale",
                       block->name);
    RR_CHECK(check_parameters(block, given.kind, &plan->label, err));
    plan->size = size_of(&given);
    if (ends_on_relu(&given)) {
        plan->size.depth++;
        plan->size.nonzeros += given.cells + 1;
    }
    /* Each map adds a few roundings of values below 1 to each factor. */
    plan->rounding = 4 * DBL_EPSILON * plan->size.depth * RR_MAX(given.inputs, given.degree) *
                     fmax(1, given.gain);
    rr_size footprint = plan->size; /* Mon also lists the powers of every monomial. */
    if (given.kind == MONOMIALS)
        footprint.width += rr_monomial_count(given.inputs, given.degree) * given.inputs / 64;
    return rr_size_check(&footprint, memory, err);
}

rr_construction rr_block_construct(const rr_block *block, size_t points) {
    specimen built = specimen_of(block);
    if (built.kind == MONOMIALS) built.monomials = rr_monomials_create(built.inputs, built.degree);
    rr_construction result = {.network = build(&built), .blend_error = NAN};
    built.outputs = rr_network_outputs(&result.network);
    if (ends_on_relu(&built)) rr_network_then(&result.network, rr_network_carry(built.outputs, 1));

    built.evaluator = rr_evaluator_create(&result.network);
    built.values = RR_NEW(double, (size_t)RR_SEARCH_BATCH *built.outputs);
    built.exact = RR_NEW(double, (size_t)built.outputs + 1);
    const double nonzeros = (double)result.network.count;
    rr_sup_search search = rr_sup_search_create(built.inputs, nullptr, RR_MAX(built.cells, 1));
    result.sup_error = rr_sup_search_run(
        &search, points ? points : rr_sup_search_budget(&search, nonzeros, nonzeros), block_errors,
        &built);
    result.points = search.evaluated;
    rr_sup_search_free(&search);
    free(built.exact);
    free(built.values);
    rr_evaluator_destroy(built.evaluator);
    rr_monomials_free(&built.monomials);
    return result;
}
