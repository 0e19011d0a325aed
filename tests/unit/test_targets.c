/* Random targets lie in the class that they declare, and are no smoother than it. */
#include <gsl/gsl_statistics_double.h>

#include "base/random.h"
#include "model/layers.h"
#include "problems.h"
#include "theory/lower.h"
#include "theory/rates.h"

enum { MOST_READS = 8, CASES = 19 };

static rr_problem example(int i) {
    static const struct {
        rr_family family;
        int q, d, t;
        double beta, radius;
    } cases[CASES] = {
        {RR_FAMILY_ROUGH, 0, 1, 1, 0.3, NAN},
        {RR_FAMILY_ROUGH, 0, 1, 1, 1, NAN},
        {RR_FAMILY_ROUGH, 0, 3, 1, 2, NAN},
        {RR_FAMILY_ROUGH, 0, 1, 1, 5.5, NAN},
        {RR_FAMILY_ROUGH, 0, 2, 2, 0.5, NAN},
        {RR_FAMILY_ROUGH, 0, 5, 2, 2.5, NAN},
        {RR_FAMILY_ROUGH, 0, 6, 6, 1.5, NAN},
        {RR_FAMILY_ROUGH, 0, 2, 2, 4, 3},
        {RR_FAMILY_ROUGH, 1, 5, 2, 0.7, NAN},
        {RR_FAMILY_ROUGH, 2, 5, 2, 2, NAN},
        {RR_FAMILY_SUBSET, 0, 8, 3, 1, NAN},
        {RR_FAMILY_SINGLE_INDEX, 0, 3, 0, 1.5, NAN},
        {RR_FAMILY_ADDITIVE, 0, 3, 0, 1, NAN},
        {RR_FAMILY_LINK, 0, 2, 0, 2, NAN},
        {RR_FAMILY_FIVE_VARIABLE, 0, 6, 0, 2, NAN},
        {RR_FAMILY_LEAST_FAVOURABLE, 0, 2, 2, 1.5, 500},
        {RR_FAMILY_LEAST_FAVOURABLE, 1, 2, 1, 0.5, 1.5},
        {RR_FAMILY_LEAST_FAVOURABLE, 2, 3, 2, 1, 1},
        {RR_FAMILY_LEAST_FAVOURABLE, 0, 1, 1, 0.5, 5},
    };
    rr_problem problem =
        family_problem(cases[i].family, cases[i].q, cases[i].d, cases[i].t, cases[i].beta);
    problem.target.radius = cases[i].radius;
    return problem;
}

typedef struct {
    rr_model *model;
    int layer, component, reads;
    rr_interval domain;
    rr_stream random;
} part;

static double derivative(part *g, const double *point, const int *order) {
    return rr_component_derivative(g->model, g->layer, g->component, point, order);
}

/* Two points of the domain, about `distance` apart. Returns how far, in the max norm. */
static double random_pair(part *g, double distance, double *a, double *b) {
    double apart = 0;
    for (int i = 0; i < g->reads; i++) {
        a[i] = g->domain.low + (g->domain.high - g->domain.low) * rr_random_uniform(&g->random);
        b[i] = a[i] + (rr_random_below(&g->random, 2) ? distance : -distance);
        b[i] = fmax(g->domain.low, fmin(g->domain.high, b[i]));
        apart = fmax(apart, fabs(a[i] - b[i]));
    }
    return apart;
}

/* Steps through the multi-indices of degree at most k. */
static bool next_order(int *order, int *degree, int reads, int k) {
    for (int i = 0; i < reads; i++) {
        if (*degree < k) return order[i]++, ++*degree, true;
        *degree -= order[i];
        order[i] = 0;
    }
    return false;
}

/* From below: the sum of sups and quotients that defines the Hoelder norm. */
static double measured_norm(part *g, double beta, int pairs) {
    const int k = (int)ceil(beta) - 1;
    int order[MOST_READS] = {}, degree = 0;
    double norm = 0;
    do {
        double sup = 0, quotient = 0, a[MOST_READS], b[MOST_READS];
        for (int i = 0; i < pairs; i++) {
            const double apart = random_pair(g, exp2(-20 * rr_random_uniform(&g->random)), a, b);
            const double value = derivative(g, a, order);
            sup = fmax(sup, fabs(value));
            if (degree == k)
                quotient =
                    fmax(quotient, fabs(value - derivative(g, b, order)) / pow(apart, beta - k));
        }
        norm += sup + quotient;
    } while (next_order(order, &degree, g->reads, k));
    return norm;
}

/* Each derivative is the central difference of one below it. */
static void check_derivatives(part *g, double beta, double radius) {
    const double h = 1e-8;
    int order[MOST_READS] = {}, degree = 0;
    while (next_order(order, &degree, g->reads, RR_MIN((int)ceil(beta) - 1, 5))) {
        double a[MOST_READS], b[MOST_READS];
        random_pair(g, 0, a, b);
        const double exact = derivative(g, a, order);
        int i = 0;
        while (!order[i]) i++;
        a[i] -= h, b[i] += h, order[i]--;
        assert_near((derivative(g, b, order) - derivative(g, a, order)) / (2 * h), exact,
                    1e-6 * radius);
        order[i]++;
    }
}

static void components_stay_in_their_ball(void **) {
    for (int i = 0; i < 3 * CASES; i++) {
        const rr_problem problem = example(i % CASES);
        const rr_facts facts = facts_of(&problem);
        part g = {rr_model_create(&problem, &facts, 7, (uint64_t)i, 1e4),
                  .random = rr_stream_open(1, (uint64_t)i)};
        for (g.layer = 0; g.layer < facts.composition.layers; g.layer++) {
            const rr_model_layer layer = rr_model_layer_at(g.model, g.layer);
            const double beta = facts.composition.beta[g.layer];
            assert_true(layer.radius <= facts.composition.radius);
            assert_true(fmax(-layer.range.low, layer.range.high) <= facts.composition.radius);
            g.domain = layer.domain;
            for (g.component = 0; g.component < layer.components; g.component++) {
                const int *inputs;
                g.reads = rr_component_inputs(g.model, g.layer, g.component, &inputs);
                assert_in_range(g.reads, 0, facts.composition.t[g.layer]);
                const double norm = measured_norm(&g, beta, 400);
                assert_true(norm <= layer.radius * (1 + 1e-12));
                /* A K far above the truth would pass the line above and be useless. */
                if (i % CASES < 3) assert_true(norm > layer.radius / 4);
                check_derivatives(&g, beta, layer.radius);
            }
        }
        rr_model_destroy(g.model);
    }
}

/* f0 through the components one at a time, each within its layer's range. */
static double compose(rr_model *model, const rr_facts *facts, const double *x) {
    double in[MOST_READS], out[MOST_READS] = {}, point[MOST_READS];
    memcpy(in, x, (size_t)facts->inputs * sizeof *x);
    for (int i = 0; i < facts->composition.layers; i++, memcpy(in, out, sizeof in)) {
        const rr_model_layer layer = rr_model_layer_at(model, i);
        for (int c = 0; c < layer.components; c++) {
            const int *inputs, reads = rr_component_inputs(model, i, c, &inputs);
            for (int k = 0; k < reads; k++) point[k] = in[inputs[k]];
            out[c] = rr_component_derivative(model, i, c, point, nullptr);
            assert_true(out[c] >= layer.range.low && out[c] <= layer.range.high);
        }
    }
    return out[0];
}

static void draws_have_the_stated_sd_and_bound(void **) {
    for (int i = 0; i < 4 * CASES; i++) {
        const rr_problem problem = example(i % CASES);
        drawn_rows rows = draw_rows(&problem, (uint64_t)i, 10000);
        rr_model *model = rr_model_create(&problem, &rows.facts, 1, (uint64_t)i, 1000);
        for (size_t k = 0; k < rows.count; k++) assert_true(fabs(rows.f0[k]) <= rows.facts.sup);
        for (size_t k = 0; k < 50; k++)
            assert_near(compose(model, &rows.facts, rows.x + k * (size_t)rows.facts.inputs),
                        rows.f0[k], 1e-7);
        if (isnan(problem.target.radius))
            assert_relative(gsl_stats_sd(rows.f0, 1, rows.count), 1.5, 0.05);
        rr_model_destroy(model);
        free_rows(&rows);
    }
}

/* The mean square of third differences along the diagonal, over points from low to high. */
static double roughness(rr_model *model, int d, double h, double low, double high) {
    enum { POINTS = 500 };
    rr_stream random = rr_stream_open(2, 0);
    double sum = 0;
    for (int i = 0; i < POINTS; i++) {
        double x[4 * MOST_READS], f[4];
        for (int j = 0; j < d; j++) {
            const double start = low + (high - low - 3 * h) * rr_random_uniform(&random);
            for (int k = 0; k < 4; k++) x[k * d + j] = start + k * h;
        }
        rr_model_evaluate(model, 4, x, f);
        sum += pow(f[3] - 3 * f[2] + 3 * f[1] - f[0], 2) / POINTS;
    }
    return sum;
}

/* Differences shrink as h^beta*, in every quarter of the diagonal. */
static void targets_are_as_rough_as_stated(void **) {
    const double betas[][2] = {{0.5, 0}, {1, 0}, {1.5, 0}, {2, 0}, {0.5, 2}, {0.6, 0.7}};
    for (size_t i = 0; i < 2 * RR_COUNT(betas); i++) {
        const double *beta = betas[i / 2];
        const int t = 1 + (int)(i % 2);
        rr_problem problem = family_problem(RR_FAMILY_ROUGH, 0, 0, 0, NAN);
        problem.target.levels = 30;
        problem.target.layer_count = beta[1] > 0 ? 2 : 1;
        for (int k = 0; k < 2; k++)
            problem.target.layers[k].t = t, problem.target.layers[k].beta = beta[k];
        const rr_facts facts = facts_of(&problem);
        rr_model *model = rr_model_create(&problem, &facts, 3, i, 1000);
        for (int quarter = 0; quarter < 4; quarter++) {
            const double low = quarter / 4.0, high = low + 0.25;
            const double slope = log2(roughness(model, t, 0x1p-7, low, high) /
                                      roughness(model, t, 0x1p-19, low, high)) /
                                 24;
            assert_near(slope, rr_composition_rates(&facts.composition).beta_star[0], 0.08);
        }
        rr_model_destroy(model);
    }
}

static void true_inputs_are_those_that_matter(void **) {
    int chosen[MOST_READS] = {};
    for (int i = 0; i < 15 * 6; i++) {
        const rr_problem problem = example(i < 15 ? i : 10);
        drawn_rows rows = draw_rows(&problem, (uint64_t)i, 50);
        rr_model *model = rr_model_create(&problem, &rows.facts, 1, (uint64_t)i, 12345);
        const size_t d = (size_t)rows.facts.inputs;
        for (size_t j = 0; j < d; j++) {
            rr_model_evaluate(model, rows.count, rows.x, rows.f0);
            for (size_t k = 0; k < rows.count; k++) rows.x[k * d + j] = 1 - rows.x[k * d + j];
            rr_model_evaluate(model, rows.count, rows.x, rows.y);
            bool changed = false;
            for (size_t k = 0; k < rows.count; k++) changed |= rows.y[k] != rows.f0[k];
            assert_int_equal(changed, rr_model_true_inputs(model)[j]);
            chosen[j] += i >= 15 && changed;
        }
        rr_model_destroy(model);
        free_rows(&rows);
    }
    for (int j = 0; j < MOST_READS; j++) assert_in_range(chosen[j], 15, 42); /* 75 x 3/8 */
}

static void least_favourable_is_the_theorem_s(void **) {
    for (int i = 15; i < CASES; i++) {
        const rr_problem problem = example(i);
        int bits = 0, ones = 0;
        for (uint64_t replicate = 0; replicate < 200; replicate++) {
            drawn_rows rows = draw_rows(&problem, replicate, 1);
            const rr_least_favourable worst = rr_minimax_lower_bound(
                &rows.facts.composition, &(rr_experiment){1000, 1, 1, 1, INFINITY});
            double expected = worst.height;
            for (int j = 0; j < worst.inputs; j++) {
                const double u = fmod(rows.x[j] * worst.cells, 1);
                expected *= pow(4 * u * (1 - u), worst.power);
            }
            if (rows.f0[0] != 0) assert_relative(rows.f0[0], expected, 1e-9);
            bits++, ones += rows.f0[0] != 0;
            free_rows(&rows);
        }
        assert_near((double)ones / bits, 0.5, 0.12);
    }
}

static void sums_are_never_the_bottleneck(void **) {
    for (rr_family family = RR_FAMILY_SINGLE_INDEX; family <= RR_FAMILY_LINK; family++) {
        for (int halves = 1; halves <= 6; halves++) {
            const double beta = halves / 2.0,
                         star = family == RR_FAMILY_LINK ? beta * fmin(beta, 1) : beta;
            const rr_problem problem = family_problem(family, 0, 40, 0, beta);
            const rr_facts facts = facts_of(&problem);
            assert_relative(rr_composition_rates(&facts.composition).exponent,
                            2 * star / (2 * star + 1), 1e-14);
        }
    }
}

static void impossible_targets_are_refused(void **) {
    rr_problem problem = family_problem(RR_FAMILY_ROUGH, 0, 2, 3, 1);
    assert_true(refusal(&problem, 100, "t", "exceeds d").impossible);
    problem.target.t = 1;
    rr_facts facts;
    rr_fault fault;
    rr_error err;
    assert_int_equal(rr_problem_check(&problem, 1e8, &facts, &fault, &err), RR_OK);
    refusal(&problem, 1e12, "levels", "out-resolve");
    problem.target.levels = 3;
    refusal(&problem, 1e4, "levels", "out-resolve");
    problem = family_problem(RR_FAMILY_ROUGH, 1, 2, 1, 2);
    problem.target.radius = 2;
    refusal(&problem, 100, "K", "at least");
    problem = family_problem(RR_FAMILY_ADDITIVE, 0, 4, 2, 2);
    refusal(&problem, 100, "t", "no key");
    problem = family_problem(RR_FAMILY_LEAST_FAVOURABLE, 0, 1, 1, 1);
    problem.noise.law = RR_NOISE_LAPLACE;
    refusal(&problem, 100, "family", "normal noise");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(components_stay_in_their_ball),
        cmocka_unit_test(draws_have_the_stated_sd_and_bound),
        cmocka_unit_test(targets_are_as_rough_as_stated),
        cmocka_unit_test(true_inputs_are_those_that_matter),
        cmocka_unit_test(least_favourable_is_the_theorem_s),
        cmocka_unit_test(sums_are_never_the_bottleneck),
        cmocka_unit_test(impossible_targets_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
