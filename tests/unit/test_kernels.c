#include "trunks.h"

enum { INPUTS = 9, ROWS = 301 };

static const rr_group alone = RR_ALONE;

static double plain_rss(const rr_training *t, const rr_sample *sample, const rr_graph *graph,
                        const double *value, size_t first, size_t count) {
    double rss = 0;
    for (size_t k = 0; k < count; k++) {
        const size_t i = (first + k) % ROWS;
        const double y = (sample->y[i] - t->y.centre) / t->y.spread;
        rss += pow(y - plain_output(t, graph, value, sample->x + i * INPUTS), 2);
    }
    return rss;
}

static void check_gradient(const rr_training *t, const rr_sample *sample, const rr_trunk *trunk,
                           size_t first, size_t count) {
    const int size = rr_trunk_size(trunk);
    double *value = in_double(trunk);
    float *gradient = rr_parameter_array((size_t)size);
    rr_pass *pass = rr_pass_create(&trunk->graph, count);
    rr_training_pass(t, pass, trunk, 0, count, gradient); /* Must leave nothing behind. */
    assert_relative(rr_training_pass(t, pass, trunk, first, count, gradient),
                    plain_rss(t, sample, &trunk->graph, value, first, count), 1e-5);
    for (int i = 0; i < size; i++) {
        const double step = 1e-7;
        value[i] += step;
        const double above = plain_rss(t, sample, &trunk->graph, value, first, count);
        value[i] -= 2 * step;
        const double below = plain_rss(t, sample, &trunk->graph, value, first, count);
        value[i] += step;
        assert_near(gradient[i], (above - below) / (4 * step), 2e-5 * (double)count);
    }
    rr_pass_destroy(pass);
    free(gradient);
    free(value);
}

/* Sparse, full and mixed layers; every tile size; ragged and wrapping batches. */
static void gradients_match_finite_differences(void **) {
    const rr_sample sample = random_sample(&alone, INPUTS, ROWS, 1);
    rr_training t = rr_training_create(&alone, &sample, &(rr_request){});
    const size_t batches[] = {1, 13, 31, 70, 150};
    for (uint64_t k = 0; k < 20; k++) {
        rr_stream stream = rr_stream_open(1, k);
        rr_trunk trunk = random_trunk(&stream, INPUTS, (int)(k % 4), 6 + (int)(k % 3),
                                      k % 3 ? 1 : 0.4, k % 3 == 1 ? 0 : 0.02, k < 10 ? 0 : 0.6f);
        check_gradient(&t, &sample, &trunk, ROWS - 20, batches[k % 5]);
        rr_trunk_free(&trunk);
    }
    rr_training_free(&t);
    free_sample(&sample);
}

static void sensitivities_match_finite_differences(void **) {
    const rr_sample sample = random_sample(&alone, INPUTS, ROWS, 1);
    rr_training t = rr_training_create(&alone, &sample, &(rr_request){});
    rr_stream stream = rr_stream_open(2, 0);
    rr_trunk trunk = random_trunk(&stream, INPUTS, 3, 7, 1, 0, 0.5f);
    const rr_graph *graph = &trunk.graph;
    const size_t stride = 384;
    float *sensitivity = RR_NEW(float, rr_graph_nodes(graph) * stride);
    rr_pass *pass = rr_pass_create(graph, ROWS);
    rr_pass_run(pass, trunk.value, &t.share, 0, ROWS,
                &(rr_pass_output){.stride = stride, .sensitivity = sensitivity});
    double *value = in_double(&trunk);
    for (int node = INPUTS; node < rr_graph_nodes(graph); node++)
        for (size_t i = 0; i < ROWS; i += 25) {
            const double at = plain_output(&t, graph, value, sample.x + i * INPUTS);
            value[rr_graph_bias(graph, node)] += 1e-7;
            const double beside = plain_output(&t, graph, value, sample.x + i * INPUTS);
            value[rr_graph_bias(graph, node)] -= 1e-7;
            assert_near(sensitivity[node * stride + i], (beside - at) / 1e-7, 1e-5);
        }
    free(value);
    free(sensitivity);
    rr_pass_destroy(pass);
    rr_trunk_free(&trunk);
    rr_training_free(&t);
    free_sample(&sample);
}

static void the_update_is_proximal_adam(void **) {
    enum { COUNT = 37, ARRAYS = 6 };
    float *arrays[ARRAYS], before[ARRAYS][COUNT];
    rr_stream stream = rr_stream_open(3, 0);
    for (int a = 0; a < ARRAYS; a++) {
        arrays[a] = rr_parameter_array(COUNT);
        for (int i = 0; i < COUNT; i++)
            before[a][i] = arrays[a][i] =
                (float)(a < 3 ? rr_random_normal(&stream) : rr_random_uniform(&stream));
    }
    rr_adam_update(
        &(rr_adam){COUNT, arrays[0], arrays[1], arrays[2], arrays[3], arrays[4], arrays[5]},
        &(rr_adam_step){0.5f, 0.1f, 2, 0.4f, 0.01f, 1});
    for (int i = 0; i < COUNT; i++) {
        const double g = 0.5 * before[1][i], m = 0.9 * before[2][i] + 0.1 * g;
        const double v = 0.99 * before[3][i] + 0.01 * g * g,
                     w = before[0][i] - 0.1 * m / sqrt(2 * v);
        const double shrunk =
            copysign(fmax(fabs(w) - 0.4 * before[4][i], 0), w) - 0.01 * before[4][i] * w;
        assert_near(arrays[0][i], fmin(1, fmax(-1, shrunk)), 1e-5);
        assert_near(arrays[2][i], m, 1e-6);
        assert_near(arrays[3][i], v, 1e-6);
        assert_near(arrays[5][i], before[5][i] + arrays[0][i], 1e-6);
    }
    for (int a = 0; a < ARRAYS; a++) free(arrays[a]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gradients_match_finite_differences),
                                       cmocka_unit_test(sensitivities_match_finite_differences),
                                       cmocka_unit_test(the_update_is_proximal_adam)};
    return run_with_each_kernel_build(tests, RR_COUNT(tests));
}
