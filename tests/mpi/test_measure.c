#include "groups.h"

#include "base/memory.h"
#include "sweep/measure.h"

enum { INPUTS = 6, POINTS = 70001 };

/* The network is min(x2, 3/4) and f0 is x5, so the moments of the loss are known. */
static void matches_the_integrals_with_the_same_bits_on_any_group(void **) {
    rr_problem problem = rr_problem_default();
    problem.target.formula = "x5";
    problem.target.d = INPUTS;
    rr_facts facts;
    rr_fault fault;
    rr_error err;
    assert_int_equal(rr_problem_check(&problem, 100, &facts, &fault, &err), RR_OK);
    const rr_test test = {rr_model_create(&problem, &facts, 1, 0, 100), INPUTS, POINTS,
                          .constant = 0.5, .noisy = true};
    rr_network net = rr_network_create(INPUTS, 1);
    rr_network_add(&net, 0, 0, 1, 1);

    rr_risk risk, alone;
    assert_int_equal(rr_measure_network(&group_under_test, &test, &net, 0.75, &risk, &err), RR_OK);
    assert_int_equal(rr_measure_network(&RR_ALONE, &test, &net, 0.75, &alone, &err), RR_OK);
    assert_memory_equal(&risk, &alone, sizeof risk);

    /* E (c - U)^k = (c^(k+1) + (1-c)^(k+1)) / (k+1) for even k; average it over c = min(U, 3/4). */
    const double second =
        (pow(0.75, 4) + 1 - pow(0.25, 4)) / 12 + (pow(0.75, 3) + pow(0.25, 3)) / 12;
    const double fourth =
        (pow(0.75, 6) + 1 - pow(0.25, 6)) / 30 + (pow(0.75, 5) + pow(0.25, 5)) / 20;
    const double se = sqrt((fourth - second * second) / POINTS);
    assert_near(risk.risk, second, 4 * se);
    assert_relative(risk.risk_se, se, 0.02);
    assert_near(risk.constant_risk, 1.0 / 12, 0.0012);
    assert_near(risk.noisy_mse, 1 + second, 0.025);
    assert_near(risk.clipped_share, 0.25, 0.007);
    rr_network_free(&net);
    rr_model_destroy(test.model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_integrals_with_the_same_bits_on_any_group),
    };
    return run_in_groups(tests, RR_COUNT(tests));
}
