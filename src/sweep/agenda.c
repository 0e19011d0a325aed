#include "sweep/agenda.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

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

struct rr_agenda {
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

double rr_batch_seconds(int ranks) {
    const double batches_per_second = 1000;
    return fmin(fmax(ranks / batches_per_second, 0.5), 10);
}

static int compare_items(const void *left, const void *right) {
    const item *a = left, *b = right;
    if (a->demand.ranks != b->demand.ranks) return a->demand.ranks > b->demand.ranks ? -1 : 1;
    if (a->demand.seconds != b->demand.seconds)
        return a->demand.seconds > b->demand.seconds ? -1 : 1;
    return a->config < b->config ? -1 : a->config > b->config;
}

static void lay_out_lanes(rr_agenda *agenda, size_t configs) {
    const size_t replicates = agenda->replicates;
    size_t capacity = 0;
    lane *last = nullptr;
    for (size_t place = 0; place < configs; place++) {
        const item *next = &agenda->order[place];
        if (!last || last->ranks != next->demand.ranks) {
            agenda->lanes =
                rr_reserve(agenda->lanes, &capacity, agenda->lane_count + 1, sizeof(lane));
            last = &agenda->lanes[agenda->lane_count++];
            *last = (lane){.ranks = next->demand.ranks, .next = place * replicates};
        }
        size_t count = 0;
        for (size_t i = 0; i < replicates; i++)
            count += agenda->wanted[next->config * replicates + i];
        last->end = (place + 1) * replicates;
        last->forecast_left += (double)count * next->demand.seconds;
        agenda->tally.forecast_total += (double)count * next->demand.seconds;
    }
}

rr_agenda *rr_agenda_create(const rr_workload *workload, const bool *wanted, int ranks,
                            int64_t pool_used, int64_t pool_size) {
    rr_agenda *agenda = RR_NEW(rr_agenda, 1);
    *agenda = (rr_agenda){.wanted = wanted,
                          .replicates = workload->replicates,
                          .order = RR_NEW(item, workload->configs),
                          .ranks = ranks,
                          .pool_used = pool_used,
                          .pool_size = pool_size,
                          .pace = INFINITY};
    for (size_t i = 0; i < workload->configs; i++)
        agenda->order[i] = (item){workload->demands[i], i};
    qsort(agenda->order, workload->configs, sizeof(item), compare_items);
    lay_out_lanes(agenda, workload->configs);
    return agenda;
}

void rr_agenda_destroy(rr_agenda *agenda) {
    if (!agenda) return;
    free(agenda->order);
    free(agenda->lanes);
    free(agenda);
}

static void fill_batch(const rr_agenda *agenda, lane *from, rr_grant *grant) {
    const int groups = agenda->ranks / from->ranks;
    const double budget = fmin(rr_batch_seconds(agenda->ranks) * from->ranks / agenda->pace,
                               from->forecast_left / (2.0 * groups));
    double taken = 0;
    for (; from->next < from->end && grant->count < RR_LARGEST_BATCH; from->next++) {
        const item *next = &agenda->order[from->next / agenda->replicates];
        const size_t fit = next->config * agenda->replicates + from->next % agenda->replicates;
        if (!agenda->wanted[fit]) continue;
        if (grant->count > 0 && taken + next->demand.seconds >= budget) break;
        grant->fits[grant->count++] = fit;
        taken += next->demand.seconds;
    }
    from->forecast_left -= taken;
}

void rr_agenda_answer(rr_agenda *agenda, const rr_check_in *report, rr_grant *grant) {
    agenda->tally.done += report->done;
    agenda->tally.failed += report->failed;
    agenda->tally.forecast_done += report->forecast;
    /* A failure says nothing of how long a fit takes. */
    if (report->forecast > 0 && !report->failed) agenda->pace = report->seconds / report->forecast;

    const bool room = report->entries <= agenda->pool_size - agenda->pool_used;
    grant->offset = room ? agenda->pool_used : RR_POOL_FULL;
    if (room) agenda->pool_used += report->entries;
    if (report->halt || !room) agenda->halted = true;
    grant->halt = agenda->halted;

    grant->count = 0;
    for (size_t i = 0; i < agenda->lane_count && !agenda->halted; i++)
        if (agenda->lanes[i].ranks == report->ranks) fill_batch(agenda, &agenda->lanes[i], grant);
}

rr_tally rr_agenda_tally(const rr_agenda *agenda) {
    return agenda->tally;
}
