/* Designs and noise follow their laws, and a value depends on its key and place alone. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "base/random.h"
#include "problems.h"

enum { ROWS = 20000, D = 7 };

/* Kolmogorov and Smirnov's test at level 1e-4. Sorts the values. */
static void assert_uniform(double *values, size_t stride) {
    gsl_sort(values, stride, ROWS);
    for (size_t i = 0; i < ROWS; i++)
        assert_near(values[i * stride], (i + 0.5) / ROWS, 2.23 / sqrt(ROWS));
}

static void a_row_holds_the_numbers_of_its_stream(void **) {
    double all[D], some[D] = {};
    rr_random_uniforms(5, 9, nullptr, D, all);
    rr_random_uniforms(5, 9, (const int[]){1, 2, 4, 5}, 4, some);
    rr_stream stream = rr_stream_open(5, 9);
    for (int j = 0; j < D; j++) {
        assert_near(all[j], rr_random_uniform(&stream), 0);
        assert_near(some[j], j % 3 ? all[j] : 0, 0);
    }
}

static void designs_follow_their_laws(void **) {
    rr_problem problem = formula_problem("x2", D);
    problem.design.ratio = 3;
    problem.design.mean = 5, problem.design.sd = 2, problem.design.correlation = 0.6;
    for (int i = 0; i < 4; i++) {
        problem.design.law = (rr_design_law)RR_MIN(i, RR_DESIGN_GAUSSIAN);
        problem.design.structure = i == 3 ? RR_CORRELATION_AR1 : RR_CORRELATION_EQUAL;
        drawn_rows rows = draw_rows(&problem, 0, ROWS);
        const double correlation[] = {0, 0, 0.6, 0.36};
        assert_near(gsl_stats_correlation(rows.x + 1, D, rows.x + 3, D, ROWS), correlation[i],
                    0.025);
        for (size_t k = 0; k < ROWS; k++) {
            const double u = rows.f0[k];
            assert_near(u, rr_design_coordinate(&problem.design, 1, rows.x[k * D + 1]), 0);
            rows.f0[k] = i == 0 ? u : i == 1 ? (u + u * u) / 2 : gsl_cdf_gaussian_P(u - 5, 2);
        }
        assert_uniform(rows.f0, 1);
        assert_int_equal(rows.facts.in_cube, i < 2);
        if (i == 1) assert_relative(rows.facts.density_high, pow(1.5, D), 1e-14);
        free_rows(&rows);
    }
}

/* On a curve, rows that are neighbours in x1 are neighbours in every input. */
static void a_manifold_has_its_dimension(void **) {
    rr_problem problem = formula_problem("x1", D);
    problem.design.law = RR_DESIGN_MANIFOLD;
    drawn_rows rows = draw_rows(&problem, 0, 1000);
    for (size_t j = 1; j < D; j++) {
        assert_true(gsl_stats_sd(rows.x + j, D, rows.count) > 0.1);
        for (size_t k = 1; k < rows.count; k++)
            assert_near(rows.x[k * D + j], rows.x[j], M_PI * fabs(rows.x[k * D] - rows.x[0]));
    }
    assert_true(isnan(rows.facts.density_low));
    free_rows(&rows);
}

static double noise_cdf(rr_noise_law law, double u) {
    if (law == RR_NOISE_T) return gsl_cdf_tdist_P(u, 3);
    if (law == RR_NOISE_LAPLACE) return gsl_cdf_laplace_P(u, 1);
    if (law == RR_NOISE_NORMAL) return gsl_cdf_ugaussian_P(u);
    return 0.9 * gsl_cdf_ugaussian_P(u) + 0.1 * gsl_cdf_gaussian_P(u, 10);
}

static void noise_follows_its_law(void **) {
    const double variance[] = {1, 3, 2, 10.9};
    for (int i = 0; i < 8; i++) {
        rr_problem problem = formula_problem("x1", 2);
        const rr_noise_law law = problem.noise.law = (rr_noise_law)(i / 2);
        problem.noise.scale = i % 2 ? "0.1 + x2" : nullptr;
        problem.noise.sd = i % 2 ? NAN : 2;
        drawn_rows rows = draw_rows(&problem, 0, ROWS);
        for (size_t k = 0; k < ROWS; k++) {
            const double scale = i % 2 ? 0.1 + rows.x[2 * k + 1] : 2 / sqrt(variance[law]);
            rows.y[k] = noise_cdf(law, (rows.y[k] - rows.f0[k]) / scale);
        }
        assert_uniform(rows.y, 1);
        assert_int_equal(rows.facts.normal_noise, i == 0);
        assert_true(i % 2 ? isnan(rows.facts.sigma) : fabs(rows.facts.sigma - 2) < 1e-14);
        free_rows(&rows);
    }
}

static void noise_can_follow_the_signal(void **) {
    const double size[] = {1, 6 / sqrt(12), 3, 6 / sqrt(3)};
    rr_problem problem = formula_problem("6*x1", 1);
    problem.noise.sd = 0.5;
    for (int i = 0; i < 4; i++) {
        problem.noise.relative_to = (rr_signal_measure)i;
        assert_relative(facts_of(&problem).sigma, 0.5 * size[i], 0.015);
    }
    problem.target = family_problem(RR_FAMILY_ROUGH, 0, 2, 2, 1).target;
    drawn_rows rows = draw_rows(&problem, 0, ROWS);
    for (size_t k = 0; k < ROWS; k++) rows.y[k] -= rows.f0[k];
    assert_relative(gsl_stats_sd(rows.y, 1, ROWS),
                    0.5 * gsl_stats_sd_with_fixed_mean(rows.f0, 1, ROWS, 0), 0.04);
    free_rows(&rows);
}

static void shares_and_columns_change_no_value(void **) {
    enum { COUNT = 300 };
    const bool columns[D] = {false, true, false, false, false, true, true};
    for (int i = 0; i < 5; i++) {
        rr_problem problem = family_problem(RR_FAMILY_ROUGH, 1, D, 2, 0.5);
        problem.design.law = (rr_design_law)(i % 4);
        problem.design.correlation = 0.5;
        problem.design.structure = (rr_correlation)(i / 4);
        problem.noise.scale = "1 + x4^2";
        drawn_rows all = draw_rows(&problem, 5, 3 * COUNT + 2);
        rr_model *model = rr_model_create(&problem, &all.facts, 1, 5, 1000);
        double x[COUNT * D], y[COUNT];
        rr_rows share = {
            .first = 2, .stride = 3, .count = COUNT, .columns = columns, .packed = i % 2};
        rr_error err;
        assert_int_equal(rr_model_draw(model, &share, x, y, nullptr, &err), RR_OK);
        for (size_t k = 0; k < COUNT; k++) {
            assert_near(y[k], all.y[2 + 3 * k], 0);
            assert_near(share.packed ? x[3 * k + 1] : x[D * k + 5], all.x[(2 + 3 * k) * D + 5], 0);
        }
        share.test = true;
        assert_int_equal(rr_model_draw(model, &share, nullptr, y, nullptr, &err), RR_OK);
        assert_true(y[0] != all.y[2]);
        rr_model_destroy(model);
        free_rows(&all);
    }
}

static void keys_follow_the_content(void **) {
    const rr_interval ranges[] = {{0, 1}, {0, 1}};
    const rr_problem plain = formula_problem("x1^2 + 0.5*x2", 0);
    rr_problem other = formula_problem("X1**2+.50*x[2]", 2);
    other.target.name = "other";
    other.design.ranges = ranges, other.design.range_count = 2;
    other.noise.scale = "2/2", other.noise.df = 9;
    const uint64_t key = facts_of(&plain).key;
    assert_int_equal(facts_of(&other).key, key);
    rr_problem changed[] = {plain, plain, plain, plain, plain, plain};
    changed[0].target.formula = "x1^2 + 0.6*x2";
    changed[1].target.d = 3;
    changed[2].target.beta = 2;
    changed[3].design.low = -1;
    changed[4].noise.sd = 2;
    changed[5].noise.law = RR_NOISE_T;
    for (size_t i = 0; i < RR_COUNT(changed); i++)
        assert_int_not_equal(facts_of(&changed[i]).key, key);
}

static void a_replicate_follows_one_function(void **) {
    const struct {
        uint64_t seed, replicate;
        double n, noise;
    } draws[] = {{1, 0, 100, 1}, {1, 0, 900, 0.5}, {1, 1, 100, 1}, {2, 0, 100, 1}};
    double f0[RR_COUNT(draws)];
    for (size_t i = 0; i < RR_COUNT(draws); i++) {
        rr_problem problem = family_problem(RR_FAMILY_ROUGH, 1, 2, 2, 1);
        problem.noise.sd = draws[i].noise;
        const rr_facts facts = facts_of(&problem);
        rr_model *model =
            rr_model_create(&problem, &facts, draws[i].seed, draws[i].replicate, draws[i].n);
        rr_model_evaluate(model, 1, (const double[]){0.3, 0.6}, &f0[i]);
        rr_model_destroy(model);
        assert_int_equal(f0[i] == f0[0], i < 2);
    }
}

/* The probes miss so narrow a gap; the draw must not. */
static void a_late_nan_fails_the_draw(void **) {
    const rr_problem problem = formula_problem("sqrt(abs(x1 - 0.3) - 1e-4)", 1);
    const rr_facts facts = facts_of(&problem);
    rr_model *model = rr_model_create(&problem, &facts, 1, 0, 1e5);
    double *f0 = RR_NEW(double, 100000);
    rr_error err;
    assert_int_equal(
        rr_model_draw(model, &(rr_rows){.stride = 1, .count = 100000}, nullptr, nullptr, f0, &err),
        RR_FAILED);
    assert_near(strtod(strchr(err.text, '=') + 1, nullptr), 0.3, 1e-4);
    free(f0);
    rr_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_holds_the_numbers_of_its_stream),
        cmocka_unit_test(designs_follow_their_laws),
        cmocka_unit_test(a_manifold_has_its_dimension),
        cmocka_unit_test(noise_follows_its_law),
        cmocka_unit_test(noise_can_follow_the_signal),
        cmocka_unit_test(shares_and_columns_change_no_value),
        cmocka_unit_test(keys_follow_the_content),
        cmocka_unit_test(a_replicate_follows_one_function),
        cmocka_unit_test(a_late_nan_fails_the_draw),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
