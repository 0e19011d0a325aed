#include "construct/blocks.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "network/algebra.h"

/* Neurons `pair` and `pair + 1` of a layer differ by R_layer of Lemma 4.8. Adds `weight` times
 * that difference to a neuron of the next layer. */
static void add_tooth(rr_network *net, int layer, int row, int pair, double weight) {
    rr_network_add(net, layer, row, pair, weight);
    rr_network_add(net, layer, row, pair + 1, -weight);
}

/* Applies T_(layer + 1) to the difference of a pair. */
static void fold(rr_network *net, int layer, int pair) {
    add_tooth(net, layer, pair, pair, 0.5);
    rr_network_add(net, layer, pair + 1, RR_BIAS, -ldexp(1, -1 - 2 * layer));
    add_tooth(net, layer, pair + 1, pair, 1);
}

rr_network rr_block_parabola(int precision) {
    enum { PAIR = 0, SUM = 2 };
    rr_network net = rr_network_create(1, precision + 1);
    rr_network_add(&net, 0, PAIR, 0, 0.5);
    rr_network_add(&net, 0, PAIR + 1, RR_BIAS, -0.5);
    rr_network_add(&net, 0, PAIR + 1, 0, 1);
    for (int layer = 1; layer <= precision; layer++) {
        const int row = layer < precision ? SUM : 0;
        if (layer < precision) fold(&net, layer, PAIR);
        add_tooth(&net, layer, row, PAIR, 1);
        if (layer > 1) rr_network_add(&net, layer, row, SUM, 1);
    }
    return net;
}

rr_network rr_block_mult(int precision) {
    enum { DIFFERENCE = 0, MEAN = 2, SUM = 4 };
    /* Bias, x and y: T_1 of (x - y + 1)/2, T_1 of (x + y)/2, and (x + y)/2 itself. */
    static const double first[5][3] = {
        {0.25, 0.25, -0.25}, {0, 0.5, -0.5}, {0, 0.25, 0.25}, {-0.5, 0.5, 0.5}, {0, 0.5, 0.5}};
    rr_network net = rr_network_create(2, precision + 1);
    for (int row = 0; row < 5; row++)
        for (int column = RR_BIAS; column < 2; column++)
            rr_network_add(&net, 0, row, column, first[row][column - RR_BIAS]);
    for (int layer = 1; layer <= precision; layer++) {
        const int row = layer < precision ? SUM : 0;
        if (layer < precision) {
            fold(&net, layer, DIFFERENCE);
            fold(&net, layer, MEAN);
        } else {
            rr_network_add(&net, layer, row, RR_BIAS, -0.25);
        }
        add_tooth(&net, layer, row, DIFFERENCE, 1);
        add_tooth(&net, layer, row, MEAN, -1);
        rr_network_add(&net, layer, row, SUM, 1);
    }
    return net;
}

rr_network rr_block_product(int factors, int precision) {
    rr_network net = rr_network_carry(factors, 0), mult = rr_block_mult(precision),
               carry = rr_network_carry(1, mult.depth);
    rr_part *parts = RR_NEW(rr_part, factors);
    int *position = RR_NEW(int, factors);
    for (int i = 0; i < factors; i++) position[i] = i;
    for (int left = factors; left > 1; left = (left + 1) / 2) {
        for (int i = 0; i < left; i += 2)
            parts[i / 2] = (rr_part){i + 1 < left ? &mult : &carry, &position[i]};
        rr_network_then(&net, rr_network_beside(left, (left + 1) / 2, parts));
    }
    free(position);
    free(parts);
    rr_network_free(&carry);
    rr_network_free(&mult);
    return net;
}

/* The outputs of Mon that hold the first half of monomial i's variables, and the rest. */
static void split(const rr_monomials *list, int i, int halves[2]) {
    int factor[2] = {0, 0}, taken = 0;
    for (int j = 0; j < list->inputs; j++)
        for (int r = 0; r < rr_monomial_power(list, i)[j]; r++) {
            const int half = 2 * taken++ >= list->degree[i];
            factor[half] = rr_monomial_times(list, factor[half], j);
        }
    halves[0] = factor[0] - 1;
    halves[1] = factor[1] - 1;
}

rr_network rr_block_monomials(const rr_monomials *list, int precision) {
    rr_network net = rr_network_carry(list->inputs, 0), mult = rr_block_mult(precision);
    rr_part *parts = RR_NEW(rr_part, list->count);
    int (*halves)[2] = rr_alloc(list->count, sizeof *halves);
    for (int i = 1 + list->inputs, top = 2; i < list->count; top *= 2) {
        const int built = i - 1;
        rr_network carry = rr_network_carry(built, mult.depth);
        size_t count = 0;
        parts[count++] = (rr_part){&carry, nullptr};
        for (; i < list->count && list->degree[i] <= top; i++) {
            split(list, i, halves[i]);
            parts[count++] = (rr_part){&mult, halves[i]};
        }
        rr_network_then(&net, rr_network_beside(built, count, parts));
        rr_network_free(&carry);
    }
    free(halves);
    free(parts);
    rr_network_free(&mult);
    return net;
}

size_t rr_grid_nodes(int inputs, int cells) {
    size_t nodes = 1;
    for (int j = 0; j < inputs; j++) nodes *= (size_t)cells + 1;
    return nodes;
}

void rr_grid_node(int inputs, int cells, size_t node, double *x) {
    for (int j = 0; j < inputs; j++, node /= (size_t)cells + 1)
        x[j] = (double)(node % ((size_t)cells + 1)) / cells;
}

/* Output j (M + 1) + i is relu(1/M - |x_j - i/M|), once ReLU follows. */
static rr_network axis_hats(int inputs, int cells) {
    rr_network net = rr_network_create(inputs, 2);
    const int hats = inputs * (cells + 1);
    for (int row = 0; row < 2 * hats; row++) {
        const int hat = row / 2, sign = row % 2 ? -1 : 1;
        rr_network_add(&net, 0, row, RR_BIAS, -sign * (double)(hat % (cells + 1)) / cells);
        rr_network_add(&net, 0, row, hat / (cells + 1), sign);
    }
    for (int hat = 0; hat < hats; hat++) {
        rr_network_add(&net, 1, hat, RR_BIAS, 1.0 / cells);
        rr_network_add(&net, 1, hat, 2 * hat, -1);
        rr_network_add(&net, 1, hat, 2 * hat + 1, -1);
    }
    return net;
}

rr_network rr_block_hats(int inputs, int cells, int precision) {
    rr_network net = axis_hats(inputs, cells);
    if (inputs == 1) return net;
    const size_t nodes = rr_grid_nodes(inputs, cells);
    rr_network product = rr_block_product(inputs, precision);
    rr_part *parts = RR_NEW(rr_part, nodes);
    int *reads = RR_NEW(int, nodes *inputs);
    for (size_t node = 0; node < nodes; node++) {
        int *own = reads + node * inputs, rest = (int)node;
        for (int j = 0; j < inputs; j++, rest /= cells + 1)
            own[j] = j * (cells + 1) + rest % (cells + 1);
        parts[node] = (rr_part){&product, own};
    }
    rr_network_then(&net, rr_network_beside(rr_network_outputs(&net), nodes, parts));
    free(reads);
    free(parts);
    rr_network_free(&product);
    return net;
}
