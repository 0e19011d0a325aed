/* What a user asks of an estimator, and the class and cost that follow. Everything is Local. */
#ifndef RR_ESTIMATE_METHOD_H
#define RR_ESTIMATE_METHOD_H

#include "theory/classes.h"

/* The values are codes in result files: add at the end. */
typedef enum {
    RR_SPARSE,
    RR_ERM,
    RR_ORACLE,
    RR_DENSE,
    RR_CONSTANT,
    RR_LINEAR,
    RR_KNN,
    RR_KERNEL,
    RR_ESTIMATOR_COUNT
} rr_estimator;
typedef enum { RR_FAST, RR_DEFAULT, RR_THOROUGH, RR_EFFORT_COUNT } rr_effort;

/* Each ends with nullptr. */
extern const char *const rr_estimator_names[RR_ESTIMATOR_COUNT + 1];
extern const char *const rr_effort_names[RR_EFFORT_COUNT + 1];

/* One limit of the class. RR_RULE_THEORY acts as RR_RULE_AUTO where no class is declared. */
typedef struct {
    enum { RR_RULE_THEORY, RR_RULE_AUTO, RR_RULE_NUMBER } rule;
    double number;
} rr_limit;

typedef struct {
    rr_estimator estimator;
    rr_effort effort;
    rr_limit depth, width, sparsity, clip;
    bool measure_gap; /* Also estimate Delta_n of (4.5) from below. */
    double caution;   /* Sizes are chosen as if the noise variance were larger by caution var(y). */
    bool
        lenient; /* Members are weakly penalised and count almost alike: averaging does the rest. */
} rr_method;

/* Whether fits are networks of F(L,N,s,F). Effort and limits mean nothing to the others. */
bool rr_estimator_in_class(rr_estimator estimator);

/* The class for n rows of d inputs. `bound` is a proved bound on |f0|, or NaN. Every limit is NaN
 * for an estimator outside the class. */
rr_class rr_method_class(const rr_method *method, const rr_composition *declared, double bound,
                         double n, int d);

typedef struct {
    double seconds;  /* Of one core that does about 80 GFLOP/s in single precision. */
    double bytes;    /* Per rank, without the sample itself. */
    double nonzeros; /* Of a typical stored network. */
} rr_cost;

/* A forecast for one fit. */
rr_cost rr_method_cost(const rr_method *method, const rr_class *limits, double n, int d, int ranks);

#endif
