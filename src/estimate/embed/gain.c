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

rr_embedding rr_realise_gain(const rr_network *body, const rr_class *limits) {
    rr_embedding result = {.nonzeros = INFINITY};
    if (body->depth > limits->depth) return (rr_embedding){{0}, RR_BINDS_DEPTH, INFINITY};
    double gain = 0;
    for (size_t i = layer_start(body, body->depth - 1); i < body->count; i++)
        gain = fmax(gain, fabs(body->entries[i].value));
    if (!isfinite(gain)) return result;

    /* Building stops this far above s: callers need to know how far over it is only roughly. */
    const double most = 8 * limits->sparsity + 1000;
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
    if (result.network.depth) result.nonzeros = (double)result.network.count;
    if (result.network.depth && result.nonzeros > limits->sparsity) {
        result.binding |= RR_BINDS_SPARSITY;
        rr_network_free(&result.network);
    }
    return result;
}
