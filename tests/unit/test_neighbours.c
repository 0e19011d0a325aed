/* The neighbour search and k-NN against sorting every distance. */
#include <gsl/gsl_sort.h>

#include "check.h"
#include "estimate/rivals/neighbours.h"
#include "rivals.h"

static double *distances_from(const rr_sample *sample, const double *x) {
    double *distances = RR_NEW(double, sample->rows);
    for (size_t i = 0; i < sample->rows; i++)
        distances[i] = squared_distance(x, sample->x + i * sample->inputs, sample->inputs);
    return distances;
}

typedef struct {
    const rr_sample *sample, *queries;
    size_t visits;
} comparison;

static void compare_with_sorting(void *context, size_t query, rr_neighbour *found, size_t k) {
    comparison *check = context;
    const rr_sample *sample = check->sample;
    double *all = distances_from(sample, check->queries->x + query * sample->inputs);
    double *nearest = RR_NEW(double, k);
    bool *seen = RR_NEW(bool, sample->rows);
    assert_int_equal(query, check->visits++);
    for (size_t i = 0; i < k; i++) {
        assert_false(seen[found[i].row]);
        seen[found[i].row] = true;
        nearest[i] = all[found[i].row];
    }
    gsl_sort(all, 1, sample->rows);
    gsl_sort(nearest, 1, k);
    for (size_t i = 0; i < k; i++) assert_near(nearest[i], all[i], 1e-12);
    free(all);
    free(nearest);
    free(seen);
}

/* With `levels`, the points lie on a lattice and distances tie. */
static void check_search(size_t n, int d, double levels, bool tree) {
    const recipe from = {n, d, wave, 0};
    rr_sample sample = draw(&RR_ALONE, from, 1), queries = draw_test(from, tree ? 30 : 260);
    for (size_t i = 0; levels > 0 && i < n * d; i++) sample.x[i] = floor(sample.x[i] * levels);
    rr_cloud points = rr_cloud_create(d, n, rr_copy(sample.x, n * d, sizeof(double)));
    rr_neighbours *index = rr_neighbours_create(&points);
    assert_int_equal(rr_neighbours_use_tree((double)n, d), tree);
    const size_t sizes[] = {1, 3, n / 2, n};
    for (size_t s = 0; s < RR_COUNT(sizes); s++) {
        comparison check = {&sample, &queries, 0};
        rr_neighbours_search(index, queries.rows, queries.x, sizes[s], compare_with_sorting,
                             &check);
        assert_int_equal(check.visits, queries.rows);
    }
    rr_neighbours_destroy(index);
    rr_cloud_free(&points);
    free_sample(&sample);
    free_sample(&queries);
}

static void the_tree_finds_the_nearest(void **) {
    check_search(5, 1, 0, true);
    check_search(65, 1, 0, true);
    check_search(1025, 2, 0, true);
    check_search(1100, 5, 0, true);
    check_search(700, 3, 2, true);
    check_search(300, 2, 1, true);
}

static void matrix_products_find_the_nearest(void **) {
    check_search(3, 40, 0, false);
    check_search(520, 12, 0, false);
    check_search(300, 6, 2, false);
}

/* means[k - 1] is the mean response of the k rows nearest to x, after the `skip` nearest. */
static double *running_means(const rr_sample *sample, const double *x, size_t skip) {
    double *distances = distances_from(sample, x), *means = RR_NEW(double, sample->rows), sum = 0;
    size_t *order = RR_NEW(size_t, sample->rows);
    gsl_sort_index(order, distances, 1, sample->rows);
    for (size_t k = 1; k + skip <= sample->rows; k++) {
        sum += sample->y[order[k - 1 + skip]];
        means[k - 1] = sum / (double)k;
    }
    free(distances);
    free(order);
    return means;
}

/* Returns the one k that explains every prediction. */
static size_t size_behind(const rr_fit *fit, const rr_sample *sample, const rr_sample *test) {
    double *out = predictions(fit, test);
    size_t k = 1;
    for (size_t i = 0; i < test->rows; i++) {
        double *means = running_means(sample, test->x + i * test->inputs, 0);
        while (i == 0 && k < sample->rows && fabs(means[k - 1] - out[0]) > 1e-12) k++;
        assert_near(out[i], means[k - 1], 1e-12);
        free(means);
    }
    free(out);
    return k;
}

static size_t check_tuning(recipe from) {
    const size_t n = from.n;
    rr_sample sample = draw(&RR_ALONE, from, 2), test = draw_test(from, 20);
    rr_fit fit = fit_rival(&RR_ALONE, RR_KNN, &sample);
    const size_t k = size_behind(&fit, &sample, &test);
    double *errors = RR_NEW(double, n);
    for (size_t i = 0; i < n; i++) {
        double *means = running_means(&sample, sample.x + i * from.d, 1);
        for (size_t s = 0; s < n - 1; s++) errors[s] += pow(means[s] - sample.y[i], 2);
        free(means);
    }
    /* The fit tries sizes a third apart, and this every size. */
    for (size_t s = 0; s < n - 1; s++) assert_true(errors[RR_MIN(k, n - 1) - 1] < 1.01 * errors[s]);
    assert_relative(fit.train_mse, mean_squared_error(&fit, &sample), 1e-12);
    free(errors);
    rr_fit_free(&fit);
    free_sample(&sample);
    free_sample(&test);
    return k;
}

static void knn_minimises_the_leave_one_out_error(void **) {
    check_tuning((recipe){500, 2, wave, 0.5});
    check_tuning((recipe){400, 9, wave, 0.5});
    assert_true(check_tuning((recipe){300, 1, wave, 0}) <= 4);
    assert_true(check_tuning((recipe){900, 1, plane, 30}) > 256);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_finds_the_nearest),
        cmocka_unit_test(matrix_products_find_the_nearest),
        cmocka_unit_test(knn_minimises_the_leave_one_out_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
