#include "network/network.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

rr_network rr_network_create(int inputs, int depth) {
    rr_network net = {.depth = depth, .width = RR_NEW(int, (size_t)depth + 1)};
    net.width[0] = inputs;
    return net;
}

rr_network rr_network_copy(const rr_network *net) {
    if (!net->width) return (rr_network){};
    return (rr_network){net->depth, rr_copy(net->width, (size_t)net->depth + 1, sizeof(int)),
                        net->count, net->count,
                        rr_copy(net->entries, net->count, sizeof(rr_entry))};
}

void rr_network_free(rr_network *net) {
    free(net->width);
    free(net->entries);
    *net = (rr_network){};
}

void rr_network_add(rr_network *net, int layer, int row, int column, double value) {
    net->width[layer + 1] = RR_MAX(net->width[layer + 1], row + 1);
    net->width[layer] = RR_MAX(net->width[layer], column + 1);
    if (value == 0) return;
    if (net->count == net->capacity)
        net->entries = rr_reserve(net->entries, &net->capacity, net->count + 1, sizeof(rr_entry));
    net->entries[net->count++] = (rr_entry){layer, row, column, value};
}

static int compare_positions(const void *first, const void *second) {
    const rr_entry *a = first, *b = second;
    if (a->layer != b->layer) return a->layer < b->layer ? -1 : 1;
    if (a->row != b->row) return a->row < b->row ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

static bool in_order(const rr_network *net) {
    for (size_t i = 1; i < net->count; i++)
        if (compare_positions(&net->entries[i - 1], &net->entries[i]) > 0) return false;
    return true;
}

void rr_network_sort(rr_network *net) {
    if (!in_order(net)) qsort(net->entries, net->count, sizeof(rr_entry), compare_positions);
    size_t kept = 0;
    for (size_t i = 0; i < net->count;) {
        rr_entry entry = net->entries[i++];
        while (i < net->count && compare_positions(&entry, &net->entries[i]) == 0)
            entry.value += net->entries[i++].value;
        if (entry.value != 0) net->entries[kept++] = entry;
    }
    net->count = kept;
}

int rr_network_width(const rr_network *net) {
    int widest = 0;
    for (int layer = 1; layer < net->depth; layer++) widest = RR_MAX(widest, net->width[layer]);
    return widest;
}

int rr_network_inputs_used(const rr_network *net, bool *used) {
    int count = 0;
    memset(used, 0, (size_t)net->width[0] * sizeof *used);
    for (size_t i = 0; i < net->count && net->entries[i].layer == 0; i++) {
        const int column = net->entries[i].column;
        if (column == RR_BIAS || used[column]) continue;
        used[column] = true;
        count++;
    }
    return count;
}

static rr_status check_entry(const rr_network *net, size_t i, rr_error *err) {
    const rr_entry *e = &net->entries[i];
    if (e->layer < 0 || e->layer >= net->depth || e->row < 0 ||
        e->row >= net->width[e->layer + 1] || e->column < RR_BIAS ||
        e->column >= net->width[e->layer])
        return RR_FAIL(err, RR_FAILED, "entry %zu lies outside the network's layers", i);
    if (i > 0 && compare_positions(e - 1, e) >= 0)
        return RR_FAIL(err, RR_FAILED, "entry %zu is repeated or out of order", i);
    if (!(fabs(e->value) <= 1))
        return RR_FAIL(err, RR_FAILED,
                       "the parameter at layer %d, row %d, column %d is %.17g, outside [-1,1]",
                       e->layer, e->row, e->column, e->value);
    return RR_OK;
}

rr_status rr_network_check(const rr_network *net, const rr_class *limits, rr_error *err) {
    if (net->depth < 1) return RR_FAIL(err, RR_FAILED, "the network has no layers");
    for (size_t i = 0; i < net->count; i++) RR_CHECK(check_entry(net, i, err));
    if (net->depth > limits->depth)
        return RR_FAIL(err, RR_FAILED, "depth %d is above L = %.0f", net->depth, limits->depth);
    if (rr_network_width(net) > limits->width)
        return RR_FAIL(err, RR_FAILED, "width %d is above N = %.0f", rr_network_width(net),
                       limits->width);
    if ((double)net->count > limits->sparsity)
        return RR_FAIL(err, RR_FAILED, "%zu non-zeros are more than s = %.0f", net->count,
                       limits->sparsity);
    return RR_OK;
}
