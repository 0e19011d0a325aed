/* A stored model: one network, with the maps between a table's columns and the network's own
 * coordinates. Everything here is Local. */
#ifndef RR_INPUT_FITTED_H
#define RR_INPUT_FITTED_H

#include <math.h>
#include <stddef.h>

#include "network/network.h"

enum { RR_NUMERIC = -1 };

/* A column that the model was fitted on. */
typedef struct {
    char *name;
    int position;    /* In the training table, from 0; finds it in a table without a header. */
    int level_count; /* 0 for a numeric column. */
    char **levels;   /* In the order of strcmp. */
} rr_variable;

/* One input of the network: (min(max(v, low), high) - offset) * scale. v is the variable's value
 * or, where level is not RR_NUMERIC, 1 at that level and 0 elsewhere. Several inputs may read one
 * variable. */
typedef struct {
    int variable, level;
    double low, high; /* May be infinite. */
    double offset, scale;
} rr_input_map;

/* Predicts offset + scale * (the network's output, clipped to [-clip, clip]). It owns everything,
 * from malloc; {0} is an empty value that may be freed. */
typedef struct {
    rr_network network;
    double clip, offset, scale;
    rr_input_map *inputs; /* [network.width[0]] */
    int variable_count;
    rr_variable *variables;
    char *response;    /* The target column's name. */
    int table_columns; /* Of the training table, the response and dropped ones included. */
} rr_fitted;

/* What a fit to a table measured, in the response's units. */
typedef struct {
    size_t rows;          /* Fitted on. */
    size_t missing_rows;  /* Left out for a missing cell. */
    size_t outlier_rows;  /* Left out for a response far from all that the inputs explain. */
    size_t held_out_rows; /* Behind the three held-out errors, which are NaN if there are none. */
    double train_rmse, held_out_rmse, held_out_linear_rmse, held_out_constant_rmse;
    double held_out_se;                     /* Of held_out_rmse. */
    double inlier_rmse, inlier_linear_rmse; /* Held out too, but without the outliers. */
    double least_outlier, largest_outlier;
    double caution; /* Of rr_method. */
    rr_class limits;
    int restarts, binding;
    double seconds;
} rr_fitted_report;

void rr_variable_free(rr_variable *variable);
void rr_fitted_free(rr_fitted *model);
/* Marks those that the network reads in used[variable_count], all false before, and counts them. */
int rr_fitted_variables_used(const rr_fitted *model, bool *used);

/* `values` is one row of variables; a level is given by its index. */
static inline double rr_map_input(const rr_input_map *map, const double *values) {
    const double value = values[map->variable];
    const double v = map->level == RR_NUMERIC ? value : value == map->level;
    const double raised = v < map->low ? map->low : v;
    return ((raised > map->high ? map->high : raised) - map->offset) * map->scale;
}

static inline bool rr_row_is_complete(const double *values, size_t count) {
    bool complete = true;
    for (size_t j = 0; j < count; j++) complete &= !isnan(values[j]);
    return complete;
}

typedef struct rr_predictor rr_predictor;

/* Borrows the model. */
rr_predictor *rr_predictor_create(const rr_fitted *model);
/* `values` is [rows][variable_count], with a level given by its index; `out` is [rows][outputs of
 * the network]. A row that holds a NaN predicts NaN. */
void rr_predictor_run(rr_predictor *predictor, size_t rows, const double *values, double *out);
void rr_predictor_destroy(rr_predictor *predictor);

#endif
