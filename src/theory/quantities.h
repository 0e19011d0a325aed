/* Everything that the theory says about one configuration. Everything is Local. */
#ifndef RR_THEORY_QUANTITIES_H
#define RR_THEORY_QUANTITIES_H

#include "theory/classes.h"

/* A NaN says that an assumption fails, and makes NaN of every quantity that rests on it. */
typedef struct {
    rr_composition functions; /* No layers unless f0 is known to lie in a class on the unit cube. */
    rr_class networks;        /* Of depth at most L. All NaN for an estimator outside the class. */
    int inputs;
    double n;
    double delta;                     /* The radius of the cover; 1/n unless the user sets it. */
    double sigma;                     /* NaN unless the noise is normal with one known sd. */
    double sup_bound;                 /* A proved bound on |f0|. Upper bounds need F >= it. */
    double density_low, density_high; /* Of the design on the unit cube, for the lower bound. */
} rr_setting;

/* The free parameters, for whoever wants to follow a bound by hand. Start from rr_best_choices().
 */
typedef struct {
    double gap;                    /* Delta_n of (4.5); 0 for the exact minimiser. */
    double epsilon, lambda;        /* Of Theorem 4.6; NaN takes the best. */
    double approximation, entropy; /* App and H of the class as fitted; NaN works them out. */
    bool as_printed;               /* upper_bound uses (O1) and H1. */
    bool full_form;                /* No layer takes the variant of Theorem 4.5. */
    double cells[RR_MAX_LAYERS];   /* The M_i behind upper_bound; 0 searches. */
    int precision[RR_MAX_LAYERS];  /* The m_i that go with them. */
    double bump_cells;             /* The J behind lower_bound; 0 searches. */
    int bump_layer;                /* The i that goes with it. */
} rr_choices;

rr_choices rr_best_choices(void);

/* The columns of /configs and of `bounds --csv`: X(name, description). */
#define RR_THEORY_COLUMNS(X)                                                                       \
    X(bottleneck, "the first layer, from 0, that sets the rate (4.20)")                            \
    X(rate_exponent, "the rate is n^-rate_exponent (4.20)")                                        \
    X(rate, "n^-rate_exponent: an order of magnitude, not a bound")                                \
    X(log_V, "log of V (4.15)")                                                                    \
    X(log_covering, "H1 of Lemma 4.13: bounds the log covering number at radius delta")            \
    X(oracle_complexity, "F^2 (18 H1 + 72)/n + 32 delta F of Theorem 4.6, with max(F, sigma)")     \
    X(upper_bound, "risk bound for the exact minimiser over the best class, not for the fits")     \
    X(lower_bound, "Theorem 4.16: every estimator has this risk for some f0 of the class")         \
    X(upper_bound_vacuous, "1 if upper_bound is only trivial_bound")                               \
    X(class_bound, "risk bound for the exact minimiser over the class as fitted")                  \
    X(class_bound_vacuous, "1 if class_bound is only trivial_bound")                               \
    X(trivial_bound, "(F + sup|f0|)^2, which no clipped estimator's risk exceeds")                 \
    X(bottleneck_beta_star, "effective smoothness beta* of the bottleneck layer (4.19)")           \
    X(rate_is_minimax, "1 if the side condition of Theorem 4.16 holds")                            \
    X(unstructured_exponent, "the exponent for the smoothness of f0 alone, in all d inputs")       \
    X(unstructured_rate, "n^-unstructured_exponent: an order of magnitude, not a bound")           \
    X(log_covering_sharp, "H2: the sharper bound on the log covering number")                      \
    X(entropy, "min(H1, H2) + log L: what the risk bounds of the class as fitted use")             \
    X(noise_maximum, "Lemma 4.14: bounds E max xi^2 over exp(entropy) standard normals")           \
    X(approximation_bound, "App: bounds the squared error of the best network in the class")       \
    X(oracle_printed, "Theorem 4.6 as printed (O1), for the exact minimiser; may be vacuous")      \
    X(oracle_sharp, "Theorem 4.6 sharpened (O2), for the exact minimiser; may be vacuous")         \
    X(oracle_empirical, "(4.17): bounds the exact minimiser's empirical risk; may be vacuous")     \
    X(oracle_transfer, "(4.16) applied to oracle_empirical: bounds the risk; may be vacuous")      \
    X(best_depth, "L of the class behind upper_bound")                                             \
    X(best_width, "hidden width of the class behind upper_bound")                                  \
    X(best_sparsity, "s of the class behind upper_bound")                                          \
    X(best_sup_error, "sup error of the explicit network in the class behind upper_bound")         \
    X(needed_depth, "L that the proof of Theorems 4.3 and 4.15 needs at this n")                   \
    X(needed_width, "hidden width that the proof of Theorems 4.3 and 4.15 needs at this n")        \
    X(needed_sparsity, "s that the proof of Theorems 4.3 and 4.15 needs at this n")                \
    X(failed_conditions, "of Theorems 4.3 and 4.15: the sum of 1 depth, 2 width, 4 s and 8 F")     \
    X(sparsity_order, "n rate log n: the order of s in Theorem 4.15 and Corollary 4.4")            \
    X(risk_order, "L (log n)^2 rate of Theorems 4.3 and 4.15: an order of magnitude")              \
    X(log_depth_order, "(log n)^3 rate of Corollary 4.4: an order of magnitude")                   \
    X(narrow_size_order, "s and L of Lemma 4.18 (beta = 1, unverified): an order of magnitude")    \
    X(narrow_risk_order, "risk in Lemma 4.18 (beta = 1, unverified): an order of magnitude")       \
    X(lower_layer, "the layer i that carries the bumps behind lower_bound")                        \
    X(lower_cells, "cells per axis J of the bumps behind lower_bound")                             \
    X(lower_height, "b: the highest such bump that stays in the class")                            \
    X(lower_log_norm, "log Gamma(h): bounds the log Hoelder norm of those bumps, unscaled")        \
    X(approximation_floor, "Theorem 4.19: some f0 is this far from every network, in sup norm")    \
    X(approximation_floor_cells, "cells per axis J behind approximation_floor")

typedef struct {
#define RR_FIELD(name, description) double name;
    RR_THEORY_COLUMNS(RR_FIELD)
#undef RR_FIELD
} rr_theory;

/* The bits of failed_conditions. */
enum { RR_TOO_SHALLOW = 1, RR_TOO_NARROW = 2, RR_TOO_SPARSE = 4, RR_CLIP_TOO_LOW = 8 };

rr_theory rr_theory_with(const rr_setting *setting, const rr_choices *choices);
/* With the best choices. */
rr_theory rr_theory_of(const rr_setting *setting);

/* Theorem 4.6 for any estimator in the class, trained or exact, from its expected training error;
 * at most trivial_bound. With a mean over replicates in its place the result is an estimate. */
double rr_trained_bound(const rr_setting *setting, double train_mse);
/* Likewise (4.16), from its expected empirical risk (4.3). It holds whatever the noise. */
double rr_transferred_bound(const rr_setting *setting, double empirical_risk);

#endif
