/* The output of `relurate bounds`, on stdout. */
#ifndef RR_CLI_BOUNDS_PRINT_H
#define RR_CLI_BOUNDS_PRINT_H

#include <stddef.h>

#include "theory/quantities.h"

/* What the user asked beyond the columns of a result file; NaN for what was not asked. */
typedef struct {
    double risk, train_mse, empirical_risk;
} rr_bounds_questions;

typedef struct {
    size_t curve;
    const char *label; /* Of the curve; nullptr for a class given by options. */
    rr_setting setting;
    rr_theory theory;
    rr_choices choices;
    rr_bounds_questions asked;
    double n_for_risk, trained_bound, transferred_bound; /* The answers, in that order. */
} rr_bounds_row;

void rr_bounds_csv_header(const rr_bounds_row *first);
void rr_bounds_csv_row(const rr_bounds_row *row);

/* One line per configuration, under a heading per curve, and a legend after the last. */
void rr_bounds_table_heading(const rr_bounds_row *first);
void rr_bounds_table_row(const rr_bounds_row *row);
void rr_bounds_table_legend(void);

/* Every quantity of one configuration. */
void rr_bounds_report(const rr_bounds_row *row);

#endif
