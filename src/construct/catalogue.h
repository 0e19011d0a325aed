/* The building blocks by name, each built and measured on its own. Local. */
#ifndef RR_CONSTRUCT_CATALOGUE_H
#define RR_CONSTRUCT_CATALOGUE_H

#include "base/text.h"
#include "construct/construct.h"

/* A parameter that the block does not take is 0. */
typedef struct {
    const char *name;
    double precision, inputs, degree, cells, gain;
} rr_block;

typedef struct {
    rr_size size;
    double rounding;
    int inputs;
    rr_text label; /* The name and the parameters; the caller frees it whatever the status. */
} rr_block_plan;

/* RR_BAD_INPUT for an unknown name, a parameter missing or out of place, or a block that would take
 * more than `memory` bytes. */
rr_status rr_block_check(const rr_block *block, double memory, rr_block_plan *plan, rr_error *err);

/* For a block that has passed the check. `points` is as for rr_construct. */
rr_construction rr_block_construct(const rr_block *block, size_t points);

#endif
