/* The columns of the result file, format 1: one table per group. A row here is a field of the row's
 * struct, a dataset and its description. Released rows never change their name, type or meaning. A
 * new one reads as blank (NaN, 0 or nullptr) from an older file, and blanks enter no checksum. */
#ifndef RR_STORE_COLUMNS_H
#define RR_STORE_COLUMNS_H

#include <stdint.h>

#include "theory/quantities.h"

enum {
    RR_FORMAT_VERSION = 1,
    RR_REASON_BYTES = 128, /* Of a failed fit's message, with its final 0. */
    RR_FIT_BLOCK = 4096    /* Fits held at a time by a pass over the file. */
};

/* The kinds of file. They are bits, since each column names the kinds that have it. */
typedef enum {
    RR_NO_FILE = 0,
    RR_SWEEP_FILE = 1,
    RR_CONSTRUCT_FILE = 2,
    RR_TABLE_FILE = 4
} rr_kind;

/* The values of the coded columns: add at the end, here and to the meanings below. */
typedef enum { RR_FIT_PENDING, RR_FIT_DONE, RR_FIT_FAILED } rr_fit_status;
typedef enum {
    RR_FAILURE_NONE,
    RR_FAILURE_SAMPLE,
    RR_FAILURE_ESTIMATOR,
    RR_FAILURE_RISK,
    RR_FAILURE_CONSTRUCTION
} rr_failure;
enum { RR_FORM_FULL, RR_FORM_VARIANT, RR_FORM_MIXED, RR_FORM_BLOCK };
enum { RR_DERIVATIVES_NONE, RR_DERIVATIVES_EXACT, RR_DERIVATIVES_NUMERICAL };

#define RR_MEANINGS_status "pending done failed"
#define RR_MEANINGS_failure "none sample estimator risk construction"
#define RR_MEANINGS_binding "depth width sparsity"
#define RR_MEANINGS_kernels "unknown baseline avx2 avx512"
#define RR_MEANINGS_form "full variant mixed block"
#define RR_MEANINGS_derivatives "none exact numerical"

/* Every table is X(type, name, kinds, description). The types are REAL, INT, LONG, TEXT, CODE (an
 * INT with meanings) and BITS (an INT with a meaning per bit). The kinds are ALL, SWEEP, BUILT (by
 * `construct`), DRAWN (either of these two) and TABLE. */

// clang-format off
#define RR_ROOT_ATTRIBUTES(X) \
    X(TEXT, version, ALL, "Of the relurate that began the file") \
    X(TEXT, libraries, ALL, "Versions of MPI, HDF5, GSL and OpenBLAS") \
    X(TEXT, instruction_set, ALL, "Of the kernels that began the file") \
    X(TEXT, sweep, DRAWN, "The sweep file as it was typed") \
    X(TEXT, overrides, DRAWN, "The --set arguments, one a line") \
    X(TEXT, settings, ALL, "Every setting used, as a sweep file") \
    X(TEXT, sweep_key, DRAWN, "Equal for files of the same sweep") \
    X(INT, fit_columns, ALL, "Columns of /fits; tells a lost column from one added since") \
    X(LONG, seed, DRAWN, "Of every random number") \
    X(LONG, replicates, ALL, "Fits per configuration") \
    X(LONG, keep_networks, ALL, "Replicates below this number store their networks") \
    X(LONG, test_points, DRAWN, "Fresh points behind each risk")

/* Attributes that change as the sweep goes on. */
#define RR_ROOT_STATE(X) \
    X(INT, shard, DRAWN, "The file runs fit i if i % shards == shard") \
    X(INT, shards, DRAWN, "1 for a whole sweep") \
    X(INT, finished, ALL, "1 once every fit has run and the networks are packed")

/* The status comes first. The store sets config, replicate and kernels. */
#define RR_FIT_COLUMNS(X) \
    X(CODE, status, ALL, "Read the other columns only where this is done") \
    X(INT, config, ALL, "Row of /configs") \
    X(INT, replicate, ALL, "Number of the draw, from 0") \
    X(CODE, failure, DRAWN, "The step that failed; /failures/reason has the message") \
    X(REAL, risk, ALL, "Mean of (fhat - f0)^2 over the test points") \
    X(REAL, risk_se, DRAWN, "Standard error of risk over the test points") \
    X(REAL, empirical_risk, SWEEP, "Mean of (fhat - f0)^2 over the training points, (4.3)") \
    X(REAL, relative_risk, DRAWN, "risk over the risk of the constant fit") \
    X(REAL, test_rmse, SWEEP, "Root mean squared error against noisy test responses") \
    X(REAL, train_mse, ALL, "Mean of (fhat - y)^2 over the training points") \
    X(REAL, gap, SWEEP, "Lower estimate of the optimisation gap Delta_n, if asked for") \
    X(INT, depth, ALL, "Affine maps of the network; 0 for an estimator outside the class") \
    X(INT, width, ALL, "Neurons of the widest hidden layer") \
    X(LONG, nonzeros, ALL, "Non-zero weights and biases") \
    X(REAL, clip, ALL, "The output is clipped to [-clip, clip]") \
    X(REAL, clipped_share, DRAWN, "Share of the test predictions that were clipped") \
    X(BITS, binding, ALL, "The limits of the class that shaped the fit") \
    X(INT, inputs_used, ALL, "Inputs that the predictions read") \
    X(INT, true_inputs, SWEEP, "Inputs used that f0 reads") \
    X(INT, false_inputs, SWEEP, "Inputs used that f0 does not read") \
    X(INT, restarts, ALL, "Restarts of a dead or diverged fit") \
    X(INT, ranks, DRAWN, "Ranks that shared the fit") \
    X(CODE, kernels, ALL, "Instruction set of the fit") \
    X(REAL, sup_error, BUILT, "Largest |f - f0| found") \
    X(REAL, sup_error_bound, BUILT, "Proved bound on |f - f0|") \
    X(REAL, sup_error_lower_bound, BUILT, "Theorem 4.19 at this network's size: the worst case over the class") \
    X(REAL, rounding_allowance, BUILT, "Error that double precision may add to the bound") \
    X(REAL, blend_error, BUILT, "Largest error found of the Taylor blend of Lemma 4.7, which the network imitates") \
    X(REAL, radius, BUILT, "K that the network was built for") \
    X(LONG, risk_points, BUILT, "The first test points, behind risk") \
    X(REAL, search_points, BUILT, "Points searched for sup_error") \
    X(REAL, cells, BUILT, "M of Theorem 4.5, in layer 0") \
    X(REAL, precision, BUILT, "m of Theorem 4.5, in layer 0") \
    X(CODE, form, BUILT, "Which construction") \
    X(CODE, derivatives, BUILT, "Source of the Taylor coefficients")

/* Outside the checksum, which is thus the same in every run of a sweep. */
#define RR_FIT_UNCHECKED(X) \
    X(REAL, seconds, ALL, "Elapsed time of the fit") \
    X(LONG, checksum, ALL, "Of the row and its network")

/* In /networks, one row per fit. The store sets them. */
#define RR_SPAN_COLUMNS(X) \
    X(LONG, start, ALL, "The fit's first entry") \
    X(LONG, count, ALL, "The fit's entries; 0 if its network is not stored")

/* In /networks, one row per non-zero: the fields of rr_entry. */
#define RR_ENTRY_COLUMNS(X) \
    X(INT, layer, ALL, "The affine map, from 0; ReLU follows all but the last") \
    X(INT, row, ALL, "Output of the map") \
    X(INT, column, ALL, "Input of the map; -1 is the bias") \
    X(REAL, value, ALL, "A_layer[row, column]")

/* The theory's columns follow these. */
#define RR_CONFIG_COLUMNS(X) \
    X(INT, curve, ALL, "Row of /curves") \
    X(LONG, n, ALL, "Sample size") \
    X(REAL, depth, ALL, "L: most affine maps") \
    X(REAL, width, ALL, "N: most neurons in a hidden layer") \
    X(REAL, sparsity, ALL, "s: most non-zero parameters") \
    X(REAL, clip, ALL, "F: bound on the output; NaN if it comes from each sample") \
    X(REAL, K, DRAWN, "Hoelder radius of the declared class") \
    X(REAL, sigma, SWEEP, "The noise's sd, where it is normal as in (4.1)") \
    X(REAL, sup_bound, SWEEP, "Proved bound on |f0|") \
    X(REAL, delta, SWEEP, "Radius of the cover behind log_covering") \
    X(TEXT, construction, BUILT, "Cells and precision of every layer")

/* Over the fits that are done. */
#define RR_CONFIG_STATISTICS(X) \
    X(INT, done, ALL, "Fits done: those behind the statistics") \
    X(INT, failed, ALL, "Fits that failed") \
    X(INT, pending, ALL, "Fits not yet run") \
    X(REAL, risk_mean, ALL, "Mean risk") \
    X(REAL, risk_se, ALL, "Monte Carlo standard error of risk_mean") \
    X(REAL, risk_median, SWEEP, "Median risk") \
    X(REAL, risk_q25, SWEEP, "Lower quartile of the risk") \
    X(REAL, risk_q75, SWEEP, "Upper quartile of the risk") \
    X(INT, pairs, SWEEP, "Replicates done both here and on the baseline curve") \
    X(REAL, difference_mean, SWEEP, "Mean of risk less the baseline's risk on the same draw") \
    X(REAL, difference_se, SWEEP, "Monte Carlo standard error of difference_mean") \
    X(REAL, train_mse_mean, SWEEP, "Mean training error") \
    X(REAL, train_mse_se, SWEEP, "Monte Carlo standard error of train_mse_mean") \
    X(REAL, nonzeros_mean, DRAWN, "Mean size of the networks") \
    X(REAL, nonzeros_se, SWEEP, "Monte Carlo standard error of nonzeros_mean") \
    X(REAL, trained_bound, SWEEP, "Theorem 4.6 for the trained networks, from train_mse_mean: an estimate of a bound; vacuous where it equals trivial_bound")

#define RR_CURVE_COLUMNS(X) \
    X(TEXT, label, ALL, "The target, then the settings that tell its curves apart") \
    X(TEXT, axes, DRAWN, "The keys that differ between curves: key=value, one a line") \
    X(TEXT, key, DRAWN, "Equal for curves, in any file, whose fits are the same") \
    X(TEXT, target, ALL, "Name of the target") \
    X(TEXT, family, DRAWN, "Family of the target") \
    X(TEXT, formula, DRAWN, "Formula of the target, if it has one") \
    X(INT, d, ALL, "Inputs") \
    X(REAL, q, DRAWN, "Layers of the declared class, less one") \
    X(REAL, t, DRAWN, "Inputs of a component, in the bottleneck layer") \
    X(REAL, beta, DRAWN, "Smoothness of a component, in the bottleneck layer") \
    X(TEXT, layers, DRAWN, "d, t and beta of every layer, in YAML") \
    X(REAL, rate_exponent, ALL, "The theory's risk falls like n^-rate_exponent, up to logarithms") \
    X(TEXT, noise, SWEEP, "Law of the noise") \
    X(REAL, noise_sd, SWEEP, "Standard deviation of the noise, where it is one number") \
    X(TEXT, design, DRAWN, "Law of the inputs") \
    X(TEXT, estimator, DRAWN, "The estimator") \
    X(TEXT, effort, SWEEP, "Its effort; empty outside the class") \
    X(TEXT, depth_rule, SWEEP, "network.depth as given") \
    X(TEXT, width_rule, SWEEP, "network.width as given") \
    X(TEXT, sparsity_rule, SWEEP, "network.sparsity as given") \
    X(TEXT, clip_rule, SWEEP, "network.clip as given") \
    X(INT, baseline, SWEEP, "The curve of `sparse` on the same draws; -1 for none") \
    X(LONG, input_start, ALL, "First of the curve's d rows of /inputs; -1 if x is read as it is")

#define RR_CURVE_STATISTICS(X) \
    X(REAL, slope, ALL, "Least-squares slope of log risk_mean on log n") \
    X(REAL, slope_se, ALL, "Its standard error, from a bootstrap of whole replicates") \
    X(REAL, slope_low, SWEEP, "Lower end of its 95% interval") \
    X(REAL, slope_high, SWEEP, "Upper end of its 95% interval") \
    X(INT, points, SWEEP, "Sample sizes behind the slope")

/* The network reads (min(max(v, low), high) - offset) * scale in place of an input v. */
#define RR_INPUT_COLUMNS(X) \
    X(REAL, low, ALL, "Smaller values are raised to this") \
    X(REAL, high, ALL, "Larger values are lowered to this") \
    X(REAL, offset, ALL, "Is then subtracted") \
    X(REAL, scale, ALL, "Multiplies the difference") \
    X(INT, variable, TABLE, "Row of /variables") \
    X(INT, level, TABLE, "The value is 1 at this level of the variable and 0 elsewhere; -1 for a number")

#define RR_VARIABLE_COLUMNS(X) \
    X(TEXT, name, TABLE, "Name of the table's column") \
    X(INT, position, TABLE, "Its place in the training table, from 0") \
    X(INT, level_start, TABLE, "Its first row of /levels") \
    X(INT, level_count, TABLE, "Its levels; 0 for a numeric column")

#define RR_LEVEL_COLUMNS(X) \
    X(TEXT, name, TABLE, "The level as the table spells it")

/* /table has one row. Errors are in the response's units. */
#define RR_TABLE_COLUMNS(X) \
    X(TEXT, response, TABLE, "Name of the target column") \
    X(REAL, offset, TABLE, "The prediction is offset + scale * the clipped output") \
    X(REAL, scale, TABLE, "See offset") \
    X(INT, columns, TABLE, "Columns of the training table, all counted") \
    X(LONG, missing_rows, TABLE, "Rows left out for a missing cell") \
    X(LONG, outlier_rows, TABLE, "Rows left out for a wild response") \
    X(LONG, held_out_rows, TABLE, "Rows behind the held-out errors") \
    X(REAL, train_rmse, TABLE, "Error on the rows fitted") \
    X(REAL, held_out_rmse, TABLE, "Error on held-out rows") \
    X(REAL, held_out_se, TABLE, "Standard error of held_out_rmse") \
    X(REAL, inlier_rmse, TABLE, "held_out_rmse without the wild responses") \
    X(REAL, inlier_linear_rmse, TABLE, "held_out_linear_rmse without the wild responses") \
    X(REAL, held_out_linear_rmse, TABLE, "The linear fit's error on those rows") \
    X(REAL, held_out_constant_rmse, TABLE, "The constant fit's error on those rows")
// clang-format on

typedef double rr_REAL;
typedef int32_t rr_INT, rr_CODE, rr_BITS;
typedef int64_t rr_LONG;
typedef char *rr_TEXT; /* From malloc, or nullptr for "". */

#define RR_MEMBER(type, name, kinds, description) rr_##type name;

// clang-format off
typedef struct { RR_ROOT_ATTRIBUTES(RR_MEMBER) RR_ROOT_STATE(RR_MEMBER) } rr_root_row;
typedef struct { RR_FIT_COLUMNS(RR_MEMBER) RR_FIT_UNCHECKED(RR_MEMBER) RR_SPAN_COLUMNS(RR_MEMBER) } rr_fit_row;
typedef struct { RR_CONFIG_COLUMNS(RR_MEMBER) rr_theory theory; RR_CONFIG_STATISTICS(RR_MEMBER) } rr_config_row;
typedef struct { RR_CURVE_COLUMNS(RR_MEMBER) RR_CURVE_STATISTICS(RR_MEMBER) } rr_curve_row;
typedef struct { RR_INPUT_COLUMNS(RR_MEMBER) } rr_input_row;
typedef struct { RR_VARIABLE_COLUMNS(RR_MEMBER) } rr_variable_row;
typedef struct { RR_LEVEL_COLUMNS(RR_MEMBER) } rr_level_row;
typedef struct { RR_TABLE_COLUMNS(RR_MEMBER) } rr_table_row;
// clang-format on

/* Pending, with every REAL NaN. Start each result from it. */
rr_fit_row rr_blank_fit(void);

static inline bool rr_fit_has_network(const rr_fit_row *row) {
    return row->status == RR_FIT_DONE && row->depth > 0 && row->count == row->nonzeros;
}

#endif
