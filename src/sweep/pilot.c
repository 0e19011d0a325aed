#include "sweep/pilot.h"

#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "sweep/simulate.h"

enum { MOST_PILOTS = 16, LEAST_N = 64 };
static const double PILOT_SECONDS = 0.3, PILOT_BYTES = 400e6, BUDGET_SECONDS = 1.5;

/* The configuration that is running when this share of the forecast has passed, in grid order. */
static size_t config_at(const rr_plan *plan, double share) {
    const size_t last = rr_sweep_configs(plan->sweep) - 1;
    double left = share * plan->seconds;
    for (size_t i = 0; i < last; i++) {
        left -= (double)rr_plan_fits_of(plan, i) * plan->demands[i].seconds;
        if (left < 0) return i;
    }
    return last;
}

/* Halves n until the fit is quick. NaN if it never is, or fails. */
static double pace_of(const rr_plan *plan, size_t config, size_t replicate) {
    const size_t curve = config / plan->sweep->size_count;
    double n = rr_config_size(plan->sweep, config);
    rr_cost cost = rr_plan_cost(plan, curve, n, 1);
    while ((cost.seconds > PILOT_SECONDS || cost.bytes > PILOT_BYTES) && n >= 2 * LEAST_N) {
        n = floor(n / 2);
        cost = rr_plan_cost(plan, curve, n, 1);
    }
    if (cost.seconds > BUDGET_SECONDS || cost.bytes > PILOT_BYTES) return NAN;
    return rr_time_pilot(plan->sweep, curve, n, replicate) / cost.seconds;
}

/* Configurations are picked in proportion to their cost, so the plain mean of their paces scales
 * the total. Steps of the golden ratio spread the picks evenly wherever the budget ends them. */
rr_calibration rr_calibrate(const rr_plan *plan) {
    const double began = rr_seconds(), golden = (sqrt(5) - 1) / 2;
    double sum = 0;
    int pilots = 0;
    for (size_t i = 0; i < RR_MIN(plan->fits, MOST_PILOTS); i++) {
        const size_t config = config_at(plan, fmod(0.5 + (double)i * golden, 1));
        const double pace = pace_of(plan, config, i % plan->sweep->replicates);
        if (isnan(pace)) continue;
        sum += pace;
        pilots++;
        if (rr_seconds() - began > BUDGET_SECONDS) break;
    }
    return (rr_calibration){pilots, pilots ? sum / pilots : 1};
}
