#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sweep/checkpoint.h"

enum { KEY = 5, FIT = 12, RANKS = 2 };
static const char STATE[] = "the state of a fit", FILE_NAME[] = "out.h5.checkpoints/12.state";

/* As a later job would. */
static bool loads(uint64_t key, size_t fit, int ranks) {
    rr_checkpoints *checkpoints = rr_checkpoints_open(&RR_ALONE, "out.h5", key);
    size_t size;
    char *state = rr_checkpoint_load(checkpoints, fit, ranks, &size);
    const bool loaded = state != nullptr;
    if (loaded) {
        assert_int_equal(size, sizeof STATE);
        assert_string_equal(state, STATE);
    }
    free(state);
    rr_checkpoints_close(checkpoints);
    return loaded;
}

static int save_twice(void **) {
    rr_error err;
    rr_checkpoints *checkpoints = rr_checkpoints_open(&RR_ALONE, "out.h5", KEY);
    const bool saved = !rr_checkpoint_save(checkpoints, FIT, RANKS, "older", 5, &err) &&
                       !rr_checkpoint_save(checkpoints, FIT, RANKS, STATE, sizeof STATE, &err);
    rr_checkpoints_close(checkpoints);
    return !saved;
}

static int leave_nothing(void **) {
    rr_checkpoints_remove("out.h5");
    return access("out.h5.checkpoints", F_OK) == 0;
}

static void serves_only_the_fit_that_saved_it(void **) {
    assert_true(loads(KEY, FIT, RANKS));
    assert_false(loads(KEY + 1, FIT, RANKS));
    assert_false(loads(KEY, FIT, RANKS + 1));
    assert_int_equal(rename(FILE_NAME, "out.h5.checkpoints/13.state"), 0);
    assert_false(loads(KEY, FIT + 1, RANKS));
}

static FILE *open_file(const char *name, const char *mode) {
    FILE *file = fopen(name, mode);
    assert_non_null(file);
    if (!file) unreachable();
    return file;
}

static void ignores_a_changed_or_shortened_file(void **) {
    FILE *file = open_file(FILE_NAME, "r+b");
    fputc('T', file);
    fclose(file);
    assert_false(loads(KEY, FIT, RANKS));
    assert_int_equal(save_twice(nullptr), 0);
    for (off_t size = sizeof STATE + 7; size >= 0; size--) {
        assert_int_equal(truncate(FILE_NAME, size), 0);
        assert_false(loads(KEY, FIT, RANKS));
    }
}

static void survives_a_save_that_was_cut_off(void **) {
    FILE *file = open_file("out.h5.checkpoints/12.state.tmp", "wb");
    fputs("half of a new", file);
    fclose(file);
    assert_true(loads(KEY, FIT, RANKS));
}

int main(void) {
    char directory[] = "/tmp/relurate-test-XXXXXX";
    if (!mkdtemp(directory) || chdir(directory) != 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(serves_only_the_fit_that_saved_it, save_twice,
                                        leave_nothing),
        cmocka_unit_test_setup_teardown(ignores_a_changed_or_shortened_file, save_twice,
                                        leave_nothing),
        cmocka_unit_test_setup_teardown(survives_a_save_that_was_cut_off, save_twice,
                                        leave_nothing),
    };
    const int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    return rmdir(directory) != 0 || failed;
}
