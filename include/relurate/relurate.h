/* librelurate: least squares over sparse ReLU networks with weights in [-1,1], and its theory.
 *
 * Every call runs in the calling process alone. The first fit starts MPI unless the program has,
 * so an MPI program calls MPI_Init before it. Arrays are in row order, and are not kept. Predicting
 * and the bounds may run in several threads at once; make the other calls one at a time. Running
 * out of memory ends the process. */
#ifndef RELURATE_RELURATE_H
#define RELURATE_RELURATE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef enum { RELURATE_OK = 0, RELURATE_FAILED = 1, RELURATE_BAD_INPUT = 2 } relurate_status;

/* Says why a call failed. Every call accepts NULL in its place. */
typedef struct {
    char text[1024];
} relurate_error;

const char *relurate_version(void);

/* The class G(q,d,t,beta,K) of compositions of `layers` = q + 1 layers. */
typedef struct {
    int layers;
    const int *d, *t;   /* [layers] */
    const double *beta; /* [layers] */
    double radius;      /* K */
} relurate_class;

/* Named as the columns of `relurate bounds --csv`. */
typedef struct {
    int bottleneck;                      /* The layer, from 0, that sets the rate. */
    double rate_exponent, rate;          /* n^-rate_exponent is an order of magnitude, no bound. */
    double depth, width, sparsity, clip; /* The class F(L,N,s,F) that a sweep would fit. */
    double log_covering;                 /* Of that class. */
    double upper_bound;                  /* On the exact minimiser's risk, in the best class. */
    int upper_bound_vacuous;             /* It is no better than the trivial bound. */
    double lower_bound;                  /* On every estimator's worst risk. */
} relurate_theory;

/* For n uniform points and normal noise of standard deviation sigma. */
relurate_status relurate_bounds(const relurate_class *functions, double n, double sigma,
                                relurate_theory *theory, relurate_error *error);

/* A network, with the maps of its inputs and output. A call that makes one sets it to NULL on
 * failure. */
typedef struct relurate_model relurate_model;

/* What is not known of a model is NaN. */
typedef struct {
    int inputs, outputs, depth, width;
    size_t nonzeros;
    size_t rows, missing_rows, outlier_rows; /* Of relurate_fit: fitted on, and left out. */
    double train_rmse, held_out_rmse;        /* Of relurate_fit. */
    double sup_error, sup_error_bound;       /* Of relurate_construct: measured, and proved. */
} relurate_summary;

/* Zeroed, they are the defaults of `relurate fit`. */
typedef struct {
    /* As for --set, ending with NULL: {"network.effort=fast", "seed=2", NULL}. */
    const char *const *settings;
    int skip_held_out; /* Saves the fits behind held_out_rmse. */
    int keep_outliers; /* Fits every row, however wild its y. */
} relurate_fit_options;

/* Fits y [rows] on x [rows][inputs], in any units. Rows that hold a NaN are left out. `options` may
 * be NULL. */
relurate_status relurate_fit(size_t rows, int inputs, const double *x, const double *y,
                             const relurate_fit_options *options, relurate_model **model,
                             relurate_error *error);

/* x is [rows][inputs] and predictions is [rows][outputs]; a row that holds a NaN predicts NaN. */
relurate_status relurate_predict(const relurate_model *model, size_t rows, int inputs,
                                 const double *x, double *predictions, relurate_error *error);

/* A function on [0,1]^inputs in the Hoelder ball of smoothness beta and radius K. */
typedef struct {
    int inputs;
    double beta;
    double radius; /* K, or NaN if unknown: then no bound is claimed. */
    double (*value)(void *context, const double *x);
    void *context;
} relurate_function;

/* Builds the network of Theorem 4.5 on M = `cells` cells per input, with products of precision m;
 * a precision of 0 follows from the cells. Derivatives are taken numerically. */
relurate_status relurate_construct(const relurate_function *function, int cells, int precision,
                                   relurate_model **model, relurate_error *error);

/* Reads a fit, counted from 0, of any result file. A column of text is then given to
 * relurate_predict as the index of its level. */
relurate_status relurate_load(const char *path, size_t fit, relurate_model **model,
                              relurate_error *error);
/* Writes a file like that of `relurate fit`. `force` allows it to replace another such file. */
relurate_status relurate_save(const relurate_model *model, const char *path, int force,
                              relurate_error *error);

relurate_summary relurate_describe(const relurate_model *model);
/* NULL is allowed. */
void relurate_free(relurate_model *model);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
