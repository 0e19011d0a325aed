/* Builds networks from networks. Two affine maps are never multiplied together, so parameters that
 * start in [-1,1] stay there. Everything here is Local; the caller frees each result. */
#ifndef RR_NETWORK_ALGEBRA_H
#define RR_NETWORK_ALGEBRA_H

#include "network/network.h"

static inline int rr_network_outputs(const rr_network *net) {
    return net->width[net->depth];
}

/* Hands `count` non-negative values through `depth` maps. With depth 0 it is the empty block. */
rr_network rr_network_carry(int count, int depth);

/* second(relu(first(x))): the outputs of `first` become a hidden layer, and the depths add. */
rr_network rr_network_compose(const rr_network *first, const rr_network *second);
/* The same in place, without a copy of `net`. Frees `next`. */
void rr_network_then(rr_network *net, rr_network next);

/* Input j of `net` is input reads[j] of the whole, or input j if `reads` is nullptr. Where two of
 * its inputs are the same one, their weights add. */
typedef struct {
    const rr_network *net;
    const int *reads;
} rr_part;

/* Runs one or more parts of the same positive depth side by side; their outputs follow in order. */
rr_network rr_network_beside(int inputs, size_t count, const rr_part *parts);

/* Makes a shallower network `depth` deep, keeping its values on non-negative inputs. Each added map
 * costs one non-zero per input in use. */
void rr_network_pad(rr_network *net, int depth);

/* Scale(g): maps non-negative (p,n) to g (p - n) in lg|g| + 1 maps of width 4. g is finite. */
rr_network rr_network_scale(double gain);
/* The same in exactly `layers` hidden layers, each of ceil(|g|^(1/layers)) neurons per sign, which
 * the caller has found affordable. No layers need |g| <= 1. */
rr_network rr_network_amplify(double gain, int layers);

/* Confines every output u to [0,1] by two more maps: 1 - relu(1 - relu(u)). */
void rr_network_clamp(rr_network *net);

#endif
