/* In a tight class, carrying skips and amplifying the output cost more than there is. So train
 * strictly layered trunks, rescale them into [-1,1], and finish there by projected steps. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "estimate/embed/embed.h"
#include "estimate/strategy/task.h"

enum { ROOMY_WIDTH = 16, WIDEST = 64, WIDEST_DEEP = 20 };

bool rr_class_is_tight(const rr_class *limits) {
    return limits->depth <= 5 || limits->width <= 12 || limits->sparsity <= 80;
}

static int widest_layer(const rr_graph *graph) {
    int widest = 1;
    for (int l = 2; l < graph->layers - 1; l++)
        if (graph->first[l + 1] - graph->first[l] > graph->first[widest + 1] - graph->first[widest])
            widest = l;
    return widest;
}

/* The trunk with one neuron replaced by its mean over the probe rows. */
static rr_trunk without(const rr_trunk *trunk, int neuron, const float *activity,
                        const rr_table *probe) {
    float mean = 0;
    for (size_t i = 0; i < probe->rows; i++)
        mean += activity[neuron * probe->stride + i] / (float)probe->rows;
    rr_draft draft = rr_draft_of(trunk);
    for (rr_link *link = draft.links; link < draft.links + draft.link_count; link++) {
        link->cut = link->from == neuron;
        if (link->cut) draft.nodes[link->to].bias += link->weight * mean;
    }
    return rr_draft_finish(&draft, nullptr);
}

/* Narrow trunks train badly from random starts; wide ones narrowed a neuron at a time do not. */
static void narrow(rr_search *s, double width) {
    const rr_table *probe = &s->t->probe;
    for (;;) {
        const rr_graph *graph = &s->trunk.graph;
        const int l = widest_layer(graph);
        if (graph->first[l + 1] - graph->first[l] <= width) return;
        float *activity = rr_probe_activity(s->t, &s->trunk);
        int cheapest = graph->first[l];
        double least = INFINITY;
        for (int neuron = graph->first[l]; neuron < graph->first[l + 1]; neuron++) {
            rr_trunk trial = without(&s->trunk, neuron, activity, probe);
            const double rss = rr_training_rss(s->t, &trial);
            if (rss < least) cheapest = neuron;
            least = fmin(least, rss);
            rr_trunk_free(&trial);
        }
        rr_search_adopt(s, without(&s->trunk, cheapest, activity, probe));
        free(activity);
        rr_polish(s, 4);
    }
}

/* Takes the trunk to raw coordinates, projecting what rescaling leaves outside the box. */
static void move_into_box(rr_task *task, rr_trunk *trunk) {
    double *value = rr_trunk_normalise(task->t, trunk);
    for (int i = 0; i < rr_trunk_size(trunk); i++)
        trunk->value[i] = (float)fmin(1, fmax(-1, value[i]));
    free(value);
    rr_training_use_scales(task->t, task->sample, false);
}

static rr_trunk train_freely(rr_task *task, const rr_shape *shape, double flops) {
    rr_descent plan = rr_task_descent(task);
    plan.penalty *= shape->width[0] >= ROOMY_WIDTH ? 1 : 0.3;
    rr_trunk trunk = rr_trunk_start(task->t, shape);
    rr_descend(task->t, &trunk, &plan);
    rr_search s = rr_search_begin(task->t, trunk, flops);
    rr_tidy(&s);
    narrow(&s, task->limits.width);
    rr_polish(&s, 10);
    rr_task_offer(task, &s.trunk, rr_search_criterion(&s, task->price), true);
    move_into_box(task, &s.trunk);
    return s.trunk;
}

/* When the output needs all the gain that the class has, every weight must help to build it. */
static rr_trunk train_in_box(rr_task *task, const rr_shape *shape) {
    rr_descent plan = rr_task_descent(task);
    plan.penalty = 0;
    plan.limit = 1;
    rr_trunk trunk = rr_trunk_start(task->t, shape);
    move_into_box(task, &trunk);
    rr_descend(task->t, &trunk, &plan);
    return trunk;
}

/* Takes a raw trunk, and leaves the sample standardised again. */
static void finish_in_box(rr_task *task, rr_trunk trunk, double flops, double y_spread) {
    rr_search s = rr_search_begin(task->t, trunk, flops);
    s.boxed = true;
    rr_search_drop_ridge(&s);
    rr_polish(&s, 20);
    rr_shrink(&s, (int)fmin(task->limits.sparsity, INT32_MAX));
    if (task->price > 0) rr_tidy(&s);
    rr_polish(&s, 20);
    if (task->limits.sparsity < 1) s.trunk.value[0] = 0;
    /* Scores are compared on the standardised scale. */
    s.at.rss /= y_spread > 0 ? y_spread * y_spread : 1;
    rr_task_offer(task, &s.trunk, rr_search_criterion(&s, task->price), true);
    rr_trunk_free(&s.trunk);
    rr_training_use_scales(task->t, task->sample, true);
}

void rr_fit_in_box(rr_task *task) {
    const rr_class *limits = &task->limits;
    if (task->best.depth && !rr_class_is_tight(limits)) return;
    const double flops = RR_CUTTING_ALLOWANCES * rr_task_allowance(task);
    const double y_spread = task->t->y.spread;
    const int deepest = (int)fmin(limits->depth - 1, RR_MOST_HIDDEN);
    const int count = deepest == 0 ? 1 : task->recipe.box_starts * task->repeats;
    for (int k = 0; k < count && !task->t->journal.stopped; k++) {
        const bool in_box = k % 3 == 2, roomy = k % 6 != 3 && !in_box;
        /* Free starts cycle through the depths from 1; those in the box, down from the deepest. */
        rr_shape shape = {.inputs = task->inputs};
        if (deepest > 0)
            shape.hidden =
                in_box ? deepest - k / 3 % deepest : 1 + (k - k / 3) % RR_MIN(deepest, 3);
        /* A start far beyond s would only be pruned again, slowly. */
        const double affordable =
            2 * limits->sparsity /
            (shape.hidden > 1 ? sqrt(limits->sparsity * shape.hidden) * 1.4 : 3);
        const double width = fmin(fmin(limits->width, ceil(affordable) + 1),
                                  shape.hidden > 1 ? WIDEST_DEEP : WIDEST);
        for (int l = 0; l < shape.hidden; l++)
            shape.width[l] = (int)fmax(width, roomy ? ROOMY_WIDTH : 1);
        finish_in_box(task, in_box ? train_in_box(task, &shape) : train_freely(task, &shape, flops),
                      flops, y_spread);
    }
    /* The constant is in every class. */
    if (!task->best.depth) {
        rr_draft draft = rr_draft_empty(0);
        rr_trunk constant = rr_draft_finish(&draft, nullptr);
        move_into_box(task, &constant);
        finish_in_box(task, constant, flops, y_spread);
    }
}
