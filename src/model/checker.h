/* What the parts of rr_problem_check share. */
#ifndef RR_MODEL_CHECKER_H
#define RR_MODEL_CHECKER_H

#include "model/formula.h"
#include "model/model.h"

typedef struct {
    const rr_problem *problem;
    double largest_n;
    rr_facts *facts; /* Filled part by part. */
    rr_fault *fault; /* A part sets its layer and item while it looks at one. */
    rr_error *err;
} rr_checker;

#define RR_REFUSE(checker, faulty_key, ...)                                                        \
    ((checker)->fault->key = (faulty_key), RR_FAIL((checker)->err, RR_BAD_INPUT, __VA_ARGS__))
/* For values that a grid may bring together. */
#define RR_CLASH(checker, ...)                                                                     \
    ((checker)->fault->impossible = true, RR_REFUSE(checker, __VA_ARGS__))

/* Beyond these, squares leave the range of a double. */
constexpr double RR_HUGE = 1e100;
constexpr double RR_TINY = 1e-100;

/* Refuses a value outside [low, high], and NaN. */
rr_status rr_check_range(const rr_checker *c, const char *key, double value, double low,
                         double high);
rr_status rr_check_interval(const rr_checker *c, const char *key, rr_interval interval);
/* rr_formula_compile for the formula under `key`, with the fault and its message set. */
rr_status rr_check_formula(const rr_checker *c, const char *key, const char *text, int inputs,
                           rr_formula *formula);
/* Refuses a value of the formula, at its current point, that is not finite or not in `allowed`;
 * `otherwise` says what the latter means. */
rr_status rr_check_result(const rr_checker *c, const char *key, const rr_formula *formula,
                          double value, rr_interval allowed, const char *otherwise);

#endif
