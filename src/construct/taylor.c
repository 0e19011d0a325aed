#include "construct/taylor.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

rr_stencil rr_stencil_for(int degree, int surplus, int cells) {
    const double balanced = pow(DBL_EPSILON, 1.0 / (degree + 3)),
                 finest = pow(DBL_EPSILON, 1.0 / (degree + 2)), widest = 1.0 / (degree + 4);
    return (rr_stencil){surplus, fmin(widest, fmax(finest, fmin(balanced, 0.125 / cells)))};
}

rr_taylor rr_taylor_create(const rr_function *function, int layer, int component, int degree,
                           rr_stencil stencil) {
    static const int first_input = 0;
    rr_taylor taylor = {.function = function, .layer = layer, .component = component};
    taylor.inputs = function->reads(function->context, layer, component, &taylor.reads);
    if (taylor.inputs == 0) {
        taylor.inputs = 1;
        taylor.reads = &first_input;
    }
    taylor.numerical = degree > 0 && !function->layer[layer].exact;
    taylor.stencil = stencil;
    const int top = taylor.numerical ? degree + stencil.surplus : degree;
    taylor.terms = rr_monomials_create(taylor.inputs, top);
    while (taylor.count < taylor.terms.count && taylor.terms.degree[taylor.count] <= degree)
        taylor.count++;
    taylor.coefficients = RR_NEW(double, taylor.terms.count);
    taylor.point = RR_NEW(double, taylor.inputs);
    taylor.offsets = RR_NEW(double, (size_t)taylor.inputs *(top + 1));
    taylor.line = RR_NEW(double, top + 1);
    return taylor;
}

void rr_taylor_free(rr_taylor *taylor) {
    rr_monomials_free(&taylor->terms);
    free(taylor->coefficients);
    free(taylor->point);
    free(taylor->offsets);
    free(taylor->line);
}

char *rr_taylor_name(const rr_taylor *taylor) {
    return taylor->function->shape.layers == 1
               ? rr_format("the function")
               : rr_format("component %d of g_%d", taylor->component + 1, taylor->layer);
}

static rr_status not_finite(const rr_taylor *taylor, const int *order, rr_error *err) {
    char *name = rr_taylor_name(taylor);
    rr_error_set(err, "%s%s is not finite at", order ? "a derivative of " : "", name);
    for (int j = 0; j < taylor->inputs; j++)
        rr_error_set(err, "%s%s x%d = %.6g", err->text, j ? "," : "", taylor->reads[j] + 1,
                     taylor->point[j]);
    free(name);
    return RR_FAIL(err, RR_BAD_INPUT, "%s; it must be smooth on the whole closed domain",
                   err->text);
}

/* taylor->point comes in the cube's coordinates, and is left in the domain's. */
static rr_status evaluate(rr_taylor *taylor, const int *order, double *value, rr_error *err) {
    const rr_function *function = taylor->function;
    const rr_interval domain = function->layer[taylor->layer].domain;
    for (int j = 0; j < taylor->inputs; j++) {
        const double x = domain.low + (domain.high - domain.low) * taylor->point[j];
        taylor->point[j] = fmin(fmax(x, domain.low), domain.high);
    }
    *value = function->component(function->context, taylor->layer, taylor->component, taylor->point,
                                 order);
    return isfinite(*value) ? RR_OK : not_finite(taylor, order, err);
}

static rr_status differentiate(rr_taylor *taylor, const double *u, rr_error *err) {
    const rr_interval domain = taylor->function->layer[taylor->layer].domain;
    const int *reads;
    const bool constant = !taylor->function->reads(taylor->function->context, taylor->layer,
                                                   taylor->component, &reads);
    for (int i = 0; i < taylor->count; i++) {
        double value = 0;
        for (int j = 0; j < taylor->inputs; j++) taylor->point[j] = u[j];
        if (i == 0 || !constant)
            RR_CHECK(
                evaluate(taylor, i ? rr_monomial_power(&taylor->terms, i) : nullptr, &value, err));
        taylor->coefficients[i] = value * pow(domain.high - domain.low, taylor->terms.degree[i]) /
                                  rr_monomial_factorial(&taylor->terms, i);
    }
    return RR_OK;
}

/* 0, 1, -1, 2, ..., skipping those that would step out of [0,1]. */
static void choose_offsets(double u, double step, int count, double *offsets) {
    for (int taken = 0, next = 0; taken < count; next = next > 0 ? -next : 1 - next)
        if (next == 0 || (u + next * step >= 0 && u + next * step <= 1)) offsets[taken++] = next;
}

static void divide_differences(int count, const double *offsets, double *line) {
    for (int order = 1; order < count; order++)
        for (int i = count - 1; i >= order; i--)
            line[i] = (line[i] - line[i - 1]) / (offsets[i] - offsets[i - order]);
}

static void newton_to_powers(int count, const double *offsets, double *line) {
    for (int order = count - 2; order >= 0; order--)
        for (int i = order; i < count - 1; i++) line[i] -= offsets[order] * line[i + 1];
}

/* Applies a transform to each run of coefficients whose powers differ in one variable. */
static void along_axes(rr_taylor *taylor, int length,
                       void (*transform)(int count, const double *offsets, double *line)) {
    const rr_monomials *terms = &taylor->terms;
    for (int j = 0; j < taylor->inputs; j++)
        for (int first = 0; rr_monomial_times(terms, first, j); first++) {
            if (rr_monomial_power(terms, first)[j] > 0) continue;
            const int count = length - terms->degree[first];
            for (int r = 0, i = first; r < count; r++, i = rr_monomial_times(terms, i, j))
                taylor->line[r] = taylor->coefficients[i];
            transform(count, taylor->offsets + (size_t)j * length, taylor->line);
            for (int r = 0, i = first; r < count; r++, i = rr_monomial_times(terms, i, j))
                taylor->coefficients[i] = taylor->line[r];
        }
}

/* Newton's interpolation on a simplex of points, which takes one value per coefficient where a
 * product of difference formulas would take exponentially many. */
static rr_status interpolate(rr_taylor *taylor, const double *u, rr_error *err) {
    const rr_monomials *terms = &taylor->terms;
    const int length = terms->degree[terms->count - 1] + 1;
    const double step = taylor->stencil.step;
    for (int j = 0; j < taylor->inputs; j++)
        choose_offsets(u[j], step, length, taylor->offsets + (size_t)j * length);
    for (int i = 0; i < terms->count; i++) {
        const int *power = rr_monomial_power(terms, i);
        for (int j = 0; j < taylor->inputs; j++)
            taylor->point[j] = u[j] + step * taylor->offsets[j * length + power[j]];
        RR_CHECK(evaluate(taylor, nullptr, &taylor->coefficients[i], err));
    }
    along_axes(taylor, length, divide_differences);
    along_axes(taylor, length, newton_to_powers);
    for (int i = 1; i < taylor->count; i++) taylor->coefficients[i] /= pow(step, terms->degree[i]);
    return RR_OK;
}

rr_status rr_taylor_at(rr_taylor *taylor, const double *u, rr_error *err) {
    return taylor->numerical ? interpolate(taylor, u, err) : differentiate(taylor, u, err);
}
