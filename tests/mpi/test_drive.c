/* The driver with made-up fits. MPI runs without threads here, so rank 0 serves the queue by hand;
 * the command-line tests cover the thread. */
#include "groups.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "sweep/drive.h"

enum { CONFIGS = 6, REPLICATES = 11, FITS = CONFIGS * REPLICATES };

static rr_demand demands[CONFIGS];
static double times_run[FITS];

static size_t entries_of(size_t fit) {
    return fit % 5 == 0 ? 0 : 1 + fit * fit % 97;
}

static bool fails(size_t fit) {
    return fit % 13 == 4;
}

static rr_status pretend(const void *, const rr_task *task, rr_fit_row *row, rr_network *network,
                         rr_error *err) {
    times_run[task->fit] += task->group->rank == 0;
    row->risk = rr_group_total(task->group, (double)task->fit);
    if (fails(task->fit)) {
        row->failure = RR_FAILURE_ESTIMATOR;
        return RR_FAIL(err, RR_FAILED, "fit %zu is unlucky", task->fit);
    }
    row->nonzeros = (int64_t)entries_of(task->fit);
    if (!row->nonzeros) return RR_OK;
    row->depth = 1;
    *network = rr_network_create(100, 1);
    for (int j = 0; j < row->nonzeros; j++)
        rr_network_add(network, 0, 0, j, 1 / (double)(task->fit + 1));
    return RR_OK;
}

static rr_status describe(const void *, rr_contents *contents, rr_error *) {
    *contents = rr_contents_create(RR_SWEEP_FILE, 1, CONFIGS);
    contents->root.replicates = contents->root.keep_networks = REPLICATES;
    contents->curves[0].d = 100;
    for (int i = 0; i < CONFIGS; i++) contents->configs[i].n = 10 + i;
    return RR_OK;
}

static rr_status check_fit(void *file, size_t fit, const rr_fit_row *row, rr_error *err) {
    const int ranks = demands[fit / REPLICATES].ranks;
    assert_int_equal(row->status, fails(fit) ? RR_FIT_FAILED : RR_FIT_DONE);
    assert_int_equal(row->ranks, ranks);
    assert_near(times_run[fit], 1, 0);
    if (fails(fit)) {
        char reason[RR_REASON_BYTES], expected[RR_REASON_BYTES];
        snprintf(expected, sizeof expected, "fit %zu is unlucky", fit);
        RR_CHECK(rr_file_read_reason(file, fit, reason, err));
        assert_string_equal(reason, expected);
        return RR_OK;
    }
    rr_network net;
    bool intact;
    assert_int_equal(rr_file_read_network(file, fit, row, &net, &intact, err), RR_OK);
    assert_true(intact);
    assert_near(row->risk, (double)fit * ranks, 0);
    assert_int_equal(net.count, entries_of(fit));
    for (size_t i = 0; i < net.count; i++)
        assert_near(net.entries[i].value, 1 / (double)(fit + 1), 0);
    rr_network_free(&net);
    return RR_OK;
}

static void runs_each_fit_once_in_mixed_groups_while_the_pool_grows(void **) {
    const rr_group *world = &group_under_test;
    char directory[] = "/tmp/relurate-test-XXXXXX";
    if (world->rank == 0) assert_non_null(mkdtemp(directory));
    rr_group_broadcast(world, directory, sizeof directory);
    char *path = rr_format("%s/out.h5", directory);
    for (int i = 0; i < CONFIGS; i++)
        demands[i] = (rr_demand){1 + i, RR_MIN(1 + i % 3, world->size)};
    memset(times_run, 0, sizeof times_run);

    const rr_job job = {.file = {.path = path, .shards = 1, .room = 50, .describe = describe},
                        .workload = {CONFIGS, REPLICATES, demands},
                        .work = pretend};
    rr_error err;
    size_t failed;
    for (int run = 0; run < 2; run++) {
        if (rr_drive(world, &job, &failed, &err) != RR_OK) fail_msg("%s", err.text);
        assert_int_equal(failed, 5);
    }
    rr_group_sum(world, times_run, FITS);
    if (world->rank == 0) {
        rr_file *file;
        assert_int_equal(rr_file_open(path, &file, &err), RR_OK);
        assert_int_equal(rr_file_each_fit(file, check_fit, file, &err), RR_OK);
        rr_file_close(file);
        assert_int_equal(unlink(path), 0);
        assert_int_equal(rmdir(directory), 0);
    }
    free(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_each_fit_once_in_mixed_groups_while_the_pool_grows),
    };
    return run_in_groups(tests, RR_COUNT(tests));
}
