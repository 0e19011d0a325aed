#include "estimate/search/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimate/search/curvature.h"

enum { TRIES = 9, LEAST_BLOCK = 256, LARGEST_BLOCK = 4096 };

rr_search rr_search_begin(rr_training *t, rr_trunk trunk, double flops) {
    rr_search s = {.t = t, .trunk = trunk, .flops = flops, .most_layers = 8};
    s.at.rss = rr_training_rss(t, &trunk);
    s.at.damping = 1e-3;
    s.at.flops_left = flops;
    /* One block may take an eighth of the whole. */
    const double order = fmax(cbrt(flops / 8 / 16), sqrt(flops / 8 / (double)t->rows));
    s.at.most_order = fmin(fmax(order, LEAST_BLOCK), LARGEST_BLOCK);
    /* A normal prior on the weights. It also settles a rounded unit's scale, and so its bend. */
    s.at.ridge = (trunk.graph.rounding > 0 ? 0.5 : 0.01) * rr_search_variance(&s);
    return s;
}

void rr_search_drop_ridge(rr_search *s) {
    s->at.ridge = 1e-4 * rr_search_variance(s);
}

void rr_search_adopt(rr_search *s, rr_trunk trunk) {
    rr_trunk_replace(&s->trunk, trunk);
    s->at.rss = rr_training_rss(s->t, &trunk);
}

double rr_search_variance(const rr_search *s) {
    const double n = (double)s->t->rows;
    /* Below this, differences are rounding in single precision. */
    return fmax(s->at.rss / fmax(n - rr_search_size(s), n / 4), 1e-12) + s->t->caution;
}

int rr_search_size(const rr_search *s) {
    int size = rr_trunk_size(&s->trunk);
    for (int i = size - 1; i >= 0 && s->boxed; i--) size -= s->trunk.value[i] == 0;
    return size;
}

double rr_search_criterion(const rr_search *s, double price) {
    const double n = (double)s->t->rows, size = rr_search_size(s);
    /* The second factor keeps a fit that interpolates from looking good. */
    return n * log(rr_objective(s, s->trunk.value, s->at.rss) / n + 1e-12 + s->t->caution) +
           (price > 0 ? 2 * log(s->t->inputs) * rr_graph_inputs(&s->trunk.graph) : 0) +
           price * size * n / fmax(n - size, 0.01 * n);
}

/* Returns the fall of the objective; 0 if no step lowered it. */
static double take_step(rr_search *s) {
    unsigned char *marks = rr_choose_block(s);
    rr_curvature c = rr_curvature_form(s, &s->trunk, marks);
    const size_t size = (size_t)rr_trunk_size(&s->trunk);
    const double before = rr_objective(s, s->trunk.value, s->at.rss),
                 limit = s->boxed ? 1 : INFINITY;
    rr_pass *pass = rr_pass_create(&s->trunk.graph, s->t->share.rows);
    float *trial = rr_copy(s->trunk.value, size, sizeof(float));
    double *step = RR_NEW(double, (size_t)c.order), gain = 0;
    for (int try = 0; try < TRIES && gain == 0; try++, s->at.damping *= 6) {
        if (!rr_curvature_factor(s, &c, c.order, s->at.damping)) continue;
        memcpy(step, c.descent, (size_t)c.order * sizeof *step);
        rr_cholesky_solve(s->t->solver, 1, step);
        for (int i = 0; i < c.order; i++)
            trial[c.which[i]] =
                (float)fmin(limit, fmax(-limit, s->trunk.value[c.which[i]] + step[i]));
        const double rss = rr_trial_rss(s, pass, trial), after = rr_objective(s, trial, rss);
        if (!(after < before)) continue;
        gain = before - after;
        s->at.rss = rss;
        memcpy(s->trunk.value, trial, size * sizeof(float));
        s->at.damping /= 6 * 8;
    }
    s->at.damping = fmin(fmax(s->at.damping, 1e-8), 1);
    rr_pass_destroy(pass);
    rr_curvature_free(&c);
    free(marks);
    free(trial);
    free(step);
    return gain;
}

void rr_search_polish(rr_search *s, int steps) {
    for (int step = 0; step < steps && !s->t->journal.stopped; step++)
        if (take_step(s) < 0.5 * rr_search_variance(s) || s->at.flops_left <= 0) break;
}
