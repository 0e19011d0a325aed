/* The guard as the library uses it: a reading that goes wrong must not end the caller. */
#include <signal.h>

#include "check.h"
#include "store/guard.h"

static void count(void *calls) {
    ++*(int *)calls;
}

static void crash(void *calls) {
    count(calls);
    raise(SIGSEGV);
}

static void spin(void *calls) {
    for (volatile int *forever = calls;;) *forever = 1;
}

static void test_a_sound_reading_happens_once(void **) {
    int calls = 0;
    assert_true(rr_guard_read("file", count, &calls));
    assert_int_equal(calls, 1);
}

static void test_a_crash_and_an_endless_loop_are_refused(void **) {
    int calls = 0;
    assert_false(rr_guard_read("file", crash, &calls));
    assert_false(rr_guard_read("file", spin, &calls));
    assert_int_equal(calls, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_sound_reading_happens_once),
        cmocka_unit_test(test_a_crash_and_an_endless_loop_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
