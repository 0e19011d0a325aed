#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "cli/bounds_print.h"
#include "theory/rates.h"
#include "theory/upper.h"

/* Returned by value, so that several can be arguments of one printf. */
typedef struct {
    char text[32];
} figure;

static figure digits(double value, int count) {
    figure shown = {"-"};
    if (!isnan(value)) snprintf(shown.text, sizeof shown.text, "%.*g", count, value);
    return shown;
}

static figure number(double value) {
    return digits(value, 4);
}

static figure count(double value) {
    return digits(value, value < 1e9 ? 9 : 4);
}

/* How little an upper bound says, in the table and in the report. */
typedef struct {
    char mark;
    const char *remark;
} weakness;

static weakness weakness_of(const rr_bounds_row *row, double bound) {
    const double sup = row->setting.sup_bound;
    if (bound >= row->theory.trivial_bound) return (weakness){'*', "vacuous"};
    if (bound >= sup * sup) return (weakness){'~', "predicting 0 does as well"};
    return (weakness){' ', nullptr};
}

static void print_functions(const rr_setting *setting) {
    const rr_composition *g = &setting->functions;
    if (g->layers == 0) {
        printf("no class declared, d = %d", setting->inputs);
        return;
    }
    printf("q = %d, d = ", g->layers - 1);
    for (int i = 0; i < g->layers; i++) printf(i ? ",%d" : "%d", g->d[i]);
    for (int i = 0; i < g->layers; i++) printf(i ? ",%d" : ", t = %d", g->t[i]);
    for (int i = 0; i < g->layers; i++) printf(i ? ",%g" : ", beta = %g", g->beta[i]);
    if (!isnan(g->radius)) printf(", K = %g", g->radius);
}

/* Says which assumptions fail, and so why a quantity is missing. */
static void print_gaps(const rr_bounds_row *row) {
    const rr_setting *setting = &row->setting;
    const bool in_class = !isnan(setting->networks.depth);
    if (!rr_radius_known(&setting->functions))
        printf("  The explicit bounds need a class with its K, and every beta at most %d.\n",
               RR_MAX_BETA);
    if (isnan(setting->sigma)) puts("  The risk bounds need normal noise of one known sd.");
    if (isnan(setting->density_low + setting->density_high))
        puts("  The lower bound needs a design density that is bounded above and below.");
    if (!in_class) puts("  The estimator is not a network of the class, and has no upper bound.");
    if (in_class && isnan(setting->sup_bound))
        puts("  The upper bounds need a design in a box and a proved bound on |f0|.");
    else if (in_class && isnan(row->theory.trivial_bound))
        printf("  The upper bounds need a fixed clip of at least %g, the proved bound on |f0|.\n",
               setting->sup_bound);
}

static void print_inverse(const rr_bounds_row *row) {
    if (isnan(row->asked.risk) || isnan(row->theory.upper_bound)) return;
    if (isnan(row->n_for_risk))
        printf("  The upper bound stays above %g up to n = %g.\n", row->asked.risk, RR_LARGEST_N);
    else
        printf("  The upper bound reaches %g at n = %s.\n", row->asked.risk,
               count(row->n_for_risk).text);
}

void rr_bounds_table_heading(const rr_bounds_row *first) {
    const rr_theory *theory = &first->theory;
    if (first->label) printf("%s\n  ", first->label);
    print_functions(&first->setting);
    if (!isnan(first->setting.networks.clip)) printf(", F = %g", first->setting.networks.clip);
    putchar('\n');
    if (first->setting.functions.layers)
        printf("  rate n^-%.4g (%s), set by layer %g with beta* = %g; without structure n^-%.4g\n",
               theory->rate_exponent, theory->rate_is_minimax ? "minimax" : "not shown minimax",
               theory->bottleneck, theory->bottleneck_beta_star, theory->unstructured_exponent);
    print_gaps(first);
    print_inverse(first);
    printf("%11s %5s %10s %10s %10s %10s %10s %10s  %10s  %s\n", "n", "L", "width", "s", "entropy",
           "rate", "lower", "upper", "as fitted", "fails");
}

void rr_bounds_table_row(const rr_bounds_row *row) {
    static const char *const limits[] = {"L", "width", "s", "F"};
    const rr_theory *theory = &row->theory;
    const rr_class *networks = &row->setting.networks;
    printf("%11s %5s %10s %10s %10s %10s %10s %10s%c %10s%c", count(row->setting.n).text,
           count(networks->depth).text, count(networks->width).text, count(networks->sparsity).text,
           number(theory->entropy).text, number(theory->rate).text,
           number(theory->lower_bound).text, number(theory->upper_bound).text,
           weakness_of(row, theory->upper_bound).mark, number(theory->class_bound).text,
           weakness_of(row, theory->class_bound).mark);
    const unsigned failed = (unsigned)fmax(theory->failed_conditions, 0);
    for (unsigned bit = 0; bit < RR_COUNT(limits); bit++)
        if (failed >> bit & 1U) printf(" %s", limits[bit]);
    puts(isnan(theory->failed_conditions) ? " -" : failed ? "" : " none");
}

void rr_bounds_table_legend(void) {
    puts("\nrate       an order of magnitude, not a bound\n"
         "lower      Theorem 4.16: every estimator has this risk for some f0 of the class\n"
         "upper      bounds the risk of the exact minimiser, not of a trained network, over the\n"
         "           best class that is built around an explicit network\n"
         "as fitted  the same over the class (L, width, s, F)\n"
         "*          vacuous: only the trivial bound (F + sup|f0|)^2\n"
         "~          not below sup|f0|^2, so predicting 0 does as well\n"
         "fails      limits too small for the proof of Theorems 4.3 and 4.15\n"
         "--details and --csv give every quantity.");
}

static void print_line(const char *name, figure value, const char *remark) {
    printf("  %-46s %10s%s%s\n", name, value.text, remark ? "  " : "", remark ? remark : "");
}

static void print_value(const char *name, double value) {
    print_line(name, number(value), nullptr);
}

static void print_bound(const rr_bounds_row *row, const char *name, double bound) {
    print_line(name, number(bound), weakness_of(row, bound).remark);
}

static void report_setting(const rr_bounds_row *row) {
    const rr_setting *setting = &row->setting;
    const rr_class *networks = &setting->networks;
    if (row->label) puts(row->label);
    fputs("Functions  ", stdout);
    print_functions(setting);
    if (!isnan(setting->sup_bound)) printf(", |f0| <= %g", setting->sup_bound);
    printf("\nNetworks   L = %s, width = %s, s = %s, F = %s\n", count(networks->depth).text,
           count(networks->width).text, count(networks->sparsity).text,
           digits(networks->clip, 6).text);
    printf("Sample     n = %s, sigma = %s\n", count(setting->n).text,
           digits(setting->sigma, 6).text);
    print_gaps(row);
}

static void report_rates(const rr_bounds_row *row) {
    const rr_theory *theory = &row->theory;
    const rr_composition *g = &row->setting.functions;
    const rr_rates rates = rr_composition_rates(g);
    puts("\nRates: orders of magnitude, not bounds");
    for (int i = 0; i < g->layers; i++) {
        char name[48];
        snprintf(name, sizeof name, "beta* of layer %d (4.19)", i);
        print_line(name, number(rates.beta_star[i]),
                   i == rates.bottleneck ? "bottleneck" : nullptr);
    }
    print_line("rate exponent (4.20)", number(theory->rate_exponent),
               rates.minimax ? "minimax" : "side condition of Theorem 4.16 fails");
    print_value("rate", theory->rate);
    print_value("exponent without structure", theory->unstructured_exponent);
    print_value("rate without structure", theory->unstructured_rate);
    print_value("L (log n)^2 rate, Theorems 4.3 and 4.15", theory->risk_order);
    print_value("(log n)^3 rate, Corollary 4.4", theory->log_depth_order);
    print_value("n rate log n, their order of s", theory->sparsity_order);
    if (isnan(theory->narrow_size_order)) return;
    print_line("s and L at constant width, Lemma 4.18", number(theory->narrow_size_order),
               "unverified");
    print_line("risk at constant width, Lemma 4.18", number(theory->narrow_risk_order),
               "unverified");
}

static void report_conditions(const rr_bounds_row *row) {
    static const char *const names[] = {"depth at least", "width at least", "s at least",
                                        "F at least"};
    const rr_theory *theory = &row->theory;
    const figure needed[] = {count(theory->needed_depth), count(theory->needed_width),
                             count(theory->needed_sparsity), number(row->setting.sup_bound)};
    puts("\nConditions of Theorems 4.3 and 4.15, with the constants of their proof");
    for (unsigned bit = 0; bit < RR_COUNT(names); bit++)
        print_line(names[bit], needed[bit],
                   (unsigned)theory->failed_conditions >> bit & 1U ? "fails" : "holds");
}

static void report_class(const rr_bounds_row *row) {
    const rr_theory *theory = &row->theory;
    printf("\nThe class as fitted, covered at delta = %g\n", row->setting.delta);
    print_value("log V (4.15)", theory->log_V);
    print_value("log covering number H1, Lemma 4.13", theory->log_covering);
    print_value("log covering number H2, sharper", theory->log_covering_sharp);
    print_value("H, over all depths up to L", theory->entropy);
    print_value("E max xi^2 over the cover, Lemma 4.14", theory->noise_maximum);
    print_value("complexity term of Theorem 4.6", theory->oracle_complexity);
    print_value("squared approximation error App, at most", theory->approximation_bound);
    print_value("worst sup error, at least, Theorem 4.19", theory->approximation_floor);
}

static void report_upper_bounds(const rr_bounds_row *row) {
    const rr_theory *theory = &row->theory;
    if (row->choices.gap > 0)
        printf("\nUpper bounds on the risk of an estimator with Delta_n <= %g\n", row->choices.gap);
    else
        puts("\nUpper bounds on the risk of the exact minimiser, not of a trained network");
    print_bound(row, "Theorem 4.6 as printed (O1)", theory->oracle_printed);
    print_bound(row, "Theorem 4.6 sharpened (O2)", theory->oracle_sharp);
    print_bound(row, "empirical risk (4.17)", theory->oracle_empirical);
    print_bound(row, "(4.16) after (4.17)", theory->oracle_transfer);
    print_value("trivial bound (F + sup|f0|)^2", theory->trivial_bound);
    print_bound(row, "upper bound for the class as fitted", theory->class_bound);
    print_bound(row,
                row->choices.cells[0] > 0 ? "upper bound for the class of --cells"
                                          : "upper bound for the best constructed class",
                theory->upper_bound);
    if (!isnan(theory->best_depth))
        printf("    with L = %s, width = %s, s = %s and sup error %s\n",
               count(theory->best_depth).text, count(theory->best_width).text,
               count(theory->best_sparsity).text, number(theory->best_sup_error).text);
    print_inverse(row);
}

static void report_trained(const rr_bounds_row *row) {
    puts("\nUpper bounds for any network of the class: estimates, unless given an expectation");
    if (!isnan(row->asked.train_mse))
        print_bound(row, "from the training error, Theorem 4.6", row->trained_bound);
    if (!isnan(row->asked.empirical_risk))
        print_bound(row, "from the empirical risk (4.16)", row->transferred_bound);
}

static void report_lower_bound(const rr_theory *theory) {
    puts("\nLower bound on the risk of every estimator, for some f0 of the class");
    print_value("minimax lower bound, Theorem 4.16", theory->lower_bound);
    printf("    with bumps in layer %g and J = %s cells per axis\n", theory->lower_layer,
           count(theory->lower_cells).text);
}

void rr_bounds_report(const rr_bounds_row *row) {
    const rr_theory *theory = &row->theory;
    report_setting(row);
    if (!isnan(theory->rate)) report_rates(row);
    if (!isnan(theory->failed_conditions)) report_conditions(row);
    if (!isnan(theory->log_V)) report_class(row);
    if (!isnan(theory->class_bound)) report_upper_bounds(row);
    if (!isnan(row->asked.train_mse) || !isnan(row->asked.empirical_risk)) report_trained(row);
    if (!isnan(theory->lower_bound)) report_lower_bound(theory);
}
