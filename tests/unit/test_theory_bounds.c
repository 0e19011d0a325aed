/* Seeded properties of the bounds, and their searches against exhaustive ones. */
#include "check.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "base/memory.h"
#include "base/random.h"
#include "theory/lower.h"
#include "theory/oracle.h"
#include "theory/rates.h"
#include "theory/upper.h"

static double log_uniform(rr_stream *stream, double low, double high) {
    return low * pow(high / low, rr_random_uniform(stream));
}

static rr_composition draw_class(rr_stream *stream, int layers, size_t most_t, double most_beta,
                                 double most_radius) {
    rr_composition g = {.layers = layers, .radius = log_uniform(stream, 0.5, most_radius)};
    for (int i = 0; i < layers; i++) {
        g.t[i] = 1 + (int)rr_random_below(stream, most_t);
        g.d[i] = g.t[i] + (int)rr_random_below(stream, 3);
        const double beta = log_uniform(stream, 0.4, most_beta);
        g.beta[i] = rr_random_below(stream, 2) ? beta : ceil(beta);
    }
    return g;
}

static rr_setting setting_for(rr_composition g, double n, double sigma) {
    return (rr_setting){g, {20, n, 1000, g.radius}, g.d[0], n, 1 / n, sigma, g.radius, 1, 1};
}

/* Over the whole stated range: nothing is infinite, and the bounds come in the right order. */
static void lower_bounds_stay_below_upper_bounds(void **) {
    for (uint64_t trial = 0; trial < 3000; trial++) {
        rr_stream stream = rr_stream_open(1, trial);
        const bool wild = trial % 3 == 0;
        const rr_composition g = draw_class(&stream, 1 + (int)rr_random_below(&stream, 4),
                                            wild ? 2000 : 3, wild ? 60 : 5, wild ? 1e9 : 10);
        rr_setting setting = setting_for(g, ceil(log_uniform(&stream, 0.5, 1e18)),
                                         trial % 50 ? log_uniform(&stream, 1e-3, 100) : 0);
        setting.sup_bound *= log_uniform(&stream, 1e-4, 1);
        setting.networks =
            (rr_class){ceil(log_uniform(&stream, 0.5, 1e4)), ceil(log_uniform(&stream, 0.5, 1e18)),
                       ceil(log_uniform(&stream, 0.5, 1e18)), setting.sup_bound};
        const rr_theory theory = rr_theory_of(&setting);
#define NOT_INFINITE(name, description) assert_false(isinf(theory.name));
        RR_THEORY_COLUMNS(NOT_INFINITE)
#undef NOT_INFINITE
        assert_true(theory.lower_bound >= 0);
        assert_true(theory.lower_bound <= theory.upper_bound);
        assert_true(theory.lower_bound <= theory.class_bound);
        assert_true(theory.oracle_sharp <= theory.oracle_printed);
        assert_true(theory.approximation_floor <=
                    fmin(g.radius, rr_least_error_within(&g, true, &setting.networks)));
    }
}

static void free_parameters_beat_a_fine_grid(void **) {
    for (uint64_t trial = 0; trial < 500; trial++) {
        rr_stream stream = rr_stream_open(2, trial);
        rr_oracle oracle = {.n = log_uniform(&stream, 1, 1e18)};
        oracle.sigma = trial % 10 ? log_uniform(&stream, 1e-6, 1e3) : 0;
        oracle.clip = log_uniform(&stream, 1e-2, 1e3);
        oracle.delta = 1 / oracle.n;
        oracle.entropy = log_uniform(&stream, 1, 1e15);
        const double excess = log_uniform(&stream, 1e-15, 10), slack = 1 - 1e-12;
        const double sharp = rr_oracle_sharp(&oracle, excess, NAN);
        const double printed = rr_oracle_printed(&oracle, excess, NAN);
        const double empirical = rr_oracle_empirical(&oracle, excess, NAN);
        const double transfer = rr_oracle_transfer(&oracle, excess, NAN);
        double least[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
        for (int step = -1000; step < 1000; step++) {
            const double value = exp(step / 20.0);
            least[0] = fmin(least[0], rr_oracle_sharp(&oracle, excess, value));
            least[1] = fmin(least[1], rr_oracle_printed(&oracle, excess, fmin(value, 1)));
            least[2] = fmin(least[2], rr_oracle_empirical(&oracle, excess, value));
            least[3] = fmin(least[3], rr_oracle_transfer(&oracle, excess, value));
        }
        const double found[] = {sharp, printed, empirical, transfer};
        for (int i = 0; i < 4; i++) {
            assert_true(found[i] * slack <= least[i]);
            assert_relative(found[i], least[i], 0.01);
        }
    }
}

static double best_of_every_step(const rr_composition *g, const rr_experiment *experiment,
                                 int layer) {
    double best = 0;
    for (int step = 0;; step++) {
        const rr_least_favourable f =
            rr_minimax_lower_bound_at(g, experiment, layer, ceil(pow(1.05, step)));
        best = fmax(best, f.risk);
        const double r = 2 * f.power;
        const double integral = pow(4, r) * pow(tgamma(r + 1), 2) / tgamma(2 * r + 2);
        const double norm = f.height * pow(integral / f.cells, f.inputs / 2.0);
        if (sqrt(experiment->n) * norm / (2 * experiment->sigma) < 0.01) return best;
    }
}

static void lower_search_skips_no_better_step(void **) {
    for (uint64_t trial = 0; trial < 200; trial++) {
        rr_stream stream = rr_stream_open(3, trial);
        const rr_composition g = draw_class(&stream, 1 + (int)(trial % 3), 3, 5, 100);
        const rr_experiment experiment = {log_uniform(&stream, 1, 1e12), 1, 1, 1, INFINITY};
        double best = 0;
        for (int layer = 0; layer < g.layers; layer++)
            best = fmax(best, best_of_every_step(&g, &experiment, layer));
        assert_relative(rr_minimax_lower_bound(&g, &experiment).risk, best, 1e-12);
    }
}

/* The slope of both bounds in n is the rate's, but for the logarithms in the upper one. */
static void bounds_fall_at_the_rate(void **) {
    for (uint64_t trial = 0; trial < 200; trial++) {
        rr_stream stream = rr_stream_open(4, trial);
        const rr_composition g = draw_class(&stream, 1 + (int)(trial % 3), 3, 4, 3);
        const rr_setting first = setting_for(g, 1e80, 1), second = setting_for(g, 1e100, 1);
        const rr_theory from = rr_theory_of(&first), to = rr_theory_of(&second);
        assert_near(log10(from.upper_bound / to.upper_bound) / 20, to.rate_exponent, 0.02);
        if (to.rate_is_minimax == 1)
            assert_near(log10(from.lower_bound / to.lower_bound) / 20, to.rate_exponent, 0.02);
    }
}

typedef struct {
    double bound, error;
} optimum;

static void try_all(const rr_setting *setting, rr_choices *choices, int layer, optimum *best) {
    if (layer == setting->functions.layers) {
        const rr_costed_network tried = rr_best_class(setting, choices);
        const rr_class *limits = &setting->networks;
        best->bound = fmin(best->bound, tried.cost);
        if (tried.size.depth <= limits->depth && tried.size.width <= limits->width &&
            tried.size.nonzeros <= limits->sparsity)
            best->error = fmin(best->error, tried.size.error);
        return;
    }
    const double growth = setting->functions.layers == 1 ? 1.01 : 1.35;
    for (int cells = 1; cells < 3000; cells = (int)ceil(cells * growth))
        for (int m = 1; m < 22; m++) {
            choices->cells[layer] = cells;
            choices->precision[layer] = m;
            try_all(setting, choices, layer + 1, best);
        }
}

static void local_searches_come_close_to_exhaustive_ones(void **) {
    double worst_bound = 0, worst_error = 0;
    for (uint64_t trial = 0; trial < 50; trial++) {
        rr_stream stream = rr_stream_open(5, trial);
        const rr_composition g = draw_class(&stream, trial % 10 ? 1 : 2, 2, 5, 3);
        rr_setting setting = setting_for(g, log_uniform(&stream, 1e6, 1e13), 1);
        setting.networks.depth = ceil(log_uniform(&stream, 20, 200));
        setting.networks.sparsity = ceil(log_uniform(&stream, 1e3, 1e6));
        rr_choices choices = rr_best_choices();
        choices.full_form = trial % 3 == 0;
        const double bound = rr_best_class(&setting, &choices).cost;
        const double error = rr_least_error_within(&g, !choices.full_form, &setting.networks);
        optimum best = {INFINITY, INFINITY};
        try_all(&setting, &choices, 0, &best);
        if (best.bound < rr_trivial_bound(&setting))
            worst_bound = fmax(worst_bound, bound / best.bound);
        if (best.error < g.radius) worst_error = fmax(worst_error, error / best.error);
    }
    assert_near(worst_bound, 1, 0.02);
    assert_near(worst_error, 1, 0.1);
}

static void lemma_4_14_holds_for_any_dependence(void **) {
    enum { DRAWS = 400 };
    for (uint64_t trial = 0; trial < 30; trial++) {
        rr_stream stream = rr_stream_open(6, trial);
        const int count = 2 + (int)rr_random_below(&stream, 200);
        const double correlation = 2 * rr_random_uniform(&stream) - 1;
        double mean = 0;
        for (int draw = 0; draw < DRAWS; draw++) {
            double xi = rr_random_normal(&stream), largest = xi * xi;
            for (int j = 1; j < count; j++) {
                xi = correlation * xi +
                     sqrt(1 - correlation * correlation) * rr_random_normal(&stream);
                largest = fmax(largest, xi * xi);
            }
            mean += largest / DRAWS;
        }
        assert_true(mean <= rr_normal_maximum(log(count)));
    }
    /* At worst the events |xi_j| > u, each of probability 1/N, are disjoint. */
    for (int digits = 0; digits < 100; digits++) {
        const double count = pow(10, digits), u = gsl_cdf_ugaussian_Qinv(0.5 / count);
        assert_true(1 + 2 * count * u * gsl_ran_ugaussian_pdf(u) <= rr_normal_maximum(log(count)));
    }
}

static void failed_assumptions_give_nan(void **) {
    const rr_setting good = setting_for((rr_composition){1, {1}, {1}, {2}, 1}, 1e6, 1);
    rr_setting cases[7];
    for (size_t i = 0; i < RR_COUNT(cases); i++) cases[i] = good;
    cases[0].sigma = NAN;
    cases[1].networks.clip = NAN;
    cases[2].networks.clip = 0.5;
    cases[3].networks = (rr_class){NAN, NAN, NAN, NAN};
    cases[4].functions.radius = NAN;
    cases[5].functions.layers = 0;
    cases[6].density_low = NAN;
    /* The rate, the entropy, then the best, fitted, trained and lower bounds. */
    const char *const known[] = {"110000", "110001", "110001", "100001",
                                 "110110", "010110", "111110"};
    for (size_t i = 0; i < RR_COUNT(cases); i++) {
        const rr_theory theory = rr_theory_of(&cases[i]);
        const double values[] = {theory.rate,
                                 theory.log_covering,
                                 theory.upper_bound,
                                 theory.class_bound,
                                 rr_trained_bound(&cases[i], 1),
                                 theory.lower_bound};
        char seen[RR_COUNT(values) + 1] = "";
        for (size_t j = 0; j < RR_COUNT(values); j++) seen[j] = isnan(values[j]) ? '0' : '1';
        assert_string_equal(seen, known[i]);
    }
    assert_true(isnan(rr_trained_bound(&good, NAN)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lower_bounds_stay_below_upper_bounds),
        cmocka_unit_test(free_parameters_beat_a_fine_grid),
        cmocka_unit_test(lower_search_skips_no_better_step),
        cmocka_unit_test(bounds_fall_at_the_rate),
        cmocka_unit_test(local_searches_come_close_to_exhaustive_ones),
        cmocka_unit_test(lemma_4_14_holds_for_any_dependence),
        cmocka_unit_test(failed_assumptions_give_nan),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
