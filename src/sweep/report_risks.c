/* The points and slopes of a sweep's curves, as text. */
#include <math.h>

#include "base/memory.h"
#include "base/tabular.h"
#include "sweep/report.h"

static void add_blank(rr_tabular *table) {
    rr_tabular_add(table, "%s", "");
}

static void add_count(rr_tabular *table, int count) {
    rr_tabular_number(table, 10, count ? (double)count : NAN);
}

static void add_slope(rr_tabular *table, double slope) {
    if (isnan(slope))
        add_blank(table);
    else
        rr_tabular_add(table, "%.3f", slope);
}

static void add_risk(rr_tabular *table, const rr_config_row *point) {
    rr_tabular_number(table, 4, point->risk_mean);
    rr_tabular_number(table, 2, point->risk_se);
    rr_tabular_number(table, 3, point->difference_mean);
    rr_tabular_number(table, 2, point->difference_se);
}

static void print_points(const rr_excerpt *excerpt, size_t curve) {
    static const char *const heads[] = {
        "n",  "done",   "failed",    "pending",     "mean risk",   "se",   "vs sparse",
        "se", "median", "non-zeros", "lower bound", "upper bound", nullptr};
    const rr_contents *contents = excerpt->contents;
    rr_tabular table = {.heads = heads};
    const size_t end = rr_contents_curve_start(contents, curve + 1);
    for (size_t c = rr_contents_curve_start(contents, curve); c < end; c++) {
        const rr_config_row *point = &contents->configs[c];
        rr_tabular_add(&table, "%lld", (long long)point->n);
        rr_tabular_add(&table, "%d", point->done);
        add_count(&table, point->failed);
        add_count(&table, point->pending);
        add_risk(&table, point);
        rr_tabular_number(&table, 4, point->risk_median);
        rr_tabular_number(&table, 9, round(point->nonzeros_mean));
        rr_tabular_number(&table, 3, point->theory.lower_bound);
        if (point->theory.upper_bound_vacuous == 1)
            rr_tabular_add(&table, "vacuous");
        else
            rr_tabular_number(&table, 3, point->theory.upper_bound);
    }
    fprintf(excerpt->out, "\nCurve %zu: %s\n", curve, contents->curves[curve].label);
    rr_tabular_print(&table, "  ", excerpt->out);
}

static void add_curve(rr_tabular *table, const rr_contents *contents, size_t index) {
    const rr_curve_row *curve = &contents->curves[index];
    const size_t first = rr_contents_curve_start(contents, index);
    const size_t end = rr_contents_curve_start(contents, index + 1);
    const rr_config_row *last = &contents->configs[end - 1];
    int failed = 0, pending = 0;
    for (size_t c = first; c < end; c++) {
        failed += contents->configs[c].failed;
        pending += contents->configs[c].pending;
        if (contents->configs[c].done) last = &contents->configs[c];
    }
    rr_tabular_add(table, "%zu", index);
    rr_tabular_add(table, "%s", curve->label);
    add_slope(table, curve->slope);
    if (isnan(curve->slope_se))
        add_blank(table);
    else
        rr_tabular_add(table, "[%.3f, %.3f]", curve->slope_low, curve->slope_high);
    add_slope(table, -curve->rate_exponent);
    rr_tabular_add(table, "%lld", (long long)last->n);
    add_risk(table, last);
    add_count(table, failed);
    add_count(table, pending);
}

static void print_legend(const rr_excerpt *excerpt, bool points) {
    bool slopes = false, theory = false, paired = false, bounds = false;
    for (size_t c = excerpt->first_config; c < excerpt->end_config; c++) {
        const rr_config_row *point = &excerpt->contents->configs[c];
        const rr_curve_row *curve = &excerpt->contents->curves[point->curve];
        slopes |= !isnan(curve->slope);
        theory |= !isnan(curve->rate_exponent);
        paired |= point->pairs > 0;
        bounds |= points && !(isnan(point->theory.lower_bound) && isnan(point->theory.upper_bound));
    }
    const rr_footnote notes[] = {
        {slopes, "slope: of log mean risk on log n."},
        {theory, "theory: the slope of the rate, which leaves out logarithms and is not a bound."},
        {paired, "vs sparse: risk minus that of `sparse` on the same draws."},
        {bounds, "lower bound: for every estimator, on the worst target of the class.\n"
                 "upper bound: for the exact minimiser in the best class, not for these fits."},
        {!points, "--points lists the points of every curve, and --curve I those of one."}};
    rr_report_footnotes(RR_COUNT(notes), notes, excerpt->out);
}

void rr_report_risks(const rr_excerpt *excerpt, bool points) {
    static const char *const heads[] = {"curve",  "<label",    "slope", "<95% interval", "theory",
                                        "at n",   "mean risk", "se",    "vs sparse",     "se",
                                        "failed", "pending",   nullptr};
    rr_tabular table = {.heads = heads};
    for (size_t i = excerpt->first_curve; i < excerpt->end_curve; i++) {
        if (points) print_points(excerpt, i);
        add_curve(&table, excerpt->contents, i);
    }
    fputc('\n', excerpt->out);
    rr_tabular_print(&table, "", excerpt->out);
    print_legend(excerpt, points);
}
