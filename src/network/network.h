/* The sparse ReLU network of Definition 4.1: strictly layered, in double precision. */
#ifndef RR_NETWORK_NETWORK_H
#define RR_NETWORK_NETWORK_H

#include <stddef.h>
#include <stdint.h>

#include "base/status.h"
#include "theory/classes.h"

enum { RR_BIAS = -1 };

/* A_layer[row, column] = value; column RR_BIAS is the bias. */
typedef struct {
    int32_t layer, row, column;
    double value;
} rr_entry;

/* ReLU follows every map but the last. The entries are non-zero, distinct, and sorted by layer, row
 * and column. {0} is an empty value that may be freed. */
typedef struct {
    int depth;  /* Affine maps. */
    int *width; /* [depth + 1]: inputs first, outputs last. */
    size_t count, capacity;
    rr_entry *entries;
} rr_network;

/* No entries yet; every width but the first is 0. */
rr_network rr_network_create(int inputs, int depth);
rr_network rr_network_copy(const rr_network *net);
void rr_network_free(rr_network *net);

/* Appends an entry, unless it is 0, and widens the layers it touches. After adding out of order,
 * call rr_network_sort. */
void rr_network_add(rr_network *net, int layer, int row, int column, double value);
/* Restores the order, adds up repeated entries and drops zeros. */
void rr_network_sort(rr_network *net);

/* The widest hidden layer; 0 if there is none. */
int rr_network_width(const rr_network *net);
/* Sets used[j] for each input with an outgoing weight, clears the rest, and returns how many. */
int rr_network_inputs_used(const rr_network *net, bool *used);
/* RR_OK if the network is well formed and in F(L,N,s); otherwise says which limit it breaks. */
rr_status rr_network_check(const rr_network *net, const rr_class *limits, rr_error *err);

#endif
