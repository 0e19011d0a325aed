#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/phrase.h"
#include "cli/command.h"
#include "sweep/pilot.h"

enum { LISTED_CONFIGS = 30, SUGGESTED_RANKS = 1024 };

typedef struct {
    const char *path, *shard;
    rr_words overrides;
    double ranks, ranks_per_fit;
    bool all;
} choices;

/* The largest over the configurations. */
typedef struct {
    double bytes, seconds;
    int ranks;
} peaks;

static peaks list_configs(const rr_plan *plan, double pace, bool all) {
    const rr_sweep *sweep = plan->sweep;
    peaks most = {.ranks = 1};
    size_t listed = 0;
    printf("%10s %8s %6s %13s %9s  %s\n", "n", "fits", "ranks", "time/fit", "memory", "curve");
    for (size_t i = 0; i < rr_sweep_configs(sweep); i++) {
        const size_t fits = rr_plan_fits_of(plan, i);
        if (!fits) continue;
        const rr_cost cost = rr_plan_config_cost(plan, i);
        const int ranks = plan->demands[i].ranks;
        const double seconds = pace * cost.seconds / ranks;
        most = (peaks){fmax(most.bytes, cost.bytes), fmax(most.seconds, seconds),
                       RR_MAX(most.ranks, ranks)};
        if (++listed <= LISTED_CONFIGS || all)
            printf("%10.15g %8zu %6d %13s %9s  %s\n", rr_config_size(sweep, i), fits, ranks,
                   rr_say_seconds(seconds).text, rr_say_bytes(cost.bytes).text,
                   rr_config_curve(sweep, i)->label);
    }
    if (listed > LISTED_CONFIGS && !all)
        printf("and %zu more configurations; --all lists them\n", listed - LISTED_CONFIGS);
    return most;
}

/* As one word of a shell command. */
static void print_word(const char *word) {
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:";
    const bool quoted = !*word || word[strspn(word, plain)];
    fputs(quoted ? " '" : " ", stdout);
    for (; *word; word++) *word == '\'' ? fputs("'\\''", stdout) : putchar(*word);
    if (quoted) putchar('\'');
}

/* Enough ranks to finish in about an hour, in whole groups, and no more than can be kept busy. */
static double suggest_ranks(double seconds, const peaks *most) {
    const double ranks = fmin(seconds / fmax(3600, most->seconds), SUGGESTED_RANKS);
    return fmax(exp2(ceil(log2(ranks / most->ranks) - 1e-9)), 1) * most->ranks;
}

/* Twice the forecast, and the minutes that the job script sets aside for stopping. Past a day it
 * requeues. */
static void print_sbatch(const choices *chosen, double ranks, double wall, double bytes) {
    const int minutes = (int)fmin(ceil(2 * wall / 60) + 10, 24 * 60);
    printf("\nsbatch --ntasks=%.0f --mem-per-cpu=%.0fM --time=%02d:%02d:00 jobs/sweep.sbatch",
           ranks, 100 * ceil(1.5 * bytes / 0x1p20 / 100 + 1), minutes / 60, minutes % 60);
    print_word(chosen->path);
    fputs(" results.h5", stdout);
    for (size_t i = 0; i < chosen->overrides.count; i++) {
        fputs(" --set", stdout);
        print_word(chosen->overrides.items[i]);
    }
    if (chosen->ranks_per_fit > 0) printf(" --ranks-per-fit %.0f", chosen->ranks_per_fit);
    if (chosen->shard) printf(" --shard %s", chosen->shard);
    putchar('\n');
}

static void print_plan(const rr_plan *plan, const choices *chosen) {
    const rr_sweep *sweep = plan->sweep;
    const rr_calibration timing = rr_calibrate(plan);
    const peaks most = list_configs(plan, timing.pace, chosen->all);
    const double seconds = timing.pace * plan->seconds;
    const double ranks = chosen->ranks > 0 ? chosen->ranks : suggest_ranks(seconds, &most);
    const double wall = fmax(seconds / ranks, most.seconds);
    const double packed = rr_plan_file_bytes(plan, timing.size * plan->entries);

    printf("\nfits             %zu (%s%zu x %zu x %zu: curves, sizes, replicates)\n", plan->fits,
           plan->layout.shards > 1 ? "this shard of " : "", sweep->curve_count, sweep->size_count,
           sweep->replicates);
    if (sweep->skipped)
        printf("skipped curves   %zu, such as: %s\n", sweep->skipped, sweep->skip_reason);
    printf("core-hours       %.3g (scaled by %d pilot fit%s on this machine)\n", seconds / 3600,
           timing.pilots, rr_plural(timing.pilots));
    printf("elapsed time     %s on %.0f rank%s\n", rr_say_seconds(wall).text, ranks,
           rr_plural((size_t)ranks));
    printf("memory per rank  %s\n", rr_say_bytes(most.bytes).text);
    printf("file size        %s (%s of disk while it runs)\n", rr_say_bytes(packed).text,
           rr_say_bytes(fmax(rr_plan_disk_bytes(plan), 2 * packed)).text);
    print_sbatch(chosen, ranks, wall, most.bytes);
}

static rr_status run(const rr_call *call, rr_error *err) {
    choices chosen = {};
    const rr_option options[] = {
        {"set", 0, "KEY=VALUE", "override a key of the sweep file", .list = &chosen.overrides},
        {"ranks", 0, "P", "plan for a job of this size (default: suggest one)",
         .number = &chosen.ranks, .low = 1, .high = 1e9, .whole = true},
        {"ranks-per-fit", 0, "R", "as for 'run'", .number = &chosen.ranks_per_fit, .low = 1,
         .high = 1e9, .whole = true},
        {"shard", 0, "I/N", "as for 'run'", .text = &chosen.shard},
        {"all", 0, nullptr, "list every configuration", .flag = &chosen.all},
        {}};
    rr_operands operands;
    RR_CHECK(rr_parse_options(call, options, &operands, err));
    chosen.path = operands.items[0];
    rr_layout layout = {.ranks = chosen.ranks > 0 ? (int)chosen.ranks : INT_MAX,
                        .ranks_per_fit = (int)chosen.ranks_per_fit};
    RR_CHECK(rr_parse_shard(chosen.shard, &layout, err));

    const rr_group world = rr_group_of(MPI_COMM_WORLD);
    rr_status status;
    rr_sweep sweep;
    rr_plan plan = {};
    RR_TRY(rr_sweep_share(&world, chosen.path, chosen.overrides.items, chosen.overrides.count,
                          &sweep, err));
    RR_TRY(rr_plan_create(&sweep, &layout, &plan, err));
    if (world.rank == 0) print_plan(&plan, &chosen);
done:
    rr_plan_free(&plan);
    rr_sweep_free(&sweep);
    return status;
}

/* Parallel only because the pilots need MPI. */
const rr_command rr_command_plan = {.name = "plan",
                                    .usage = "SWEEP.yaml [OPTION]...",
                                    .summary = "Forecast a sweep's time, memory and file size",
                                    .least_operands = 1,
                                    .most_operands = 1,
                                    .parallel = true,
                                    .run = run};
