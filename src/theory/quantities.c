#include "theory/quantities.h"

#include <math.h>
#include <stddef.h>

#include "theory/entropy.h"
#include "theory/lower.h"
#include "theory/oracle.h"
#include "theory/rates.h"
#include "theory/upper.h"

rr_choices rr_best_choices(void) {
    return (rr_choices){.epsilon = NAN, .lambda = NAN, .approximation = NAN, .entropy = NAN};
}

static bool fits_networks(const rr_setting *setting) {
    const rr_class *networks = &setting->networks;
    return !isnan(networks->depth + networks->width + networks->sparsity);
}

/* Unlike fmin, it keeps the NaN of a failed assumption. */
static double at_most(double value, double cap) {
    return isnan(value + cap) ? NAN : fmin(value, cap);
}

static double is_vacuous(double bound, double trivial) {
    return isnan(bound) ? NAN : (double)(bound >= trivial);
}

static double finite_or_nan(double value) {
    return isfinite(value) ? value : NAN;
}

/* For the class as fitted: the union of the L classes of depth 1 to L. */
static rr_oracle class_oracle(const rr_setting *setting) {
    const rr_class *networks = &setting->networks;
    const double entropy =
        rr_entropy(setting->inputs, networks, log(setting->delta)) + log(networks->depth);
    return (rr_oracle){setting->n, setting->sigma, networks->clip, setting->delta, entropy};
}

static void add_rates(const rr_setting *setting, rr_theory *theory) {
    const rr_composition *g = &setting->functions;
    const rr_rates rates = rr_composition_rates(g);
    const double log_n = log(setting->n), rate = rr_composition_rate(g, setting->n);
    theory->bottleneck = rates.bottleneck;
    theory->bottleneck_beta_star = rates.beta_star[rates.bottleneck];
    theory->rate_exponent = rates.exponent;
    theory->rate = rate;
    theory->rate_is_minimax = rates.minimax;
    theory->unstructured_exponent = rates.unstructured_exponent;
    theory->unstructured_rate = exp(-rates.unstructured_exponent * log_n);
    theory->sparsity_order = setting->n * rate * log_n;
    theory->risk_order = setting->networks.depth * log_n * log_n * rate;
    theory->log_depth_order = log_n * log_n * log_n * rate;
    if (g->layers == 1 && g->beta[0] == 1 && log_n > 0) {
        const double t = g->t[0];
        theory->narrow_size_order = pow(setting->n / log_n, t / (2 * (2 + t)));
        theory->narrow_risk_order = pow(log_n / setting->n, 2 / (2 + t));
    }
}

static void add_entropies(const rr_setting *setting, const rr_choices *choices, rr_theory *theory) {
    const double log_delta = log(setting->delta);
    theory->log_V = rr_log_v(setting->inputs, &setting->networks);
    theory->log_covering = rr_entropy_printed(setting->inputs, &setting->networks, log_delta);
    theory->log_covering_sharp = rr_entropy_sharp(setting->inputs, &setting->networks, log_delta);
    rr_oracle oracle = class_oracle(setting);
    theory->entropy = isnan(choices->entropy) ? oracle.entropy : choices->entropy;
    theory->noise_maximum = rr_normal_maximum(theory->entropy);
    oracle.entropy = theory->log_covering;
    theory->oracle_complexity = rr_oracle_complexity(&oracle);
}

/* The zero network is in every class, and an explicit one may be. */
static double approximation_bound(const rr_setting *setting, const rr_choices *choices) {
    double error = setting->sup_bound;
    if (rr_radius_known(&setting->functions))
        error = at_most(error, rr_least_error_within(&setting->functions, !choices->full_form,
                                                     &setting->networks));
    return error * error;
}

static void add_class_bounds(const rr_setting *setting, const rr_choices *choices,
                             rr_theory *theory) {
    theory->trivial_bound = rr_trivial_bound(setting);
    if (isnan(theory->trivial_bound)) return;
    theory->approximation_bound = isnan(choices->approximation)
                                      ? approximation_bound(setting, choices)
                                      : choices->approximation;
    const double excess = theory->approximation_bound + choices->gap;
    rr_oracle oracle = class_oracle(setting);
    oracle.entropy = theory->entropy;
    theory->oracle_sharp = rr_oracle_sharp(&oracle, excess, choices->lambda);
    theory->oracle_empirical = rr_oracle_empirical(&oracle, excess, choices->epsilon);
    theory->oracle_transfer =
        rr_oracle_transfer(&oracle, theory->oracle_empirical, choices->epsilon);
    if (isnan(choices->entropy))
        oracle.entropy = theory->log_covering + log(setting->networks.depth);
    theory->oracle_printed = rr_oracle_printed(&oracle, excess, choices->epsilon);
    theory->class_bound = at_most(theory->oracle_sharp, theory->trivial_bound);
    theory->class_bound_vacuous = is_vacuous(theory->class_bound, theory->trivial_bound);
}

static void add_best_class(const rr_setting *setting, const rr_choices *choices,
                           rr_theory *theory) {
    const rr_costed_network best = rr_best_class(setting, choices);
    theory->upper_bound = at_most(best.cost, theory->trivial_bound);
    theory->upper_bound_vacuous = is_vacuous(theory->upper_bound, theory->trivial_bound);
    const bool chosen = choices->cells[0] > 0 && !isnan(best.cost) &&
                        isfinite(best.size.nonzeros + best.size.error);
    if (!chosen && !(best.cost < theory->trivial_bound)) return;
    theory->best_depth = best.size.depth;
    theory->best_width = best.size.width;
    theory->best_sparsity = best.size.nonzeros;
    theory->best_sup_error = best.size.error;
}

/* The conditions of Theorems 4.3 and 4.15 have unspecified constants. The proof needs the class to
 * hold the explicit network sized for n, which makes them explicit. */
static void add_conditions(const rr_setting *setting, rr_theory *theory) {
    const rr_composition *g = &setting->functions;
    rr_unit_layer layers[RR_MAX_LAYERS];
    rr_resolution resolutions[RR_MAX_LAYERS];
    rr_rescale_composition(g, nullptr, layers);
    rr_resolutions_for_sample(g, setting->n, resolutions);
    const rr_size needed = rr_composed_size(g, layers, resolutions);
    theory->needed_depth = finite_or_nan(needed.depth);
    theory->needed_width = finite_or_nan(needed.width);
    theory->needed_sparsity = finite_or_nan(needed.nonzeros);
    if (!fits_networks(setting)) return;
    const rr_class *given = &setting->networks;
    theory->failed_conditions = (given->depth >= needed.depth ? 0 : RR_TOO_SHALLOW) +
                                (given->width >= needed.width ? 0 : RR_TOO_NARROW) +
                                (given->sparsity >= needed.nonzeros ? 0 : RR_TOO_SPARSE) +
                                (given->clip >= setting->sup_bound ? 0 : RR_CLIP_TOO_LOW);
}

static void add_lower_bounds(const rr_setting *setting, const rr_choices *choices,
                             rr_theory *theory) {
    const rr_composition *g = &setting->functions;
    if (fits_networks(setting)) {
        const rr_approximation_floor least = rr_approximation_lower_bound(g, &setting->networks);
        theory->approximation_floor = least.error;
        theory->approximation_floor_cells = least.cells;
    }
    if (isnan(setting->sigma + setting->density_low + setting->density_high)) return;
    /* The same functions as in the upper bounds, so that the two can be compared. */
    const rr_experiment experiment = {setting->n, setting->sigma, setting->density_low,
                                      setting->density_high, fmin(setting->sup_bound, INFINITY)};
    const rr_least_favourable worst =
        choices->bump_cells > 0
            ? rr_minimax_lower_bound_at(g, &experiment, choices->bump_layer, choices->bump_cells)
            : rr_minimax_lower_bound(g, &experiment);
    theory->lower_bound = worst.risk;
    theory->lower_layer = worst.layer;
    theory->lower_cells = worst.cells;
    theory->lower_height = worst.max_height;
    theory->lower_log_norm = worst.log_norm;
}

rr_theory rr_theory_with(const rr_setting *setting, const rr_choices *choices) {
#define RR_UNKNOWN(name, description) .name = NAN,
    rr_theory theory = {RR_THEORY_COLUMNS(RR_UNKNOWN)};
#undef RR_UNKNOWN
    if (setting->functions.layers > 0) add_rates(setting, &theory);
    if (fits_networks(setting)) {
        add_entropies(setting, choices, &theory);
        add_class_bounds(setting, choices, &theory);
        add_best_class(setting, choices, &theory);
    }
    if (rr_radius_known(&setting->functions)) {
        add_conditions(setting, &theory);
        add_lower_bounds(setting, choices, &theory);
    }
    return theory;
}

rr_theory rr_theory_of(const rr_setting *setting) {
    const rr_choices choices = rr_best_choices();
    return rr_theory_with(setting, &choices);
}

double rr_trained_bound(const rr_setting *setting, double train_mse) {
    const rr_oracle oracle = class_oracle(setting);
    const double excess = train_mse - setting->sigma * setting->sigma;
    /* A negative excess could only lower the bound, and its estimate is too noisy to rely on. */
    return at_most(rr_oracle_sharp(&oracle, excess < 0 ? 0 : excess, NAN),
                   rr_trivial_bound(setting));
}

double rr_transferred_bound(const rr_setting *setting, double empirical_risk) {
    const rr_oracle oracle = class_oracle(setting);
    return at_most(rr_oracle_transfer(&oracle, empirical_risk, NAN), rr_trivial_bound(setting));
}
