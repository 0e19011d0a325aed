#include <math.h>
#include <stdio.h>

#include "base/csv_field.h"
#include "cli/bounds_print.h"
#include "theory/rates.h"

static void print_field(double value) {
    putchar(',');
    rr_csv_number(stdout, value);
}

static void print_counts(const int *values, int count) {
    for (int i = 0; i < count; i++) printf(i ? " %d" : "%d", values[i]);
}

static void print_list(const double *values, int count) {
    if (count == 0) print_field(NAN);
    for (int i = 0; i < count; i++) {
        putchar(i ? ' ' : ',');
        rr_csv_number(stdout, values[i]);
    }
}

void rr_bounds_csv_header(const rr_bounds_row *first) {
#define NAME(name, description) "," #name
    fputs("n,q,d,t,beta,L,width,s,F,delta,beta_star" RR_THEORY_COLUMNS(NAME) ",K,sigma,sup_bound",
          stdout);
#undef NAME
    if (!isnan(first->asked.risk)) fputs(",n_for_risk", stdout);
    if (!isnan(first->asked.train_mse)) fputs(",trained_bound", stdout);
    if (!isnan(first->asked.empirical_risk)) fputs(",transferred_bound", stdout);
    puts(first->label ? ",curve,label" : "");
}

static void print_functions(const rr_setting *setting) {
    const rr_composition *g = &setting->functions;
    if (g->layers == 0) {
        printf(",NaN,%d,NaN", setting->inputs);
    } else {
        printf(",%d,", g->layers - 1);
        print_counts(g->d, g->layers);
        putchar(',');
        print_counts(g->t, g->layers);
    }
    print_list(g->beta, g->layers);
}

void rr_bounds_csv_row(const rr_bounds_row *row) {
    const rr_setting *setting = &row->setting;
    const rr_rates rates = rr_composition_rates(&setting->functions);
    printf("%.0f", setting->n);
    print_functions(setting);
    print_field(setting->networks.depth);
    print_field(setting->networks.width);
    print_field(setting->networks.sparsity);
    print_field(setting->networks.clip);
    print_field(setting->delta);
    print_list(rates.beta_star, setting->functions.layers);
#define FIELD(name, description) print_field(row->theory.name);
    RR_THEORY_COLUMNS(FIELD)
#undef FIELD
    print_field(setting->functions.layers ? setting->functions.radius : NAN);
    print_field(setting->sigma);
    print_field(setting->sup_bound);
    if (!isnan(row->asked.risk)) print_field(row->n_for_risk);
    if (!isnan(row->asked.train_mse)) print_field(row->trained_bound);
    if (!isnan(row->asked.empirical_risk)) print_field(row->transferred_bound);
    if (row->label) {
        printf(",%zu,", row->curve);
        rr_csv_text(stdout, row->label);
    }
    putchar('\n');
}
