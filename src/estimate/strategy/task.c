#include "estimate/strategy/task.h"

#include <math.h>

#include "base/tune.h"
#include "estimate/embed/embed.h"

double rr_search_allowance(rr_effort effort, double rows) {
    const double per_row[RR_EFFORT_COUNT] = {T(BUD0, 1e6), T(BUD1, 4e6), T(BUD2, 4e6)};
    return per_row[effort] * fmax(rows, 1000);
}

double rr_task_offer(rr_task *task, const rr_trunk *trunk, double score) {
    rr_embedding embedding = rr_trunk_embed(task->t, trunk, &task->limits);
    task->binding |= embedding.binding;
    if (embedding.network.depth && (!task->best.depth || score < task->score)) {
        rr_network_free(&task->best);
        task->best = embedding.network;
        task->score = score;
    } else {
        rr_network_free(&embedding.network);
    }
    return embedding.nonzeros;
}
