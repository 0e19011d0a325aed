#include "theory/upper.h"

#include <math.h>
#include <stddef.h>

#include "theory/entropy.h"
#include "theory/oracle.h"
#include "theory/rates.h"

typedef struct {
    const rr_setting *setting;
    const rr_choices *choices;
    double log_n;
} objective;

double rr_trivial_bound(const rr_setting *setting) {
    const double clip = setting->networks.clip, sum = clip + setting->sup_bound;
    return clip >= setting->sup_bound ? sum * sum : NAN;
}

static double risk_bound(const rr_size *size, const void *context) {
    const objective *goal = context;
    const rr_setting *setting = goal->setting;
    const rr_choices *choices = goal->choices;
    const rr_class networks = {size->depth, size->width, size->nonzeros, setting->networks.clip};
    const double entropy = (choices->as_printed ? rr_entropy_printed : rr_entropy)(
        setting->inputs, &networks, -goal->log_n);
    /* Both forms are at least 4 F^2 H / n, so from here on only the trivial bound is left. */
    if (entropy >= setting->n) return INFINITY;
    const rr_oracle oracle = {setting->n, setting->sigma, networks.clip, 1 / setting->n, entropy};
    const double excess = size->error * size->error + choices->gap;
    return choices->as_printed ? rr_oracle_printed(&oracle, excess, choices->epsilon)
                               : rr_oracle_sharp(&oracle, excess, choices->lambda);
}

static rr_costed_network chosen_class(const objective *goal) {
    const rr_composition *g = &goal->setting->functions;
    rr_costed_network chosen = {};
    for (int i = 0; i < g->layers; i++)
        chosen.resolutions[i] =
            (rr_resolution){goal->choices->cells[i], goal->choices->precision[i],
                            !goal->choices->full_form && rr_layer_takes_variant(g, i)};
    rr_unit_layer layers[RR_MAX_LAYERS];
    rr_rescale_composition(g, nullptr, layers);
    chosen.size = rr_composed_size(g, layers, chosen.resolutions);
    chosen.cost = fmin(risk_bound(&chosen.size, goal), INFINITY);
    return chosen;
}

rr_costed_network rr_best_class(const rr_setting *setting, const rr_choices *choices) {
    const objective goal = {setting, choices, log(setting->n)};
    if (!rr_radius_known(&setting->functions) || isnan(rr_trivial_bound(setting) + setting->sigma))
        return (rr_costed_network){.cost = NAN};
    if (choices->cells[0] > 0) return chosen_class(&goal);
    return rr_cheapest_construction(&setting->functions, !choices->full_form,
                                    setting->networks.clip / sqrt(setting->n), risk_bound, &goal);
}

static bool reaches(rr_setting setting, const rr_choices *choices, double n, double risk) {
    setting.n = n;
    const double bound = rr_best_class(&setting, choices).cost;
    return bound <= risk || (!isnan(bound) && rr_trivial_bound(&setting) < risk);
}

/* The search for the best class is not exact enough to warrant more. */
static double four_digits(double n) {
    const double unit = pow(10, fmax(floor(log10(n)) - 3, 0));
    return round(n / unit) * unit;
}

double rr_sample_size_for_risk(const rr_setting *setting, const rr_choices *choices, double risk) {
    double low = 0, high = 1;
    while (!reaches(*setting, choices, high, risk)) {
        if (high == RR_LARGEST_N) return NAN;
        low = high;
        high = fmin(high * 1000, RR_LARGEST_N);
    }
    for (;;) {
        const double middle = four_digits(sqrt(low * high));
        if (middle <= low || middle >= high) return high;
        if (reaches(*setting, choices, middle, risk))
            high = middle;
        else
            low = middle;
    }
}
