/* The monomials up to a degree, and polynomials as arrays of coefficients in their order. Local. */
#ifndef RR_CONSTRUCT_MONOMIALS_H
#define RR_CONSTRUCT_MONOMIALS_H

#include <stddef.h>

/* By degree, then as in a dictionary: 1, x1, x2, x1 x1, x1 x2, x2 x2, ... A lower degree's list is
 * the start of a higher one's. */
typedef struct {
    int inputs, count;
    int *degree; /* [count] */
    int *power;  /* [count][inputs] */
    int *times;  /* [count][inputs]: this monomial times x_j; 0 if that is not listed. */
} rr_monomials;

rr_monomials rr_monomials_create(int inputs, int degree);
void rr_monomials_free(rr_monomials *list);

static inline const int *rr_monomial_power(const rr_monomials *list, int i) {
    return list->power + (size_t)i * list->inputs;
}

static inline int rr_monomial_times(const rr_monomials *list, int i, int j) {
    return list->times[(size_t)i * list->inputs + j];
}

/* a! for monomial i = x^a. */
double rr_monomial_factorial(const rr_monomials *list, int i);
/* values[i] is monomial i at x. */
void rr_monomials_at(const rr_monomials *list, const double *x, double *values);
/* Lemma 4.11: turns coefficients of (x - z)^a into those of x^a. */
void rr_polynomial_expand(const rr_monomials *list, const double *z, double *coefficients);

#endif
