#include "theory/lower.h"

#include <math.h>

#include "theory/bumps.h"
#include "theory/entropy.h"

/* z^2 Ncdf(-z) peaks at PEAK. Below FAINT no test beats a coin, and finer cells only lose. */
constexpr double PEAK = 1.19;
constexpr double FAINT = 0.01;
/* The search tries J = ceil(GROWTH^step), to about 1e300. */
constexpr double GROWTH = 1.05;
enum { LAST_STEP = 14000 };

/* Assouad's bound for one J. */
typedef struct {
    double cells, log_max_height, log_height, log_risk;
    double z;
    bool lowered; /* The bumps are lower than the class allows, so as to stay hard to detect. */
    double log_beyond; /* No larger J has a larger risk, unless `lowered`. */
} hypercube;

static hypercube hypercube_at(const rr_bumps *bumps, const rr_experiment *experiment,
                              double cells) {
    const double log_cells = log(cells);
    hypercube cube = {.cells = cells, .log_max_height = rr_bumps_log_height(bumps, log_cells)};
    const double log_allowed = fmin(cube.log_max_height, log(experiment->sup_bound));
    const double log_z_per_height =
        log(sqrt(experiment->n * experiment->density_high) / (2 * experiment->sigma)) +
        bumps->inputs * (bumps->log_integral - log_cells) / 2;
    const double log_hidden = log(PEAK) - log_z_per_height;
    cube.lowered = log_hidden < log_allowed;
    cube.log_height = fmin(log_hidden, log_allowed);
    cube.z = cube.lowered ? PEAK : exp(log_allowed + log_z_per_height);
    cube.log_beyond = 2 * cube.log_height + bumps->inputs * bumps->log_integral - log(4);
    cube.log_risk = cube.log_beyond + log(erfc(cube.z / sqrt(2)));
    return cube;
}

static double cells_at(int step) {
    return ceil(pow(GROWTH, step));
}

/* While the bumps are lowered the bound grows with J, so only the last such step can be best. */
static int last_lowered_step(const rr_bumps *bumps, const rr_experiment *experiment) {
    int low = 0, high = 64;
    while (high < LAST_STEP && hypercube_at(bumps, experiment, cells_at(high)).lowered) {
        low = high;
        high = high < LAST_STEP / 2 ? 2 * high : LAST_STEP;
    }
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        if (hypercube_at(bumps, experiment, cells_at(middle)).lowered)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static hypercube best_hypercube(const rr_bumps *bumps, const rr_experiment *experiment) {
    if (experiment->sigma == 0) return hypercube_at(bumps, experiment, 1);
    int step = last_lowered_step(bumps, experiment);
    hypercube best = hypercube_at(bumps, experiment, cells_at(step)), last = best;
    while (++step <= LAST_STEP && last.z >= FAINT && last.log_beyond > best.log_risk) {
        const double cells = cells_at(step);
        if (cells == last.cells) continue;
        last = hypercube_at(bumps, experiment, cells);
        if (last.log_risk > best.log_risk) best = last;
    }
    return best;
}

static rr_least_favourable describe(const rr_bumps *bumps, const rr_experiment *experiment,
                                    int layer, hypercube cube) {
    return (rr_least_favourable){.risk = experiment->density_low * exp(cube.log_risk),
                                 .layer = layer,
                                 .inputs = bumps->inputs,
                                 .cells = cube.cells,
                                 .height = exp(cube.log_height),
                                 .power = bumps->power,
                                 .max_height = exp(cube.log_max_height),
                                 .log_norm = rr_bumps_log_norm(bumps, log(cube.cells))};
}

rr_least_favourable rr_minimax_lower_bound_at(const rr_composition *g,
                                              const rr_experiment *experiment, int layer,
                                              double cells) {
    rr_bumps bumps;
    rr_bumps_init(&bumps, g, layer);
    return describe(&bumps, experiment, layer, hypercube_at(&bumps, experiment, cells));
}

rr_least_favourable rr_minimax_lower_bound(const rr_composition *g,
                                           const rr_experiment *experiment) {
    rr_least_favourable best = {};
    for (int layer = 0; layer < g->layers; layer++) {
        rr_bumps bumps;
        rr_bumps_init(&bumps, g, layer);
        const rr_least_favourable found =
            describe(&bumps, experiment, layer, best_hypercube(&bumps, experiment));
        if (layer == 0 || found.risk > best.risk) best = found;
    }
    return best;
}

/* Adds up the covers of all depths. Each below L is at most that of L - 1, which is far smaller. */
static double entropy_of_all_depths(int inputs, const rr_class *networks, double log_delta) {
    const double deepest = rr_entropy(inputs, networks, log_delta);
    if (networks->depth == 1) return deepest;
    rr_class shallower = *networks;
    shallower.depth--;
    const double gap = rr_entropy(inputs, &shallower, log_delta) - deepest;
    return deepest + log1p(shallower.depth * exp(fmin(gap, 0)));
}

/* Once the 2^(J^tau) sums of bumps outnumber the centres of a cover, two share a centre. They are
 * 2b apart in the last layer, where bumps can have either sign, and b apart in any other. */
static rr_approximation_floor count_bumps(const rr_composition *g, const rr_class *networks,
                                          int layer) {
    rr_bumps bumps;
    rr_bumps_init(&bumps, g, layer);
    const double log_share = layer + 1 == g->layers ? log(0.5) : log(0.25);
    /* The entropy grows with J, so each round stays at or below the least J that will do. */
    for (double cells = 1;;) {
        const double log_error = log_share + rr_bumps_log_height(&bumps, log(cells));
        const double bits = entropy_of_all_depths(g->d[0], networks, log_error) / log(2);
        if (!isfinite(bits)) return (rr_approximation_floor){0, NAN};
        if (pow(cells, bumps.inputs) > bits) return (rr_approximation_floor){exp(log_error), cells};
        cells = floor(fmax(cells, pow(bits, 1.0 / bumps.inputs)) * (1 + 1e-14)) + 1;
    }
}

rr_approximation_floor rr_approximation_lower_bound(const rr_composition *g,
                                                    const rr_class *networks) {
    rr_approximation_floor best = count_bumps(g, networks, 0);
    for (int layer = 1; layer < g->layers; layer++) {
        const rr_approximation_floor found = count_bumps(g, networks, layer);
        if (found.error > best.error) best = found;
    }
    return best;
}
