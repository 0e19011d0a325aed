/* The errors of a fitted function against f0. */
#ifndef RR_SWEEP_MEASURE_H
#define RR_SWEEP_MEASURE_H

#include "estimate/fit.h"
#include "model/model.h"

/* Means over the test points. */
typedef struct {
    double risk, risk_se; /* Of (fit - f0)^2. */
    double constant_risk; /* Of (constant - f0)^2. */
    double noisy_mse;     /* Of (fit - y)^2; NaN unless asked for. */
    double clipped_share;
} rr_risk;

typedef struct {
    rr_model *model;
    int inputs;
    size_t points;
    double constant; /* The constant fit to compare with. */
    bool noisy;      /* Also draw the responses. */
} rr_test;

/* Collective. Draws only the columns that the fit and f0 read, and gives the same bits on any group
 * size. RR_FAILED if f0 is not finite at a test point. */
rr_status rr_measure_risk(const rr_group *group, const rr_test *test, const rr_fit *fit,
                          rr_risk *risk, rr_error *err);
/* Collective. The same for a well-formed network, clipped to [-clip, clip]. */
rr_status rr_measure_network(const rr_group *group, const rr_test *test, const rr_network *net,
                             double clip, rr_risk *risk, rr_error *err);

#endif
