#include "sweep/pilot.h"

#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "sweep/simulate.h"

enum { MOST_PILOTS = 16, LEAST_N = 64 };
constexpr double PILOT_SECONDS = 0.3;
constexpr double PILOT_BYTES = 400e6;
constexpr double BUDGET_SECONDS = 1.5;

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

/* Halves n until the fit is quick. False if it never is, or fails. */
static bool try_config(const rr_plan *plan, size_t config, size_t replicate, rr_cost *forecast,
                       rr_cost *found) {
    const size_t curve = config / plan->sweep->size_count;
    double n = rr_config_size(plan->sweep, config);
    for (;; n = floor(n / 2)) {
        *forecast = rr_plan_cost(plan, curve, n, 1);
        if (forecast->seconds <= PILOT_SECONDS && forecast->bytes <= PILOT_BYTES) break;
        if (n < 2 * LEAST_N) break;
    }
    if (forecast->seconds > BUDGET_SECONDS || forecast->bytes > PILOT_BYTES) return false;
    *found = rr_run_pilot(plan->sweep, curve, n, replicate);
    return !isnan(found->seconds);
}

/* Configurations are picked in proportion to their cost, so the plain mean of their paces scales
 * the total. Steps of the golden ratio spread the picks evenly wherever the budget ends them. */
rr_calibration rr_calibrate(const rr_plan *plan) {
    const double began = rr_cpu_seconds(), golden = (sqrt(5) - 1) / 2;
    double paces = 0, nonzeros = 0, forecast_nonzeros = 0;
    int pilots = 0;
    for (size_t i = 0; i < RR_MIN(plan->fits, MOST_PILOTS); i++) {
        const size_t config = config_at(plan, fmod(0.5 + (double)i * golden, 1));
        rr_cost forecast, found;
        if (!try_config(plan, config, i % plan->sweep->replicates, &forecast, &found)) continue;
        paces += found.seconds / forecast.seconds;
        nonzeros += found.nonzeros;
        forecast_nonzeros += forecast.nonzeros;
        pilots++;
        if (rr_cpu_seconds() - began > BUDGET_SECONDS) break;
    }
    return (rr_calibration){pilots, pilots ? paces / pilots : 1,
                            forecast_nonzeros > 0 ? nonzeros / forecast_nonzeros : 1};
}
