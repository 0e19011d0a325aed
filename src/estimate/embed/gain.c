#include "estimate/embed/gain.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "network/algebra.h"

static size_t layer_start(const rr_network *net, int layer) {
    size_t i = net->count;
    while (i > 0 && net->entries[i - 1].layer >= layer) i--;
    return i;
}

static double largest_in_last_map(const rr_network *net) {
    double largest = 0;
    for (size_t i = layer_start(net, net->depth - 1); i < net->count; i++)
        largest = fmax(largest, fabs(net->entries[i].value));
    return largest;
}

/* Splits the last map by sign into a pair (p,n) and amplifies p - n. */
static rr_network amplified(const rr_network *body, double gain, int layers) {
    rr_network net = rr_network_copy(body);
    for (size_t i = layer_start(&net, net.depth - 1); i < net.count; i++) {
        net.entries[i].row = net.entries[i].value < 0;
        net.entries[i].value = fabs(net.entries[i].value) / gain;
    }
    net.width[net.depth] = 2;
    rr_network_sort(&net);
    rr_network_then(&net, rr_network_amplify(gain, layers));
    return net;
}

/* A weight w of the last map becomes ceil|w| copies of its neuron, and a large bias becomes
 * neurons that are always 1. Returns an empty network if that is too wide or too large. */
static rr_network replicated(const rr_network *body, double width, double most) {
    const int last = body->depth - 1;
    const size_t output_map = layer_start(body, last), hidden_map = layer_start(body, last - 1);
    rr_network net = rr_network_copy(body);
    size_t row_start = hidden_map;
    for (size_t i = output_map; i < body->count; i++) {
        const rr_entry term = body->entries[i];
        while (row_start < output_map && body->entries[row_start].row < term.column) row_start++;
        const double copies = ceil(fabs(term.value));
        net.entries[i].value /= copies;
        for (int copy = 1; copy < copies; copy++) {
            const int row = net.width[last]++;
            if (term.column == RR_BIAS) rr_network_add(&net, last - 1, row, RR_BIAS, 1);
            for (size_t k = row_start; k < output_map && body->entries[k].row == term.column; k++)
                rr_network_add(&net, last - 1, row, body->entries[k].column,
                               body->entries[k].value);
            rr_network_add(&net, last, 0, row, term.value / copies);
            if (row >= width || (double)net.count > most) {
                rr_network_free(&net);
                return net;
            }
        }
    }
    rr_network_sort(&net);
    return net;
}

/* Building stops this far above s: callers need to know how far over it is only roughly. */
static double most_built(const rr_class *limits) {
    return 8 * limits->sparsity + 1000;
}

/* Counts the network, and keeps it only if s has room for it. */
static rr_embedding counted(rr_embedding result, const rr_class *limits) {
    result.nonzeros = result.network.depth ? (double)result.network.count : INFINITY;
    if (result.network.depth && result.nonzeros > limits->sparsity) {
        result.binding |= RR_BINDS_SPARSITY;
        rr_network_free(&result.network);
    }
    return result;
}

rr_embedding rr_realise_gain(const rr_network *body, const rr_class *limits) {
    rr_embedding result = {.nonzeros = INFINITY};
    if (body->depth > limits->depth) return (rr_embedding){{}, RR_BINDS_DEPTH, INFINITY};
    const double gain = largest_in_last_map(body);
    if (!isfinite(gain)) return result;

    const double most = most_built(limits);
    const double doublings = ceil(log2(gain)),
                 layers = fmin(doublings, limits->depth - body->depth - 1);
    const double fan = layers == doublings ? 2 : ceil(pow(gain, 1 / layers) + 1e-9);
    if (gain <= 1) {
        result.network = rr_network_copy(body);
    } else {
        if (layers < doublings) result.binding |= RR_BINDS_DEPTH;
        if (layers >= 1 && 2 * fan > limits->width) result.binding |= RR_BINDS_WIDTH;
        if (layers >= 1 && 2 * fan <= limits->width && 2 * fan * (2 + fan * (layers - 1)) <= most)
            result.network = amplified(body, gain, (int)layers);
    }
    if (gain > 1 && limits->depth > 1) {
        rr_network padded = rr_network_copy(body);
        rr_network_pad(&padded, RR_MAX(body->depth, 2));
        rr_network copies = replicated(&padded, limits->width,
                                       result.network.depth ? (double)result.network.count : most);
        rr_network_free(&padded);
        if (copies.depth && rr_network_width(&copies) <= limits->width) {
            rr_network_free(&result.network);
            result.network = copies;
        } else {
            rr_network_free(&copies);
        }
    }
    return counted(result, limits);
}

/* u = relu((f - floor) / gain) is doubled by pairs of neurons, and the floor added back by the last
 * bias and by neurons that are always 1. */
rr_embedding rr_realise_gain_above(const rr_network *body, double floor, const rr_class *limits) {
    rr_network net = rr_network_copy(body);
    rr_network_add(&net, net.depth - 1, 0, RR_BIAS, -floor);
    rr_network_sort(&net);
    const double gain = largest_in_last_map(&net), doublings = ceil(log2(gain));
    const double ones = fmax(ceil(-floor), 1);
    if (!(gain > 1 && net.depth + doublings < limits->depth && ones + 1 <= limits->width &&
          ones <= most_built(limits))) {
        rr_network_free(&net);
        return (rr_embedding){.nonzeros = INFINITY};
    }
    for (size_t i = layer_start(&net, net.depth - 1); i < net.count; i++)
        net.entries[i].value /= gain;
    const int last = (int)doublings;
    rr_network chain = rr_network_create(1, last + 1);
    for (int layer = 0; layer < last; layer++)
        for (int k = 0; k < (layer ? 4 : 2); k++) rr_network_add(&chain, layer, k % 2, k / 2, 1);
    for (int k = 0; k < 2; k++) rr_network_add(&chain, last, 0, k, ldexp(gain, -last));
    rr_network_add(&chain, last, 0, RR_BIAS, floor / ones);
    for (int row = 2; row <= ones; row++) {
        rr_network_add(&chain, last - 1, row, RR_BIAS, 1);
        rr_network_add(&chain, last, 0, row, floor / ones);
    }
    rr_network_sort(&chain);
    rr_network_then(&net, chain);
    return counted((rr_embedding){.network = net}, limits);
}
