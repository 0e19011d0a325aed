/* What generates the data of one curve: a target, a design and a noise law, as the sweep file
 * states them. Each field's comment starts with its key. Start from rr_problem_default(): NaN,
 * nullptr and, for counts, 0 mean "not given". Pointers are borrowed. rr_problem_check (model.h)
 * checks every range below, and that a key suits its family; a design or noise key that its law
 * does not use is ignored, so that `law` can be an axis. */
#ifndef RR_MODEL_PROBLEM_H
#define RR_MODEL_PROBLEM_H

#include "theory/classes.h"

enum { RR_MAX_INPUTS = 100000, RR_MAX_LEVELS = 44, RR_MAX_BUMP_BETA = 30 };

typedef enum {
    RR_FAMILY_FORMULA,
    RR_FAMILY_ROUGH,
    RR_FAMILY_SUBSET,
    RR_FAMILY_SINGLE_INDEX,
    RR_FAMILY_ADDITIVE,
    RR_FAMILY_LINK,
    RR_FAMILY_FIVE_VARIABLE,
    RR_FAMILY_LEAST_FAVOURABLE,
} rr_family;

typedef enum {
    RR_DESIGN_UNIFORM,
    RR_DESIGN_TILTED,
    RR_DESIGN_GAUSSIAN,
    RR_DESIGN_MANIFOLD
} rr_design_law;

typedef enum { RR_CORRELATION_EQUAL, RR_CORRELATION_AR1 } rr_correlation;
typedef enum { RR_NOISE_NORMAL, RR_NOISE_T, RR_NOISE_LAPLACE, RR_NOISE_CONTAMINATED } rr_noise_law;
typedef enum { RR_SIGNAL_NONE, RR_SIGNAL_SD, RR_SIGNAL_IQR, RR_SIGNAL_RMS } rr_signal_measure;

/* The names of the values above, in order; each list ends with nullptr. */
extern const char *const rr_family_names[],
    *const rr_design_names[], *const rr_correlation_names[], *const rr_noise_names[],
                                                                 *const rr_signal_names[];

typedef struct {
    double low, high;
} rr_interval;

typedef struct {
    const char *name, *formula;
} rr_definition;

/* One entry of `layers`. */
typedef struct {
    int d;       /* d: its inputs. Default: the previous layer's number of formulas, else t. */
    int t;       /* t: inputs that one component reads, 1 to d. Default: d. */
    double beta; /* beta: smoothness, above 0. Required. */
    /* formulas: one per component, in x1..xd of this layer; a list that is not an axis. Give them
     * in every layer, in place of the target's `formula`, or in none. */
    int formula_count;
    const char *const *formulas;
    rr_interval range; /* range: [low, high] holds the values of the formulas. Default: [-K, K]. */
} rr_layer_spec;

typedef struct {
    rr_family family;    /* family: default `formula`. */
    const char *name;    /* name: a label only. */
    const char *formula; /* formula: in x1..xd. */
    int let_count;       /* let: a mapping of names to formulas, in any order. */
    const rr_definition *let;

    /* The class in shorthand (rough, least-favourable, formula), or a family's parameters. */
    int q;       /* q: 0 to RR_MAX_LAYERS - 1. Default 0. */
    int d;       /* d: 1 to RR_MAX_INPUTS. Default: the least that the target needs. */
    int t;       /* t: 1 to d. Default: d; 1 for subset. */
    double beta; /* beta: above 0. Default 2; a formula without it declares no class. */
    /* layers: the class layer by layer, in place of q, t and beta. */
    int layer_count;
    rr_layer_spec layers[RR_MAX_LAYERS];

    double radius;     /* K: above 0. Default 1 for least-favourable; else in place of sd. */
    double sd;         /* sd: of a random target, above 0. Default 1.5. */
    int levels;        /* levels: 1 to RR_MAX_LEVELS. Default: enough for n = 1e8. */
    int active;        /* active: inputs in the sum (single-index, additive, link). Default: d. */
    double outer_beta; /* outer_beta: of h in link and five-variable. Default: beta. */
} rr_target;

typedef struct {
    rr_design_law law; /* law: default `uniform`. */
    double low, high;  /* low, high: every input's interval; not for gaussian. Default 0, 1. */
    int range_count;   /* ranges: one [low, high] per input, in their place; not an axis. */
    const rr_interval *ranges;
    double ratio;             /* ratio (tilted): density at high over that at low. Default 4. */
    double mean, sd;          /* mean, sd (gaussian): of every input. Default 0, 1. */
    double correlation;       /* correlation (gaussian): in [0,1); ar1: (-1,1). Default 0. */
    rr_correlation structure; /* structure (gaussian): default `equal`. */
    int dimension;            /* dimension (manifold): 1 to d. Default 1. */
} rr_design;

typedef struct {
    rr_noise_law law;  /* law: default `normal`. */
    double sd;         /* sd: at least 0. Default 1, or scale 1 for a law without an sd. */
    const char *scale; /* scale: in place of sd, a number or formula times the standard law. */
    rr_signal_measure relative_to; /* relative_to: the unit of sd or scale. Default `none`. */
    double df;                     /* df (t): above 0. Default 3. */
    double fraction; /* fraction (contaminated): share of outliers, 0 to 1. Default 0.1. */
    double factor;   /* factor (contaminated): their sd over the others', above 0. Default 10. */
} rr_noise;

typedef struct {
    rr_target target;
    rr_design design;
    rr_noise noise;
} rr_problem;

/* Nothing given, in the layers too; fields with a fixed default hold it. */
rr_problem rr_problem_default(void);

#endif
