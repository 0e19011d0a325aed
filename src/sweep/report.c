#include "sweep/report.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/tabular.h"
#include "store/schema.h"
#include "sweep/summarise.h"

enum { FEW_POINTS = 40, FAILURES_SHOWN = 10 };

static void print_counts(const rr_excerpt *excerpt) {
    const rr_contents *contents = excerpt->contents;
    const rr_root_row *root = &contents->root;
    size_t done = 0, failed = 0, own = 0;
    for (size_t c = 0; c < contents->config_count; c++) {
        done += (size_t)contents->configs[c].done;
        failed += (size_t)contents->configs[c].failed;
    }
    for (size_t fit = 0; fit < rr_contents_fits(contents); fit++)
        own += rr_contents_owns(contents, fit);
    fprintf(excerpt->out, "%s: %zu done, %zu failed, %zu pending", rr_file_path(excerpt->file),
            done, failed, own - RR_MIN(own, done + failed));
    if (root->shards > 1)
        fprintf(excerpt->out, " in shard %d/%d; the other shards have %zu fits", root->shard,
                root->shards, rr_contents_fits(contents) - own);
    fputc('\n', excerpt->out);
    if (own > done + failed)
        fputs("Unfinished: the figures are those of the fits done so far.\n", excerpt->out);
}

void rr_report_footnotes(size_t count, const rr_footnote *notes, FILE *out) {
    for (size_t i = 0, shown = 0; i < count; i++)
        if (notes[i].shown) fprintf(out, "%s%s\n", shown++ ? "" : "\n", notes[i].text);
}

static void add_code(rr_tabular *table, const char *meanings, int code) {
    char *meaning = rr_meaning_of(meanings, code);
    rr_tabular_add(table, "%s", meaning);
    free(meaning);
}

typedef struct {
    size_t fit; /* SIZE_MAX until one is found. */
    int step;
} failure;

static rr_status note_first_failure(void *context, size_t fit, const rr_fit_row *row, rr_error *) {
    failure *first = context;
    if (row->status == RR_FIT_FAILED && fit < first->fit) *first = (failure){fit, row->failure};
    return RR_OK;
}

static rr_status add_first_failure(const rr_excerpt *excerpt, size_t config, rr_tabular *table,
                                   rr_error *err) {
    const rr_contents *contents = excerpt->contents;
    const rr_config_row *point = &contents->configs[config];
    const size_t replicates = (size_t)contents->root.replicates;
    failure first = {.fit = SIZE_MAX};
    RR_CHECK(rr_file_each_fit_in(excerpt->file, config * replicates, (config + 1) * replicates,
                                 note_first_failure, &first, err));
    if (first.fit == SIZE_MAX) return RR_OK;
    char reason[RR_REASON_BYTES];
    RR_CHECK(rr_file_read_reason(excerpt->file, first.fit, reason, err));
    rr_tabular_add(table, "%s", contents->curves[point->curve].label);
    rr_tabular_number(table, 15, point->n ? (double)point->n : NAN);
    rr_tabular_add(table, "%d of %zu", point->failed, replicates);
    rr_tabular_add(table, "%zu", first.fit);
    add_code(table, RR_MEANINGS_failure, first.step);
    rr_tabular_add(table, "%s", reason);
    return RR_OK;
}

static rr_status print_failures(const rr_excerpt *excerpt, rr_error *err) {
    static const char *const heads[] = {"<curve", "n",       "failed", "first fit",
                                        "<step",  "<reason", nullptr};
    rr_tabular table = {.heads = heads};
    rr_status status = RR_OK;
    size_t configs = 0;
    for (size_t c = excerpt->first_config; status == RR_OK && c < excerpt->end_config; c++)
        if (excerpt->contents->configs[c].failed && configs++ < FAILURES_SHOWN)
            status = add_first_failure(excerpt, c, &table, err);
    if (configs) fputs("\nFailed fits, which are in none of the figures:\n", excerpt->out);
    rr_tabular_print(&table, "  ", excerpt->out);
    if (configs > FAILURES_SHOWN)
        fprintf(excerpt->out, "  and in %zu more configurations; see --curve\n",
                configs - FAILURES_SHOWN);
    return status;
}

static rr_status print_constructions(const rr_excerpt *excerpt, rr_error *err) {
    static const char *const heads[] = {
        "fit",   "<target",   "n",           "<construction", "<form", "<derivatives", "depth",
        "width", "non-zeros", "class floor", "sup error",     "bound", "risk",         nullptr};
    rr_tabular table = {.heads = heads};
    rr_status status = RR_OK;
    bool floored = false, unbounded = false, rounded = false;
    for (size_t fit = excerpt->first_config; fit < excerpt->end_config; fit++) {
        const rr_config_row *config = &excerpt->contents->configs[fit];
        rr_fit_row row;
        RR_TRY(rr_file_read_fits(excerpt->file, fit, 1, &row, err));
        if (row.status != RR_FIT_DONE) continue;
        rr_tabular_add(&table, "%zu", fit);
        rr_tabular_add(&table, "%s", excerpt->contents->curves[config->curve].label);
        rr_tabular_number(&table, 15, config->n ? (double)config->n : NAN);
        rr_tabular_add(&table, "%s", config->construction);
        add_code(&table, RR_MEANINGS_form, row.form);
        add_code(&table, RR_MEANINGS_derivatives, row.derivatives);
        rr_tabular_add(&table, "%d", row.depth);
        rr_tabular_add(&table, "%d", row.width);
        rr_tabular_add(&table, "%lld", (long long)row.nonzeros);
        rr_tabular_number(&table, 3, row.sup_error_lower_bound);
        rr_tabular_number(&table, 3, row.sup_error);
        if (row.sup_error_bound >= 2 * row.clip)
            rr_tabular_add(&table, "%.3g (vacuous)", row.sup_error_bound);
        else
            rr_tabular_number(&table, 3, row.sup_error_bound);
        floored |= !isnan(row.sup_error_lower_bound);
        unbounded |= isnan(row.sup_error_bound);
        rounded |= row.sup_error > row.sup_error_bound;
        rr_tabular_number(&table, 3, row.risk);
    }
done:
    fputc('\n', excerpt->out);
    rr_tabular_print(&table, "", excerpt->out);
    const rr_footnote notes[] = {
        {floored, "class floor: some f0 of the class is this far from every network of this size "
                  "(Theorem 4.19)."},
        {unbounded,
         "A formula without K has no bound: its network is built for a measured radius."},
        {rounded, "A bound assumes exact arithmetic; doubles may add /fits/rounding_allowance."}};
    rr_report_footnotes(RR_COUNT(notes), notes, excerpt->out);
    return status;
}

/* Names the table's columns that reach the network. */
static void print_variables_used(const rr_contents *contents, const rr_network *net, FILE *out) {
    static const char *const heads[] = {"<columns used", nullptr};
    rr_tabular table = {.heads = heads};
    bool *inputs = RR_NEW(bool, contents->input_count);
    bool *variables = RR_NEW(bool, contents->variable_count);
    rr_network_inputs_used(net, inputs);
    for (size_t j = 0; j < contents->input_count; j++)
        variables[contents->inputs[j].variable] |= inputs[j];
    for (size_t v = 0; v < contents->variable_count; v++)
        if (variables[v]) rr_tabular_add(&table, "  %s", contents->variables[v].name);
    fputc('\n', out);
    rr_tabular_print(&table, "", out);
    free(inputs);
    free(variables);
}

static rr_status print_model(const rr_excerpt *excerpt, rr_error *err) {
    static const char *const heads[] = {"<response",     "rows",          "left out",      "depth",
                                        "non-zeros",     "training RMSE", "held-out RMSE", "se",
                                        "of linear fit", "of constant",   nullptr};
    const rr_table_row *model = excerpt->contents->tables;
    rr_fit_row row;
    RR_CHECK(rr_file_read_fits(excerpt->file, 0, 1, &row, err));
    rr_tabular table = {.heads = heads};
    rr_tabular_add(&table, "%s", model->response);
    rr_tabular_add(&table, "%lld", (long long)excerpt->contents->configs->n);
    rr_tabular_number(&table, 15, (double)(model->missing_rows + model->outlier_rows));
    rr_tabular_add(&table, "%d", row.depth);
    rr_tabular_add(&table, "%lld", (long long)row.nonzeros);
    rr_tabular_number(&table, 4, model->train_rmse);
    rr_tabular_number(&table, 4, model->held_out_rmse);
    rr_tabular_number(&table, 2, model->held_out_se);
    rr_tabular_number(&table, 4, model->held_out_linear_rmse);
    rr_tabular_number(&table, 4, model->held_out_constant_rmse);
    fputc('\n', excerpt->out);
    rr_tabular_print(&table, "", excerpt->out);

    rr_network net;
    bool intact;
    const rr_status status = rr_file_read_network(excerpt->file, 0, &row, &net, &intact, err);
    if (status == RR_OK && net.depth) print_variables_used(excerpt->contents, &net, excerpt->out);
    rr_network_free(&net);
    return status;
}

static rr_status report(rr_file *file, rr_report_detail detail, long curve, FILE *out,
                        rr_error *err) {
    const rr_contents *contents = rr_file_contents(file);
    if (curve >= (long)contents->curve_count)
        return RR_FAIL(err, RR_BAD_INPUT, "%s has no curve %ld: its curves are 0 to %zu",
                       rr_file_path(file), curve, contents->curve_count - 1);
    if (!contents->root.finished) RR_CHECK(rr_summarise(file, err));
    const size_t first = curve == RR_EVERY_CURVE ? 0 : (size_t)curve;
    const size_t end = curve == RR_EVERY_CURVE ? contents->curve_count : first + 1;
    const rr_excerpt excerpt = {file,
                                contents,
                                first,
                                end,
                                rr_contents_curve_start(contents, first),
                                rr_contents_curve_start(contents, end),
                                out};
    if (detail == RR_REPORT_CSV) return rr_report_csv(&excerpt, err);

    print_counts(&excerpt);
    if (contents->kind == RR_TABLE_FILE) return print_model(&excerpt, err);
    if (contents->kind == RR_CONSTRUCT_FILE)
        RR_CHECK(print_constructions(&excerpt, err));
    else
        rr_report_risks(&excerpt, detail == RR_REPORT_POINTS || end == first + 1 ||
                                      contents->config_count <= FEW_POINTS);
    return print_failures(&excerpt, err);
}

rr_status rr_report_curve(const char *path, rr_report_detail detail, long curve, FILE *out,
                          rr_error *err) {
    rr_file *file;
    RR_CHECK(rr_file_open(path, &file, err));
    const rr_status status = report(file, detail, curve, out, err);
    rr_file_close(file);
    return status;
}

rr_status rr_report(const char *path, rr_report_detail detail, FILE *out, rr_error *err) {
    return rr_report_curve(path, detail, RR_EVERY_CURVE, out, err);
}
