/* The fully connected network of Kohler and Langer: no sparsity and no bound on the weights. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "estimate/embed/embed.h"
#include "estimate/estimators.h"
#include "estimate/trunk/descent.h"
#include "estimate/trunk/start.h"

typedef struct {
    double decay;  /* In units of 1 / sqrt(n). */
    double length; /* The share of the full schedule: a short one stops early. */
} setting;

static const setting settings[] = {{30, 1},    {10, 1},   {3, 1},    {1, 1},    {0.2, 1},
                                   {10, 0.25}, {3, 0.25}, {3, 0.06}, {3, 0.015}};
enum { HELD_OUT_SHARE = 5, WIDTH = 48, HIDDEN = 3, EPOCHS = 60 };

static rr_trunk train(rr_training *t, setting s) {
    rr_trunk trunk =
        rr_trunk_start(t, &(rr_shape){.hidden = HIDDEN, .width = {WIDTH, WIDTH, WIDTH}});
    rr_descent plan = rr_descent_for((double)t->rows, EPOCHS);
    plan.penalty = 0;
    plan.steps = (size_t)(s.length * (double)plan.steps);
    plan.decay = s.decay / sqrt((double)t->rows);
    rr_descend(t, &trunk, &plan);
    return trunk;
}

/* The setting with the least error on the last fifth of the sample, when trained on the rest. */
static setting tune(rr_training *t, const rr_sample *sample) {
    const size_t held_out = sample->total / HELD_OUT_SHARE, kept = sample->total - held_out;
    double least = INFINITY;
    size_t best = 0;
    for (size_t i = 0; i < RR_COUNT(settings) && held_out > 0; i++) {
        rr_training_use_rows(t, sample, kept);
        rr_trunk trunk = train(t, settings[i]);
        rr_training_use_rows(t, sample, sample->total);
        rr_pass *pass = rr_pass_create(&trunk.graph, held_out);
        const double rss = rr_training_pass(t, pass, &trunk, kept, held_out, nullptr);
        if (rss < least) {
            least = rss;
            best = i;
        }
        rr_pass_destroy(pass);
        rr_trunk_free(&trunk);
    }
    return settings[best];
}

rr_status rr_fit_dense(const rr_group *group, const rr_sample *sample, const rr_request *request,
                       rr_fit *fit, rr_error *err) {
    rr_training t = rr_training_create(group, sample, request);
    rr_trunk trunk = train(&t, tune(&t, sample));
    rr_embedding embedding =
        rr_trunk_embed(&t, &trunk, &(rr_class){INFINITY, INFINITY, INFINITY, NAN}, NAN);
    const bool stopped = t.journal.stopped;
    if (embedding.network.depth) rr_fit_predict_with(fit, &embedding.network);
    rr_network_free(&embedding.network);
    rr_trunk_free(&trunk);
    rr_training_free(&t);
    if (stopped) return RR_FAIL(err, RR_STOPPED, "the fit was stopped");
    return fit->predictor ? RR_OK : RR_FAIL(err, RR_FAILED, "training diverged");
}

rr_cost rr_cost_dense(const rr_method *, const rr_class *, double n, int d, int ranks) {
    const rr_descent plan = rr_descent_for(n, EPOCHS);
    const double weights = WIDTH * (d + (HIDDEN - 1.0) * WIDTH);
    return (rr_cost){6e-10 * weights * (double)(plan.steps * plan.batch),
                     4 * n * (d + 1) / ranks + 200 * weights, 0};
}
