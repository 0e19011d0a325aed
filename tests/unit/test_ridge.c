/* Ridge, `linear` and `kernel` against the bordered kernel system, solved by GSL's LU. */
#include <gsl/gsl_linalg.h>

#include "check.h"
#include "estimate/rivals/ridge.h"
#include "rivals.h"

/* OpenBLAS's cblas.h would clash with GSL's. */
void openblas_set_num_threads(int threads);

/* A Gaussian kernel, or with sharpness 0 the inner product. */
static double similarity(const double *a, const double *b, int d, double sharpness) {
    return sharpness > 0 ? exp(-sharpness * squared_distance(a, b, d)) : cblas_ddot(d, a, 1, b, 1);
}

/* Solves (K + strength I) a + c = y with sum(a) = 0 on the first n rows, and predicts at `at`. */
static double *reference(const rr_sample *sample, size_t n, double sharpness, double strength,
                         const rr_sample *at) {
    const int d = sample->inputs;
    gsl_matrix *system = gsl_matrix_calloc(n + 1, n + 1);
    gsl_vector *a = gsl_vector_calloc(n + 1);
    gsl_permutation *order = gsl_permutation_alloc(n + 1);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            gsl_matrix_set(system, i, j,
                           similarity(sample->x + i * d, sample->x + j * d, d, sharpness) +
                               strength * (i == j));
        gsl_matrix_set(system, i, n, 1);
        gsl_matrix_set(system, n, i, 1);
        a->data[i] = sample->y[i];
    }
    gsl_linalg_LU_decomp(system, order, &(int){});
    gsl_linalg_LU_svx(system, order, a);
    double *out = RR_NEW(double, at->rows);
    for (size_t t = 0; t < at->rows; t++) {
        out[t] = a->data[n];
        for (size_t i = 0; i < n; i++)
            out[t] += a->data[i] * similarity(at->x + t * d, sample->x + i * d, d, sharpness);
    }
    gsl_matrix_free(system);
    gsl_vector_free(a);
    gsl_permutation_free(order);
    return out;
}

static void swap_with_last(rr_sample *sample, size_t row) {
    const size_t d = sample->inputs, last = sample->rows - 1;
    cblas_dswap((int)d, sample->x + row * d, 1, sample->x + last * d, 1);
    cblas_dswap(1, sample->y + row, 1, sample->y + last, 1);
}

static double error_by_refitting(rr_sample *sample, double strength) {
    const size_t n = sample->rows;
    const rr_sample last = {.rows = 1, .x = sample->x + (n - 1) * sample->inputs};
    double sum = 0;
    for (size_t i = 0; i < n; i++) {
        swap_with_last(sample, i);
        double *out = reference(sample, n - 1, 0, strength, &last);
        sum += pow(*out - sample->y[n - 1], 2);
        swap_with_last(sample, i);
        free(out);
    }
    return sum / (double)n;
}

/* No strength from 10^weakest up does better. */
static void check_ridge(recipe from, int weakest) {
    rr_sample sample = draw(&RR_ALONE, from, 3), test = draw_test(from, 300);
    const rr_features inputs = {from.d, from.d, nullptr, nullptr};
    const rr_ridge ridge = rr_ridge_fit(&(rr_journal){.group = &RR_ALONE}, &sample, &inputs);
    assert_relative(ridge.score, error_by_refitting(&sample, ridge.strength), 1e-9);
    for (int power = weakest; power <= 3; power++)
        assert_true(ridge.score < 1.01 * error_by_refitting(&sample, pow(10, power)));

    rr_fit fit = fit_rival(&RR_ALONE, RR_LINEAR, &sample);
    double *actual = predictions(&fit, &test);
    double *expected = reference(&sample, from.n, 0, ridge.strength, &test);
    for (size_t i = 0; i < test.rows; i++) assert_near(actual[i], expected[i], 1e-9);
    free(actual);
    free(expected);
    free(ridge.weights);
    rr_fit_free(&fit);
    free_sample(&sample);
    free_sample(&test);
}

static void linear_minimises_the_error_of_refitting(void **) {
    check_ridge((recipe){40, 5, plane, 0.5}, -4);
    /* A weaker penalty would all but interpolate, which the fit does not allow. */
    check_ridge((recipe){40, 60, plane, 0.3}, 0);
}

/* One more row changes the score from leave-one-out to its generalised form. */
static void the_two_scores_agree(void **) {
    rr_sample sample = draw(&RR_ALONE, (recipe){5001, 300, plane, 4}, 4);
    const rr_features inputs = {300, 300, nullptr, nullptr};
    const rr_sample fewer = rr_rows_first(&RR_ALONE, &sample, 5000);
    const rr_ridge exact = rr_ridge_fit(&(rr_journal){.group = &RR_ALONE}, &fewer, &inputs);
    const rr_ridge generalised = rr_ridge_fit(&(rr_journal){.group = &RR_ALONE}, &sample, &inputs);
    assert_relative(generalised.score, exact.score, 2e-3);
    assert_relative(generalised.strength, exact.strength, 1e-2);
    free(exact.weights);
    free(generalised.weights);
    free_sample(&sample);
}

static double ripple(const double *x, int d) {
    return sin(100 * x[d - 1]);
}

/* The reference takes the one setting of a grid that has the least mean risk. */
static void check_kernel(recipe from) {
    enum { DRAWS = 10, SHARPNESSES = 9, STRENGTHS = 8 };
    double risk = 0, risks[SHARPNESSES][STRENGTHS] = {{}}, least = INFINITY;
    rr_sample test = draw_test(from, 100);
    for (int key = 0; key < DRAWS; key++) {
        rr_sample sample = draw(&RR_ALONE, from, key);
        rr_fit fit = fit_rival(&RR_ALONE, RR_KERNEL, &sample);
        risk += mean_squared_error(&fit, &test);
        for (int a = 0; a < SHARPNESSES; a++)
            for (int b = 0; b < STRENGTHS; b++) {
                double *out = reference(&sample, from.n, pow(4, a - 2), pow(10, b - 6), &test);
                risks[a][b] += squared_distance(out, test.y, (int)test.rows) / (double)test.rows;
                if (key == DRAWS - 1) least = fmin(least, risks[a][b]);
                free(out);
            }
        rr_fit_free(&fit);
        free_sample(&sample);
    }
    assert_near(risk / least, 1, 0.5);
    free_sample(&test);
}

static void kernel_is_near_its_best_setting(void **) {
    check_kernel((recipe){210, 2, wave, 0.1});
    check_kernel((recipe){150, 8, wave, 0.1});
    check_kernel((recipe){150, 1, ripple, 0.3});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_minimises_the_error_of_refitting),
        cmocka_unit_test(the_two_scores_agree),
        cmocka_unit_test(kernel_is_near_its_best_setting),
    };
    MPI_Init(nullptr, nullptr);
    openblas_set_num_threads(1);
    const int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    MPI_Finalize();
    return failed;
}
