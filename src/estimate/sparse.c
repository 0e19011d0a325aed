#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/tune.h"
#include "estimate/embed/embed.h"
#include "estimate/embed/sharpen.h"
#include "estimate/estimators.h"
#include "estimate/search/refine.h"
#include "estimate/trunk/descent.h"
#include "estimate/trunk/start.h"

rr_status rr_fit_sparse(const rr_group *group, const rr_sample *sample, const rr_request *request,
                        rr_fit *fit, rr_error *err) {
    rr_training t = rr_training_create(group, sample, request);
    rr_shape shape = {T(HID, 3),
                      {T(W1, 48), T(W2, 16), T(W3, 16), 32, 32},
                      true,
                      T(R, 0),
                      request->method.estimator == RR_ORACLE ? request->true_inputs : NULL};
    rr_descent plan = rr_descent_for((double)t.rows);
    rr_embedding embedding = {0};
    for (; !embedding.network.depth && !t.journal.stopped && plan.penalty < 1e4; plan.penalty *= 2) {
      rr_trunk members[32]; int M = T(M, 1);
      for (int m = 0; m < M; m++) {
        rr_trunk trunk = rr_trunk_start(&t, &shape);
        rr_descend(&t, &trunk, &plan);
        if (T(TIDY, 0)) {
            rr_search s = rr_search_begin(&t, trunk, T(BUD, 1e7) * t.rows);
            for (int i = 0; i < T(TIDY, 0); i++) rr_tidy(&s);
            rr_grow(&s, T(GROW, 0), NULL);
            rr_search_polish(&s, T(FIN, 0));
            trunk = s.trunk;
        }
        fit->gap = getenv("LAB") ? rr_trunk_size(&trunk) : NAN;
        if (shape.rounding > 0) {
            rr_bend *bends = rr_trunk_bends(&t, &trunk);
            const double n = (double)t.rows, risk = rr_training_rss(&t, &trunk) / n * rr_trunk_size(&trunk) / n;
            rr_trunk_replace(&trunk, rr_trunk_sharpen(&trunk, bends, T(TOL, 0.01) * risk));
            free(bends);
        }
        members[m] = trunk;
      }
      rr_trunk trunk = rr_trunk_mean(members, M);
      for (int m = 0; m < M; m++) rr_trunk_free(&members[m]);
        embedding = rr_trunk_embed(&t, &trunk, &request->limits);
        rr_trunk_free(&trunk);
    }
    fit->network = embedding.network;
    fit->binding = embedding.binding;
    fit->clip = isnan(request->limits.clip) ? 1.5 * t.largest_y : request->limits.clip;
    const bool stopped = t.journal.stopped;
    rr_training_free(&t);
    if (stopped) return RR_FAIL(err, RR_STOPPED, "the fit was stopped");
    if (!fit->network.depth) return RR_FAIL(err, RR_FAILED, "no network of the class was found");
    rr_fit_predict_with(fit, &fit->network);
    return RR_OK;
}

rr_cost rr_cost_sparse(const rr_method *method, const rr_class *limits, double n, int d,
                       int ranks) {
    (void)method;
    const rr_descent plan = rr_descent_for(n);
    return (rr_cost){(double)(plan.steps * plan.batch) * (4e-8 + 7e-10 * d),
                     4 * n * d / ranks + 1e7, fmin(limits->sparsity, 1000)};
}
