/* Forward selection among candidates, each judged by what it adds beyond the present weights. */
#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimate/search/candidates.h"
#include "estimate/search/curvature.h"

/* Leaves in the trailing block of `c` the candidates' curvature and descent once the `old`
 * parameters have adapted: the Schur complement. */
static bool project(rr_search *s, rr_curvature *c, int old) {
    const size_t order = (size_t)c->order, added = order - (size_t)old;
    if (old == 0 || added == 0 || !rr_curvature_factor(s, c, old, 1e-3)) return false;
    double *white = RR_NEW(double, (added + 1) * old), *white_descent = white + added * old;
    for (size_t j = 0; j < (size_t)old; j++)
        for (size_t k = 0; k < added; k++) white[k * old + j] = c->matrix[j * order + old + k];
    memcpy(white_descent, c->descent, (size_t)old * sizeof(double));
    rr_cholesky_whiten(s->t->solver, (int)added + 1, white);
    double *block = c->matrix + old * order + old;
    for (size_t k = 0; k < added; k++) block[k * order + k] *= 1 + 1e-6;
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, (int)added, old, -1, white, old, 1, block,
                c->order);
    cblas_dgemv(CblasColMajor, CblasTrans, old, (int)added, -1, white, old, white_descent, 1, 1,
                c->descent + old, 1);
    s->at.flops_left -= 2.0 * (double)(added * old * order);
    free(white);
    return true;
}

/* Greedy, by pivoted Cholesky. */
static int select_greedily(rr_curvature *c, int old, const rr_candidate *const *candidates,
                           double price, double variance, int most, bool *chosen) {
    const size_t order = (size_t)c->order, added = order - (size_t)old;
    double *block = c->matrix + old * order + old, *descent = c->descent + old;
    double *column = RR_NEW(double, added);
    int weights = 0;
    while (weights < most) {
        size_t best = added;
        double best_excess = 0;
        for (size_t k = 0; k < added; k++) {
            const double pivot = block[k * order + k];
            if (chosen[k] || !(pivot > 0)) continue;
            /* A neuron's own parameters are yet to be fitted, and will earn most of its price. */
            const double cost =
                price * (candidates[k]->weights > 1 ? 0.35 * candidates[k]->weights : 1);
            const double excess = descent[k] * descent[k] / pivot / variance - cost -
                                  candidates[k]->surplus * price / 5;
            if (excess > best_excess) {
                best_excess = excess;
                best = k;
            }
        }
        if (best == added) break;
        chosen[best] = true;
        weights += candidates[best]->weights;
        const double pivot = block[best * order + best];
        for (size_t k = 0; k < added; k++)
            column[k] = block[RR_MIN(k, best) * order + RR_MAX(k, best)];
        cblas_daxpy((int)added, -descent[best] / pivot, column, 1, descent, 1);
        cblas_dsyr(CblasColMajor, CblasLower, (int)added, -1 / pivot, column, 1, block, c->order);
    }
    free(column);
    return weights;
}

bool rr_search_grow(rr_search *s, double price, int most, const bool *inputs, rr_stream *stream) {
    const int size = rr_trunk_size(&s->trunk);
    const int pool = (int)fmin(fmax(128, 0.6 * size), s->at.most_order);
    rr_candidates candidates = rr_draw_candidates(s, pool / 4, pool - pool / 4, inputs, stream);
    int *origin;
    rr_trunk extended = rr_draft_finish(&candidates.draft, &origin);

    unsigned char *block = rr_choose_block(s);
    unsigned char *marks = RR_NEW(unsigned char, (size_t)rr_trunk_size(&extended));
    int old = 0;
    for (int i = 0; i < rr_trunk_size(&extended); i++) {
        if (origin[i] != RR_NEW_PARAMETER) marks[i] = origin[i] >= size ? 2 : block[origin[i]];
        old += marks[i] == 1;
    }
    rr_curvature c = rr_curvature_form(s, &extended, marks);
    const size_t added = (size_t)(c.order - old);
    const rr_candidate **listed = RR_NEW(const rr_candidate *, added);
    for (size_t k = 0; k < added; k++)
        listed[k] = &candidates.list[origin[c.which[old + k]] - size];
    bool *chosen = RR_NEW(bool, added);
    const bool grown =
        project(s, &c, old) &&
        select_greedily(&c, old, listed, price, rr_search_variance(s), most, chosen) > 0;
    if (grown) {
        rr_draft draft = rr_draft_of(&extended);
        for (size_t k = 0; k < added; k++) draft.links[c.which[old + k]].cut = !chosen[k];
        rr_trunk_replace(&s->trunk, rr_draft_finish(&draft, NULL));
    }
    rr_curvature_free(&c);
    rr_trunk_free(&extended);
    free(candidates.list);
    free(origin);
    free(block);
    free(marks);
    free(listed);
    free(chosen);
    return grown;
}
