/* Forward selection among candidates, each judged by what it adds beyond the present weights. */
#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimate/search/candidates.h"
#include "estimate/search/moves.h"

/* The candidates' curvature and descent once the old parameters have adapted. */
typedef struct {
    size_t count;
    double *matrix, *descent;
} prospects;

static double *descent_of(rr_search *s, const rr_curvature *c, const rr_trunk *trunk) {
    float *gradient = rr_parameter_array((size_t)rr_trunk_size(trunk));
    double *descent = RR_NEW(double, (size_t)c->order);
    rr_pass *pass = rr_pass_create(&trunk->graph, s->t->share.rows);
    rr_search_pass(s, pass, trunk, gradient);
    rr_curvature_descent(s, c, trunk, gradient, descent);
    rr_pass_destroy(pass);
    free(gradient);
    return descent;
}

/* The Schur complement of the first `old` rows and columns. Empty if they cannot be factored. */
static prospects project(rr_search *s, const rr_curvature *c, const rr_trunk *trunk, int old) {
    const size_t order = (size_t)c->order, added = order - (size_t)old;
    if (old == 0 || added == 0 || !rr_curvature_factor(s, c, old, 1e-3)) return (prospects){};
    double *descent = descent_of(s, c, trunk);
    double *white = RR_NEW(double, (added + 1) * old), *white_descent = white + added * old;
    for (size_t j = 0; j < (size_t)old; j++)
        for (size_t k = 0; k < added; k++) white[k * old + j] = c->matrix[j * order + old + k];
    memcpy(white_descent, descent, (size_t)old * sizeof(double));
    rr_cholesky_whiten(s->t->solver, (int)added + 1, white);

    const prospects p = {added, RR_NEW(double, added *added),
                         rr_copy(descent + old, added, sizeof(double))};
    for (size_t k = 0; k < added; k++) {
        double *column = memcpy(p.matrix + k * added + k, c->matrix + (old + k) * (order + 1),
                                (added - k) * sizeof(double));
        column[0] *= 1 + 1e-6;
    }
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, (int)added, old, -1, white, old, 1, p.matrix,
                (int)added);
    cblas_dgemv(CblasColMajor, CblasTrans, old, (int)added, -1, white, old, white_descent, 1, 1,
                p.descent, 1);
    s->at.flops_left -= 2.0 * (double)(added * old * order);
    free(descent);
    free(white);
    return p;
}

/* Greedy, by pivoted Cholesky. Returns the weights that the chosen ones bring. */
static int select_greedily(const prospects *p, const rr_candidate *const *candidates, double price,
                           double variance, int most, bool *chosen) {
    const size_t count = p->count;
    double *column = RR_NEW(double, count);
    int weights = 0;
    while (weights < most) {
        size_t best = count;
        double best_excess = 0;
        for (size_t k = 0; k < count; k++) {
            const double pivot = p->matrix[k * count + k];
            if (chosen[k] || !(pivot > 0)) continue;
            /* A neuron's own parameters are yet to be fitted, and will earn most of its price. */
            const double cost =
                price * (candidates[k]->weights > 1 ? 0.6 * candidates[k]->weights : 1);
            const double excess = p->descent[k] * p->descent[k] / pivot / variance - cost -
                                  candidates[k]->surplus * price / 5;
            if (excess > best_excess) {
                best_excess = excess;
                best = k;
            }
        }
        if (best == count) break;
        chosen[best] = true;
        weights += candidates[best]->weights;
        const double pivot = p->matrix[best * count + best];
        for (size_t k = 0; k < count; k++)
            column[k] = p->matrix[RR_MIN(k, best) * count + RR_MAX(k, best)];
        cblas_daxpy((int)count, -p->descent[best] / pivot, column, 1, p->descent, 1);
        cblas_dsyr(CblasColMajor, CblasLower, (int)count, -1 / pivot, column, 1, p->matrix,
                   (int)count);
    }
    free(column);
    return weights;
}

bool rr_search_grow(rr_search *s, rr_curvature *c, double price, int most, const bool *inputs,
                    rr_stream *stream) {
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
    *c = rr_curvature_form(s, &extended, marks);
    const size_t added = (size_t)(c->order - old);
    const rr_candidate **listed = RR_NEW(const rr_candidate *, added);
    for (size_t k = 0; k < added; k++)
        listed[k] = &candidates.list[origin[c->which[old + k]] - size];
    bool *chosen = RR_NEW(bool, added);
    const prospects p = project(s, c, &extended, old);
    const bool grown = select_greedily(&p, listed, price, rr_search_variance(s), most, chosen) > 0;
    rr_draft draft = rr_draft_of(&extended);
    for (size_t k = 0; k < added; k++) draft.links[c->which[old + k]].cut = !chosen[k];
    rr_trunk_replace(&s->trunk, rr_curvature_carry(c, &draft, rr_trunk_size(&extended)));
    rr_trunk_free(&extended);
    free(candidates.list);
    free(origin);
    free(block);
    free(marks);
    free(listed);
    free(chosen);
    free(p.matrix);
    free(p.descent);
    return grown;
}
