/* What a construction will be, worked out before anything is built. Local. */
#ifndef RR_CONSTRUCT_BLUEPRINT_H
#define RR_CONSTRUCT_BLUEPRINT_H

#include "base/status.h"
#include "construct/function.h"
#include "theory/compose.h"

enum { RR_MAX_PRECISION = 60 };

/* Per layer. A cell count of 0 follows from n, and a precision of 0 from the cells. */
typedef struct {
    double n;
    double cells[RR_MAX_LAYERS];
    int precision[RR_MAX_LAYERS];
    bool variant; /* The cheaper form in every layer that admits it. */
} rr_recipe;

typedef struct {
    rr_resolution resolutions[RR_MAX_LAYERS];
    rr_unit_layer layers[RR_MAX_LAYERS];
    rr_size size;    /* Its error is NaN if the function declares no radius. */
    double rounding; /* What double precision may add to that error. */
    double entries;  /* At most; below size.nonzeros where components read fewer than t inputs. */
    int full_layers, variant_layers;  /* The others are sums, with no cells and no precision. */
    bool differentiates, numerically; /* In some layer. */
} rr_blueprint;

/* RR_BAD_INPUT if building it would take more than `memory` bytes, or it cannot be built at all. A
 * layer whose radius is not yet known counts as having radius 1. */
rr_status rr_blueprint_create(const rr_function *function, const rr_recipe *recipe, double memory,
                              rr_blueprint *blueprint, rr_error *err);

/* RR_BAD_INPUT, with the size, if building and measuring takes more than `memory` bytes. */
rr_status rr_size_check(const rr_size *size, double memory, rr_error *err);

/* The network of a component of that layer that reads so many inputs. */
rr_holder_design rr_blueprint_component(const rr_function *function, const rr_blueprint *blueprint,
                                        int layer, int inputs);

/* As "M=8,6 m=8,12", with "-" for a sum. The caller frees it. */
char *rr_blueprint_name(const rr_blueprint *blueprint, int layers);

#endif
