#include "sweep/drive.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/phrase.h"
#include "sweep/shift.h"
#include "sweep/stop.h"
#include "sweep/summarise.h"

typedef struct {
    size_t done, failed, pending;
} counts;

typedef struct {
    const rr_group *world;
    const rr_job *job;
    rr_store *store;
    rr_teams teams;
    rr_outbox outbox;
    rr_progress progress;
    counts fits;
} driver;

/* Collective. On rank 0, which fits are pending in this shard and in no rank's outbox. */
static bool *wanted_fits(const driver *self) {
    const rr_group *world = self->world;
    const rr_job *job = self->job;
    const size_t fits = world->rank == 0 ? job->workload.configs * job->workload.replicates : 0;
    const unsigned char *status = rr_store_state_of(self->store)->status;
    bool *wanted = RR_NEW(bool, fits);
    for (size_t i = (size_t)job->file.shard; i < fits; i += (size_t)RR_MAX(job->file.shards, 1))
        wanted[i] = status[i] == RR_FIT_PENDING;

    /* Each rank fills its own stretch of a list that is then added up. */
    double mine = (double)self->outbox.count, end;
    MPI_Scan(&mine, &end, 1, MPI_DOUBLE, MPI_SUM, world->comm);
    const size_t count = (size_t)rr_group_total(world, mine);
    double *held = RR_NEW(double, count);
    for (size_t i = 0; i < self->outbox.count; i++)
        held[(size_t)(end - mine) + i] = (double)self->outbox.fits[i].fit;
    rr_group_sum(world, held, count);
    for (size_t i = 0; i < count && world->rank == 0; i++) wanted[(size_t)held[i]] = false;
    free(held);
    return wanted;
}

/* Collective. Runs until the fits are done, a stop is wanted or the pool is full. */
static rr_status run_shift(driver *self, rr_error *err) {
    const rr_group *world = self->world;
    const rr_job *job = self->job;
    const rr_store_state *state = rr_store_state_of(self->store);
    bool *wanted = wanted_fits(self);
    rr_agenda *agenda = nullptr;
    if (world->rank == 0)
        agenda = rr_agenda_create(&job->workload, wanted, world->size, (int64_t)state->pool_used,
                                  (int64_t)state->pool_size);
    rr_progress_rebase(&self->progress, state->done, state->failed, state->pending);
    self->fits = (counts){state->done, state->failed, state->pending};

    rr_shift shift = {job, &self->teams, self->store, .outbox = &self->outbox,
                      .check_in_seconds = 2 * rr_batch_seconds(world->size)};
    shift.checkpoints = rr_checkpoints_open(world, job->file.path, job->file.key);
    shift.queue = rr_queue_open(world, agenda, &self->progress);
    const rr_status status = rr_shift_work(&shift, err);
    rr_queue_close(shift.queue);
    rr_checkpoints_close(shift.checkpoints);
    rr_progress_clear(&self->progress);

    rr_tally tally = agenda ? rr_agenda_tally(agenda) : (rr_tally){};
    rr_group_broadcast(world, &tally, sizeof tally);
    self->fits.done += tally.done;
    self->fits.failed += tally.failed;
    self->fits.pending -= tally.done + tally.failed;
    rr_agenda_destroy(agenda);
    free(wanted);
    return rr_group_agree(world, status, err);
}

/* Collective. The pool at least doubles, so all the copying costs twice the last copy at most. */
static rr_status run_shifts(driver *self, rr_error *err) {
    for (;;) {
        RR_CHECK(run_shift(self, err));
        double held[] = {(double)self->outbox.count, (double)self->outbox.entries};
        rr_group_sum(self->world, held, RR_COUNT(held));
        if (held[0] == 0) return RR_OK;
        const size_t room = 2 * (size_t)held[1] + rr_store_state_of(self->store)->pool_size;
        RR_CHECK(rr_store_enlarge(self->store, room, err));
    }
}

static void announce(const driver *self) {
    const rr_store_state *state = rr_store_state_of(self->store);
    const char *path = self->job->file.path;
    const size_t ranks = (size_t)self->world->size;
    if (state->torn)
        fprintf(stderr, "%s: %zu damaged fit%s will be redone\n", path, state->torn,
                rr_plural(state->torn));
    if (state->reused || (self->job->file.reuse && !state->resumed))
        fprintf(stderr, "%s: reused %zu fit%s of %s\n", path, state->reused,
                rr_plural(state->reused), self->job->file.reuse);
    if (!state->pending)
        fprintf(stderr, "%s: nothing is left to run\n", path);
    else
        fprintf(stderr, "%s: %s %zu of %zu fits on %zu rank%s\n", path,
                state->resumed ? "resuming," : "running", state->pending,
                state->done + state->failed + state->pending, ranks, rr_plural(ranks));
}

/* Collective. */
static rr_status conclude(const driver *self, rr_error *err) {
    const char *path = self->job->file.path;
    const counts *fits = &self->fits;
    if (fits->pending) {
        double cause = rr_stop_wanted();
        rr_group_max(self->world, &cause, 1);
        return RR_FAIL(err, RR_STOPPED,
                       "stopped by %s with %zu of %zu fits left; run the same command to go on",
                       rr_stop_name((rr_stop_cause)cause), fits->pending,
                       fits->done + fits->failed + fits->pending);
    }
    if (fits->failed && !fits->done)
        return RR_FAIL(err, RR_FAILED, "every fit failed; 'relurate summary %s' says why", path);
    if (self->world->rank != 0) return RR_OK;
    fprintf(stderr, "%s: %zu fit%s done, %zu failed, after %s\n", path, fits->done,
            rr_plural(fits->done), fits->failed,
            rr_say_seconds(rr_seconds() - self->progress.started).text);
    return RR_OK;
}

rr_status rr_drive(const rr_group *world, const rr_job *job, size_t *failed, rr_error *err) {
    driver self = {.world = world, .job = job, .progress = rr_progress_start()};
    RR_CHECK(rr_store_open(world, &job->file, &self.store, err));
    if (world->rank == 0) announce(&self);
    if (world->rank == 0 && !rr_store_state_of(self.store)->resumed)
        rr_checkpoints_remove(job->file.path);
    self.teams = rr_teams_form(world, &job->workload);
    const rr_status status = run_shifts(&self, err);
    rr_teams_free(&self.teams);
    rr_outbox_free(&self.outbox);
    if (status != RR_OK) {
        rr_error second;
        rr_store_close(self.store, nullptr, &second);
        return status;
    }
    if (world->rank == 0 && !self.fits.pending) rr_checkpoints_remove(job->file.path);
    RR_CHECK(rr_store_close(self.store, rr_summarise, err));
    if (failed) *failed = self.fits.failed;
    return conclude(&self, err);
}
