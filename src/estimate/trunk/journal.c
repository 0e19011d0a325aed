#include "estimate/trunk/journal.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "kernels/pass.h"

void rr_tape_bytes(rr_tape *tape, void *bytes, size_t size) {
    if (tape->reading) {
        memcpy(bytes, tape->bytes + tape->position, size);
        tape->position += size;
    } else {
        tape->bytes = rr_reserve(tape->bytes, &tape->capacity, tape->size + size, 1);
        memcpy(tape->bytes + tape->size, bytes, size);
        tape->size += size;
    }
}

void rr_tape_floats(rr_tape *tape, float **array, size_t count) {
    if (tape->reading) {
        free(*array);
        *array = rr_parameter_array(count);
    }
    rr_tape_bytes(tape, *array, count * sizeof(float));
}

static void tape_integers(rr_tape *tape, int **array, int count) {
    if (tape->reading) *array = rr_resize(*array, (size_t)count, sizeof(int));
    rr_tape_bytes(tape, *array, (size_t)count * sizeof(int));
}

void rr_tape_trunk(rr_tape *tape, rr_trunk *trunk) {
    rr_graph *graph = &trunk->graph;
    rr_tape_bytes(tape, &graph->layers, sizeof graph->layers);
    rr_tape_bytes(tape, &graph->rounding, sizeof graph->rounding);
    tape_integers(tape, &graph->first, graph->layers + 1);
    tape_integers(tape, &graph->column, rr_graph_inputs(graph));
    tape_integers(tape, &graph->start, rr_graph_nodes(graph) + 1);
    tape_integers(tape, &graph->source, rr_graph_edges(graph));
    rr_tape_floats(tape, &trunk->value, (size_t)rr_trunk_size(trunk));
}

static void extend(rr_journal *journal, size_t pages) {
    journal->pages = rr_reserve(journal->pages, &journal->page_capacity, pages, sizeof(rr_tape));
    while (journal->page_count < pages) journal->pages[journal->page_count++] = (rr_tape){};
}

static void describe_pages(rr_tape *tape, rr_journal *journal) {
    size_t pages = journal->page_count;
    rr_tape_bytes(tape, &pages, sizeof pages);
    extend(journal, pages);
    for (rr_tape *page = journal->pages; page < journal->pages + pages; page++) {
        rr_tape_bytes(tape, &page->size, sizeof page->size);
        page->bytes = rr_reserve(page->bytes, &page->capacity, page->size, 1);
        rr_tape_bytes(tape, page->bytes, page->size);
    }
}

rr_journal rr_journal_open(const rr_group *group, const rr_watch *watch) {
    rr_journal journal = {.group = group, .watch = watch};
    if (!watch) return journal;
    rr_tape saved = {.size = group->rank == 0 && watch->saved ? watch->saved_size : 0,
                     .reading = true};
    rr_group_broadcast(group, &saved.size, sizeof saved.size);
    if (saved.size == 0) return journal;
    saved.bytes = group->rank == 0 ? rr_copy(watch->saved, saved.size, 1) : rr_alloc(saved.size, 1);
    rr_group_broadcast(group, saved.bytes, saved.size);
    describe_pages(&saved, &journal);
    free(saved.bytes);
    return journal;
}

void rr_journal_close(rr_journal *journal) {
    for (size_t i = 0; i < journal->page_count; i++) free(journal->pages[i].bytes);
    free(journal->pages);
}

rr_stage rr_stage_begin(rr_journal *journal, void (*describe)(rr_tape *, void *), void *state) {
    const rr_stage stage = {journal, journal->stages++, describe, state};
    if (stage.index < journal->page_count && !journal->stopped)
        describe(&(rr_tape){.bytes = journal->pages[stage.index].bytes, .reading = true}, state);
    return stage;
}

void rr_stage_end(const rr_stage *stage) {
    rr_journal *journal = stage->journal;
    if (!journal->watch || journal->stopped) return;
    extend(journal, stage->index + 1);
    journal->pages[stage->index].size = 0;
    stage->describe(&journal->pages[stage->index], stage->state);
}

void rr_stage_pause(const rr_stage *stage) {
    rr_journal *journal = stage->journal;
    const rr_watch *watch = journal->watch;
    if (!watch) return;
    const bool leader = journal->group->rank == 0;
    int verdict = leader ? (int)watch->poll(watch->context) : RR_GO_ON;
    rr_group_broadcast(journal->group, &verdict, sizeof verdict);
    if (verdict != RR_GO_ON && leader) {
        rr_stage_end(stage);
        rr_tape whole = {};
        describe_pages(&whole, journal);
        watch->save(watch->context, whole.bytes, whole.size);
        free(whole.bytes);
    }
    journal->stopped = verdict == RR_SAVE_AND_STOP;
}
