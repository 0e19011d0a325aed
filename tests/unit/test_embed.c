#include "estimate/embed/embed.h"
#include "estimate/embed/sharpen.h"
#include "kernels/evaluate.h"
#include "trunks.h"

enum { INPUTS = 4, ROWS = 500 };

static const rr_group alone = RR_ALONE;

static void assert_same_function(const rr_training *t, const rr_sample *sample,
                                 const rr_trunk *trunk, const rr_network *net, double floor) {
    double *value = in_double(trunk), out[ROWS];
    rr_evaluator *evaluator = rr_evaluator_create(net);
    rr_evaluator_run(evaluator, ROWS, sample->x, out);
    for (size_t i = 0; i < ROWS; i++)
        assert_near((out[i] - t->y.centre) / t->y.spread,
                    fmax(plain_output(t, &trunk->graph, value, sample->x + i * INPUTS),
                         (floor - t->y.centre) / t->y.spread),
                    1e-9);
    rr_evaluator_destroy(evaluator);
    free(value);
}

/* Roomy, narrow and deep, shallow and wide, and with no layer to spare. */
static void the_embedding_is_exact_and_in_the_class(void **) {
    const double scales[] = {1e-6, 1, 30, 1e9};
    for (uint64_t k = 0; k < 64; k++) {
        const int hidden = (int)(k % 4), kind = (int)(k / 16);
        const rr_class classes[] = {{100, 100, 1e4, NAN},
                                    {200, hidden > 1 ? 24 : 7, 1e4, NAN},
                                    {hidden + 4, 1e4, 1e6, NAN},
                                    {RR_MAX(hidden + 1, 2), 1e5, 1e6, NAN}};
        const double scale = scales[k / 4 % (kind < 2 ? 4 : 3)];
        const rr_sample sample = random_sample(&alone, INPUTS, ROWS, scale);
        rr_training t = rr_training_create(&alone, &sample, &(rr_request){});
        rr_stream stream = rr_stream_open(4, k);
        rr_trunk trunk =
            random_trunk(&stream, INPUTS, hidden, kind == 1 ? 30 : 6,
                         kind == 1 && hidden > 1 ? 0.05 : 0.6, kind == 1 ? 0.02 : 0.2, 0);
        rr_embedding embedding = rr_trunk_embed(&t, &trunk, &classes[kind], NAN);
        rr_error err;
        if (rr_network_check(&embedding.network, &classes[kind], &err) != RR_OK)
            fail_msg("case %d: %s", (int)k, err.text);
        assert_same_function(&t, &sample, &trunk, &embedding.network, -INFINITY);

        rr_class smaller = classes[kind];
        smaller.sparsity = embedding.nonzeros - 1;
        const rr_embedding refused = rr_trunk_embed(&t, &trunk, &smaller, NAN);
        assert_int_equal(refused.network.depth, 0);
        assert_true(refused.binding & RR_BINDS_SPARSITY);
        rr_network_free(&embedding.network);
        rr_trunk_free(&trunk);
        rr_training_free(&t);
        free_sample(&sample);
    }
}

static void a_floor_saves_non_zeros_and_changes_nothing_above_it(void **) {
    const rr_sample sample = random_sample(&alone, INPUTS, ROWS, 100);
    rr_training t = rr_training_create(&alone, &sample, &(rr_request){});
    t.y.centre = 0; /* So that the floor is reached. */
    for (uint64_t k = 0; k < 8; k++) {
        rr_stream stream = rr_stream_open(8, k);
        rr_trunk trunk = random_trunk(&stream, INPUTS, (int)(k % 3), 5, 0.6, 0.2, 0);
        rr_class limits = {100, 20, 1e4, NAN};
        rr_embedding exact = rr_trunk_embed(&t, &trunk, &limits, NAN);
        limits.sparsity = exact.nonzeros - 10;
        const double floor = -0.7 * (double)k;
        rr_embedding floored = rr_trunk_embed(&t, &trunk, &limits, floor);
        rr_error err;
        assert_int_equal(rr_network_check(&floored.network, &limits, &err), RR_OK);
        assert_same_function(&t, &sample, &trunk, &floored.network, floor);
        rr_network_free(&exact.network);
        rr_network_free(&floored.network);
        rr_trunk_free(&trunk);
    }
    rr_training_free(&t);
    free_sample(&sample);
}

static void sharpening_stays_near_its_tolerance(void **) {
    const rr_sample sample = random_sample(&alone, INPUTS, ROWS, 1);
    rr_training t = rr_training_create(&alone, &sample, &(rr_request){});
    for (uint64_t k = 0; k < 18; k++) {
        rr_stream stream = rr_stream_open(5, k);
        rr_trunk rounded =
            random_trunk(&stream, INPUTS, 1 + (int)(k % 3), 6, 0.7, 0.2, k % 2 ? 0.7f : 4);
        rr_bend *bends = rr_trunk_bends(&t, &rounded);
        const double tolerance = pow(100, -2.5 - (double)(int)(k / 6));
        rr_trunk sharp = rr_trunk_sharpen(&rounded, bends, tolerance);
        double *before = in_double(&rounded), *after = in_double(&sharp), error = 0;
        for (size_t i = 0; i < ROWS; i++)
            error += pow(plain_output(&t, &rounded.graph, before, sample.x + i * INPUTS) -
                             plain_output(&t, &sharp.graph, after, sample.x + i * INPUTS),
                         2) /
                     ROWS;
        assert_true(sharp.graph.rounding == 0);
        assert_near(log(error / tolerance), 0, log(4));
        free(before);
        free(after);
        free(bends);
        rr_trunk_free(&rounded);
        rr_trunk_free(&sharp);
    }
    rr_training_free(&t);
    free_sample(&sample);
}

static void a_mean_of_trunks_is_the_mean_of_their_outputs(void **) {
    const rr_sample sample = random_sample(&alone, INPUTS, ROWS, 1);
    rr_training t = rr_training_create(&alone, &sample, &(rr_request){});
    rr_stream stream = rr_stream_open(6, 0);
    const rr_trunk parts[2] = {random_trunk(&stream, INPUTS, 1, 5, 0.3, 0.5, 0),
                               random_trunk(&stream, INPUTS, 3, 5, 0.3, 0.5, 0)};
    rr_trunk trunks[3] = {parts[0], parts[1], rr_trunk_mean(parts, (double[]){1, 3}, 2)};
    double *value[3];
    for (int k = 0; k < 3; k++) value[k] = in_double(&trunks[k]);
    for (size_t i = 0; i < ROWS; i++) {
        double out[3];
        for (int k = 0; k < 3; k++)
            out[k] = plain_output(&t, &trunks[k].graph, value[k], sample.x + i * INPUTS);
        assert_near(out[2], 0.25 * out[0] + 0.75 * out[1], 1e-6);
    }
    for (int k = 0; k < 3; k++) {
        free(value[k]);
        rr_trunk_free(&trunks[k]);
    }
    rr_training_free(&t);
    free_sample(&sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_embedding_is_exact_and_in_the_class),
        cmocka_unit_test(a_floor_saves_non_zeros_and_changes_nothing_above_it),
        cmocka_unit_test(sharpening_stays_near_its_tolerance),
        cmocka_unit_test(a_mean_of_trunks_is_the_mean_of_their_outputs)};
    return run_with_each_kernel_build(tests, RR_COUNT(tests));
}
