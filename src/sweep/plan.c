#include "sweep/plan.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "model/sample.h"
#include "store/store.h"
#include "sweep/config_theory.h"

/* The program with its libraries, before any fit. */
constexpr double PROCESS_BYTES = 40e6;
/* Per row measured, beyond drawing it: a fixed part, and one for each non-zero of the network. */
constexpr double ROW_SECONDS = 2e-8;
constexpr double NONZERO_SECONDS = 1.5e-10;
constexpr double WRITE_SECONDS = 2e-5;

rr_status rr_sweep_share(const rr_group *world, const char *path, const char *const *overrides,
                         size_t override_count, rr_sweep *sweep, rr_error *err) {
    *sweep = (rr_sweep){};
    char *text = nullptr;
    rr_status status = world->rank == 0 ? rr_sweep_read(path, &text, err) : RR_OK;
    RR_TRY(rr_group_agree(world, status, err));
    size_t size = text ? strlen(text) + 1 : 0;
    rr_group_broadcast(world, &size, sizeof size);
    if (!text) text = rr_alloc(size, 1);
    rr_group_broadcast(world, text, size);
    status = rr_sweep_parse(path, text, overrides, override_count, sweep, err);
done:
    free(text);
    return status;
}

void rr_note_skipped(const rr_sweep *sweep) {
    if (sweep->skipped)
        fprintf(stderr, "skipped %zu of %zu curves as impossible, such as: %s\n", sweep->skipped,
                sweep->skipped + sweep->curve_count, sweep->skip_reason);
}

rr_status rr_parse_shard(const char *text, rr_layout *layout, rr_error *err) {
    layout->shard = 0;
    layout->shards = 1;
    if (!text) return RR_OK;
    char *end;
    const long shard = strtol(text, &end, 10);
    const long shards = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (!isdigit((unsigned char)*text) || *end || shard >= shards || shards > INT_MAX)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "--shard takes I/N with I from 0 to N - 1, such as 0/4, not '%s'", text);
    layout->shard = (int)shard;
    layout->shards = (int)shards;
    return RR_OK;
}

/* A power of two. Many small groups waste less than a few large ones, so ranks are added for time
 * only while each keeps a long share of a batch, and past that for memory. */
static int default_ranks(double n, int d) {
    const double most_rows = 0x1p19, most_values = 0x1p25, most_ranks_for_time = 32;
    const double needed = fmax(fmin(n / most_rows, most_ranks_for_time), n * d / most_values);
    return (int)exp2(fmin(ceil(log2(fmax(needed, 1))), 30));
}

rr_cost rr_plan_cost(const rr_plan *plan, size_t curve, double n, int ranks) {
    const rr_curve *setting = &plan->sweep->curves[curve];
    const rr_facts *facts = &setting->facts;
    const rr_class limits = rr_config_class(setting, n);
    rr_cost cost = rr_method_cost(&setting->method, &limits, n, facts->inputs, ranks);
    const double rows = n + (double)plan->sweep->test_points;
    cost.seconds +=
        rows * (facts->row_seconds + ROW_SECONDS + cost.nonzeros * NONZERO_SECONDS) + WRITE_SECONDS;
    cost.bytes += PROCESS_BYTES + ceil(n / ranks) * (facts->inputs + 2.0) * sizeof(double);
    return cost;
}

rr_cost rr_plan_config_cost(const rr_plan *plan, size_t config) {
    return rr_plan_cost(plan, config / plan->sweep->size_count, rr_config_size(plan->sweep, config),
                        plan->demands[config].ranks);
}

/* Of a configuration's first `replicates`. Shards are dealt as the rows of a sample are. */
static size_t owned(const rr_plan *plan, size_t config, size_t replicates) {
    const size_t first = config * plan->sweep->replicates;
    const rr_layout *layout = &plan->layout;
    return rr_share_rows(first + replicates, layout->shard, layout->shards) -
           rr_share_rows(first, layout->shard, layout->shards);
}

size_t rr_plan_fits_of(const rr_plan *plan, size_t config) {
    return owned(plan, config, plan->sweep->replicates);
}

static void add_config(rr_plan *plan, size_t config) {
    const rr_sweep *sweep = plan->sweep;
    const int inputs = rr_config_curve(sweep, config)->facts.inputs;
    const int asked = plan->layout.ranks_per_fit;
    const int ranks = asked ? asked : default_ranks(rr_config_size(sweep, config), inputs);
    plan->demands[config].ranks = RR_MIN(ranks, plan->layout.ranks);

    const rr_cost cost = rr_plan_config_cost(plan, config);
    const size_t fits = rr_plan_fits_of(plan, config);
    plan->demands[config].seconds = cost.seconds;
    plan->fits += fits;
    plan->seconds += (double)fits * cost.seconds;
    plan->entries += (double)owned(plan, config, sweep->keep_networks) * cost.nonzeros;
}

rr_status rr_plan_create(const rr_sweep *sweep, const rr_layout *layout, rr_plan *plan,
                         rr_error *err) {
    *plan = (rr_plan){.sweep = sweep, .layout = *layout};
    RR_CHECK(rr_sweep_check_sampling(sweep, err));
    plan->demands = RR_NEW(rr_demand, rr_sweep_configs(sweep));
    for (size_t i = 0; i < rr_sweep_configs(sweep); i++) add_config(plan, i);
    return RR_OK;
}

void rr_plan_free(rr_plan *plan) {
    free(plan->demands);
    *plan = (rr_plan){};
}

/* Enlarging stops every group for a moment and copies the file, so leave a margin. */
double rr_plan_room(const rr_plan *plan) {
    return plan->entries > 0 ? ceil(1.5 * plan->entries) + 4096 : 0;
}

double rr_plan_file_bytes(const rr_plan *plan, double entries) {
    const rr_sweep *sweep = plan->sweep;
    return rr_store_bytes(RR_SWEEP_FILE, (double)sweep->curve_count,
                          (double)rr_sweep_configs(sweep), (double)rr_sweep_fits(sweep), entries);
}

double rr_plan_disk_bytes(const rr_plan *plan) {
    return rr_plan_file_bytes(plan, rr_plan_room(plan)) + rr_plan_file_bytes(plan, plan->entries);
}
