/* The rivals in groups of any size, and on awkward samples. */
#include "groups.h"
#include "rivals.h"

enum { POINTS = 200 };

static double level(const double *, int) {
    return 1e6 + 0.1;
}

static double risk_of(rr_estimator estimator, recipe from) {
    rr_sample sample = draw(&group_under_test, from, 1), test = draw_test(from, POINTS);
    rr_fit fit = fit_rival(&group_under_test, estimator, &sample);
    const double risk = mean_squared_error(&fit, &test);
    rr_fit_free(&fit);
    free_sample(&sample);
    free_sample(&test);
    return risk;
}

static void compare_with_one_rank(rr_estimator estimator, recipe from) {
    rr_sample share = draw(&group_under_test, from, 1), whole = draw(&RR_ALONE, from, 1);
    rr_sample test = draw_test(from, POINTS);
    rr_fit together = fit_rival(&group_under_test, estimator, &share);
    double *actual = predictions(&together, &test), *first = predictions(&together, &test);
    rr_group_broadcast(&group_under_test, first, POINTS * sizeof *first);
    assert_memory_equal(actual, first, POINTS * sizeof *first);
    if (group_under_test.rank == 0) {
        rr_fit alone = fit_rival(&RR_ALONE, estimator, &whole);
        double *expected = predictions(&alone, &test);
        const double tolerance = estimator == RR_KERNEL ? 1e-6 : 1e-10;
        for (int i = 0; i < POINTS; i++) assert_near(actual[i], expected[i], tolerance);
        assert_near(together.train_mse, alone.train_mse, tolerance);
        free(expected);
        rr_fit_free(&alone);
    }
    free(actual);
    free(first);
    rr_fit_free(&together);
    free_sample(&share);
    free_sample(&whole);
    free_sample(&test);
}

static void the_group_size_changes_only_rounding(void **) {
    if (group_under_test.size == 1) return;
    for (rr_estimator estimator = RR_CONSTANT; estimator <= RR_KERNEL; estimator++) {
        for (size_t n = 1; n <= 5; n++) compare_with_one_rank(estimator, (recipe){n, 2, wave, 0.1});
        compare_with_one_rank(estimator, (recipe){301, 2, wave, 0.5});
        compare_with_one_rank(estimator, (recipe){70, 90, plane, 0.1});
    }
    compare_with_one_rank(RR_LINEAR, (recipe){5003, 7, wave, 1});
    compare_with_one_rank(RR_KERNEL, (recipe){20011, 1, wave, 1});
}

static void constant_responses_are_reproduced(void **) {
    for (rr_estimator estimator = RR_CONSTANT; estimator <= RR_KERNEL; estimator++) {
        assert_near(risk_of(estimator, (recipe){1, 3, level, 0}), 0, 0);
        assert_near(risk_of(estimator, (recipe){57, 3, level, 0}), 0, 0);
    }
}

static void coinciding_points_give_the_mean(void **) {
    const recipe from = {40, 2, wave, 1};
    rr_sample share = draw(&group_under_test, from, 1), whole = draw(&RR_ALONE, from, 1);
    double mean = 0;
    for (size_t i = 0; i < from.n; i++) mean += whole.y[i] / (double)from.n;
    for (int place = 0; place < 2; place++) {
        for (size_t i = 0; i < share.rows * from.d; i++) share.x[i] = 0.3 * place;
        for (rr_estimator estimator = RR_CONSTANT; estimator <= RR_KERNEL; estimator++) {
            rr_fit fit = fit_rival(&group_under_test, estimator, &share);
            double *out = predictions(&fit, &whole);
            /* k-NN may stop at fewer rows, all as near as any other. */
            assert_near(out[0], mean, estimator == RR_KNN ? 0.3 : 1e-9);
            free(out);
            rr_fit_free(&fit);
        }
    }
    free_sample(&share);
    free_sample(&whole);
}

/* The variance of `wave` is below 1. */
static void a_few_rows_give_a_modest_risk(void **) {
    for (rr_estimator estimator = RR_CONSTANT; estimator <= RR_KERNEL; estimator++)
        for (size_t n = 1; n <= 5; n++)
            assert_true(risk_of(estimator, (recipe){n, 3, wave, 0.1}) < 3);
}

static void zero_noise_is_fitted_closely(void **) {
    assert_true(risk_of(RR_LINEAR, (recipe){12, 4, plane, 0}) < 1e-15);
    assert_true(risk_of(RR_LINEAR, (recipe){6000, 4, plane, 0}) < 1e-12);
    assert_true(risk_of(RR_KNN, (recipe){300, 1, wave, 0}) < 1e-3);
    assert_true(risk_of(RR_KERNEL, (recipe){200, 2, wave, 0}) < 1e-6);
}

static rr_verdict always_stop(void *) {
    return RR_SAVE_AND_STOP;
}

static void keep(void *context, const void *state, size_t size) {
    rr_watch *watch = context;
    free((void *)watch->saved);
    watch->saved = rr_copy(state, size, 1);
    watch->saved_size = size;
}

/* Returns how often the fit was stopped. */
static int stop_at_every_chance(rr_estimator estimator, recipe from) {
    rr_sample sample = draw(&group_under_test, from, 1), test = draw_test(from, POINTS);
    rr_watch watch = {.context = &watch, .poll = always_stop, .save = keep};
    const rr_request request = {.method.estimator = estimator, .watch = &watch};
    rr_fit broken, whole = fit_rival(&group_under_test, estimator, &sample);
    rr_status status;
    int stops = 0;
    while ((status = rr_fit_sample(&group_under_test, &sample, &request, &broken,
                                   &(rr_error){""})) == RR_STOPPED) {
        rr_fit_free(&broken);
        assert_true(++stops < 100);
    }
    assert_int_equal(status, RR_OK);
    double *found = predictions(&broken, &test), *expected = predictions(&whole, &test);
    assert_memory_equal(found, expected, POINTS * sizeof *found);
    free(found);
    free(expected);
    free((void *)watch.saved);
    rr_fit_free(&broken);
    rr_fit_free(&whole);
    free_sample(&sample);
    free_sample(&test);
    return stops;
}

static void stops_leave_no_trace_in_the_ridge_rivals(void **) {
    assert_true(stop_at_every_chance(RR_LINEAR, (recipe){32769, 2, wave, 0.1}) > 1);
    assert_true(stop_at_every_chance(RR_LINEAR, (recipe){9, 20, wave, 0.1}) > 0);
    assert_true(stop_at_every_chance(RR_KERNEL, (recipe){9, 2, wave, 0.1}) > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_group_size_changes_only_rounding),
        cmocka_unit_test(constant_responses_are_reproduced),
        cmocka_unit_test(coinciding_points_give_the_mean),
        cmocka_unit_test(a_few_rows_give_a_modest_risk),
        cmocka_unit_test(zero_noise_is_fitted_closely),
        cmocka_unit_test(stops_leave_no_trace_in_the_ridge_rivals),
    };
    return run_in_groups(tests, RR_COUNT(tests));
}
