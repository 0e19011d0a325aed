#include "theory/sizes.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"

int rr_lg(double r) {
    if (r <= 1) return 0;
    int exponent;
    const double fraction = frexp(fmin(r, DBL_MAX), &exponent);
    return fraction == 0.5 ? exponent - 1 : exponent;
}

int rr_taylor_order(double beta) {
    return (int)ceil(beta) - 1;
}

double rr_monomial_count(int d, int degree) {
    const double larger = RR_MAX(d, degree);
    double count = 1;
    for (int i = 1; i <= RR_MIN(d, degree) && isfinite(count); i++)
        count = count * (larger + i) / i;
    return count;
}

double rr_mult_error(int m) {
    /* Never 0: a large factor that follows would hide an underflow. */
    return fmax(ldexp(1, -2 * (m + 1)), DBL_MIN);
}

rr_size rr_mult_size(int m) {
    return (rr_size){m + 1, 5, 15.0 * m + 3, rr_mult_error(m)};
}

rr_size rr_product_size(int factors, int m) {
    const rr_size mult = rr_mult_size(m);
    int carried = 0;
    for (int left = factors; left > 1; left -= left / 2) carried += left % 2;
    return (rr_size){rr_lg(factors) * mult.depth, 3.0 * factors,
                     (factors - 1) * mult.nonzeros + carried * mult.depth,
                     (factors - 1) * mult.error};
}

rr_size rr_monomials_size(int d, int degree, int m) {
    const double count = rr_monomial_count(d, degree);
    if (degree <= 1) return (rr_size){.width = 5 * count};
    const rr_size mult = rr_mult_size(m);
    double carried = 0;
    for (int built = 1; built < degree; built *= 2) carried += rr_monomial_count(d, built) - 1;
    return (rr_size){rr_lg(degree) * mult.depth, 5 * count,
                     (count - 1 - d) * mult.nonzeros + carried * mult.depth,
                     (degree - 1) * mult.error};
}

static rr_size hats_at(int d, double cells, double nodes, int m) {
    const rr_size product = rr_product_size(d, m);
    return (rr_size){2 + product.depth, nodes * product.width,
                     d * (7 * (cells + 1) - 2) + nodes * product.nonzeros, product.error};
}

rr_size rr_hat_size(int d, double cells, int m) {
    return hats_at(d, cells, pow(cells + 1, d), m);
}

rr_size rr_scale_size(double gain) {
    const int doublings = rr_lg(gain);
    return (rr_size){doublings + 1, 4, 8 * doublings + 2, 0};
}

double rr_blend_error(double beta, double radius, double cells) {
    return radius * pow(cells, -beta);
}

bool rr_variant_applies(double beta) {
    return beta <= 2;
}

/* Hat, then the signed pair that sums the weighted hats, then Scale. */
static rr_holder_design from_values(int d, double radius, double cells, double nodes, rr_size hat) {
    rr_holder_design design = {.divisor = radius, .gain = radius * pow(cells, d)};
    const rr_size scale = rr_scale_size(design.gain);
    design.size =
        (rr_size){hat.depth + 1 + scale.depth, hat.width, hat.nonzeros + 2 * nodes + scale.nonzeros,
                  hat.error * ldexp(design.gain, d)};
    return design;
}

/* Hat beside the Taylor polynomials, one Mult per node, the signed pair, then Scale. */
static rr_holder_design from_derivatives(int d, int order, double radius, rr_resolution resolution,
                                         double nodes, rr_size hat) {
    const rr_size mult = rr_mult_size(resolution.precision);
    const rr_size monomials = rr_monomials_size(d, order, resolution.precision);
    /* By Lemma 4.11 the coefficients add up to at most 2^min(d,k) K. */
    const double taylor_error = ldexp(monomials.error, RR_MIN(d, order));
    rr_holder_design design = {.divisor = 2 * radius * (1 + taylor_error),
                               .taylor_depth = 1 + monomials.depth};
    design.gain = design.divisor * pow(resolution.cells, d);
    const rr_size scale = rr_scale_size(design.gain);
    design.size = (rr_size){
        .depth = fmax(hat.depth, design.taylor_depth) + mult.depth + 1 + scale.depth,
        .width = fmax(mult.width * nodes, hat.width) + monomials.width,
        .nonzeros = hat.nonzeros + monomials.nonzeros + d * fabs(hat.depth - design.taylor_depth) +
                    nodes * (rr_monomial_count(d, order) + mult.nonzeros + 2) + 2 + scale.nonzeros,
        .error = d * mult.error * ldexp(design.gain, d) + radius * taylor_error};
    return design;
}

rr_holder_design rr_holder_network(int d, double beta, double radius, rr_resolution resolution) {
    const double cells = resolution.cells, nodes = pow(cells + 1, d);
    const rr_size hat = hats_at(d, cells, nodes, resolution.precision);
    rr_holder_design design = resolution.variant ? from_values(d, radius, cells, nodes, hat)
                                                 : from_derivatives(d, rr_taylor_order(beta),
                                                                    radius, resolution, nodes, hat);
    design.size.error += rr_blend_error(beta, radius, cells);
    if (!isfinite(design.gain)) design.size = (rr_size){INFINITY, INFINITY, INFINITY, INFINITY};
    design.nodes = nodes;
    design.hat_depth = hat.depth;
    design.rounding = design.gain * (nodes + 10) * d * (resolution.precision + 1) * 1e-16;
    return design;
}
