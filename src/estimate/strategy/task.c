#include "estimate/strategy/task.h"

#include <math.h>

#include "base/tune.h"
#include "estimate/embed/embed.h"

rr_recipe rr_recipe_for(rr_effort effort) {
    const rr_recipe recipes[RR_EFFORT_COUNT] = {
        [RR_FAST] = {T(E0, 48), T(BUD0, 5e5), 2, 1, T(G0, 3), 1, 1, 6, 6},
        [RR_DEFAULT] = {T(E1, 64), T(BUD1, 3e6), T(M1, 4), T(X1, 1), 24, T(PAT1, 1), 2, 12, 12},
        [RR_THOROUGH] = {T(E2, 96), T(BUD2, 4e6), T(M2, 10), T(X2, 3), 24, T(PAT2, 1), 6, 24, 24},
    };
    return recipes[effort];
}

rr_descent rr_task_descent(const rr_task *task) {
    return rr_descent_for((double)task->t->rows, task->recipe.epochs);
}

double rr_task_allowance(const rr_task *task) {
    return task->recipe.search_flops * fmax((double)task->t->rows, 2000);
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
