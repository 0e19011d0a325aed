#include "check.h"

#include <signal.h>

#include "base/memory.h"
#include "sweep/stop.h"

static void reads_times_as_people_and_slurm_write_them(void **) {
    static const struct {
        const char *text;
        double seconds;
    } good[] = {
        {"90", 90},        {"0.5", 0.5},     {"1e3", 1000},         {"45s", 45},     {"15m", 900},
        {"15 min", 900},   {"1.5H", 5400},   {"2d", 172800},        {"1h30m", 5400}, {"02:30", 150},
        {"1:30:08", 5408}, {"1-12", 129600}, {"2-00:01:09", 172869}};
    for (size_t i = 0; i < RR_COUNT(good); i++)
        assert_near(rr_parse_duration(good[i].text), good[i].seconds, 0);
    static const char *const bad[] = {"",        "soon", "-5", "5x",  "1,5",
                                      "1:2:3:4", "h",    "#",  "inf", "1 2"};
    for (size_t i = 0; i < RR_COUNT(bad); i++) assert_true(isnan(rr_parse_duration(bad[i])));
}

static void names_what_asked_for_the_stop(void **) {
    rr_error err;
    assert_int_equal(rr_stop_arm("1d", &err), RR_OK);
    assert_int_equal(rr_stop_wanted(), RR_STOP_NONE);
    assert_int_equal(rr_stop_arm("0", &err), RR_OK);
    assert_int_equal(rr_stop_wanted(), RR_STOP_TIME_LIMIT);
    assert_int_equal(raise(SIGUSR1), 0);
    assert_string_equal(rr_stop_name(rr_stop_wanted()), "SIGUSR1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_times_as_people_and_slurm_write_them),
        cmocka_unit_test(names_what_asked_for_the_stop),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
