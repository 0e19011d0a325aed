/* The penalised estimator: a mean of fits with rounded units and with plain ReLUs, in which a
 * criterion decides how much each counts. */
#ifndef RR_ESTIMATE_STRATEGY_COMMITTEE_H
#define RR_ESTIMATE_STRATEGY_COMMITTEE_H

#include <math.h>

#include "estimate/embed/sharpen.h"
#include "estimate/strategy/task.h"

enum { RR_MOST_MEMBERS = 32 };

typedef struct {
    rr_trunk trunk;
    double rss, criterion, variance;
    int number, shape;
    rr_bend *bends; /* Of a rounded trunk, once needed. */
} rr_member;

typedef struct {
    rr_task *task;
    rr_member members[RR_MOST_MEMBERS]; /* Best first; at least one has plain ReLUs. */
    int count;
} rr_committee;

static inline bool rr_is_rounded(const rr_member *m) {
    return m->trunk.graph.rounding > 0;
}

/* A member counts less the further its criterion lies above the best one's, on the scale of the
 * best one's own estimation error. */
static inline double rr_say(const rr_committee *c, const rr_member *m) {
    const double excess = m->criterion - c->members[0].criterion;
    const double tolerance = c->task->t->lenient ? 5 : 1.2;
    const double weight = exp(-excess / (tolerance * (rr_trunk_size(&c->members[0].trunk) + 5)));
    return m == c->members ? 1 : weight > 0.1 ? weight : 0;
}

/* Collective. The caller frees the members' trunks. */
void rr_train_members(rr_committee *committee);

#endif
