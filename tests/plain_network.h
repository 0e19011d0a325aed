/* Definition 4.1 read literally, as a reference for networks that the code has built. */
#ifndef RR_TESTS_PLAIN_NETWORK_H
#define RR_TESTS_PLAIN_NETWORK_H

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "check.h"
#include "network/network.h"
#include "theory/sizes.h"

static inline void plain_outputs(const rr_network *net, const double *x, double *outputs) {
    double *in = rr_copy(x, net->width[0], sizeof *x);
    size_t next = 0;
    for (int layer = 0; layer < net->depth; layer++) {
        double *out = RR_NEW(double, net->width[layer + 1]);
        for (; next < net->count && net->entries[next].layer == layer; next++) {
            const rr_entry *e = &net->entries[next];
            out[e->row] += e->value * (e->column == RR_BIAS ? 1 : in[e->column]);
        }
        for (int i = 0; i < net->width[layer + 1] && layer + 1 < net->depth; i++)
            out[i] = fmax(out[i], 0);
        free(in);
        in = out;
    }
    memcpy(outputs, in, net->width[net->depth] * sizeof *in);
    free(in);
}

static inline double plain_value(const rr_network *net, const double *x) {
    double value = NAN;
    assert_int_equal(net->width[net->depth], 1);
    plain_outputs(net, x, &value);
    return value;
}

/* Well formed, in [-1,1], of exactly the stated depth and within the stated width and non-zeros. */
static inline void assert_in_class(const rr_network *net, rr_size size) {
    rr_error err;
    if (rr_network_check(net, &(rr_class){size.depth, size.width, size.nonzeros, NAN}, &err))
        fail_msg("%s", err.text);
    assert_near(net->depth, size.depth, 0);
}

static inline int between(rr_stream *stream, int low, int high) {
    return low + (int)rr_random_below(stream, (size_t)high - low + 1);
}

static inline void random_point(rr_stream *stream, int inputs, double *x) {
    for (int j = 0; j < inputs; j++) x[j] = rr_random_uniform(stream);
}

#endif
