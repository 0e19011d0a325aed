#include "construct/probe.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "construct/points.h"
#include "construct/taylor.h"
#include "theory/sizes.h"

enum { MOST_PAIRS = 4096, FEWEST_PAIRS = 256, VALUES_PER_LAYER = 1 << 17, DISTANCES = 13 };

constexpr double EXACT_SLACK = 1e-9;
constexpr double NUMERICAL_SLACK = 0.01;
constexpr double MEASURED_MARGIN = 1.25;

/* The largest value seen of each term of the Hoelder norm, in the cube's coordinates. */
typedef struct {
    rr_taylor taylor;
    int degree;
    double exponent; /* theta. */
    double *size, *quotient, *previous;
    rr_interval values;
} probe;

/* What rounding may add to a numerical coefficient. */
static double noise(const probe *seen, int term) {
    const rr_taylor *taylor = &seen->taylor;
    const double rounding = 16 * DBL_EPSILON * seen->size[0];
    if (!taylor->numerical || term == 0) return rounding;
    return rounding * pow(4, seen->degree) / rr_monomial_factorial(&taylor->terms, term) /
           pow(taylor->stencil.step, taylor->terms.degree[term]);
}

static rr_status visit(probe *seen, const double *u, rr_error *err) {
    const double *coefficients = seen->taylor.coefficients;
    memcpy(seen->previous, coefficients, seen->taylor.count * sizeof *coefficients);
    RR_CHECK(rr_taylor_at(&seen->taylor, u, err));
    seen->values.low = fmin(seen->values.low, coefficients[0]);
    seen->values.high = fmax(seen->values.high, coefficients[0]);
    for (int i = 0; i < seen->taylor.count; i++)
        seen->size[i] = fmax(seen->size[i], fabs(coefficients[i]));
    return RR_OK;
}

/* Compares the top derivatives at the last two points. A numerical one is a mean of the true one
 * over its stencil, so widening the distance by two stencils keeps the quotient a lower bound. */
static void compare(probe *seen, double distance) {
    const rr_taylor *taylor = &seen->taylor;
    if (taylor->numerical) distance = fmin(1, distance + 2 * seen->degree * taylor->stencil.step);
    const double divisor = pow(distance, seen->exponent);
    for (int i = taylor->count - 1; i >= 0 && taylor->terms.degree[i] == seen->degree; i--) {
        const double change = fabs(taylor->coefficients[i] - seen->previous[i]);
        seen->quotient[i] = fmax(seen->quotient[i], (change - 2 * noise(seen, i)) / divisor);
    }
}

/* Pairs lie along diagonals, the longest way in the max norm. Some start on the boundary or on a
 * coarse grid, where formulas tend to have their extremes and kinks. */
static rr_status visit_pairs(probe *seen, int pairs, rr_error *err) {
    rr_status status = RR_OK;
    const int inputs = seen->taylor.inputs;
    rr_points points = rr_points_create(inputs);
    double *u = RR_NEW(double, inputs);
    for (int pair = 0; pair < pairs; pair++) {
        const double grid = pair % 4 == 0 ? 2 : 20, length = ldexp(1, -(pair % DISTANCES));
        rr_points_next(&points, u);
        for (int j = 0; j < inputs && pair % 2 == 0; j++) u[j] = round(u[j] * grid) / grid;
        RR_TRY(visit(seen, u, err));
        double distance = 0;
        for (int j = 0; j < inputs; j++) {
            const double to = u[j] + (rr_random_below(&points.random, 2) ? length : -length);
            distance = fmax(distance, fabs(fmin(1, fmax(0, to)) - u[j]));
            u[j] = fmin(1, fmax(0, to));
        }
        RR_TRY(visit(seen, u, err));
        if (distance > 0) compare(seen, distance);
    }
done:
    free(u);
    rr_points_free(&points);
    return status;
}

static double norm_seen(const probe *seen, double side) {
    const rr_monomials *terms = &seen->taylor.terms;
    double norm = 0;
    for (int i = 0; i < seen->taylor.count; i++) {
        const double size = fmax(0, seen->size[i] - noise(seen, i));
        norm += (size + seen->quotient[i] / pow(side, seen->exponent)) *
                rr_monomial_factorial(terms, i) / pow(side, terms->degree[i]);
    }
    return norm;
}

static rr_status judge(const probe *seen, double norm, rr_error *err) {
    const rr_function *function = seen->taylor.function;
    const int layer = seen->taylor.layer;
    const rr_interval range = rr_function_range(function, layer);
    const double radius = function->layer[layer].radius,
                 margin = EXACT_SLACK * (range.high - range.low);
    rr_status status = RR_OK;
    char *name = rr_taylor_name(&seen->taylor);
    if (norm > radius * (1 + (seen->taylor.numerical ? NUMERICAL_SLACK : EXACT_SLACK)))
        status = RR_FAIL(err, RR_BAD_INPUT,
                         "K = %.6g is too small: for beta = %.6g, %s has a Hoelder norm of at "
                         "least %.6g (sup norms of all derivatives and top seminorms, added up)",
                         radius, function->shape.beta[layer], name, norm);
    else if (layer + 1 < function->shape.layers &&
             (seen->values.low < range.low - margin || seen->values.high > range.high + margin))
        status = RR_FAIL(err, RR_BAD_INPUT,
                         "%s takes values from %.6g to %.6g, outside its range [%.6g, %.6g]", name,
                         seen->values.low, seen->values.high, range.low, range.high);
    free(name);
    return status;
}

static rr_status probe_component(const rr_function *function, int layer, int component,
                                 double *norm, rr_error *err) {
    const double beta = function->shape.beta[layer];
    const rr_interval domain = function->layer[layer].domain;
    const int degree = rr_taylor_order(beta);
    probe seen = {.taylor = rr_taylor_create(function, layer, component, degree,
                                             rr_stencil_for(degree, 0, 1)),
                  .degree = degree,
                  .exponent = beta - degree,
                  .values = {INFINITY, -INFINITY}};
    const int count = seen.taylor.count,
              pairs = VALUES_PER_LAYER / count / rr_function_components(function, layer);
    seen.size = RR_NEW(double, count);
    seen.quotient = RR_NEW(double, count);
    seen.previous = RR_NEW(double, count);
    rr_status status = visit_pairs(&seen, RR_MIN(RR_MAX(pairs, FEWEST_PAIRS), MOST_PAIRS), err);
    *norm = norm_seen(&seen, domain.high - domain.low);
    if (status == RR_OK) status = judge(&seen, *norm, err);
    free(seen.size);
    free(seen.quotient);
    free(seen.previous);
    rr_taylor_free(&seen.taylor);
    return status;
}

rr_status rr_function_probe(rr_function *function, rr_error *err) {
    for (int layer = 0; layer < function->shape.layers; layer++) {
        double largest = 0, norm;
        for (int component = 0; component < rr_function_components(function, layer); component++) {
            RR_CHECK(probe_component(function, layer, component, &norm, err));
            largest = fmax(largest, norm);
        }
        if (isnan(function->layer[layer].radius))
            function->layer[layer].radius = largest > 0 ? MEASURED_MARGIN * largest : 1;
    }
    return RR_OK;
}
