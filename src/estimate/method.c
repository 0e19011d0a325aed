#include "estimate/method.h"

#include <math.h>

#include "theory/rates.h"

const char *const rr_estimator_names[RR_ESTIMATOR_COUNT + 1] = {
    "sparse", "erm", "oracle", "dense", "constant", "linear", "knn", "kernel"};
const char *const rr_effort_names[RR_EFFORT_COUNT + 1] = {"fast", "default", "thorough"};

enum {
    LEAST_DEPTH = 12,
    LEAST_WIDTH = 32,
    SPARE_DEPTH = 64,     /* Each layer doubles the reach in y. */
    ALLOWANCE = 64,       /* Non-zeros for the embedding, per component of the declared class. */
    KINK_ALLOWANCE = 256, /* And for the kinks that stand in for rounded units. */
    COMMITTEE_SIZE = 4    /* What `thorough` multiplies s by. */
};

bool rr_estimator_in_class(rr_estimator estimator) {
    return estimator == RR_SPARSE || estimator == RR_ERM || estimator == RR_ORACLE;
}

static double choose(rr_limit limit, bool declared, double theory, double automatic) {
    if (limit.rule == RR_RULE_NUMBER) return limit.number;
    return limit.rule == RR_RULE_THEORY && declared ? theory : automatic;
}

rr_class rr_method_class(const rr_method *method, const rr_composition *declared, double bound,
                         double n, int d) {
    if (!rr_estimator_in_class(method->estimator)) return (rr_class){NAN, NAN, NAN, NAN};
    const bool known = declared->layers > 0, literal = method->estimator == RR_ERM;
    double components = 1;
    for (int i = 1; i < declared->layers; i++) components += declared->d[i];
    const double members = method->effort == RR_THOROUGH && !literal ? COMMITTEE_SIZE : 1;
    const double depth = fmax(ceil(2 * log2(n)) + 4, LEAST_DEPTH), width = fmax(n, LEAST_WIDTH);
    /* Theorem 4.15 asks for s of order n rate log n. */
    const double theory = ceil((literal ? 1 : 4) * n * rr_composition_rate(declared, n) * log(n)) +
                          ALLOWANCE * components + (literal ? 0 : KINK_ALLOWANCE);
    const double automatic = literal ? ceil(sqrt(n) * log(n) / 2) + ALLOWANCE
                                     : ceil(20 * sqrt(n) * log(n)) + 1000 + 8.0 * d;
    return (rr_class){
        .depth = choose(method->depth, known, depth, depth + SPARE_DEPTH),
        .width = choose(method->width, known, width, width),
        .sparsity = choose(method->sparsity, known, members * theory, members * automatic),
        .clip = choose(method->clip, isfinite(bound), bound, NAN),
    };
}
