/* From a problem to its samples. Everything here is Local. */
#ifndef RR_MODEL_MODEL_H
#define RR_MODEL_MODEL_H

#include <stddef.h>
#include <stdint.h>

#include "base/status.h"
#include "model/problem.h"

/* What holds for every replicate and every n. Plain data. */
typedef struct {
    /* Of the content: names, unused keys, spacing and spelt-out defaults do not enter. */
    uint64_t key;
    uint64_t target_key;        /* Of the target alone. */
    int inputs;                 /* d. */
    rr_composition composition; /* On the unit cube. K is proved, or declared with a formula. */
    double sup;                 /* At least |f0| for every draw; NaN when unknown. */
    int levels;                 /* Of the finest layer of bumps; 0 without bumps. */
    double sigma;               /* The noise's sd; NaN if it has none, or varies with x or draw. */
    bool normal_noise;          /* The noise is N(0, sigma^2) and independent of x, as in (4.1). */
    bool in_cube;               /* Mapped inputs always lie in [0,1]^d: all but gaussian. */
    bool unit_cube;             /* The map to the cube is the identity. */
    double density_low, density_high; /* Bounds on the density on the cube; NaN without. */
    double noise_scale; /* Multiplies the standard law, in units of `signal`; NaN for a formula. */
    double signal;      /* The unit that noise.relative_to names; NaN if it varies with the draw. */
    double row_seconds; /* A rough cost of drawing one whole row, for planning. */
} rr_facts;

/* Where a problem is wrong. */
typedef struct {
    /* A key of the target ("formula", "t"), or "design.KEY" or "noise.KEY". The file may have left
     * it out: then name the line of the target, the design or the noise. */
    const char *key;
    int layer;       /* The key is in this entry of `layers`; else -1. */
    int item;        /* Which entry of `let`, `formulas` or `ranges`; else -1. */
    bool impossible; /* Values that only clash, as t > d: a grid skips the combination. */
} rr_fault;

/* Checks the problem for sample sizes up to largest_n and works out its facts. RR_BAD_INPUT sets
 * *fault. Takes microseconds for a family, under a millisecond for a formula, and a few when the
 * noise is relative to a formula: keep the facts, one per curve. largest_n = 0 means that no
 * sample will be drawn: the facts are the same, but formulas are not probed. */
rr_status rr_problem_check(const rr_problem *problem, double largest_n, rr_facts *facts,
                           rr_fault *fault, rr_error *err);
/* The same check for one who has the facts already: it does not measure the signal again. */
rr_status rr_problem_check_sampling(const rr_problem *problem, double largest_n, rr_fault *fault,
                                    rr_error *err);

/* The interval that input `input` (from 0) is mapped from: x = low + (high - low) * cube. */
rr_interval rr_design_interval(const rr_design *design, int input);
/* That x. */
double rr_design_coordinate(const rr_design *design, int input, double cube);

/* One replicate's target and streams, with work space: one thread at a time. */
typedef struct rr_model rr_model;

/* The problem has passed the check, and must outlive the model. A random target depends on the
 * seed, the replicate and the target alone (least-favourable: on n and the noise too). */
rr_model *rr_model_create(const rr_problem *problem, const rr_facts *facts, uint64_t seed,
                          uint64_t replicate, double n);
void rr_model_destroy(rr_model *model); /* nullptr is allowed. */

/* Stands for (seed, problem, n, replicate): derive an estimator's keys from it. */
uint64_t rr_model_key(const rr_model *model);
/* [d]: whether f0 reads each input. Borrowed. */
const bool *rr_model_true_inputs(const rr_model *model);

/* Rows first, first + stride, ... of an endless stream. No value depends on which rows or columns
 * are drawn with it. */
typedef struct {
    bool test; /* The test stream, else the training stream. */
    size_t first, stride, count;
    const bool *columns; /* [d]: the columns of x that are wanted; nullptr for all. */
    bool packed;         /* x holds the wanted columns only; else the others are left untouched. */
} rr_rows;

/* Fills x ([count][d], in cube coordinates), y and f0; any may be nullptr and then costs nothing.
 * RR_FAILED, naming the point, if a formula is not finite at one of these rows. */
rr_status rr_model_draw(rr_model *model, const rr_rows *rows, double *x, double *y, double *f0,
                        rr_error *err);

/* f0 at any points x ([count][d], in cube coordinates). */
void rr_model_evaluate(rr_model *model, size_t count, const double *x, double *f0);

#endif
