#include "estimate/search/search.h"

enum { LEAST_BLOCK = 256, LARGEST_BLOCK = 4096 };

rr_search rr_search_begin(rr_training *t, rr_trunk trunk, double flops) {
    rr_search s = {.t = t, .trunk = trunk, .flops = flops, .most_layers = 8};
    s.at.rss = rr_training_rss(t, &trunk);
    s.at.damping = 1e-3;
    s.at.flops_left = flops;
    /* One block may take an eighth of the whole. */
    const double order =
        fmax(cbrt(flops / 8 / RR_ROWS_PER_PARAMETER), sqrt(flops / 8 / (double)t->rows));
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
    return n * log(rr_search_objective(s, s->trunk.value, s->at.rss) / n + 1e-12 + s->t->caution) +
           (price > 0 ? 2 * log(s->t->inputs) * rr_graph_inputs(&s->trunk.graph) : 0) +
           price * size * n / fmax(n - size, 0.01 * n);
}

double rr_search_objective(const rr_search *s, const float *value, double rss) {
    double squares = 0;
    for (int e = 0; e < rr_graph_edges(&s->trunk.graph); e++) squares += value[e] * value[e];
    return rss + s->at.ridge * squares;
}

double rr_search_pass(rr_search *s, rr_pass *pass, const rr_trunk *trunk, float *gradient) {
    s->at.flops_left -= (gradient ? 12.0 : 4.0) * rr_trunk_size(trunk) * (double)s->t->rows;
    return rr_training_pass(s->t, pass, trunk, 0, s->t->rows, gradient);
}
