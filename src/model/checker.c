#include "model/checker.h"

#include <math.h>
#include <stdlib.h>

rr_status rr_check_range(const rr_checker *c, const char *key, double value, double low,
                         double high) {
    if (value >= low && value <= high) return RR_OK;
    if (low == RR_TINY && value <= 0)
        return RR_REFUSE(c, key, "%s must be above 0, not %g", key, value);
    if (high == RR_HUGE && value < low)
        return RR_REFUSE(c, key, "%s must be at least %g, not %g", key, low, value);
    return RR_REFUSE(c, key, "%s must be from %g to %g, not %g", key, low, high, value);
}

rr_status rr_check_interval(const rr_checker *c, const char *key, rr_interval interval) {
    RR_CHECK(rr_check_range(c, key, interval.low, -RR_HUGE, RR_HUGE));
    RR_CHECK(rr_check_range(c, key, interval.high, -RR_HUGE, RR_HUGE));
    if (interval.high - interval.low >= RR_TINY) return RR_OK;
    return RR_REFUSE(c, key, "%s: the low end %g must be below the high end %g", key, interval.low,
                     interval.high);
}

rr_status rr_check_formula(const rr_checker *c, const char *key, const char *text, int inputs,
                           rr_formula *formula) {
    const rr_target *target = &c->problem->target;
    int let;
    if (rr_formula_compile(text, inputs, target, formula, &let, c->err) == RR_OK) return RR_OK;
    if (let < 0) return RR_REFUSE(c, key, "%s: %s", key, c->err->text);
    *c->fault = (rr_fault){.layer = -1, .item = let};
    return RR_REFUSE(c, "let", "let %s: %s", target->let[let].name, c->err->text);
}

rr_status rr_check_result(const rr_checker *c, const char *key, const rr_formula *formula,
                          double value, rr_interval allowed, const char *otherwise) {
    const bool finite = fabs(value) <= RR_HUGE;
    if (finite && value >= allowed.low && value <= allowed.high) return RR_OK;
    char *where = rr_formula_where(formula);
    if (finite)
        rr_error_set(c->err, "%s: the formula is %.6g%s", otherwise, value, where);
    else
        rr_error_set(c->err, "%s is not finite on the design: it is %g%s", key,
                     isnan(value) ? NAN : value, where);
    free(where);
    c->fault->key = key;
    return RR_BAD_INPUT;
}
