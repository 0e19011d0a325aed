#include "store/fitted.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "store/draft.h"
#include "store/lock.h"

static char *copy_text(const char *text) {
    return rr_format("%s", text ? text : "");
}

static rr_status claim(const char *path, bool overwrite, rr_lock *lock, rr_error *err) {
    RR_CHECK(rr_lock_take(path, lock, err));
    if (!lock->exists) return RR_OK;
    rr_file *file;
    const bool is_model =
        rr_file_open(path, &file, err) == RR_OK && rr_file_contents(file)->kind == RR_TABLE_FILE;
    rr_file_close(file);
    if (!is_model)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "%s exists and is not a model of a table; choose another output", path);
    if (!overwrite)
        return RR_FAIL(err, RR_BAD_INPUT,
                       "%s exists; choose another output, or give --force to replace it", path);
    return RR_OK;
}

rr_status rr_fitted_check_path(const char *path, bool overwrite, rr_error *err) {
    rr_lock lock;
    const rr_status status = claim(path, overwrite, &lock, err);
    rr_lock_release(&lock);
    return status;
}

static void describe_inputs(const rr_fitted *model, rr_contents *contents) {
    contents->input_count = (size_t)model->network.width[0];
    contents->inputs = RR_NEW(rr_input_row, contents->input_count);
    for (size_t j = 0; j < contents->input_count; j++) {
        const rr_input_map *map = &model->inputs[j];
        contents->inputs[j] =
            (rr_input_row){map->low, map->high, map->offset, map->scale, map->variable, map->level};
    }
}

static void describe_variables(const rr_fitted *model, rr_contents *contents) {
    size_t capacity = 0;
    contents->variable_count = (size_t)model->variable_count;
    contents->variables = RR_NEW(rr_variable_row, contents->variable_count);
    for (int v = 0; v < model->variable_count; v++) {
        const rr_variable *variable = &model->variables[v];
        contents->variables[v] =
            (rr_variable_row){copy_text(variable->name), variable->position,
                              (int32_t)contents->level_count, variable->level_count};
        for (int l = 0; l < variable->level_count; l++) {
            contents->levels = rr_reserve(contents->levels, &capacity, contents->level_count + 1,
                                          sizeof(rr_level_row));
            contents->levels[contents->level_count++].name = copy_text(variable->levels[l]);
        }
    }
}

static rr_contents describe_model(const rr_fitted *model, const rr_fitted_report *report,
                                  const char *settings) {
    rr_contents contents = rr_contents_create(RR_TABLE_FILE, 1, 1);
    contents.root.settings = copy_text(settings);
    contents.root.finished = 1;
    contents.curves->label = copy_text(model->response);
    contents.curves->target = copy_text(model->response);
    contents.curves->d = model->network.width[0];
    contents.curves->input_start = 0;
    contents.configs->n = (int64_t)report->rows;
    contents.configs->depth = report->limits.depth;
    contents.configs->width = report->limits.width;
    contents.configs->sparsity = report->limits.sparsity;
    contents.configs->clip = report->limits.clip;
    contents.configs->done = 1;
    describe_inputs(model, &contents);
    describe_variables(model, &contents);
    const rr_table_row table = {.response = copy_text(model->response),
                                .offset = model->offset,
                                .scale = model->scale,
                                .columns = model->table_columns,
                                .missing_rows = (int64_t)report->missing_rows,
                                .outlier_rows = (int64_t)report->outlier_rows,
                                .held_out_rows = (int64_t)report->held_out_rows,
                                .train_rmse = report->train_rmse,
                                .held_out_rmse = report->held_out_rmse,
                                .held_out_se = report->held_out_se,
                                .inlier_rmse = report->inlier_rmse,
                                .inlier_linear_rmse = report->inlier_linear_rmse,
                                .held_out_linear_rmse = report->held_out_linear_rmse,
                                .held_out_constant_rmse = report->held_out_constant_rmse};
    contents.table_count = 1;
    contents.tables = rr_copy(&table, 1, sizeof table);
    return contents;
}

static rr_fit_row describe_fit(const rr_fitted *model, const rr_fitted_report *report) {
    const rr_network *net = &model->network;
    bool *used = RR_NEW(bool, (size_t)model->variable_count);
    rr_fit_row row = rr_blank_fit();
    row.status = RR_FIT_DONE;
    row.train_mse = report->train_rmse * report->train_rmse;
    row.depth = net->depth;
    row.width = rr_network_width(net);
    row.nonzeros = (int64_t)net->count;
    row.clip = model->clip;
    row.binding = report->binding;
    row.inputs_used = rr_fitted_variables_used(model, used);
    row.restarts = report->restarts;
    row.seconds = report->seconds;
    free(used);
    return row;
}

static rr_status write_model(const char *path, rr_contents *contents, const rr_result *result,
                             rr_error *err) {
    rr_status status;
    rr_draft draft;
    RR_TRY(rr_draft_begin(path, contents, result->network->count, &draft, err));
    errno = 0;
    status = rr_body_write_results(&draft.body, 0, 1, result, 0)
                 ? rr_draft_commit(&draft, nullptr, err)
                 : rr_h5_write_failed(path, err);
done:
    rr_draft_end(&draft);
    return status;
}

rr_status rr_fitted_write(const char *path, const rr_fitted *model, const rr_fitted_report *report,
                          const char *settings, bool overwrite, rr_error *err) {
    rr_lock lock;
    rr_contents contents = describe_model(model, report, settings);
    const rr_result result = {describe_fit(model, report), &model->network, nullptr};
    rr_status status = claim(path, overwrite, &lock, err);
    if (status == RR_OK) status = write_model(lock.path, &contents, &result, err);
    rr_lock_release(&lock);
    rr_contents_free(&contents);
    return status;
}

static void restore_table(const rr_contents *contents, rr_fitted *model) {
    model->response = copy_text(contents->tables->response);
    model->offset = contents->tables->offset;
    model->scale = contents->tables->scale;
    model->table_columns = contents->tables->columns;
    model->variable_count = (int)contents->variable_count;
    model->variables = RR_NEW(rr_variable, contents->variable_count);
    for (size_t v = 0; v < contents->variable_count; v++) {
        const rr_variable_row *row = &contents->variables[v];
        char **levels = RR_NEW(char *, (size_t)row->level_count);
        for (int l = 0; l < row->level_count; l++)
            levels[l] = copy_text(contents->levels[row->level_start + l].name);
        model->variables[v] =
            (rr_variable){copy_text(row->name), row->position, row->level_count, levels};
    }
}

static void name_coordinates(int inputs, rr_fitted *model) {
    model->response = copy_text("y");
    model->scale = 1;
    model->table_columns = model->variable_count = inputs;
    model->variables = RR_NEW(rr_variable, (size_t)inputs);
    for (int j = 0; j < inputs; j++)
        model->variables[j] = (rr_variable){.name = rr_format("x%d", j + 1), .position = j};
}

static void restore_inputs(const rr_contents *contents, const rr_curve_row *curve,
                           rr_fitted *model) {
    const rr_input_row identity = {.low = -INFINITY, .high = INFINITY, .scale = 1};
    const bool table = contents->kind == RR_TABLE_FILE;
    model->inputs = RR_NEW(rr_input_map, (size_t)curve->d);
    for (int j = 0; j < curve->d; j++) {
        const rr_input_row *row =
            curve->input_start < 0 ? &identity : &contents->inputs[curve->input_start + j];
        model->inputs[j] = (rr_input_map){.variable = table ? row->variable : j,
                                          .level = table ? row->level : RR_NUMERIC,
                                          .low = row->low,
                                          .high = row->high,
                                          .offset = row->offset,
                                          .scale = row->scale};
    }
}

static rr_status read_model(rr_file *file, size_t fit, rr_fitted *model, rr_error *err) {
    const rr_contents *contents = rr_file_contents(file);
    const char *path = rr_file_path(file);
    if (fit >= rr_contents_fits(contents))
        return RR_FAIL(err, RR_BAD_INPUT, "%s has no fit %zu: its fits are 0 to %zu", path, fit,
                       rr_contents_fits(contents) - 1);
    rr_fit_row row;
    RR_CHECK(rr_file_read_fits(file, fit, 1, &row, err));
    if (row.status == RR_FIT_PENDING)
        return RR_FAIL(err, RR_BAD_INPUT, "fit %zu of %s is still pending", fit, path);
    bool intact;
    RR_CHECK(rr_file_read_network(file, fit, &row, &model->network, &intact, err));
    if (!intact)
        return RR_FAIL(err, RR_FAILED, "fit %zu of %s is damaged: its checksum is wrong", fit,
                       path);
    if (row.status == RR_FIT_FAILED) {
        char reason[RR_REASON_BYTES];
        RR_CHECK(rr_file_read_reason(file, fit, reason, err));
        return RR_FAIL(err, RR_BAD_INPUT, "fit %zu of %s failed: %s", fit, path, reason);
    }
    const rr_curve_row *curve = &contents->curves[contents->configs[row.config].curve];
    if (row.depth == 0)
        return RR_FAIL(err, RR_BAD_INPUT, "fit %zu of %s is by '%s', which stores no network", fit,
                       path, curve->estimator);
    if (model->network.depth == 0)
        return RR_FAIL(err, RR_BAD_INPUT, "fit %zu of %s has no network: keep_networks was %d", fit,
                       path, (int)contents->root.keep_networks);
    model->clip = row.clip;
    restore_inputs(contents, curve, model);
    if (contents->kind == RR_TABLE_FILE)
        restore_table(contents, model);
    else
        name_coordinates(curve->d, model);
    return RR_OK;
}

rr_status rr_fitted_read(const char *path, size_t fit, rr_fitted *model, size_t *fit_count,
                         rr_error *err) {
    *model = (rr_fitted){};
    rr_file *file;
    RR_CHECK(rr_file_open(path, &file, err));
    *fit_count = rr_contents_fits(rr_file_contents(file));
    const rr_status status = read_model(file, fit, model, err);
    rr_file_close(file);
    return status;
}
