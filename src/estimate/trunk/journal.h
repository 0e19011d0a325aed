/* Checkpoints. A fit is a fixed sequence of stages, and the journal holds the latest state of each.
 * A resumed fit goes through the same sequence, and each stage picks up where it had got to. */
#ifndef RR_ESTIMATE_TRUNK_JOURNAL_H
#define RR_ESTIMATE_TRUNK_JOURNAL_H

#include "estimate/fit.h"
#include "estimate/trunk/trunk.h"

/* Bytes being written or read back; one function describes a state for both. */
typedef struct {
    char *bytes;
    size_t size, capacity, position;
    bool reading;
} rr_tape;

void rr_tape_bytes(rr_tape *tape, void *bytes, size_t size);
/* Reading replaces what was there. */
void rr_tape_floats(rr_tape *tape, float **array, size_t count);
void rr_tape_trunk(rr_tape *tape, rr_trunk *trunk);

typedef struct {
    const rr_group *group;
    const rr_watch *watch;
    rr_tape *pages; /* One per stage. */
    size_t page_count, page_capacity, stages;
    bool stopped; /* From then on, stages do no work. */
} rr_journal;

/* Collective. */
rr_journal rr_journal_open(const rr_group *group, const rr_watch *watch);
void rr_journal_close(rr_journal *journal);

typedef struct {
    rr_journal *journal;
    size_t index;
    void (*describe)(rr_tape *tape, void *state);
    void *state;
} rr_stage;

/* Local. Restores the state if the journal has one for this stage. */
rr_stage rr_stage_begin(rr_journal *journal, void (*describe)(rr_tape *, void *), void *state);
/* Collective. Call after each piece of work; saves or stops if the watch says so. */
void rr_stage_pause(const rr_stage *stage);
/* Local. */
void rr_stage_end(const rr_stage *stage);

#endif
