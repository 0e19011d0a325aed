/* A drawn target: layers of components, evaluated on blocks of points. */
#ifndef RR_MODEL_DRAWN_H
#define RR_MODEL_DRAWN_H

#include "model/layers.h"

/* A block holds coordinate j of point k at [j * RR_BLOCK + k]. With a power of two, the coordinates
 * of a point would compete for the same lines of the cache. */
enum { RR_BLOCK = 136 };

typedef struct rr_component rr_component;

/* Values and derivatives are those before the gain. */
typedef struct {
    void (*evaluate)(const rr_component *component, const double *in, size_t count, double *out);
    double (*derivative)(const rr_component *component, const double *point, const int *order);
    void (*release)(void *state);
} rr_component_kind;

/* Without a kind it is the constant 0. */
struct rr_component {
    const rr_component_kind *kind;
    void *state;
    double gain;
    int reads;
    const int *input; /* Borrowed from its state or its layer. */
};

typedef struct {
    rr_model_layer about;
    int inputs;
    rr_component *components;
    int *wiring;    /* For the components' lists of inputs; may be nullptr. */
    double *values; /* The block of its inputs. */
} rr_layer;

/* The layer after the last has one input, f0, and no components. */
typedef struct {
    int layers;
    rr_layer layer[RR_MAX_LAYERS + 1];
} rr_drawn;

/* Layers of zero components, of the widths d[0..layers). */
void rr_drawn_create(rr_drawn *f, int layers, const int *d);
void rr_drawn_free(rr_drawn *f);

/* From the values of a layer to one of the next. Returns where they are. */
double *rr_drawn_component(rr_drawn *f, int layer, int component, size_t count);
/* From the values of layer 0 to f0. */
const double *rr_drawn_evaluate(rr_drawn *f, size_t count);
/* The inputs that f0 depends on, increasing; the caller frees *inputs. Returns how many. */
int rr_drawn_inputs(const rr_drawn *f, int **inputs);

/* The sum of the inputs that it reads. */
extern const rr_component_kind rr_sum_kind;

#endif
