
#include "estimate/search/refine.h"
#include "groups.h"
#include "trunks.h"

static const rr_group alone = RR_ALONE;

static void gradients_agree_across_group_sizes(void **) {
    const rr_group *groups[2] = {&alone, &group_under_test};
    const size_t cases[][3] = {{1001, 970, 128}, {1001, 0, 1001}, {2, 1, 2}}; /* n, first, count */
    for (size_t k = 0; k < RR_COUNT(cases); k++) {
        rr_stream stream = rr_stream_open(1, k);
        rr_trunk trunk = random_trunk(&stream, 5, 3, 8, 0.5, 0.1, 0);
        float *gradient[2];
        double rss[2];
        for (int g = 0; g < 2; g++) {
            const rr_sample sample = random_sample(groups[g], 5, cases[k][0], 1);
            rr_training t = rr_training_create(groups[g], &sample, &(rr_request){});
            rr_pass *pass = rr_pass_create(&trunk.graph, cases[k][2]);
            gradient[g] = rr_parameter_array((size_t)rr_trunk_size(&trunk));
            rss[g] = rr_training_pass(&t, pass, &trunk, cases[k][1], cases[k][2], gradient[g]);
            rr_pass_destroy(pass);
            rr_training_free(&t);
            free_sample(&sample);
        }
        assert_relative(rss[1], rss[0], 1e-5);
        for (int i = 0; i < rr_trunk_size(&trunk); i++)
            assert_near(gradient[1][i], gradient[0][i], 1e-6 * (double)cases[k][2]);
        free(gradient[0]);
        free(gradient[1]);
        rr_trunk_free(&trunk);
    }
}

/* The first rank alone takes the reference step, while the others wait. */
static void a_large_gauss_newton_step_agrees_across_group_sizes(void **) {
    static double reference[4000], reference_rss;
    const rr_group world = rr_group_of(MPI_COMM_WORLD), *group = &group_under_test;
    if (world.rank < group->size) {
        const rr_sample sample = random_sample(group, 6, 4000, 1);
        rr_training t = rr_training_create(group, &sample, &(rr_request){});
        rr_stream stream = rr_stream_open(2, 0);
        rr_search s = rr_search_begin(&t, random_trunk(&stream, 6, 3, 38, 1, 0, 0.7f), 1e15);
        double *before = in_double(&s.trunk), length = 0, difference = 0;
        const double start_rss = s.at.rss;
        assert_in_range(rr_trunk_size(&s.trunk), 3001, RR_COUNT(reference));
        s.at.damping = 1;
        rr_polish(&s, 1);
        assert_true(s.at.rss < 0.9 * start_rss);
        for (int i = 0; i < rr_trunk_size(&s.trunk); i++) {
            const double step = s.trunk.value[i] - before[i];
            if (group->size == 1) reference[i] = step;
            length += step * step;
            difference += pow(step - reference[i], 2);
        }
        if (group->size == 1) reference_rss = s.at.rss;
        if (world.rank == 0) {
            assert_near(sqrt(difference / length), 0, 1e-3);
            assert_relative(s.at.rss, reference_rss, 1e-3);
        }
        free(before);
        rr_trunk_free(&s.trunk);
        rr_training_free(&t);
        free_sample(&sample);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

typedef struct {
    int polls, period;
    void *saved;
    size_t size;
} interrupter;

static rr_verdict stop_now_and_then(void *context) {
    interrupter *i = context;
    return ++i->polls % i->period ? RR_GO_ON : RR_SAVE_AND_STOP;
}

static void keep_state(void *context, const void *bytes, size_t size) {
    interrupter *i = context;
    free(i->saved);
    i->saved = rr_copy(bytes, size, 1);
    i->size = size;
}

static void an_interrupted_fit_equals_an_unbroken_one(void **) {
    const rr_group *group = &group_under_test;
    const rr_request requests[] = {
        {.method = {.estimator = RR_SPARSE, .effort = RR_DEFAULT}, .limits = {30, 100, 2000, NAN}},
        {.method = {.estimator = RR_ERM}, .limits = {30, 100, 90, NAN}},
        {.method = {.estimator = RR_SPARSE}, .limits = {3, 4, 25, NAN}}};
    /* Larger groups add nothing here, and crawl on few cores. */
    if (group->size > 2 || rr_group_of(MPI_COMM_WORLD).rank >= group->size) return;
    const rr_sample sample = random_sample(group, 3, 150, 1);
    for (size_t k = 0; k < (group->size == 1 ? RR_COUNT(requests) : 1); k++) {
        rr_request request = requests[k];
        rr_fit whole, pieced = {};
        rr_error err;
        assert_int_equal(rr_fit_sample(group, &sample, &request, &whole, &err), RR_OK);
        interrupter i = {.period = 7};
        int runs = 0;
        for (rr_status status = RR_STOPPED; status != RR_OK; runs++) {
            assert_int_equal(status, RR_STOPPED);
            rr_fit_free(&pieced);
            request.watch = &(rr_watch){&i, stop_now_and_then, keep_state, i.saved, i.size};
            status = rr_fit_sample(group, &sample, &request, &pieced, &err);
        }
        assert_true(runs > 5);
        assert_int_equal(pieced.network.count, whole.network.count);
        for (size_t e = 0; e < whole.network.count; e++)
            assert_true(pieced.network.entries[e].value == whole.network.entries[e].value);
        free(i.saved);
        rr_fit_free(&whole);
        rr_fit_free(&pieced);
    }
    free_sample(&sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_agree_across_group_sizes),
        cmocka_unit_test(a_large_gauss_newton_step_agrees_across_group_sizes),
        cmocka_unit_test(an_interrupted_fit_equals_an_unbroken_one)};
    return run_in_groups(tests, RR_COUNT(tests));
}
