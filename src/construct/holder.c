#include "construct/holder.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "construct/blocks.h"
#include "network/algebra.h"

/* Step 1, Q1: output l is 1/2 + Tay_l / B. */
static rr_network taylor_polynomials(const rr_blend *blend, int precision, double scale) {
    rr_network net = rr_block_monomials(&blend->terms, precision),
               sums = rr_network_create(rr_network_outputs(&net), 1);
    const double *coefficient = blend->coefficients;
    for (int node = 0; node < (int)blend->nodes; node++) {
        rr_network_add(&sums, 0, node, RR_BIAS, 0.5 + *coefficient++ / scale);
        for (int i = 1; i < blend->terms.count; i++)
            rr_network_add(&sums, 0, node, i - 1, *coefficient++ / scale);
    }
    sums.width[1] = (int)blend->nodes;
    rr_network_then(&net, sums);
    return net;
}

/* Step 2. Frees both networks. */
static rr_network in_step(rr_network first, rr_network second) {
    rr_network_pad(&first, second.depth);
    rr_network_pad(&second, first.depth);
    rr_network net =
        rr_network_beside(first.width[0], 2, (rr_part[]){{&first, nullptr}, {&second, nullptr}});
    rr_network_free(&first);
    rr_network_free(&second);
    return net;
}

/* Step 3: output l is Mult(input l, input nodes + l). */
static rr_network pairwise_products(int nodes, int precision) {
    rr_network mult = rr_block_mult(precision);
    rr_part *parts = RR_NEW(rr_part, nodes);
    int (*pairs)[2] = rr_alloc(nodes, sizeof *pairs);
    for (int node = 0; node < nodes; node++) {
        pairs[node][0] = node;
        pairs[node][1] = nodes + node;
        parts[node] = (rr_part){&mult, pairs[node]};
    }
    rr_network net = rr_network_beside(2 * nodes, nodes, parts);
    free(pairs);
    free(parts);
    rr_network_free(&mult);
    return net;
}

/* Steps 4 and 5: appends gain (shift + sum_l weight_l output_l). The weights are values / divisor,
 * or 1 / divisor without values. */
static void add_up(rr_network *net, const double *values, double divisor, double shift,
                   double gain) {
    const int count = rr_network_outputs(net);
    rr_network signs = rr_network_create(count, 1);
    for (int row = 0; row < 2; row++) {
        const double sign = row ? -1 : 1;
        rr_network_add(&signs, 0, row, RR_BIAS, sign * shift);
        for (int i = 0; i < count; i++)
            rr_network_add(&signs, 0, row, i, sign * (values ? values[i] : 1) / divisor);
    }
    signs.width[1] = 2;
    rr_network_then(&signs, rr_network_scale(gain));
    rr_network_then(net, signs);
}

rr_network rr_build_full(const rr_blend *blend, int precision, double scale) {
    const double cubes = pow(blend->cells, blend->inputs);
    rr_network net = in_step(taylor_polynomials(blend, precision, scale),
                             rr_block_hats(blend->inputs, blend->cells, precision));
    rr_network_then(&net, pairwise_products((int)blend->nodes, precision));
    add_up(&net, nullptr, 1, -0.5 / cubes, scale * cubes);
    return net;
}

rr_network rr_build_variant(const rr_blend *blend, int precision, double scale) {
    rr_network net = rr_block_hats(blend->inputs, blend->cells, precision);
    add_up(&net, blend->coefficients, scale, 0, scale * pow(blend->cells, blend->inputs));
    return net;
}

rr_network rr_build_sum(const rr_blend *blend, double scale) {
    rr_network net = rr_network_carry(blend->inputs, 0);
    add_up(&net, nullptr, scale / blend->coefficients[1], blend->coefficients[0] / scale, scale);
    return net;
}

rr_holder_design rr_sum_design(int inputs, double scale) {
    const rr_size gain = rr_scale_size(scale);
    return (rr_holder_design){
        .size = {1 + gain.depth, gain.width, 2 * (inputs + 1.0) + gain.nonzeros, 0},
        .divisor = scale,
        .rounding = 4 * DBL_EPSILON * (inputs + 2) * scale};
}
