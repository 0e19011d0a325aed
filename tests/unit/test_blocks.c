#include "check.h"
#include "construct/blocks.h"
#include "construct/catalogue.h"
#include "plain_network.h"

enum { POINTS = 40 };
constexpr double ROUNDING = 1e-14;

static rr_stream stream;

static double mult_at(const rr_network *mult, double x, double y) {
    return plain_value(mult, (double[]){x, y});
}

static void the_parabola_is_met_at_dyadic_points_and_missed_most_between(void **) {
    for (int m = 1; m <= 8; m++) {
        rr_network net = rr_block_parabola(m);
        for (int i = 0; i <= 2 << m; i++) {
            const double u = ldexp(i, -m - 1);
            assert_near(u * (1 - u) - plain_value(&net, &u), i % 2 ? rr_mult_error(m) : 0, 0);
        }
        rr_network_free(&net);
    }
}

static void mult_has_the_properties_of_lemma_4_9(void **) {
    for (int m = 1; m <= 20; m++) {
        rr_network net = rr_block_mult(m);
        assert_in_class(&net, rr_mult_size(m));
        assert_int_equal(net.count, 15 * m + 3);
        for (int i = 0; i < POINTS; i++) {
            const double x = rr_random_uniform(&stream), y = rr_random_uniform(&stream),
                         value = mult_at(&net, x, y), short_y = ldexp(round(ldexp(y, 20)), -20);
            assert_near(value, x * y, rr_mult_error(m) + ROUNDING);
            assert_near(mult_at(&net, y, x), value, ROUNDING);
            assert_true(value >= -ROUNDING && value <= fmin(x, y) + ROUNDING);
            assert_near(mult_at(&net, 1, y), y, ROUNDING);
            assert_near(mult_at(&net, 0, y), 0, 1e-15);
            assert_near(mult_at(&net, 0, short_y), 0, 0); /* No sum needs rounding here. */
        }
        if (m == 2) assert_near(mult_at(&net, 1.0 / 3, 0.6), 23.0 / 120, ROUNDING);
        if (m == 2) assert_near(mult_at(&net, 0.375, 0.625), 7.0 / 32, 0);
        if (m == 3) assert_near(mult_at(&net, 1.0 / 3, 0.6), 97.0 / 480, ROUNDING);
        rr_network_free(&net);
    }
}

static void products_are_within_lemma_4_10(void **) {
    for (int factors = 2; factors <= 11; factors++) {
        const int m = between(&stream, 1, 10);
        const rr_size size = rr_product_size(factors, m);
        rr_network net = rr_block_product(factors, m);
        assert_in_class(&net, size);
        assert_near(net.count, size.nonzeros, 0);
        for (int i = 0; i < POINTS; i++) {
            double x[11], product = 1;
            random_point(&stream, factors, x);
            for (int j = 0; j < factors; j++) product *= x[j] = pow(x[j], 0.2);
            assert_near(plain_value(&net, x), product, size.error + ROUNDING);
            x[i % factors] = 0;
            assert_near(plain_value(&net, x), 0, ROUNDING);
        }
        rr_network_free(&net);
    }
}

static void check_monomials(int inputs, int degree, int m) {
    rr_monomials list = rr_monomials_create(inputs, degree);
    rr_network net = rr_block_monomials(&list, m);
    double x[4], *values = RR_NEW(double, list.count);
    assert_near(list.count, rr_monomial_count(inputs, degree), 0);
    assert_int_equal(net.width[net.depth], list.count - 1);
    assert_in_class(&net, rr_monomials_size(inputs, degree, m));
    for (int point = 0; point < POINTS / 4; point++) {
        random_point(&stream, inputs, x);
        plain_outputs(&net, x, values);
        for (int i = 1; i < list.count; i++) {
            double exact = 1;
            for (int j = 0; j < inputs; j++) exact *= pow(x[j], rr_monomial_power(&list, i)[j]);
            assert_near(values[i - 1], exact, (list.degree[i] - 1) * rr_mult_error(m) + ROUNDING);
        }
    }
    free(values);
    rr_network_free(&net);
    rr_monomials_free(&list);
}

static void monomials_are_within_lemma_4_10(void **) {
    for (int inputs = 1; inputs <= 4; inputs++)
        for (int degree = 2; degree <= 6; degree++)
            check_monomials(inputs, degree, between(&stream, 1, 10));
}

static void check_hats(int inputs, int cells, int m) {
    const rr_size size = rr_hat_size(inputs, cells, m);
    const size_t nodes = rr_grid_nodes(inputs, cells);
    rr_network net = rr_block_hats(inputs, cells, m);
    double x[4], z[4], *values = RR_NEW(double, nodes);
    assert_in_class(&net, size);
    assert_near(net.count, size.nonzeros, 0);
    for (int point = 0; point < POINTS / 4; point++) {
        random_point(&stream, inputs, x);
        plain_outputs(&net, x, values);
        for (size_t node = 0; node < nodes; node++) {
            double hat = 1;
            rr_grid_node(inputs, cells, node, z);
            for (int j = 0; j < inputs; j++) hat *= fmax(0, 1.0 / cells - fabs(x[j] - z[j]));
            assert_near(fmax(values[node], 0), hat, (hat > 0 ? size.error : 0) + ROUNDING);
        }
    }
    free(values);
    rr_network_free(&net);
}

static void hats_are_close_and_keep_their_zeros(void **) {
    for (int inputs = 1; inputs <= 4; inputs++)
        for (int cells = 1; cells <= 3; cells++) check_hats(inputs, cells, between(&stream, 1, 10));
}

/* The bounds of the parabola and of Mult are attained, so the search must come near them. */
static void each_named_block_is_measured_within_its_plan(void **) {
    const struct {
        rr_block block;
        double least_share;
    } cases[] = {{{"parabola", .precision = 1}, 0.999},
                 {{"parabola", .precision = 7}, 0.999},
                 {{"Mult", .precision = 6}, 0.99},
                 {{"product", .precision = 4, .inputs = 3}, 0.5},
                 {{"mon", .precision = 5, .inputs = 2, .degree = 3}, 0.5},
                 {{"hat", .precision = 5, .inputs = 2, .cells = 3}, 0.9},
                 {{"hat", .precision = 5, .inputs = 1, .cells = 7}, 0},
                 {{"scale", .gain = 1000}, 0}};
    for (size_t i = 0; i < RR_COUNT(cases); i++) {
        rr_block_plan plan;
        rr_error err;
        assert_int_equal(rr_block_check(&cases[i].block, 1e9, &plan, &err), RR_OK);
        rr_construction built = rr_block_construct(&cases[i].block, 0);
        assert_in_class(&built.network, plan.size);
        assert_true(built.sup_error <= plan.size.error + plan.rounding);
        assert_true(built.sup_error >= cases[i].least_share * plan.size.error);
        rr_network_free(&built.network);
        free(plan.label.chars);
    }
}

int main(void) {
    stream = rr_stream_open(49, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_parabola_is_met_at_dyadic_points_and_missed_most_between),
        cmocka_unit_test(mult_has_the_properties_of_lemma_4_9),
        cmocka_unit_test(products_are_within_lemma_4_10),
        cmocka_unit_test(monomials_are_within_lemma_4_10),
        cmocka_unit_test(hats_are_close_and_keep_their_zeros),
        cmocka_unit_test(each_named_block_is_measured_within_its_plan),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
