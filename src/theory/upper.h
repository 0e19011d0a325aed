/* Theorems 4.3 and 4.15 at a finite n: the oracle inequality for the class that just holds the
 * explicit network. Everything is Local. */
#ifndef RR_THEORY_UPPER_H
#define RR_THEORY_UPPER_H

#include "theory/quantities.h"
#include "theory/search.h"

/* The largest n that the theory is evaluated at. */
constexpr double RR_LARGEST_N = 1e100;
/* For K, F and sigma within these, the bounds stay in the range of a double. */
constexpr double RR_SMALLEST_SCALE = 1e-20;
constexpr double RR_LARGEST_SCALE = 1e20;

/* (F + sup|f0|)^2. NaN unless F is proved to bound f0, as every upper bound needs. */
double rr_trivial_bound(const rr_setting *setting);

/* The best class, with its risk bound as `cost`; of the networks only the clip is read. The cost is
 * NaN where an assumption fails, and otherwise not capped; INFINITY if no class is of any use. */
rr_costed_network rr_best_class(const rr_setting *setting, const rr_choices *choices);

/* An n at which the upper bound is at most `risk`, and just below which it is not; NaN if
 * RR_LARGEST_N is too few. The setting's n is not read. */
double rr_sample_size_for_risk(const rr_setting *setting, const rr_choices *choices, double risk);

#endif
