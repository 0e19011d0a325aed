/* A formula as a list of steps, each an expression in the inputs and earlier steps: one for each
 * name under `let` and each sum over inputs, and the formula itself last. */
#ifndef RR_MODEL_STEPS_H
#define RR_MODEL_STEPS_H

#include "model/formula.h"
#include "model/tokens.h"

struct rr_step {
    rr_tokens tokens;
    int let; /* The entry that it comes from, or -1. */
    void *parser;
    double value;
};

/* Fills the steps' tokens and the size of a zeroed formula; arguments as for rr_formula_compile. */
rr_status rr_formula_steps(const char *text, int inputs, const rr_target *names,
                           rr_formula *formula, int *faulty_let, rr_error *err);

#endif
