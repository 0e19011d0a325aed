#include "construct/blend.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "construct/blocks.h"
#include "construct/taylor.h"

/* From the values at the lowest and the highest corner. */
static rr_blend blend_of_sum(const rr_function *function, int layer, int component) {
    const rr_interval domain = function->layer[layer].domain,
                      range = rr_function_range(function, layer);
    rr_blend blend = {.coefficients = RR_NEW(double, 2)};
    blend.inputs = function->reads(function->context, layer, component, &blend.reads);
    blend.work = RR_NEW(double, blend.inputs);
    for (int end = 0; end < 2; end++) {
        for (int j = 0; j < blend.inputs; j++) blend.work[j] = end ? domain.high : domain.low;
        const double value =
            function->component(function->context, layer, component, blend.work, nullptr);
        blend.coefficients[end] = (value - range.low) / (range.high - range.low);
    }
    blend.coefficients[1] = (blend.coefficients[1] - blend.coefficients[0]) / blend.inputs;
    return blend;
}

rr_status rr_blend_create(const rr_function *function, int layer, int component, int degree,
                          int cells, rr_blend *blend, rr_error *err) {
    if (function->layer[layer].sum) {
        *blend = blend_of_sum(function, layer, component);
        return RR_OK;
    }
    rr_status status = RR_OK;
    rr_taylor taylor =
        rr_taylor_create(function, layer, component, degree, rr_stencil_for(degree, 2, cells));
    const rr_interval range = rr_function_range(function, layer);
    const size_t nodes = rr_grid_nodes(taylor.inputs, cells);
    *blend = (rr_blend){taylor.inputs,
                        cells,
                        taylor.reads,
                        nodes,
                        rr_monomials_create(taylor.inputs, degree),
                        RR_NEW(double, nodes *taylor.count),
                        RR_NEW(double, (size_t)taylor.inputs + taylor.count)};
    for (size_t node = 0; node < nodes; node++) {
        double *coefficients = blend->coefficients + node * taylor.count, *z = blend->work;
        rr_grid_node(taylor.inputs, cells, node, z);
        RR_TRY(rr_taylor_at(&taylor, z, err));
        taylor.coefficients[0] -= range.low;
        for (int i = 0; i < taylor.count; i++)
            coefficients[i] = taylor.coefficients[i] / (range.high - range.low);
        rr_polynomial_expand(&blend->terms, z, coefficients);
    }
done:
    rr_taylor_free(&taylor);
    return status;
}

void rr_blend_free(rr_blend *blend) {
    rr_monomials_free(&blend->terms);
    free(blend->coefficients);
    free(blend->work);
    *blend = (rr_blend){};
}

static double sum_at(const rr_blend *blend, const double *u) {
    double sum = 0;
    for (int j = 0; j < blend->inputs; j++) sum += u[blend->reads[j]];
    return blend->coefficients[0] + blend->coefficients[1] * sum;
}

double rr_blend_terms(const rr_blend *blend) {
    return ldexp(blend->terms.count + blend->inputs, blend->cells ? blend->inputs : 0);
}

double rr_blend_at(rr_blend *blend, const double *u) {
    if (blend->cells == 0) return sum_at(blend, u);
    double *x = blend->work, *monomials = x + blend->inputs, sum = 0;
    for (int j = 0; j < blend->inputs; j++) x[j] = u[blend->reads[j]];
    rr_monomials_at(&blend->terms, x, monomials);
    for (size_t corner = 0; corner < (size_t)1 << blend->inputs; corner++) {
        double weight = 1, polynomial = 0;
        size_t node = 0, stride = 1, sides = corner;
        for (int j = 0; j < blend->inputs; j++, sides /= 2, stride *= (size_t)blend->cells + 1) {
            const double position = x[j] * blend->cells;
            const int index = RR_MIN((int)position, blend->cells - 1) + (int)(sides % 2);
            weight *= 1 - fabs(position - index);
            node += stride * index;
        }
        const double *coefficients = blend->coefficients + node * blend->terms.count;
        for (int i = 0; i < blend->terms.count; i++) polynomial += coefficients[i] * monomials[i];
        sum += weight * polynomial;
    }
    return sum;
}
