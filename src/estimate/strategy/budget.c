/* Least squares at a given size, over trunks of plain ReLUs. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "estimate/strategy/task.h"

enum { MOST_TRIES = 60, GAIN_LAYERS = 3, GAIN_NONZEROS = 64 };

static double offer(rr_task *task, const rr_search *s) {
    return rr_task_offer(task, &s->trunk, rr_search_criterion(s, task->price), true);
}

/* The embedding's overhead depends on the trunk, so it is counted afresh after every change. */
static double cut_until_it_fits(rr_task *task, rr_search *s) {
    double nonzeros = offer(task, s);
    for (int try = 0; nonzeros > task->limits.sparsity && rr_search_size(s) > 1 &&
                      try < MOST_TRIES && !task->t->journal.stopped;
         try++) {
        /* Half the way at a time: the overhead often falls faster than the size. */
        const double share = isfinite(nonzeros) ? sqrt(task->limits.sparsity / nonzeros) : 0.8;
        rr_shrink(s, (int)(share * rr_search_size(s)));
        nonzeros = offer(task, s);
    }
    return nonzeros;
}

void rr_cut_to_budget(rr_task *task, rr_trunk trunk) {
    rr_search s = rr_search_begin(task->t, trunk, RR_CUTTING_ALLOWANCES * rr_task_allowance(task));
    s.most_layers = (int)fmin(s.most_layers, task->limits.depth - GAIN_LAYERS);
    if (task->price == 0) rr_search_drop_ridge(&s);
    const double most = task->price == 0 ? 2 * (double)task->t->rows : rr_search_size(&s);
    rr_polish(&s, 3);
    /* Pruning alone overshoots: swaps put the weights that remain to better use. */
    for (int pass = 0; pass < 3; pass++) {
        const double room = task->limits.sparsity - cut_until_it_fits(task, &s);
        if (room < 0 || (pass > 0 && room < 3)) break;
        rr_swap(&s, (int)fmin(rr_search_size(&s) + room, most), task->recipe.swaps, task->inputs);
    }
    rr_polish(&s, 10);
    cut_until_it_fits(task, &s);
    rr_trunk_free(&s.trunk);
}

/* Growth cannot afford to fill a large s. Unpenalised full layers of about that size do, on the
 * inputs found so far. Far more parameters than rows gain nothing. */
static void fill_with_full_layers(rr_task *task) {
    rr_training *t = task->t;
    const double size = fmin(task->limits.sparsity, 8 * (double)t->rows);
    if (!task->best.depth || (double)task->best.count > 0.8 * size) return;
    bool *inputs = RR_NEW(bool, (size_t)t->inputs);
    const double d = rr_network_inputs_used(&task->best, inputs) + 3;
    rr_shape shape = {.hidden = task->limits.depth > 2 + GAIN_LAYERS ? 2 : 1, .inputs = inputs};
    const double room = fmax(size - GAIN_NONZEROS, 0);
    const double width = shape.hidden == 2 ? (sqrt(d * d + 4 * room) - d) / 2 : room / d;
    shape.width[0] = shape.width[1] = (int)fmax(1, fmin(width, task->limits.width));
    rr_descent plan = rr_task_descent(task);
    plan.penalty = plan.decay = 0;
    plan.steps *= 4;
    /* Adam moves every weight alike, so a wide layer moves its units further. */
    plan.rate *= fmin(1, 32.0 / shape.width[0]);
    rr_trunk trunk = rr_trunk_start(t, &shape);
    rr_descend(t, &trunk, &plan);
    rr_cut_to_budget(task, trunk);
    free(inputs);
}

void rr_fit_to_budget(rr_task *task) {
    rr_descent plan = rr_task_descent(task);
    if (task->price == 0) plan.penalty *= 0.7;
    /* One hidden layer fits where nothing deeper does, so a binding class gets that start too. */
    const int count = task->recipe.starts * task->repeats;
    for (int k = 0; k < count + !!(task->binding & (RR_BINDS_DEPTH | RR_BINDS_WIDTH)); k++) {
        const int hidden =
            k == count ? 1 : (int)fmax(1, fmin(RR_MOST_HIDDEN, task->limits.depth - GAIN_LAYERS));
        const rr_shape shape = rr_shape_for(rr_task_widening(task), false, k, hidden, task->inputs);
        rr_trunk trunk = rr_trunk_start(task->t, &shape);
        rr_descend(task->t, &trunk, &plan);
        rr_cut_to_budget(task, trunk);
    }
    if (task->price == 0) fill_with_full_layers(task);
    rr_fit_in_box(task);
}
