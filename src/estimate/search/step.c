/* Steps on the weights. A Levenberg-Marquardt step is followed by L-BFGS steps that start from its
 * factor: they cost a pass each, where a new J'J costs dozens, and they correct what J'J gets wrong
 * by being stale or by seeing only part of the rows. */
#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimate/search/moves.h"

enum { MOST_DAMPINGS = 9, MOST_SHORTENINGS = 3, MOST_STEPS = 17, MOST_STEPS_ON_CREDIT = 4 };

typedef struct {
    rr_search *s;
    const rr_curvature *c;
    rr_pass *pass;
    float *trial, *gradient;
    double objective, *descent; /* At the search's weights. */
    int taken;
    double *steps, *turns; /* Per step taken: it, and the fall of `descent` along it. */
} walk;

static double *step_at(const walk *w, int k) {
    return w->steps + (size_t)k * (size_t)w->c->order;
}

static double *turn_at(const walk *w, int k) {
    return w->turns + (size_t)k * (size_t)w->c->order;
}

/* Takes the next step if that lowers the objective. Returns the change in any case. */
static double try_step(walk *w) {
    rr_search *s = w->s;
    const rr_curvature *c = w->c;
    double *step = step_at(w, w->taken), *turn = turn_at(w, w->taken);
    for (int i = 0; i < c->order; i++)
        w->trial[c->which[i]] = rr_search_confine(s, s->trunk.value[c->which[i]] + step[i]);
    const rr_trunk trial = {s->trunk.graph, w->trial};
    const double rss = rr_search_pass(s, w->pass, &trial, w->gradient);
    const double change = rr_search_objective(s, w->trial, rss) - w->objective;
    if (!(change < 0)) return change;

    memcpy(turn, w->descent, (size_t)c->order * sizeof *turn);
    rr_curvature_descent(s, c, &trial, w->gradient, w->descent);
    for (int i = 0; i < c->order; i++) {
        turn[i] -= w->descent[i];
        step[i] = (double)w->trial[c->which[i]] - s->trunk.value[c->which[i]];
        s->trunk.value[c->which[i]] = w->trial[c->which[i]];
    }
    s->at.rss = rss;
    w->objective += change;
    w->taken++;
    return change;
}

/* The two-loop recursion (Nocedal and Wright, Algorithm 7.4). */
static void propose_step(const walk *w) {
    const int order = w->c->order;
    double *step = step_at(w, w->taken), inverse[MOST_STEPS], share[MOST_STEPS];
    memcpy(step, w->descent, (size_t)order * sizeof *step);
    for (int k = w->taken - 1; k >= 0; k--) {
        const double curvature = cblas_ddot(order, step_at(w, k), 1, turn_at(w, k), 1);
        inverse[k] = curvature > 0 ? 1 / curvature : 0;
        share[k] = inverse[k] * cblas_ddot(order, step_at(w, k), 1, step, 1);
        cblas_daxpy(order, -share[k], turn_at(w, k), 1, step, 1);
    }
    rr_cholesky_solve(w->s->t->solver, 1, step);
    for (int k = 0; k < w->taken; k++)
        cblas_daxpy(order, share[k] - inverse[k] * cblas_ddot(order, turn_at(w, k), 1, step, 1),
                    step_at(w, k), 1, step, 1);
}

/* Returns the gain, or 0 if no damping gives one. */
static double take_damped_step(walk *w) {
    double *damping = &w->s->at.damping, gain = 0;
    for (int try = 0; try < MOST_DAMPINGS && gain == 0; try++) {
        if (rr_curvature_factor(w->s, w->c, w->c->order, *damping)) {
            propose_step(w);
            gain = fmax(0, -try_step(w));
        }
        *damping *= gain > 0 ? 1.0 / 3 : 6;
    }
    *damping = fmin(fmax(*damping, 1e-8), 1);
    return gain;
}

/* Likewise. A step that fails is cut to the least point of a parabola through what it found. */
static double take_follow_up(walk *w) {
    double *step = step_at(w, w->taken);
    propose_step(w);
    for (int try = 0; try < MOST_SHORTENINGS; try++) {
        const double change = try_step(w);
        if (change < 0) return -change;
        const double slope = 2 * cblas_ddot(w->c->order, w->descent, 1, step, 1);
        cblas_dscal(w->c->order, fmin(0.5, fmax(0.1, slope / (2 * (change + slope)))), step, 1);
    }
    return 0;
}

/* Parameters that the descent presses against the box stay where they are. */
static void drop_pressing(const rr_search *s, rr_curvature *c, const float *gradient) {
    bool *keep = RR_NEW(bool, (size_t)c->order);
    for (int i = 0; i < c->order; i++) {
        const float value = s->trunk.value[c->which[i]];
        keep[i] = fabsf(value) < 1 || gradient[c->which[i]] * value >= 0;
    }
    rr_curvature_keep(c, keep);
    free(keep);
}

double rr_search_step(rr_search *s, rr_curvature *c) {
    const size_t size = (size_t)rr_trunk_size(&s->trunk), order = (size_t)c->order;
    walk w = {.s = s,
              .c = c,
              .pass = rr_pass_create(&s->trunk.graph, s->t->share.rows),
              .trial = rr_copy(s->trunk.value, size, sizeof(float)),
              .gradient = rr_parameter_array(size),
              .descent = RR_NEW(double, order),
              .steps = rr_resize(nullptr, MOST_STEPS * order, sizeof(double)),
              .turns = rr_resize(nullptr, MOST_STEPS * order, sizeof(double))};
    s->at.rss = rr_search_pass(s, w.pass, &s->trunk, w.gradient);
    const double before = w.objective = rr_search_objective(s, s->trunk.value, s->at.rss);
    if (s->boxed) drop_pressing(s, c, w.gradient);
    rr_curvature_descent(s, c, &s->trunk, w.gradient, w.descent);
    double gain = take_damped_step(&w);
    /* In noise variances. What a fit can gain by chance grows with its size. */
    const double least_gain = 0.3 + 0.003 * (double)size;
    while (gain > least_gain * rr_search_variance(s) &&
           w.taken < (s->at.flops_left > 0 ? MOST_STEPS : MOST_STEPS_ON_CREDIT))
        gain = take_follow_up(&w);
    rr_pass_destroy(w.pass);
    free(w.trial);
    free(w.gradient);
    free(w.descent);
    free(w.steps);
    free(w.turns);
    return before - w.objective;
}
