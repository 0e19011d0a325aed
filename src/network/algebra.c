#include "network/algebra.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "theory/sizes.h"

/* Exact, where growth by doubling could ask for twice the memory of a large network. */
static void make_room(rr_network *net, size_t count) {
    if (count <= net->capacity) return;
    net->entries = rr_resize(net->entries, count, sizeof *net->entries);
    net->capacity = count;
}

rr_network rr_network_carry(int count, int depth) {
    rr_network net = rr_network_create(count, depth);
    for (int layer = 0; layer < depth; layer++)
        for (int i = 0; i < count; i++) rr_network_add(&net, layer, i, i, 1);
    return net;
}

static void append(rr_network *net, const rr_network *next) {
    assert(rr_network_outputs(net) == next->width[0]);
    make_room(net, net->count + next->count);
    for (size_t i = 0; i < next->count; i++) {
        net->entries[net->count] = next->entries[i];
        net->entries[net->count++].layer += net->depth;
    }
    net->width = rr_resize(net->width, (size_t)net->depth + next->depth + 1, sizeof *net->width);
    for (int layer = 1; layer <= next->depth; layer++)
        net->width[++net->depth] = next->width[layer];
}

rr_network rr_network_compose(const rr_network *first, const rr_network *second) {
    rr_network net = rr_network_copy(first);
    append(&net, second);
    return net;
}

void rr_network_then(rr_network *net, rr_network next) {
    if (net->depth == 0) { /* Nothing need be copied. */
        rr_network_free(net);
        *net = next;
        return;
    }
    append(net, &next);
    rr_network_free(&next);
}

/* Adds one map of every part, from entry next[p] of part p on. */
static void add_map_beside(rr_network *net, int layer, size_t count, const rr_part *parts,
                           size_t *next) {
    int rows = 0, columns = 0;
    for (size_t p = 0; p < count; p++) {
        const rr_network *part = parts[p].net;
        assert(part->depth == net->depth);
        for (; next[p] < part->count && part->entries[next[p]].layer == layer; next[p]++) {
            rr_entry entry = part->entries[next[p]];
            entry.row += rows;
            if (entry.column != RR_BIAS && layer > 0) entry.column += columns;
            if (entry.column != RR_BIAS && layer == 0 && parts[p].reads)
                entry.column = parts[p].reads[entry.column];
            net->entries[net->count++] = entry;
        }
        rows += part->width[layer + 1];
        if (layer > 0) columns += part->width[layer];
    }
    net->width[layer + 1] = rows;
}

rr_network rr_network_beside(int inputs, size_t count, const rr_part *parts) {
    rr_network net = rr_network_create(inputs, parts[0].net->depth);
    size_t total = 1, *next = RR_NEW(size_t, count);
    for (size_t p = 0; p < count; p++) total += parts[p].net->count;
    make_room(&net, total);
    for (int layer = 0; layer < net.depth; layer++) {
        add_map_beside(&net, layer, count, parts, next);
        if (layer == 0) rr_network_sort(&net); /* The later maps arrive in order. */
    }
    free(next);
    return net;
}

void rr_network_pad(rr_network *net, int depth) {
    const int inputs = net->width[0], added = depth - net->depth;
    if (added <= 0) return;
    bool *used = RR_NEW(bool, inputs);
    int *position = RR_NEW(int, inputs), carried = 0;
    rr_network_inputs_used(net, used);
    rr_network padded = rr_network_create(inputs, 1);
    for (int j = 0; j < inputs; j++) {
        position[j] = carried;
        if (used[j]) rr_network_add(&padded, 0, carried++, j, 1);
    }
    rr_network_then(&padded, rr_network_carry(carried, added - 1));
    rr_network_then(&padded, rr_network_beside(carried, 1, &(rr_part){net, position}));
    for (int layer = 1; layer <= added; layer++) padded.width[layer] = RR_MAX(carried, 1);
    free(used);
    free(position);
    rr_network_free(net);
    *net = padded;
}

rr_network rr_network_amplify(double gain, int layers) {
    int fan = layers ? (int)fmax(1, floor(pow(fabs(gain), 1.0 / layers))) : 1;
    while (layers && pow(fan, layers) < fabs(gain)) fan++;
    rr_network net = rr_network_create(2, layers + 1);
    for (int layer = 0; layer < layers; layer++)
        for (int row = 0; row < 2 * fan; row++) {
            const int copies = layer == 0 ? 1 : fan;
            for (int i = 0; i < copies; i++)
                rr_network_add(&net, layer, row, row / fan * copies + i, 1);
        }
    const int last = net.width[layers];
    const double weight = gain / pow(fan, layers);
    for (int i = 0; i < last; i++)
        rr_network_add(&net, layers, 0, i, 2 * i < last ? weight : -weight);
    net.width[net.depth] = 1;
    return net;
}

rr_network rr_network_scale(double gain) {
    return rr_network_amplify(gain, rr_lg(fabs(gain)));
}

/* One map, u -> 1 - u on each of `count` values. */
static rr_network reflection(int count) {
    rr_network net = rr_network_create(count, 1);
    for (int i = 0; i < count; i++) {
        rr_network_add(&net, 0, i, RR_BIAS, 1);
        rr_network_add(&net, 0, i, i, -1);
    }
    return net;
}

void rr_network_clamp(rr_network *net) {
    const int outputs = rr_network_outputs(net);
    rr_network_then(net, reflection(outputs));
    rr_network_then(net, reflection(outputs));
}
