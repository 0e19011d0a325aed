#include "estimate/strategy/task.h"

#include <math.h>

#include "estimate/embed/embed.h"

rr_recipe rr_recipe_for(rr_effort effort) {
    static const rr_recipe recipes[RR_EFFORT_COUNT] = {
        [RR_FAST] = {48, 2e5, .members = 2, .rounds = 3, .starts = 1, .swaps = 6, .box_starts = 9},
        [RR_DEFAULT] = {56, 6e5, .members = 4, .rounds = 24, .starts = 2, .swaps = 12,
                        .box_starts = 18},
        [RR_THOROUGH] = {80, 1.2e6, .members = 10, .explorers = 2, .rounds = 24, .starts = 6,
                         .swaps = 24, .box_starts = 36},
    };
    return recipes[effort];
}

rr_descent rr_task_descent(const rr_task *task) {
    return rr_descent_for((double)task->t->rows, task->recipe.epochs);
}

double rr_task_widening(const rr_task *task) {
    return rr_shape_widening((double)task->t->rows, task->limits.sparsity);
}

double rr_task_allowance(const rr_task *task) {
    /* A larger sample always has more to find, so an even allowance would be spent more fully. */
    const double n = (double)task->t->rows;
    return task->recipe.search_flops * fmax(n, 2000) / pow(fmax(1, n / 65536), 0.2);
}

double rr_task_offer(rr_task *task, const rr_trunk *trunk, double score, bool floored) {
    rr_embedding embedding =
        rr_trunk_embed(task->t, trunk, &task->limits, floored ? task->t->smallest_y : NAN);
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
