/* From a sweep's curve and a sample size to what the theory may assume. Everything is Local. */
#ifndef RR_SWEEP_CONFIG_THEORY_H
#define RR_SWEEP_CONFIG_THEORY_H

#include "input/sweep.h"
#include "model/model.h"
#include "theory/quantities.h"

/* The class that the curve's estimator is given at this n. */
rr_class rr_config_class(const rr_curve *curve, double n);

/* The argument of rr_theory_of and rr_trained_bound; its `networks` is rr_config_class. Cheap. */
rr_setting rr_config_setting(const rr_curve *curve, double n);

/* The same for a class stated directly, with its K, under the uniform design. A limit that is NaN
 * is the one that `sparse` would get, but F defaults to max(K,1). An F below K asserts |f0| <= F.
 */
rr_setting rr_class_setting(const rr_composition *g, const rr_class *given, double sigma, double n);

#endif
