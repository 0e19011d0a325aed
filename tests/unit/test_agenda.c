#include "check.h"

#include "base/memory.h"
#include "base/random.h"
#include "sweep/agenda.h"

enum { CONFIGS = 23, REPLICATES = 37, FITS = CONFIGS * REPLICATES, RANKS = 8 };

static rr_grant grant;

/* Takes every fit for one group size, as a group whose fits take just what was forecast. */
static void drain(rr_agenda *agenda, const rr_demand *demands, int ranks, int *handed) {
    rr_check_in report = {.ranks = ranks};
    double previous = INFINITY;
    do {
        rr_agenda_answer(agenda, &report, &grant);
        report = (rr_check_in){.ranks = ranks, .done = grant.count};
        for (size_t i = 0; i < grant.count; i++) {
            const rr_demand *demand = &demands[grant.fits[i] / REPLICATES];
            assert_int_equal(demand->ranks, ranks);
            assert_true(demand->seconds <= previous);
            previous = demand->seconds;
            report.forecast = report.seconds += demand->seconds;
            handed[grant.fits[i]]++;
        }
        assert_true(grant.count <= 1 || report.seconds / ranks <= rr_batch_seconds(RANKS));
    } while (grant.count);
}

static void hands_out_each_wanted_fit_once_dearest_first(void **) {
    for (uint64_t seed = 0; seed < 50; seed++) {
        rr_stream random = rr_stream_open(seed, 0);
        rr_demand demands[CONFIGS];
        bool wanted[FITS];
        int handed[FITS] = {};
        for (int i = 0; i < CONFIGS; i++)
            demands[i] = (rr_demand){exp(-9 * rr_random_uniform(&random)),
                                     1 + (int)rr_random_below(&random, 3)};
        size_t count = 0;
        for (int i = 0; i < FITS; i++) count += wanted[i] = rr_random_below(&random, 4) > 0;
        const rr_workload workload = {CONFIGS, REPLICATES, demands};
        rr_agenda *agenda = rr_agenda_create(&workload, wanted, RANKS, 0, 0);
        for (int size = RANKS + 1; (size = rr_workload_next_size(&workload, size));)
            drain(agenda, demands, size, handed);

        for (int i = 0; i < FITS; i++) assert_int_equal(handed[i], wanted[i]);
        const rr_tally tally = rr_agenda_tally(agenda);
        assert_int_equal(tally.done, count);
        assert_relative(tally.forecast_done, tally.forecast_total, 1e-12);
        rr_agenda_destroy(agenda);
    }
}

static rr_agenda *uniform_agenda(int64_t pool_used, int64_t pool_size) {
    static const rr_demand demand = {0.001, 1};
    static const rr_workload workload = {1, FITS, &demand};
    static bool wanted[FITS];
    for (int i = 0; i < FITS; i++) wanted[i] = true;
    return rr_agenda_create(&workload, wanted, 2, pool_used, pool_size);
}

static void sizes_batches_by_the_measured_pace(void **) {
    rr_agenda *agenda = uniform_agenda(0, 0);
    rr_agenda_answer(agenda, &(rr_check_in){.ranks = 1}, &grant);
    assert_int_equal(grant.count, 1);
    rr_check_in report = {.ranks = 1, .done = 1, .forecast = 0.001, .seconds = 0.012};
    rr_agenda_answer(agenda, &report, &grant);
    assert_int_equal(grant.count, 41);
    /* Fits that cost nothing are still left for the other group. */
    report.seconds = 1e-9;
    rr_agenda_answer(agenda, &report, &grant);
    assert_in_range(grant.count, FITS / 5, FITS / 4);
    rr_agenda_destroy(agenda);
}

static void a_larger_job_does_not_ask_more_often(void **) {
    for (int ranks = 1; ranks <= 10000; ranks++)
        assert_true(ranks / rr_batch_seconds(ranks) < 1001);
}

static void grants_the_pool_in_turn_and_halts_when_it_is_full(void **) {
    rr_agenda *agenda = uniform_agenda(100, 200);
    rr_agenda_answer(agenda, &(rr_check_in){.entries = 60}, &grant);
    assert_true(grant.offset == 100 && !grant.halt && grant.count == 0);
    rr_agenda_answer(agenda, &(rr_check_in){.ranks = 1, .entries = 41}, &grant);
    assert_true(grant.offset == RR_POOL_FULL && grant.halt && grant.count == 0);
    rr_agenda_answer(agenda, &(rr_check_in){.ranks = 1, .entries = 40}, &grant);
    assert_true(grant.offset == 160 && grant.halt && grant.count == 0);
    rr_agenda_destroy(agenda);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hands_out_each_wanted_fit_once_dearest_first),
        cmocka_unit_test(sizes_batches_by_the_measured_pace),
        cmocka_unit_test(a_larger_job_does_not_ask_more_often),
        cmocka_unit_test(grants_the_pool_in_turn_and_halts_when_it_is_full),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
