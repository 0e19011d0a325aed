/* The books of the queue: which fits go out next, and where their networks go. All Local. */
#ifndef RR_SWEEP_AGENDA_H
#define RR_SWEEP_AGENDA_H

#include <stddef.h>
#include <stdint.h>

/* What one fit of a configuration takes. */
typedef struct {
    double seconds; /* A forecast of the core time; only its ratios to the others need be right. */
    int ranks;      /* Of its group; at most the ranks present. */
} rr_demand;

/* Fit i belongs to configuration i / replicates. */
typedef struct {
    size_t configs, replicates;
    const rr_demand *demands; /* [configs] */
} rr_workload;

/* What a group's leader tells the queue. The counts are those since its last report. */
typedef struct {
    int ranks;       /* Asks for fits for a group of this size; 0 asks for none. */
    bool halt;       /* Asks that every group stop. */
    int64_t entries; /* Asks for this much of the pool of network entries. */
    size_t done, failed;
    double forecast, seconds; /* Core time of those fits: as forecast, and as spent. */
} rr_check_in;

enum { RR_LARGEST_BATCH = 1024, RR_POOL_FULL = -1 };

typedef struct {
    int64_t offset; /* Of the entries asked for, or RR_POOL_FULL, which also halts. */
    bool halt;
    size_t count; /* 0 when no fit is left for groups of that size. */
    size_t fits[RR_LARGEST_BATCH];
} rr_grant;

typedef struct {
    size_t done, failed;
    double forecast_done, forecast_total;
} rr_tally;

typedef struct rr_agenda rr_agenda;

/* Hands out the fits with wanted[i] set to a job of `ranks`, and the entries from pool_used to
 * pool_size. The arrays must outlive the agenda. */
rr_agenda *rr_agenda_create(const rr_workload *workload, const bool *wanted, int ranks,
                            int64_t pool_used, int64_t pool_size);
void rr_agenda_destroy(rr_agenda *agenda);

/* Dearest first. Short fits go in batches, which shrink towards the end so that the groups finish
 * together. */
void rr_agenda_answer(rr_agenda *agenda, const rr_check_in *report, rr_grant *grant);
rr_tally rr_agenda_tally(const rr_agenda *agenda);

/* How long a batch takes. Each costs one exchange and one set of writes, so batches lengthen with
 * the job, to spare the queue and the file system. */
double rr_batch_seconds(int ranks);

/* The largest group size below `above` that a configuration asks for; 0 if there is none. */
int rr_workload_next_size(const rr_workload *workload, int above);

#endif
