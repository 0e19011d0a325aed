#include "model/drawn.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void rr_drawn_create(rr_drawn *f, int layers, const int *d) {
    *f = (rr_drawn){.layers = layers};
    for (int i = 0; i <= layers; i++) {
        rr_layer *layer = &f->layer[i];
        layer->inputs = i < layers ? d[i] : 1;
        layer->about.components = i + 1 < layers ? d[i + 1] : i < layers;
        layer->components = RR_NEW(rr_component, (size_t)layer->about.components);
        /* Not zeroed: of thousands of inputs only a few may ever be touched. */
        layer->values = rr_resize(nullptr, (size_t)layer->inputs * RR_BLOCK, sizeof(double));
    }
}

void rr_drawn_free(rr_drawn *f) {
    for (rr_layer *layer = f->layer; layer <= f->layer + f->layers; layer++) {
        for (int c = 0; c < layer->about.components; c++) {
            const rr_component *component = &layer->components[c];
            if (component->state) component->kind->release(component->state);
        }
        free(layer->components);
        free(layer->wiring);
        free(layer->values);
    }
}

double *rr_drawn_component(rr_drawn *f, int layer, int component, size_t count) {
    const rr_component *g = &f->layer[layer].components[component];
    double *out = f->layer[layer + 1].values + (size_t)component * RR_BLOCK;
    if (!g->kind) return memset(out, 0, count * sizeof *out);
    g->kind->evaluate(g, f->layer[layer].values, count, out);
    const double gain = g->gain;
    for (size_t k = 0; k < count; k++) out[k] *= gain;
    return out;
}

const double *rr_drawn_evaluate(rr_drawn *f, size_t count) {
    for (int i = 0; i < f->layers; i++)
        for (int c = 0; c < f->layer[i].about.components; c++) rr_drawn_component(f, i, c, count);
    return f->layer[f->layers].values;
}

int rr_drawn_inputs(const rr_drawn *f, int **inputs) {
    int count = 1, *used = RR_NEW(int, 1);
    for (int i = f->layers - 1; i >= 0; i--) {
        const rr_layer *layer = &f->layer[i];
        int *read = RR_NEW(int, (size_t)layer->inputs);
        for (int k = 0; k < count; k++) {
            const rr_component *g = &layer->components[used[k]];
            for (int r = 0; r < g->reads; r++) read[g->input[r]] = 1;
        }
        count = 0;
        for (int j = 0; j < layer->inputs; j++)
            if (read[j]) read[count++] = j;
        free(used);
        used = read;
    }
    *inputs = used;
    return count;
}

static void evaluate_sum(const rr_component *g, const double *in, size_t count, double *out) {
    memset(out, 0, count * sizeof *out);
    for (int i = 0; i < g->reads; i++) {
        const double *term = in + (size_t)g->input[i] * RR_BLOCK;
        for (size_t k = 0; k < count; k++) out[k] += term[k];
    }
}

static double differentiate_sum(const rr_component *g, const double *point, const int *order) {
    double sum = 0;
    int degree = 0;
    for (int i = 0; i < g->reads; i++) sum += point[i], degree += order ? order[i] : 0;
    return degree ? degree == 1 : sum;
}

const rr_component_kind rr_sum_kind = {evaluate_sum, differentiate_sum, free};
