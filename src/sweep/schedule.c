#include "sweep/schedule.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

static const double BATCH_SECONDS = 0.25;

typedef struct {
    rr_demand demand;
    size_t config;
} item;

/* The fits for one group size: a stretch of the order. */
typedef struct {
    int ranks;
    size_t next, end; /* Positions: place in the order * replicates + replicate. */
    double forecast_left;
} lane;

struct rr_schedule {
    const bool *wanted;
    size_t replicates;
    item *order; /* Larger groups first, then dearer fits. */
    lane *lanes;
    size_t lane_count;
    int ranks;
    int64_t pool_used, pool_size;
    bool halted;
    double pace; /* Seconds spent per second forecast, lately; infinite until the first report. */
    rr_tally tally;
};

int rr_workload_next_size(const rr_workload *workload, int above) {
    int size = 0;
    for (size_t i = 0; i < workload->configs; i++)
        if (workload->demands[i].ranks < above) size = RR_MAX(size, workload->demands[i].ranks);
    return size;
}

static int compare_items(const void *left, const void *right) {
    const item *a = left, *b = right;
    if (a->demand.ranks != b->demand.ranks) return a->demand.ranks > b->demand.ranks ? -1 : 1;
    if (a->demand.seconds != b->demand.seconds)
        return a->demand.seconds > b->demand.seconds ? -1 : 1;
    return a->config < b->config ? -1 : a->config > b->config;
}

static void lay_out_lanes(rr_schedule *schedule, size_t configs) {
    const size_t replicates = schedule->replicates;
    size_t capacity = 0;
    lane *last = NULL;
    for (size_t place = 0; place < configs; place++) {
        const item *next = &schedule->order[place];
        if (!last || last->ranks != next->demand.ranks) {
            schedule->lanes =
                rr_reserve(schedule->lanes, &capacity, schedule->lane_count + 1, sizeof(lane));
            last = &schedule->lanes[schedule->lane_count++];
            *last = (lane){.ranks = next->demand.ranks, .next = place * replicates};
        }
        size_t count = 0;
        for (size_t i = 0; i < replicates; i++)
            count += schedule->wanted[next->config * replicates + i];
        last->end = (place + 1) * replicates;
        last->forecast_left += (double)count * next->demand.seconds;
        schedule->tally.forecast_total += (double)count * next->demand.seconds;
    }
}

rr_schedule *rr_schedule_create(const rr_workload *workload, const bool *wanted, int ranks,
                                int64_t pool_used, int64_t pool_size) {
    rr_schedule *schedule = RR_NEW(rr_schedule, 1);
    *schedule = (rr_schedule){.wanted = wanted,
                              .replicates = workload->replicates,
                              .order = RR_NEW(item, workload->configs),
                              .ranks = ranks,
                              .pool_used = pool_used,
                              .pool_size = pool_size,
                              .pace = INFINITY};
    for (size_t i = 0; i < workload->configs; i++)
        schedule->order[i] = (item){workload->demands[i], i};
    qsort(schedule->order, workload->configs, sizeof(item), compare_items);
    lay_out_lanes(schedule, workload->configs);
    return schedule;
}

void rr_schedule_destroy(rr_schedule *schedule) {
    if (!schedule) return;
    free(schedule->order);
    free(schedule->lanes);
    free(schedule);
}

static void fill_batch(const rr_schedule *schedule, lane *from, rr_grant *grant) {
    const int groups = schedule->ranks / from->ranks;
    const double budget =
        fmin(BATCH_SECONDS * from->ranks / schedule->pace, from->forecast_left / (2.0 * groups));
    double taken = 0;
    for (; from->next < from->end && grant->count < RR_LARGEST_BATCH; from->next++) {
        const item *next = &schedule->order[from->next / schedule->replicates];
        const size_t fit = next->config * schedule->replicates + from->next % schedule->replicates;
        if (!schedule->wanted[fit]) continue;
        if (grant->count > 0 && taken + next->demand.seconds >= budget) break;
        grant->fits[grant->count++] = fit;
        taken += next->demand.seconds;
    }
    from->forecast_left -= taken;
}

void rr_schedule_answer(rr_schedule *schedule, const rr_check_in *report, rr_grant *grant) {
    schedule->tally.done += report->done;
    schedule->tally.failed += report->failed;
    schedule->tally.forecast_done += report->forecast;
    /* A failure says nothing of how long a fit takes. */
    if (report->forecast > 0 && !report->failed) schedule->pace = report->seconds / report->forecast;

    const bool room = report->entries <= schedule->pool_size - schedule->pool_used;
    grant->offset = room ? schedule->pool_used : RR_POOL_FULL;
    if (room) schedule->pool_used += report->entries;
    if (report->halt || !room) schedule->halted = true;
    grant->halt = schedule->halted;

    grant->count = 0;
    for (size_t i = 0; i < schedule->lane_count && !schedule->halted; i++)
        if (schedule->lanes[i].ranks == report->ranks)
            fill_batch(schedule, &schedule->lanes[i], grant);
}

rr_tally rr_schedule_tally(const rr_schedule *schedule) {
    return schedule->tally;
}
