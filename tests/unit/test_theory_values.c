/* Values worked out independently, for what `relurate bounds` does not print; tests/cli/
 * test_bounds.py has the others. */
#include "check.h"

#include "theory/compose.h"
#include "theory/lower.h"
#include "theory/rates.h"

static void lg_is_exact_at_powers_of_two(void **) {
    assert_int_equal(rr_lg(0.3), 0);
    for (int j = 0; j < 1000; j++) {
        const double power = ldexp(1, j);
        assert_int_equal(rr_lg(nextafter(power, 0)), j);
        assert_int_equal(rr_lg(power), j);
        assert_int_equal(rr_lg(nextafter(power, INFINITY)), j + 1);
    }
}

static void assert_size(rr_size size, double depth, double width, double nonzeros, double error) {
    assert_near(size.depth, depth, 0);
    assert_near(size.width, width, 0);
    assert_near(size.nonzeros, nonzeros, 0);
    assert_relative(size.error, error, 1e-14);
}

/* At m = 2: eta = 1/64, and Mult has 3 maps and 33 non-zeros. */
static void blocks_have_the_sizes_counted_by_hand(void **) {
    assert_size(rr_mult_size(2), 3, 5, 33, 1 / 64.0);
    assert_size(rr_product_size(1, 2), 0, 3, 0, 0);
    assert_size(rr_product_size(5, 2), 9, 15, 4 * 33 + 2 * 3, 4 / 64.0);
    assert_size(rr_monomials_size(2, 1, 2), 0, 15, 0, 0);
    assert_size(rr_monomials_size(2, 3, 2), 6, 50, 7 * 33 + 3 * (2 + 5), 2 / 64.0);
    assert_size(rr_hat_size(2, 3, 2), 5, 96, 52 + 16 * 33, 1 / 64.0);
    assert_size(rr_scale_size(5), 4, 4, 26, 0);
}

static void default_rescaling_has_the_stated_radii(void **) {
    const rr_composition g = {3, {4, 3, 2}, {2, 2, 2}, {2, 0.5, 3}, 2};
    rr_unit_layer layers[3];
    rr_rescale_composition(&g, nullptr, layers);
    assert_relative(layers[0].radius, 1, 1e-15);
    assert_relative(layers[1].radius, 1.5, 1e-15);
    assert_relative(layers[2].radius, 128, 1e-15);
    assert_relative(layers[1].lipschitz, 1, 1e-15);
    assert_relative(layers[2].lipschitz, 8, 1e-15);
}

static void cells_for_a_perfect_power_are_not_rounded_up(void **) {
    const rr_composition g = {1, {1}, {1}, {2}, 1};
    for (int cells = 1; cells <= 1000; cells++) {
        rr_resolution resolution;
        rr_resolutions_for_sample(&g, pow(cells, 5), &resolution);
        assert_near(resolution.cells, cells, 0);
        rr_resolutions_for_sample(&g, ceil(pow(cells, 5) * (1 + 1e-9)), &resolution);
        assert_near(resolution.cells, cells + 1, 0);
    }
}

static void the_first_of_tied_layers_is_the_bottleneck(void **) {
    /* 0.1 * 3 and 0.3 differ in the last bit. */
    const rr_composition g = {2, {1, 3}, {1, 1}, {3, 0.1}, 1};
    const rr_composition tied = {2, {3, 1}, {3, 1}, {3, 0.1}, 1};
    assert_int_equal(rr_composition_rates(&g).bottleneck, 1);
    assert_int_equal(rr_composition_rates(&tied).bottleneck, 0);
    assert_true(isnan(rr_composition_rate(&(rr_composition){}, 100)));
}

/* The risk, from a quadrature of the bump that the caller is told to build. */
static void least_favourable_functions_carry_their_bound(void **) {
    const rr_composition g = {2, {3, 2}, {2, 1}, {1.5, 0.75}, 3};
    const rr_experiment experiment = {5000, 0.5, 0.5, 2, INFINITY};
    const rr_least_favourable worst = rr_minimax_lower_bound_at(&g, &experiment, 0, 4);
    enum { POINTS = 10000 };
    double integral = 0;
    for (int i = 0; i < POINTS; i++) {
        const double u = (i + 0.5) / POINTS;
        integral += pow(4 * u * (1 - u), 2 * worst.power) / POINTS;
    }
    const double squared_norm = worst.height * worst.height * pow(integral / 4, worst.inputs);
    const double testing_error = erfc(sqrt(5000 * 2 * squared_norm) / (2 * 0.5) / sqrt(2)) / 2;
    assert_int_equal(worst.inputs, 2);
    assert_relative(worst.risk, 0.5 * 16 * squared_norm / 2 * testing_error, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lg_is_exact_at_powers_of_two),
        cmocka_unit_test(blocks_have_the_sizes_counted_by_hand),
        cmocka_unit_test(default_rescaling_has_the_stated_radii),
        cmocka_unit_test(cells_for_a_perfect_power_are_not_rounded_up),
        cmocka_unit_test(the_first_of_tied_layers_is_the_bottleneck),
        cmocka_unit_test(least_favourable_functions_carry_their_bound),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
