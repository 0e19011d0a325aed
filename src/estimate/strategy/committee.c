/* Joins a committee's members into one network of the class. */
#include "estimate/strategy/committee.h"

#include <stdlib.h>

#include "base/memory.h"

/* Offers the weighted mean of members first to last, sharpened so that this adds at most about
 * `slack` times their variance. Returns whether it is in the class. */
static bool offer_mean(rr_committee *c, int first, int last, double slack) {
    const rr_training *t = c->task->t;
    rr_trunk trunks[RR_MOST_MEMBERS];
    double shares[RR_MOST_MEMBERS], total = 0, concentration = 0;
    const int count = last - first + 1;
    for (int k = 0; k < count; k++)
        total += shares[k] = count == 1 ? 1 : rr_say(c, &c->members[first + k]);
    for (int k = 0; k < count; k++) {
        rr_member *m = &c->members[first + k];
        shares[k] /= total;
        concentration += shares[k] * shares[k];
        if (!rr_is_rounded(m)) {
            trunks[k] = rr_trunk_copy(&m->trunk);
            continue;
        }
        if (!m->bends) m->bends = rr_trunk_bends(t, &m->trunk);
        const double variance = m->variance * rr_trunk_size(&m->trunk) / (double)t->rows;
        /* The members' errors partly cancel in the mean. */
        trunks[k] = rr_trunk_sharpen(&m->trunk, m->bends, slack * variance / sqrt(shares[k]));
    }
    rr_trunk mean = rr_trunk_mean(trunks, shares, count);
    /* Averaging removes up to a third of one member's risk. */
    const rr_member *leader = &c->members[first];
    const double score =
        leader->criterion + rr_trunk_size(&leader->trunk) * ((concentration - 1) / 3 + 1.5 * slack);
    const double nonzeros = rr_task_offer(c->task, &mean, score, false);
    for (int k = 0; k < count; k++) rr_trunk_free(&trunks[k]);
    rr_trunk_free(&mean);
    return nonzeros <= c->task->limits.sparsity;
}

/* Offers the largest mean that fits at each of several slacks. Returns whether any did. */
static bool offer_means(rr_committee *c) {
    const double slacks[] = {0.02, 0.06, 0.2};
    int voices = c->count, fitted = 0;
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the leader has a say. */
    while (rr_say(c, &c->members[voices - 1]) == 0) voices--;
    for (size_t i = 0; i < RR_COUNT(slacks); i++)
        for (int count = voices; count > fitted; count--)
            if (offer_mean(c, 0, count - 1, slacks[i])) fitted = count;
    return fitted > 0;
}

/* Even the leader alone is too much for the class: sharpen it coarsely, or fall back on ReLUs. */
static void offer_less(rr_committee *c) {
    rr_task *task = c->task;
    if (rr_is_rounded(c->members) && !offer_mean(c, 0, 0, 0.6)) offer_mean(c, 0, 0, 2);
    int plain = 0;
    while (rr_is_rounded(&c->members[plain])) plain++;
    if (!offer_mean(c, plain, plain, 0))
        rr_cut_to_budget(task, rr_trunk_copy(&c->members[plain].trunk));
    if (task->binding & (RR_BINDS_DEPTH | RR_BINDS_WIDTH))
        rr_fit_to_budget(task);
    else
        rr_fit_in_box(task);
}

void rr_fit_committee(rr_task *task) {
    rr_committee c = {.task = task};
    rr_train_members(&c);
    if (!task->t->journal.stopped && !offer_means(&c)) offer_less(&c);
    for (int k = 0; k < c.count; k++) {
        rr_trunk_free(&c.members[k].trunk);
        free(c.members[k].bends);
    }
}
