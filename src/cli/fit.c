#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/data_file.h"
#include "estimate/fit.h"
#include "input/table_method.h"
#include "regress/regress.h"
#include "store/fitted.h"

typedef struct {
    const char *data, *target, *output;
    rr_words drop, categorical, overrides;
    rr_data_options reading;
    bool overwrite;
} request;

/* A name may itself hold commas, so the whole word is tried first. */
static rr_status assign(const rr_table *table, const char *word, rr_role role, rr_role *roles,
                        rr_error *err) {
    int column;
    rr_status status = rr_table_pick(table, word, &column, err);
    if (status == RR_OK && roles[column] == RR_ROLE_RESPONSE)
        return RR_FAIL(err, RR_BAD_INPUT, "'%s' is the target; it cannot be dropped or categorical",
                       word);
    if (status == RR_OK) roles[column] = role;
    if (status == RR_OK || !strchr(word, ',')) return status;
    char *list = rr_format("%s", word), *rest = list;
    status = RR_OK;
    for (char *item; status == RR_OK && (item = strsep(&rest, ","));)
        if (*item) status = assign(table, item + strspn(item, " "), role, roles, err);
    free(list);
    return status;
}

static rr_status load(const request *asked, rr_frame *frame, rr_error *err) {
    rr_data_file data;
    rr_role *roles = nullptr;
    int target;
    rr_status status;
    RR_TRY(rr_data_open(&data, asked->data, &asked->reading, asked->target, err));
    RR_TRY(rr_table_pick(&data.table, asked->target, &target, err));
    roles = RR_NEW(rr_role, data.table.columns);
    roles[target] = RR_ROLE_RESPONSE;
    for (size_t i = 0; i < asked->categorical.count; i++)
        RR_TRY(assign(&data.table, asked->categorical.items[i], RR_ROLE_CATEGORY, roles, err));
    for (size_t i = 0; i < asked->drop.count; i++)
        RR_TRY(assign(&data.table, asked->drop.items[i], RR_ROLE_DROPPED, roles, err));
    RR_TRY(rr_frame_read(&data.table, roles, frame, err));
done:
    free(roles);
    rr_data_close(&data);
    return status;
}

static void print_variables(const char *title, const rr_fitted *model, const bool *used,
                            bool wanted) {
    int count = 0;
    for (int j = 0; j < model->variable_count; j++) {
        const rr_variable *variable = &model->variables[j];
        if (used[j] != wanted) continue;
        printf(count++ ? ", " : "%-18s", title);
        printf(variable->level_count ? "%s (%d levels)" : "%s", variable->name,
               variable->level_count);
    }
    if (count)
        putchar('\n');
    else if (wanted)
        printf("%-18snone\n", title);
}

static void print_network(const rr_fitted *model, const rr_fitted_report *report) {
    const rr_network *net = &model->network;
    printf("%-18s%zu non-zeros, depth %d, width %d\n", "network", net->count, net->depth,
           rr_network_width(net));
    if (report->binding)
        printf("%-18s%s%s%s\n", "limited by", report->binding & RR_BINDS_DEPTH ? "depth " : "",
               report->binding & RR_BINDS_WIDTH ? "width " : "",
               report->binding & RR_BINDS_SPARSITY ? "sparsity" : "");
    bool *used = RR_NEW(bool, model->variable_count);
    rr_fitted_variables_used(model, used);
    print_variables("inputs used", model, used, true);
    print_variables("inputs not used", model, used, false);
    free(used);
}

static void print_rows(const rr_fitted_report *report) {
    printf("%-18s%zu fitted", "rows", report->rows);
    if (report->missing_rows) printf("; %zu left out for missing cells", report->missing_rows);
    if (report->outlier_rows) {
        printf("; %zu left out as outliers\n%-18starget %g", report->outlier_rows, "outliers",
               report->least_outlier);
        if (report->largest_outlier > report->least_outlier)
            printf(" to %g", report->largest_outlier);
        printf("; if they belong in the mean, give --keep-outliers");
    }
    putchar('\n');
}

static void print_report(const rr_fitted *model, const rr_fitted_report *report) {
    printf("%-18s%s\n", "target", model->response);
    print_rows(report);
    if (report->caution > 0)
        printf("%-18sraised for a long tail, as if the noise variance were larger by %.2g var(y)\n",
               "penalty", report->caution);
    if (report->held_out_rows) {
        printf("%-18s%.4g +- %.2g, out of sample on %zu rows\n", "held-out RMSE",
               report->held_out_rmse, report->held_out_se, report->held_out_rows);
        printf("%-18s%.4g\n%-18s%.4g\n", "  linear fit", report->held_out_linear_rmse,
               "  constant fit", report->held_out_constant_rmse);
        if (report->outlier_rows)
            printf("%-18s%.4g; linear fit %.4g\n", "  less outliers", report->inlier_rmse,
                   report->inlier_linear_rmse);
    }
    printf("%-18s%.4g\n", "training RMSE", report->train_rmse);
    print_network(model, report);
}

static rr_status prepare(const request *asked, rr_frame *frame, rr_error *err) {
    RR_CHECK(rr_fitted_check_path(asked->output, asked->overwrite, err));
    return load(asked, frame, err);
}

static rr_status fit(const request *asked, rr_regress_options *options, rr_error *err) {
    const rr_group group = rr_group_of(MPI_COMM_WORLD);
    const bool leads = group.rank == 0;
    rr_frame frame = {};
    rr_fitted model = {};
    rr_fitted_report report;
    char *settings;
    rr_status status;
    RR_TRY(rr_method_parse(asked->overrides.items, asked->overrides.count, &options->method,
                           &options->seed, &settings, err));
    RR_TRY(rr_group_agree(&group, leads ? prepare(asked, &frame, err) : RR_OK, err));
    if (leads && isatty(STDERR_FILENO))
        fprintf(stderr, "fitting %zu rows at effort %s\n", frame.rows,
                rr_effort_names[options->method.effort]);
    RR_TRY(rr_regress(&group, &frame, options, &model, &report, err));
    if (leads) {
        print_report(&model, &report);
        status = rr_fitted_write(asked->output, &model, &report, settings, asked->overwrite, err);
    }
    status = rr_group_agree(&group, status, err);
done:
    free(settings);
    rr_frame_free(&frame);
    rr_fitted_free(&model);
    return status;
}

static rr_status run(const rr_call *call, rr_error *err) {
    request asked = {.reading = RR_DATA_DEFAULTS};
    rr_regress_options options = {};
    double folds = RR_AUTO_FOLDS;
    const rr_option table[] = {
        {"target", 0, "COLUMN", "the column to predict: its name, or its number from 1",
         .text = &asked.target},
        {"output", 'o', "OUT.h5", "the model file to write", .text = &asked.output},
        {"force", 0, nullptr, "replace an existing model", .flag = &asked.overwrite},
        {"drop", 0, "A,B", "columns to leave out", .list = &asked.drop},
        {"categorical", 0, "A,B", "columns to read as levels, whatever they hold",
         .list = &asked.categorical},
        {"set", 0, "KEY=VALUE", "seed, estimator or network.KEY, as in a sweep file",
         .list = &asked.overrides},
        {"folds", 0, "K", "full K-fold cross-validation; 0 for no held-out error", .number = &folds,
         .high = 1000, .whole = true},
        {"keep-outliers", 0, nullptr, "fit every row, however wild its target",
         .flag = &options.keep_outliers},
        RR_DATA_OPTIONS(asked.reading),
        {}};
    rr_operands operands;
    RR_CHECK(rr_parse_options(call, table, &operands, err));
    if (!asked.target)
        return RR_FAIL(err, RR_BAD_INPUT, "name the column to predict with --target");
    if (!asked.output) return RR_FAIL(err, RR_BAD_INPUT, "name the model file with -o OUT.h5");
    if (folds == 1) return RR_FAIL(err, RR_BAD_INPUT, "--folds takes 0, or at least 2");
    asked.data = operands.items[0];
    options.folds = (int)folds;
    return fit(&asked, &options, err);
}

const rr_command rr_command_fit = {.name = "fit",
                                   .usage = "DATA --target COLUMN -o OUT.h5 [OPTION]...",
                                   .summary = "Fit a sparse network to a table of your own.",
                                   .least_operands = 1,
                                   .most_operands = 1,
                                   .parallel = true,
                                   .run = run};
