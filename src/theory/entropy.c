#include "theory/entropy.h"

#include <math.h>

double rr_log_v(int inputs, const rr_class *networks) {
    return log(2 * (inputs + 1.0)) + (networks->depth - 1) * log(networks->width + 1);
}

double rr_entropy_printed(int inputs, const rr_class *networks, double log_delta) {
    return (networks->sparsity + 1) *
           (log(2 * networks->depth) + 2 * rr_log_v(inputs, networks) - fmin(log_delta, 0));
}

static double parameter_count(int inputs, double depth, double width) {
    if (depth == 1) return inputs + 1.0;
    return width * (inputs + 1.0) + ((depth - 2) * width + 1) * (width + 1);
}

double rr_entropy_sharp(int inputs, const rr_class *networks, double log_delta) {
    const double depth = networks->depth;
    /* A neuron without an outgoing weight can go, so no layer needs more than s. */
    const double width = fmin(networks->width, networks->sparsity);
    const double parameters = parameter_count(inputs, depth, width);
    const double used = fmin(networks->sparsity, parameters);
    const double log_sensitivity =
        fmin(log(inputs + 1.0) + (depth - 1) * log(width + 1), depth * log(1 + used / depth));
    const double log_grid = log(depth) + log_sensitivity - fmin(log_delta, 0);
    return used * (1 + log(parameters / used * (1 + exp(-log_grid))) + log_grid);
}

double rr_entropy(int inputs, const rr_class *networks, double log_delta) {
    return fmin(rr_entropy_printed(inputs, networks, log_delta),
                rr_entropy_sharp(inputs, networks, log_delta));
}
