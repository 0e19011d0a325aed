#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "estimate/speed.h"
#include "kernels/dispatch.h"

static rr_status bench(const rr_call *call, rr_error *err) {
    double inputs = 10, hidden = 3, width = 32, batch = 128, seconds = 1;
    const char *sparsity = "300";
    bool rounded = false;
    const rr_option options[] = {
        {"inputs", 0, "D", "inputs (10)", .number = &inputs, .low = 1, .high = 1e4, .whole = true},
        {"hidden", 0, "H", "hidden layers (3)", .number = &hidden, .low = 1, .high = 1e3,
         .whole = true},
        {"width", 0, "N", "neurons per layer (32)", .number = &width, .low = 1, .high = 1e6,
         .whole = true},
        {"sparsity", 0, "S", "weights, biases aside, or 'dense' (300)", .text = &sparsity},
        {"batch", 0, "B", "samples per step (128)", .number = &batch, .low = 1, .high = 65536,
         .whole = true},
        {"rounded", 0, nullptr, "time rounded units in place of ReLUs", .flag = &rounded},
        {"seconds", 0, "T", "how long to run (1)", .number = &seconds, .low = 0, .high = 3600},
        {}};
    rr_operands operands;
    RR_CHECK(rr_parse_options(call, options, &operands, err));

    const double all = width * (inputs + (hidden - 1) * width + 1);
    char *end = "";
    const double weights = strcmp(sparsity, "dense") == 0 ? all : strtod(sparsity, &end);
    if (*end || weights != floor(weights) || weights <= hidden || weights > fmin(all, 1e7))
        return RR_FAIL(err, RR_BAD_INPUT,
                       "--sparsity must give from %.0f to %.0f weights for this shape, not '%s'",
                       hidden + 1, fmin(all, 1e7), sparsity);

    const rr_speed speed =
        rr_measure_speed(&(rr_speed_shape){(int)inputs, (int)hidden, (int)width, (size_t)weights,
                                           (size_t)batch, rounded},
                         seconds);
    printf("kernels %s\nweights %d\nneurons %d\nsteps %zu\ngflops %.1f\nsamples_per_second %.0f\n",
           rr_kernels_name(), speed.weights, speed.neurons, speed.steps,
           speed.flops_per_sample * speed.samples_per_second / 1e9, speed.samples_per_second);
    return RR_OK;
}

const rr_command rr_command_bench = {.name = "bench",
                                     .usage = "[OPTION]...",
                                     .summary =
                                         "Time the trainer's full step on a random sparse network",
                                     .run = bench};
