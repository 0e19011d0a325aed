#include <stdio.h>

#include "cli/command.h"
#include "sweep/capacity.h"
#include "sweep/describe.h"
#include "sweep/report.h"
#include "sweep/simulate.h"
#include "sweep/stop.h"

typedef struct {
    const char *output, *reuse;
    double checkpoint_seconds;
} choices;

static rr_status run_plan(const rr_group *world, const rr_plan *plan, const choices *chosen,
                          rr_error *err) {
    const rr_sweep *sweep = plan->sweep;
    RR_CHECK(rr_check_memory(world, plan, err));
    RR_CHECK(rr_check_space(world, chosen->output, rr_plan_disk_bytes(plan), "lower keep_networks",
                            err));
    if (world->rank == 0) rr_note_skipped(sweep);
    const rr_job job = {.file = {.path = chosen->output,
                                 .reuse = chosen->reuse,
                                 .key = sweep->key,
                                 .shard = plan->layout.shard,
                                 .shards = plan->layout.shards,
                                 .room = (size_t)rr_plan_room(plan),
                                 .describe = rr_describe_sweep,
                                 .context = sweep},
                        .workload = {rr_sweep_configs(sweep), sweep->replicates, plan->demands},
                        .work = rr_simulate,
                        .context = sweep,
                        .checkpoint_seconds = chosen->checkpoint_seconds};
    RR_CHECK(rr_drive(world, &job, nullptr, err));
    const rr_status status =
        world->rank == 0 ? rr_report(chosen->output, RR_REPORT_BRIEF, stdout, err) : RR_OK;
    return rr_group_agree(world, status, err);
}

static rr_status run(const rr_call *call, rr_error *err) {
    choices chosen = {.checkpoint_seconds = 60};
    rr_words overrides = {};
    const char *time_limit = nullptr, *shard = nullptr;
    double ranks_per_fit = 0;
    const rr_option options[] = {
        {"output", 'o', "OUT.h5", "the result file; resumed if it exists", .text = &chosen.output},
        {"set", 0, "KEY=VALUE", "override a key of the sweep file", .list = &overrides},
        {"ranks-per-fit", 0, "R", "ranks that share a fit (default: 1 unless n is large)",
         .number = &ranks_per_fit, .low = 1, .high = 1e9, .whole = true},
        {"time-limit", 0, "TIME", "stop with status 75 after 90 (seconds), 15m, 2h, 1:30:00",
         .text = &time_limit},
        {"shard", 0, "I/N", "run part I of N, from 0, for 'relurate merge'", .text = &shard},
        {"reuse", 0, "OLD.h5", "take over the finished fits of another sweep",
         .text = &chosen.reuse},
        {"checkpoint-every", 0, "S", "seconds between saves of a long fit (default 60)",
         .number = &chosen.checkpoint_seconds, .low = 0.001, .high = 1e9},
        {}};
    rr_operands operands;
    RR_CHECK(rr_parse_options(call, options, &operands, err));
    if (!chosen.output || !*chosen.output)
        return RR_FAIL(err, RR_BAD_INPUT, "name the result file with -o OUT.h5");
    const rr_group world = rr_group_of(MPI_COMM_WORLD);
    rr_layout layout = {.ranks = world.size, .ranks_per_fit = (int)ranks_per_fit};
    RR_CHECK(rr_parse_shard(shard, &layout, err));
    RR_CHECK(rr_stop_arm(time_limit, err));

    rr_status status;
    rr_sweep sweep;
    rr_plan plan = {};
    RR_TRY(
        rr_sweep_share(&world, operands.items[0], overrides.items, overrides.count, &sweep, err));
    RR_TRY(rr_group_agree(&world, rr_plan_create(&sweep, &layout, &plan, err), err));
    status = run_plan(&world, &plan, &chosen, err);
done:
    rr_plan_free(&plan);
    rr_sweep_free(&sweep);
    return status;
}

const rr_command rr_command_run = {.name = "run",
                                   .usage = "SWEEP.yaml -o OUT.h5 [OPTION]...",
                                   .summary = "Run a sweep, or resume it",
                                   .least_operands = 1,
                                   .most_operands = 1,
                                   .parallel = true,
                                   .run = run};
