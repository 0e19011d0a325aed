#include "regress/dealer.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_VALUES = 1 << 16 };

/* No rows: the work is over. */
typedef struct {
    size_t rows;
    int inputs;
    rr_request request;
} order;

/* Each row is its features, then its response. */
static void fill_block(const rr_deck *deck, size_t first, size_t count, size_t width,
                       double *block) {
    const rr_frame *frame = deck->rows->frame;
    for (size_t i = 0; i < count; i++) {
        const size_t row = deck->rows->rows[first + i];
        rr_features_of(deck->features, rr_frame_row(frame, row), block + i * width);
        block[(i + 1) * width - 1] = (deck->rows->y[row] - deck->offset) / deck->scale;
    }
}

/* `deck` is nullptr but on rank 0. */
static rr_status deal_and_fit(const rr_group *group, const order *job, const rr_deck *deck,
                              rr_fit *fit, rr_error *err) {
    const size_t inputs = (size_t)job->inputs, width = inputs + 1, ranks = (size_t)group->size;
    const size_t share = rr_share_rows(job->rows, group->rank, group->size);
    const size_t block_rows = BLOCK_VALUES / width + 1;
    const rr_sample sample = {job->inputs, job->rows, share,
                              rr_alloc(share, inputs * sizeof(double)), RR_NEW(double, share)};
    double *block = RR_NEW(double, block_rows *width);
    for (size_t first = 0; first < job->rows; first += block_rows) {
        const size_t count = RR_MIN(block_rows, job->rows - first);
        if (deck) fill_block(deck, first, count, width, block);
        rr_group_broadcast(group, block, count * width * sizeof(double));
        for (size_t i = 0; i < count; i++) {
            if ((first + i) % ranks != (size_t)group->rank) continue;
            memcpy(sample.x + (first + i) / ranks * inputs, block + i * width,
                   inputs * sizeof(double));
            sample.y[(first + i) / ranks] = block[i * width + inputs];
        }
    }
    free(block);
    const rr_status status = rr_fit_sample(group, &sample, &job->request, fit, err);
    free(sample.x);
    free(sample.y);
    return status;
}

rr_status rr_dealer_fit(const rr_group *group, const rr_deck *deck, const rr_request *request,
                        rr_fit *fit, rr_error *err) {
    order job = {deck->rows->count, deck->features->plain + deck->features->warps, *request};
    rr_group_broadcast(group, &job, sizeof job);
    return deal_and_fit(group, &job, deck, fit, err);
}

void rr_dealer_dismiss(const rr_group *group) {
    order job = {};
    rr_group_broadcast(group, &job, sizeof job);
}

void rr_dealer_serve(const rr_group *group) {
    for (;;) {
        order job = {};
        rr_group_broadcast(group, &job, sizeof job);
        if (!job.rows) return;
        rr_fit fit;
        rr_error ignored; /* Rank 0 gets the same status, and decides. */
        deal_and_fit(group, &job, nullptr, &fit, &ignored);
        rr_fit_free(&fit);
    }
}
