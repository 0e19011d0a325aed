/* Problems and their models, for the tests of src/model. */
#ifndef RR_TESTS_PROBLEMS_H
#define RR_TESTS_PROBLEMS_H

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "check.h"
#include "model/model.h"

static inline rr_problem formula_problem(const char *formula, int d) {
    rr_problem problem = rr_problem_default();
    problem.target.formula = formula;
    problem.target.d = d;
    return problem;
}

static inline rr_problem family_problem(rr_family family, int q, int d, int t, double beta) {
    rr_problem problem = rr_problem_default();
    problem.target.family = family;
    problem.target.q = q;
    problem.target.d = d;
    problem.target.t = t;
    problem.target.beta = beta;
    return problem;
}

static inline rr_facts facts_of(const rr_problem *problem) {
    rr_facts facts;
    rr_fault fault;
    rr_error err;
    if (rr_problem_check(problem, 1000, &facts, &fault, &err) != RR_OK) fail_msg("%s", err.text);
    return facts;
}

/* The problem is refused under this key, with these words in the message. */
static inline rr_fault refusal(const rr_problem *problem, double n, const char *key,
                               const char *words) {
    rr_facts facts;
    rr_fault fault;
    rr_error err = {"accepted"};
    if (rr_problem_check(problem, n, &facts, &fault, &err) != RR_BAD_INPUT ||
        !strstr(err.text, words))
        fail_msg("expected '%s', got: %s", words, err.text);
    assert_string_equal(fault.key, key);
    return fault;
}

typedef struct {
    rr_facts facts;
    size_t count;
    double *x, *y, *f0;
} drawn_rows;

static inline drawn_rows draw_rows(const rr_problem *problem, uint64_t replicate, size_t count) {
    drawn_rows rows = {facts_of(problem), count, nullptr, RR_NEW(double, count),
                       RR_NEW(double, count)};
    rows.x = RR_NEW(double, count *(size_t)rows.facts.inputs);
    rr_model *model = rr_model_create(problem, &rows.facts, 1, replicate, 1000);
    rr_error err;
    assert_int_equal(rr_model_draw(model, &(rr_rows){.stride = 1, .count = count}, rows.x, rows.y,
                                   rows.f0, &err),
                     RR_OK);
    rr_model_destroy(model);
    return rows;
}

static inline void free_rows(drawn_rows *rows) {
    free(rows->x);
    free(rows->y);
    free(rows->f0);
}

#endif
