#include "check.h"
#include "network/algebra.h"
#include "plain_network.h"

enum { TRIALS = 200, MOST_WIDTH = 5 };

static rr_stream stream;

static rr_network random_network(int inputs, int depth, int outputs) {
    rr_network net = rr_network_create(inputs, depth);
    for (int layer = 0; layer < depth; layer++) {
        const int rows = layer + 1 < depth ? between(&stream, 1, MOST_WIDTH) : outputs;
        for (int row = 0; row < rows; row++)
            for (int column = RR_BIAS; column < net.width[layer]; column++)
                rr_network_add(&net, layer, row, column,
                               between(&stream, 0, 3) ? 2 * rr_random_uniform(&stream) - 1 : 0);
    }
    return net;
}

static void assert_in_box(const rr_network *net, int depth, double width, double nonzeros) {
    assert_in_class(net, (rr_size){depth, width, nonzeros, 0});
}

static void composing_puts_relu_between(void **) {
    for (int trial = 0; trial < TRIALS; trial++) {
        rr_network first = random_network(3, between(&stream, 1, 3), 2),
                   second = random_network(2, between(&stream, 1, 3), 1),
                   both = rr_network_compose(&first, &second);
        double x[3], middle[2];
        random_point(&stream, 3, x);
        plain_outputs(&first, x, middle);
        for (int j = 0; j < 2; j++) middle[j] = fmax(middle[j], 0);
        assert_near(plain_value(&both, x), plain_value(&second, middle), 1e-14);
        assert_in_box(&both, first.depth + second.depth, MOST_WIDTH, first.count + second.count);
        rr_network_free(&first);
        rr_network_free(&second);
        rr_network_free(&both);
    }
}

static void parts_side_by_side_read_their_own_inputs(void **) {
    for (int trial = 0; trial < TRIALS; trial++) {
        const int depth = between(&stream, 1, 4), reads[] = {3, 0}, twice[] = {1, 1};
        rr_network a = random_network(2, depth, 2), b = random_network(2, depth, 1),
                   all = rr_network_beside(4, 3,
                                           (rr_part[]){{&a, reads}, {&b, twice}, {&b, nullptr}});
        double x[4], got[4], expected[4];
        random_point(&stream, 4, x);
        plain_outputs(&all, x, got);
        plain_outputs(&a, (double[]){x[3], x[0]}, expected);
        expected[2] = plain_value(&b, (double[]){x[1], x[1]});
        expected[3] = plain_value(&b, x);
        for (int j = 0; j < 4; j++) assert_near(got[j], expected[j], 1e-13);
        rr_network_free(&a);
        rr_network_free(&b);
        rr_network_free(&all);
    }
}

static void padding_and_clamping_cost_what_they_state(void **) {
    for (int trial = 0; trial < TRIALS; trial++) {
        rr_network net = random_network(3, between(&stream, 1, 3), 1),
                   padded = rr_network_copy(&net);
        const int added = between(&stream, 0, 3);
        double x[3];
        random_point(&stream, 3, x);
        const double value = plain_value(&net, x);
        rr_network_pad(&padded, net.depth + added);
        assert_near(plain_value(&padded, x), value, 1e-14);
        assert_in_box(&padded, net.depth + added, MOST_WIDTH, net.count + 3.0 * added);

        rr_network_clamp(&padded);
        assert_near(plain_value(&padded, x), fmin(1, fmax(0, value)), 1e-14);
        assert_int_equal(padded.depth, net.depth + added + 2);
        rr_network_free(&net);
        rr_network_free(&padded);
    }
}

static void scale_has_any_gain(void **) {
    for (int trial = 0; trial < TRIALS; trial++) {
        const double gain = trial < 40 ? ldexp(1, trial - 3) : exp(30 * rr_random_uniform(&stream));
        const int layers = between(&stream, 1, 4);
        const double small = pow(gain, 0.2), fan = ceil(pow(small, 1.0 / layers) + 1e-9);
        rr_network net = rr_network_scale(gain), wide = rr_network_amplify(-small, layers);
        assert_relative(plain_value(&net, (double[]){0.25, 1}), -0.75 * gain, 1e-15);
        assert_in_box(&net, rr_lg(gain) + 1, 4, 8 * rr_lg(gain) + 2);
        assert_relative(plain_value(&wide, (double[]){0.25, 1}), 0.75 * small, 1e-12);
        assert_in_box(&wide, layers + 1, 2 * fan, INFINITY);
        rr_network_free(&net);
        rr_network_free(&wide);
    }
}

/* Every parameter, the zeros too, moves by `change` if `worst`, else by at most that. */
static rr_network perturbed(const rr_network *net, double change, bool worst) {
    rr_network moved = rr_network_copy(net);
    for (int layer = 0; layer < net->depth; layer++)
        for (int row = 0; row < net->width[layer + 1]; row++)
            for (int column = RR_BIAS; column < net->width[layer]; column++)
                rr_network_add(&moved, layer, row, column,
                               worst ? -change : change * (2 * rr_random_uniform(&stream) - 1));
    rr_network_sort(&moved);
    for (size_t i = 0; i < moved.count; i++)
        moved.entries[i].value = fmax(-1, fmin(1, moved.entries[i].value));
    return moved;
}

/* In its sharp form, e L V / 2, which one map of ones attains at the corner x = 1. */
static void lemma_4_12_bounds_a_perturbation(void **) {
    double nearest = 0;
    for (int trial = 0; trial < 5 * TRIALS; trial++) {
        const bool worst = trial % 2;
        const double change = pow(10, -3 * rr_random_uniform(&stream));
        rr_network net = random_network(3, between(&stream, 1, 5), 1);
        double x[3] = {1, 1, 1}, volume = 1;
        for (size_t i = 0; i < net.count && worst; i++) net.entries[i].value = 1;
        if (!worst) random_point(&stream, 3, x);
        for (int layer = 0; layer <= net.depth; layer++) volume *= net.width[layer] + 1;
        rr_network moved = perturbed(&net, change, worst);
        nearest = fmax(nearest, fabs(plain_value(&moved, x) - plain_value(&net, x)) /
                                    (change * net.depth * volume / 2));
        rr_network_free(&net);
        rr_network_free(&moved);
    }
    assert_near(nearest, 1, 1e-10);
}

int main(void) {
    stream = rr_stream_open(412, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(composing_puts_relu_between),
        cmocka_unit_test(parts_side_by_side_read_their_own_inputs),
        cmocka_unit_test(padding_and_clamping_cost_what_they_state),
        cmocka_unit_test(scale_has_any_gain),
        cmocka_unit_test(lemma_4_12_bounds_a_perturbation),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
