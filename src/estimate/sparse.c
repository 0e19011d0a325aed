/* The estimators in F(L,N,s,F): `sparse`, `oracle` and `erm`. */
#include <math.h>

#include "estimate/estimators.h"
#include "estimate/strategy/task.h"

enum { GAP_REPEATS = 10 };

/* Delta_n of (4.5) is at least the training error that a longer, independent search saves. */
static void measure_gap(const rr_task *done, rr_fit *fit) {
    rr_training *t = done->t;
    rr_task task = {.t = t,
                    .sample = done->sample,
                    .limits = done->limits,
                    .recipe = done->recipe,
                    .repeats = GAP_REPEATS};
    rr_fit_to_budget(&task);
    if (task.best.depth && !t->journal.stopped) {
        rr_fit_predict_with(fit, &task.best);
        const double least = rr_fit_score(t->group, done->sample, fit);
        rr_fit_predict_with(fit, &fit->network);
        fit->gap = fmax(0, rr_fit_score(t->group, done->sample, fit) - least);
    }
    rr_network_free(&task.best);
}

rr_status rr_fit_sparse(const rr_group *group, const rr_sample *sample, const rr_request *request,
                        rr_fit *fit, rr_error *err) {
    const rr_method *method = &request->method;
    rr_training t = rr_training_create(group, sample, request);
    rr_task task = {.t = &t,
                    .sample = sample,
                    .limits = request->limits,
                    .recipe = rr_recipe_for(method->effort),
                    .inputs = method->estimator == RR_ORACLE ? request->true_inputs : nullptr,
                    .price = method->estimator == RR_ERM ? 0 : RR_PLAIN_OPTIMISM,
                    .repeats = 1};
    if (method->estimator == RR_ERM)
        rr_fit_to_budget(&task);
    else
        rr_fit_committee(&task);
    fit->network = task.best;
    fit->binding = task.binding;
    fit->restarts = task.restarts;
    fit->clip = isnan(request->limits.clip) ? 1.5 * t.largest_y : request->limits.clip;
    if (method->measure_gap && task.best.depth) measure_gap(&task, fit);
    const bool stopped = t.journal.stopped;
    rr_training_free(&t);
    if (stopped) return RR_FAIL(err, RR_STOPPED, "the fit was stopped");
    if (!fit->network.depth) return RR_FAIL(err, RR_FAILED, "no network of the class was found");
    rr_fit_predict_with(fit, &fit->network);
    return RR_OK;
}

/* Constants fitted to timings of formulas and rough targets, n from 100 to 1e6. */
rr_cost rr_cost_sparse(const rr_method *method, const rr_class *limits, double n, int d,
                       int ranks) {
    static const struct {
        double members, search, swaps, size;
    } efforts[RR_EFFORT_COUNT] = {
        {1, 2e-6, 7e-5, 1}, {2.5, 8e-6, 4e-4, 2.2}, {6, 2e-5, 1.5e-3, 5.5}};
    const rr_effort effort = method->effort;
    const rr_recipe recipe = rr_recipe_for(effort);
    const rr_descent plan = rr_descent_for(n, recipe.epochs);
    const double steps = (double)plan.steps, samples = steps * (double)plan.batch;
    const double widening = rr_shape_widening(n, limits->sparsity);
    const double descent = 1.4e-6 * steps + 4e-8 * samples * widening * widening;
    const double inputs = method->estimator == RR_ORACLE ? 0 : 5e-10 * samples * d * widening;
    const double penalised = efforts[effort].members * descent + (1 + recipe.explorers) * inputs +
                             efforts[effort].search * n;
    const double literal = recipe.starts * (descent + inputs) +
                           4e-10 * samples * fmin(limits->sparsity, 8 * n) +
                           efforts[effort].swaps * pow(n, 0.85);
    const bool erm = method->estimator == RR_ERM;
    const double boxed = rr_class_is_tight(limits) ? 2 * recipe.box_starts * descent : 0;
    const double size = erm ? 8 * n : efforts[effort].size * 25 * pow(n, 0.3);
    const double order = fmin(fmin(limits->sparsity, 30 * pow(n, 0.3)), 4096);
    return (rr_cost){(erm ? literal : penalised) + boxed +
                         (method->measure_gap ? GAP_REPEATS * (literal + boxed) : 0),
                     4 * n * (d + 1) / ranks + 8000 * widening * d + 30 * order * order + 1e7,
                     fmin(limits->sparsity, size)};
}
