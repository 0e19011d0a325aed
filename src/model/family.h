/* The families of targets. A new one is a row of rr_families, in family.c. */
#ifndef RR_MODEL_FAMILY_H
#define RR_MODEL_FAMILY_H

#include "model/checker.h"
#include "model/drawn.h"

typedef struct {
    const char *keys; /* Those it takes besides `name`, `let` and `d`, each between spaces. */
    /* Sets facts->inputs and the class but for K, and folds what else matters into target_key. */
    rr_status (*shape)(const rr_checker *c);
    /* Once the design and the noise are checked: sets K, sup and levels, and adds to row_seconds.
     */
    rr_status (*bound)(const rr_checker *c);
    /* The key stands for the seed, the target and the replicate. */
    void (*draw)(const rr_problem *problem, const rr_facts *facts, uint64_t key, double n,
                 rr_drawn *f);
} rr_family_code;

extern const rr_family_code rr_families[];

/* Refuses keys that the family does not take, and values out of range. */
rr_status rr_family_check_keys(const rr_checker *c);
/* The class from `layers` or the shorthand. `least_d` and `default_t` stand in for keys that are
 * not given; a default_t of 0 means d. */
rr_status rr_family_declared_class(const rr_checker *c, int least_d, int default_t);
/* Bumps are built for beta up to RR_MAX_BUMP_BETA. */
rr_status rr_family_check_bump_class(const rr_checker *c);
double rr_family_beta(const rr_target *target);

rr_status rr_formula_shape(const rr_checker *c), rr_formula_bound(const rr_checker *c);
rr_status rr_rough_shape(const rr_checker *c), rr_sum_shape(const rr_checker *c),
    rr_five_variable_shape(const rr_checker *c), rr_random_bound(const rr_checker *c);
rr_status rr_least_favourable_shape(const rr_checker *c),
    rr_least_favourable_bound(const rr_checker *c);

void rr_formula_draw(const rr_problem *problem, const rr_facts *facts, uint64_t key, double n,
                     rr_drawn *f);
void rr_random_draw(const rr_problem *problem, const rr_facts *facts, uint64_t key, double n,
                    rr_drawn *f);
void rr_least_favourable_draw(const rr_problem *problem, const rr_facts *facts, uint64_t key,
                              double n, rr_drawn *f);

#endif
