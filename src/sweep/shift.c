#include "sweep/shift.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "sweep/stop.h"

/* From its first poll, a fit runs this long before it heeds a stop: a short one just ends, and a
 * long one advances in every turn. */
constexpr double GRACE_SECONDS = 0.25;
static const size_t NO_FIT = SIZE_MAX;

rr_teams rr_teams_form(const rr_group *world, const rr_workload *workload) {
    rr_teams teams = {};
    for (int size = INT_MAX; (size = rr_workload_next_size(workload, size)) > 0;) {
        MPI_Comm comm = MPI_COMM_SELF;
        const bool left_over = world->rank / size == world->size / size;
        if (size > 1)
            MPI_Comm_split(world->comm, left_over ? MPI_UNDEFINED : world->rank / size, 0, &comm);
        if (left_over) continue;
        teams.groups = rr_resize(teams.groups, teams.count + 1, sizeof *teams.groups);
        teams.groups[teams.count++] = rr_group_of(comm);
    }
    return teams;
}

void rr_teams_free(rr_teams *teams) {
    for (size_t i = 0; i < teams->count; i++)
        if (teams->groups[i].size > 1) MPI_Comm_free(&teams->groups[i].comm);
    free(teams->groups);
}

void rr_outbox_free(rr_outbox *outbox) {
    for (size_t i = 0; i < outbox->count; i++) {
        rr_network_free(&outbox->fits[i].network);
        free(outbox->fits[i].reason);
    }
    free(outbox->fits);
    outbox->fits = nullptr;
    outbox->count = outbox->capacity = 0;
    outbox->entries = 0;
}

typedef struct {
    rr_shift shift;
    rr_grant batch;
    size_t next; /* In the batch. */
    bool halted, warned;
    double checked_in;
    rr_status status;
    rr_error *err;

    rr_task task; /* The running fit. */
    double first_poll, saved;
} worker;

/* Consecutive fits go in one write. */
static rr_status write_outbox(const rr_shift *shift, size_t start, rr_error *err) {
    const rr_finished *fits = shift->outbox->fits;
    const size_t count = shift->outbox->count;
    rr_result *results = RR_NEW(rr_result, count);
    rr_status status = RR_OK;
    for (size_t i = 0, first = 0, end = start; i < count && status == RR_OK; i++) {
        const rr_network *network = fits[i].network.depth ? &fits[i].network : nullptr;
        results[i] = (rr_result){fits[i].row, network, fits[i].reason};
        end += fits[i].network.count;
        if (i + 1 < count && fits[i + 1].fit == fits[i].fit + 1) continue;
        status = rr_store_write(shift->store, fits[first].fit, i + 1 - first, results + first,
                                start, err);
        first = i + 1;
        start = end;
    }
    for (size_t i = 0; i < count && status == RR_OK; i++)
        rr_checkpoint_discard(shift->checkpoints, fits[i].fit);
    free(results);
    return status;
}

static rr_check_in report_on_outbox(const rr_shift *shift) {
    const rr_workload *workload = &shift->job->workload;
    rr_check_in report = {.entries = shift->outbox->entries};
    for (size_t i = 0; i < shift->outbox->count; i++) {
        const rr_finished *finished = &shift->outbox->fits[i];
        report.done += finished->row.status == RR_FIT_DONE;
        report.failed += finished->row.status == RR_FIT_FAILED;
        report.forecast += workload->demands[finished->fit / workload->replicates].seconds;
        report.seconds += finished->row.seconds * finished->row.ranks;
    }
    return report;
}

/* Reports and writes the finished fits, and asks for more unless `ranks` is 0. */
static void check_in(worker *self, int ranks, rr_grant *grant) {
    rr_check_in report = report_on_outbox(&self->shift);
    report.ranks = ranks;
    report.halt = self->halted || rr_stop_wanted();
    rr_queue_exchange(self->shift.queue, &report, grant);
    self->halted = grant->halt;
    self->checked_in = rr_seconds();
    if (grant->offset == RR_POOL_FULL) return;

    if (self->status == RR_OK && self->shift.outbox->count)
        self->status = write_outbox(&self->shift, (size_t)grant->offset, self->err);
    rr_outbox_free(self->shift.outbox);
    if (self->status != RR_OK) self->halted = true;
}

static void check_in_if_due(worker *self, double now) {
    rr_queue_tend(self->shift.queue);
    rr_grant grant;
    if (!self->halted &&
        (now - self->checked_in >= self->shift.check_in_seconds || rr_stop_wanted()))
        check_in(self, 0, &grant);
}

static rr_verdict poll(void *context) {
    worker *self = context;
    const double now = rr_seconds(), period = self->shift.job->checkpoint_seconds;
    self->first_poll = fmin(self->first_poll, now);
    check_in_if_due(self, now);
    if (self->halted && now - self->first_poll >= GRACE_SECONDS) return RR_SAVE_AND_STOP;
    return period > 0 && now - self->saved >= period ? RR_SAVE : RR_GO_ON;
}

/* The result file has its space already, so a full disk need not end the fit. */
static void save(void *context, const void *state, size_t size) {
    worker *self = context;
    rr_error err;
    if (rr_checkpoint_save(self->shift.checkpoints, self->task.fit, self->task.group->size, state,
                           size, &err) != RR_OK &&
        !self->warned) {
        fprintf(stderr, "relurate: warning: %s; after a stop the fit will lose work\n", err.text);
        self->warned = true;
    }
    self->saved = rr_seconds();
}

static void post(rr_outbox *outbox, const rr_finished *finished) {
    outbox->fits = rr_reserve(outbox->fits, &outbox->capacity, outbox->count + 1, sizeof *finished);
    outbox->fits[outbox->count++] = *finished;
    outbox->entries += (int64_t)finished->network.count;
}

static void run_fit(worker *self, const rr_group *group, size_t fit) {
    const rr_job *job = self->shift.job;
    rr_watch watch = {.context = self, .poll = poll, .save = save};
    void *state = nullptr;
    if (group->rank == 0)
        state = rr_checkpoint_load(self->shift.checkpoints, fit, group->size, &watch.saved_size);
    watch.saved = state;
    self->task = (rr_task){fit, group, &watch};
    self->first_poll = INFINITY;
    const double began = self->saved = rr_seconds();

    rr_finished finished = {.fit = fit, .row = rr_blank_fit()};
    rr_error err;
    const rr_status status =
        job->work(job->context, &self->task, &finished.row, &finished.network, &err);
    self->task = (rr_task){};
    free(state);
    if (status != RR_OK || group->rank != 0) rr_network_free(&finished.network);
    if (status == RR_STOPPED || group->rank != 0) return;

    finished.row.status = status == RR_OK ? RR_FIT_DONE : RR_FIT_FAILED;
    finished.row.ranks = group->size;
    finished.row.seconds = rr_seconds() - began;
    if (status != RR_OK) finished.reason = rr_format("%s", err.text);
    post(self->shift.outbox, &finished);
}

static size_t next_fit(worker *self, int ranks) {
    check_in_if_due(self, rr_seconds());
    if (!self->halted && self->next == self->batch.count) {
        check_in(self, ranks, &self->batch);
        self->next = 0;
    }
    return self->halted || self->next == self->batch.count ? NO_FIT
                                                           : self->batch.fits[self->next++];
}

rr_status rr_shift_work(const rr_shift *shift, rr_error *err) {
    worker self = {.shift = *shift, .checked_in = rr_seconds(), .err = err};
    for (size_t i = 0; i < shift->teams->count; i++) {
        const rr_group *group = &shift->teams->groups[i];
        for (;;) {
            size_t fit = group->rank == 0 ? next_fit(&self, group->size) : NO_FIT;
            rr_group_broadcast(group, &fit, sizeof fit);
            if (fit == NO_FIT) break;
            run_fit(&self, group, fit);
        }
    }
    if (shift->outbox->count || self.halted) check_in(&self, 0, &self.batch);
    return self.status;
}
