#include "input/keys.h"

#include <math.h>

#include "base/memory.h"

#define TARGET(field) .offset = offsetof(rr_point, problem.target.field)
#define LAYER(field) .offset = offsetof(rr_layer_spec, field)
#define DESIGN(field) .offset = offsetof(rr_point, problem.design.field)
#define NOISE(field) .offset = offsetof(rr_point, problem.noise.field)
#define METHOD(field) .offset = offsetof(rr_point, method.field)

#define WHOLE(from, to) .type = RR_TYPE_WHOLE, .whole = true, .low = (from), .high = (to)
#define NUMBER(from, to) .type = RR_TYPE_NUMBER, .low = (from), .high = (to)
#define ANY_NUMBER NUMBER(-INFINITY, INFINITY)
#define POSITIVE NUMBER(0, INFINITY), .above = true
#define WORD(list) .type = RR_TYPE_WORD, .words = (list)
#define LIMIT(from, to)                                                                            \
    .type = RR_TYPE_LIMIT, .words = rules, .low = (from), .high = (to), .preset = "theory"
#define SECTION(name) .type = RR_TYPE_SECTION, .opens = (name)
#define BIT(value) (1U << (value))

static const char *const rules[] = {"theory", "auto", nullptr};
static const char *const all_or_none[] = {"all", "none", nullptr};
static const char *const forms[] = {"full", "variant", nullptr};
/* Odd ones are true. */
static const char *const flags[] = {"false", "true", "no", "yes", "off", "on", "0", "1", nullptr};

const rr_key rr_keys[] = {
    {RR_IN_SWEEP, "seed", WHOLE(0, 1e15), .single = true, .preset = "1",
     .help = "Keys every random number."},
    {RR_IN_SWEEP, "n", WHOLE(1, 1e18), .derived = "required",
     .help = "The sample sizes of every curve."},
    {RR_IN_SWEEP, "replicates", WHOLE(1, 1e9), .single = true, .preset = "10",
     .help = "Independent samples per configuration."},
    {RR_IN_SWEEP, "test_points", WHOLE(2, 1e9), .single = true, .preset = "8192",
     .help = "Fresh design points on which a fit's risk is measured."},
    {RR_IN_SWEEP, "keep_networks", .type = RR_TYPE_LIMIT, .words = all_or_none, .whole = true,
     .high = 1e9, .single = true, .preset = "all",
     .help = "How many replicates of each configuration store their network."},
    {RR_IN_SWEEP, "targets", SECTION(RR_IN_TARGET), .derived = "required",
     .help = "The regression functions."},
    {RR_IN_SWEEP, "design", SECTION(RR_IN_DESIGN), .help = "The law of the inputs."},
    {RR_IN_SWEEP, "noise", SECTION(RR_IN_NOISE), .help = "The law of the errors."},
    {RR_IN_SWEEP, "estimator", WORD(rr_estimator_names), METHOD(estimator), .preset = "sparse",
     .help = "What is fitted. All estimators see the same samples."},
    {RR_IN_SWEEP, "network", SECTION(RR_IN_NETWORK),
     .help = "The class F(L,N,s,F), and the search in it."},
    {RR_IN_SWEEP, "construct", SECTION(RR_IN_CONSTRUCT), .single = true,
     .help = "Read by `relurate construct` alone."},

    {RR_IN_TARGET, "family", WORD(rr_family_names), TARGET(family), .preset = "formula",
     .help = "The kind of target."},
    {RR_IN_TARGET, "name", .type = RR_TYPE_TEXT, TARGET(name), .single = true,
     .derived = "the family or formula", .help = "Starts the labels of its curves."},
    {RR_IN_TARGET, "formula", .type = RR_TYPE_TEXT, TARGET(formula),
     .help = "The regression function, in x1, x2, ..."},
    {RR_IN_TARGET, "let", .type = RR_TYPE_DEFINITIONS, .help = "Named sub-expressions."},
    {RR_IN_TARGET, "q", WHOLE(0, RR_MAX_LAYERS - 1), TARGET(q), .preset = "0",
     .preset_only = BIT(RR_FAMILY_ROUGH) | BIT(RR_FAMILY_LEAST_FAVOURABLE), .rival = "layers",
     .help = "The target composes q + 1 layers; the inner ones have t inputs."},
    {RR_IN_TARGET, "d", WHOLE(1, RR_MAX_INPUTS), TARGET(d), .derived = "the least it needs",
     .help = "The number of inputs."},
    {RR_IN_TARGET, "t", WHOLE(1, RR_MAX_INPUTS), TARGET(t), .derived = "d; 1 for `subset`",
     .rival = "layers", .help = "How many inputs one component reads."},
    {RR_IN_TARGET, "beta", POSITIVE, TARGET(beta), .preset = "2",
     .preset_only = ~BIT(RR_FAMILY_FORMULA), .rival = "layers",
     .help = "Hoelder smoothness. A formula without it declares no class."},
    {RR_IN_TARGET, "layers", .type = RR_TYPE_LAYERS, .opens = RR_IN_LAYER,
     .help = "The class layer by layer, in place of q, t and beta."},
    {RR_IN_TARGET, "K", POSITIVE, TARGET(radius), .derived = "from sd; 1 for `least-favourable`",
     .help = "The Hoelder radius: declared by a formula, imposed on a family."},
    {RR_IN_TARGET, "sd", POSITIVE, TARGET(sd), .preset = "1.5",
     .preset_only = ~(BIT(RR_FAMILY_FORMULA) | BIT(RR_FAMILY_LEAST_FAVOURABLE)), .rival = "K",
     .help = "The standard deviation of a random target."},
    {RR_IN_TARGET, "levels", WHOLE(1, RR_MAX_LEVELS), TARGET(levels),
     .derived = "enough for n = 1e8", .help = "Scales of bumps in a random target."},
    {RR_IN_TARGET, "active", WHOLE(1, RR_MAX_INPUTS), TARGET(active), .derived = "d",
     .help = "Inputs in the sum of `single-index`, `additive` and `link`."},
    {RR_IN_TARGET, "outer_beta", POSITIVE, TARGET(outer_beta), .derived = "beta",
     .help = "Smoothness of the outer function of `link` and `five-variable`."},
    {RR_IN_TARGET, "design", SECTION(RR_IN_DESIGN), .derived = "the sweep's",
     .help = "Replaces the sweep's design, key by key."},
    {RR_IN_TARGET, "noise", SECTION(RR_IN_NOISE), .derived = "the sweep's",
     .help = "Replaces the sweep's noise, key by key."},

    {RR_IN_LAYER, "d", WHOLE(1, RR_MAX_INPUTS), LAYER(d),
     .derived = "the formulas before it, else t", .help = "The layer's inputs."},
    {RR_IN_LAYER, "t", WHOLE(1, RR_MAX_INPUTS), LAYER(t), .derived = "d",
     .help = "How many of them one component reads."},
    {RR_IN_LAYER, "beta", POSITIVE, LAYER(beta), .derived = "required",
     .help = "Hoelder smoothness of its components."},
    {RR_IN_LAYER, "formulas", .type = RR_TYPE_TEXTS,
     .help = "One per component, in place of the target's formula."},
    {RR_IN_LAYER, "range", .type = RR_TYPE_INTERVAL, LAYER(range), .derived = "[-K, K]",
     .help = "Holds every value of its formulas."},

    {RR_IN_DESIGN, "law", WORD(rr_design_names), DESIGN(law), .preset = "uniform",
     .help = "The kind of design."},
    {RR_IN_DESIGN, "low", ANY_NUMBER, DESIGN(low), .preset = "0", .only = ~BIT(RR_DESIGN_GAUSSIAN),
     .rival = "ranges", .help = "The lower end of every input."},
    {RR_IN_DESIGN, "high", ANY_NUMBER, DESIGN(high), .preset = "1",
     .only = ~BIT(RR_DESIGN_GAUSSIAN), .rival = "ranges", .help = "The upper end of every input."},
    {RR_IN_DESIGN, "ranges", .type = RR_TYPE_INTERVALS, .only = ~BIT(RR_DESIGN_GAUSSIAN),
     .help = "One interval per input, in place of low and high."},
    {RR_IN_DESIGN, "ratio", POSITIVE, DESIGN(ratio), .preset = "4", .only = BIT(RR_DESIGN_TILTED),
     .help = "`tilted`: the density at high over that at low."},
    {RR_IN_DESIGN, "mean", ANY_NUMBER, DESIGN(mean), .preset = "0", .only = BIT(RR_DESIGN_GAUSSIAN),
     .help = "`gaussian`: the mean of every input."},
    {RR_IN_DESIGN, "sd", POSITIVE, DESIGN(sd), .preset = "1", .only = BIT(RR_DESIGN_GAUSSIAN),
     .help = "`gaussian`: the standard deviation of every input."},
    {RR_IN_DESIGN, "correlation", NUMBER(-1, 1), DESIGN(correlation), .preset = "0",
     .only = BIT(RR_DESIGN_GAUSSIAN), .help = "`gaussian`: in [0,1), or in (-1,1) for `ar1`."},
    {RR_IN_DESIGN, "structure", WORD(rr_correlation_names), DESIGN(structure), .preset = "equal",
     .only = BIT(RR_DESIGN_GAUSSIAN),
     .help = "`gaussian`: the same correlation for all pairs, or its power by distance."},
    {RR_IN_DESIGN, "dimension", WHOLE(1, RR_MAX_INPUTS), DESIGN(dimension), .preset = "1",
     .only = BIT(RR_DESIGN_MANIFOLD), .help = "`manifold`: its dimension, at most d."},

    {RR_IN_NOISE, "law", WORD(rr_noise_names), NOISE(law), .preset = "normal",
     .help = "The kind of noise."},
    {RR_IN_NOISE, "sd", NUMBER(0, INFINITY), NOISE(sd), .preset = "1",
     .preset_only = ~BIT(RR_NOISE_T), .rival = "scale",
     .help = "The standard deviation. A law that has none defaults to scale 1."},
    {RR_IN_NOISE, "scale", .type = RR_TYPE_TEXT, NOISE(scale),
     .help = "In place of sd: a number, or a formula in x, times the standard law."},
    {RR_IN_NOISE, "relative_to", WORD(rr_signal_names), NOISE(relative_to), .preset = "none",
     .help = "Makes sd or scale a multiple of this measure of the target."},
    {RR_IN_NOISE, "df", POSITIVE, NOISE(df), .preset = "3", .only = BIT(RR_NOISE_T),
     .help = "`t`: degrees of freedom."},
    {RR_IN_NOISE, "fraction", NUMBER(0, 1), NOISE(fraction), .preset = "0.1",
     .only = BIT(RR_NOISE_CONTAMINATED), .help = "`contaminated`: the share of outliers."},
    {RR_IN_NOISE, "factor", POSITIVE, NOISE(factor), .preset = "10",
     .only = BIT(RR_NOISE_CONTAMINATED), .help = "`contaminated`: their sd over the others'."},

    {RR_IN_NETWORK, "effort", WORD(rr_effort_names), METHOD(effort), .preset = "default",
     .help = "How hard the search tries."},
    {RR_IN_NETWORK, "depth", LIMIT(1, 1e6), .whole = true, METHOD(depth),
     .help = "L: the most affine maps."},
    {RR_IN_NETWORK, "width", LIMIT(1, 1e18), .whole = true, METHOD(width),
     .help = "N: the most neurons in a hidden layer."},
    {RR_IN_NETWORK, "sparsity", LIMIT(1, 1e18), .whole = true, METHOD(sparsity),
     .help = "s: the most non-zero parameters."},
    {RR_IN_NETWORK, "clip", LIMIT(0, INFINITY), .above = true, METHOD(clip),
     .help = "F: predictions are clipped to [-F, F]."},
    {RR_IN_NETWORK, "measure_gap", .type = RR_TYPE_FLAG, .words = flags, METHOD(measure_gap),
     .preset = "false", .help = "Also estimates the optimisation gap, by a far longer search."},

    {RR_IN_CONSTRUCT, "cells", WHOLE(1, 1e9), .derived = "from n",
     .help = "M: grid cells per input. With it, n may be left out."},
    {RR_IN_CONSTRUCT, "precision", WHOLE(1, 60), .derived = "from the cells",
     .help = "m: each product errs by at most 4^-(m+1)."},
    {RR_IN_CONSTRUCT, "form", WORD(forms), .single = true, .derived = "full",
     .help = "The network of Theorem 4.5, or its cheaper variant."},

    {RR_IN_RANGE, "from", ANY_NUMBER, .single = true, .derived = "required",
     .help = "The first value."},
    {RR_IN_RANGE, "to", ANY_NUMBER, .single = true, .derived = "required",
     .help = "No value lies beyond it."},
    {RR_IN_RANGE, "factor", NUMBER(1, INFINITY), .above = true, .single = true, .derived = "2",
     .help = "The ratio of neighbours."},
    {RR_IN_RANGE, "step", POSITIVE, .single = true,
     .help = "In place of factor: their difference."},
    {RR_IN_RANGE, "count", WHOLE(2, 1e5), .single = true,
     .help = "In place of factor: so many values, evenly spaced on a log scale."},
};

const size_t rr_key_count = RR_COUNT(rr_keys);
