/* A user's formula, compiled for muparser. */
#ifndef RR_MODEL_FORMULA_H
#define RR_MODEL_FORMULA_H

#include <stdint.h>

#include "base/status.h"
#include "model/problem.h"

typedef struct {
    int reads;
    int *input;    /* [reads]: the inputs that it reads, from 0. */
    double *point; /* [reads]: set these, then evaluate. */
    uint64_t key;  /* Spelling, spacing and the names under `let` do not enter. */
    double size;   /* Tokens that one evaluation passes. */
    int step_count;
    struct rr_step *steps;
} rr_formula;

/* `inputs` is d, or 0 when it is not known; `names` lends its `let`. On failure *faulty_let is the
 * entry of `let` at fault, or -1. Free the formula whatever the status. */
rr_status rr_formula_compile(const char *text, int inputs, const rr_target *names,
                             rr_formula *formula, int *faulty_let, rr_error *err);
double rr_formula_evaluate(rr_formula *formula);
/* " at x1 = 0.5, x3 = 2", for a message about formula->point. The caller frees it. */
char *rr_formula_where(const rr_formula *formula);
void rr_formula_free(rr_formula *formula);

#endif
