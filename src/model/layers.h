/* A target as the composition g_q o ... o g_0 of (4.18), for building its network. All Local. */
#ifndef RR_MODEL_LAYERS_H
#define RR_MODEL_LAYERS_H

#include "model/model.h"

/* RR_BAD_INPUT, saying what to add, unless the target has a class and known components, and inner
 * values have known intervals. The
 * functions below need that; layers count from 0 to composition.layers - 1. */
rr_status rr_model_require_layers(const rr_model *model, rr_error *err);

typedef struct {
    int components;     /* d_(i+1). */
    rr_interval domain; /* [a_i, b_i]; [0,1] in layer 0, which reads cube coordinates. */
    rr_interval range;  /* Holds every value; the next layer's domain. */
    double radius;      /* At most K; bounds the Hoelder norm of this layer's components. */
    bool exact;         /* Has exact derivatives; a formula gives its values only. */
    bool sum;           /* Each component is a multiple of the sum of its inputs. */
} rr_model_layer;

rr_model_layer rr_model_layer_at(const rr_model *model, int layer);

/* Returns how many of the layer's inputs a component reads, from 0 (a constant) to t_i, and points
 * *inputs at their distinct indices (borrowed). */
int rr_component_inputs(const rr_model *model, int layer, int component, const int **inputs);

/* D^order of a component at a point of the domain. Both arrays follow rr_component_inputs; the
 * orders add up to less than beta_i, and nullptr asks for the value, which is all that a layer
 * without exact derivatives may be asked for. A formula may give NaN or inf. */
double rr_component_derivative(rr_model *model, int layer, int component, const double *point,
                               const int *order);

#endif
