#include "construct/monomials.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

rr_monomials rr_monomials_create(int inputs, int degree) {
    size_t count = 1;
    for (int g = 1; g <= degree; g++) count = count * ((size_t)inputs + g) / g;
    rr_monomials list = {inputs, 1, RR_NEW(int, count), RR_NEW(int, count *inputs),
                         RR_NEW(int, count *inputs)};
    /* Monomial i is parent[i] times x_last[i], its highest variable. */
    int *parent = RR_NEW(int, count), *last = RR_NEW(int, count);
    for (int i = 0; list.degree[i] < degree; i++) {
        int *times = list.times + (size_t)i * inputs;
        for (int j = 0; j < last[i]; j++)
            times[j] = rr_monomial_times(&list, rr_monomial_times(&list, parent[i], j), last[i]);
        for (int j = last[i]; j < inputs; j++) {
            const int child = times[j] = list.count++;
            int *power = list.power + (size_t)child * inputs;
            memcpy(power, rr_monomial_power(&list, i), inputs * sizeof *power);
            power[j]++;
            list.degree[child] = list.degree[i] + 1;
            parent[child] = i;
            last[child] = j;
        }
    }
    free(parent);
    free(last);
    return list;
}

void rr_monomials_free(rr_monomials *list) {
    free(list->degree);
    free(list->power);
    free(list->times);
    *list = (rr_monomials){};
}

double rr_monomial_factorial(const rr_monomials *list, int i) {
    double product = 1;
    for (int j = 0; j < list->inputs; j++)
        for (int r = 2; r <= rr_monomial_power(list, i)[j]; r++) product *= r;
    return product;
}

void rr_monomials_at(const rr_monomials *list, const double *x, double *values) {
    values[0] = 1;
    for (int i = 0; rr_monomial_times(list, i, 0); i++)
        for (int j = 0; j < list->inputs; j++)
            values[rr_monomial_times(list, i, j)] = values[i] * x[j];
}

/* One axis at a time. Each coefficient needs only later ones, so it can be done in place. */
void rr_polynomial_expand(const rr_monomials *list, const double *z, double *coefficients) {
    for (int j = 0; j < list->inputs; j++)
        for (int i = 0; i < list->count; i++) {
            const int power = rr_monomial_power(list, i)[j];
            double factor = 1;
            for (int r = 1, above = i; (above = rr_monomial_times(list, above, j)); r++) {
                factor *= -z[j] * (power + r) / r;
                coefficients[i] += factor * coefficients[above];
            }
        }
}
