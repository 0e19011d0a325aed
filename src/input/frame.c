#include "input/frame.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "input/columns.h"

/* Every row of the columns that are read: the inputs, then the response. */
typedef struct {
    size_t count, capacity;
    rr_column *columns;
    double *values; /* [rows][count] */
} loading;

static void open_columns(loading *load, const rr_table *table, const rr_role *roles) {
    int response = 0;
    load->columns = RR_NEW(rr_column, (size_t)table->columns + 1);
    for (int j = 0; j < table->columns; j++) {
        if (roles[j] == RR_ROLE_RESPONSE)
            response = j;
        else if (roles[j] != RR_ROLE_DROPPED)
            load->columns[load->count++] = rr_column_open(table, j, roles[j]);
    }
    load->columns[load->count++] = rr_column_open(table, response, RR_ROLE_RESPONSE);
}

static rr_status read_rows(loading *load, rr_table *table, rr_error *err) {
    for (size_t row = 0;; row++) {
        bool found;
        RR_CHECK(rr_table_next(table, &found, err));
        if (!found) break;
        if (table->in_summary) {
            rr_table_skip_summary(table);
            break;
        }
        load->values =
            rr_reserve(load->values, &load->capacity, row + 1, load->count * sizeof(double));
        double *values = load->values + row * load->count;
        for (size_t j = 0; j < load->count; j++)
            RR_CHECK(rr_column_read(&load->columns[j], table, &values[j], err));
    }
    return load->values ? RR_OK : RR_FAIL(err, RR_BAD_INPUT, "%s has no rows of data", table->name);
}

/* In place, since a table may fill most of the memory. */
static void keep_complete_rows(loading *load, size_t rows, rr_frame *frame) {
    double *out = frame->x = load->values;
    load->values = nullptr;
    frame->y = RR_NEW(double, rows);
    for (size_t i = 0; i < rows; i++) {
        const double *row = frame->x + i * load->count, y = row[load->count - 1];
        bool complete = !isnan(y);
        size_t kept = 0;
        for (size_t j = 0; j + 1 < load->count; j++) {
            if (!load->columns[j].kept) continue;
            complete &= !isnan(row[j]);
            out[kept++] = row[j];
        }
        if (!complete) continue;
        out += kept;
        frame->y[frame->rows++] = y;
    }
    frame->missing_rows = rows - frame->rows;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const rr_variable *)a)->name, ((const rr_variable *)b)->name);
}

/* `predict` could not tell such columns apart. */
static rr_status refuse_twins(const rr_frame *frame, const rr_table *table, rr_error *err) {
    rr_variable *sorted = rr_copy(frame->variables, (size_t)frame->variable_count, sizeof *sorted);
    qsort(sorted, (size_t)frame->variable_count, sizeof *sorted, compare_names);
    rr_status status = RR_OK;
    for (int j = 1; j < frame->variable_count && status == RR_OK; j++)
        if (!compare_names(&sorted[j - 1], &sorted[j]))
            status =
                RR_FAIL(err, RR_BAD_INPUT, "%s: columns %d and %d are both named '%s'", table->name,
                        sorted[j - 1].position + 1, sorted[j].position + 1, sorted[j].name);
    free(sorted);
    return status;
}

static rr_status refuse_few_rows(const loading *load, const rr_table *table, size_t rows,
                                 rr_error *err) {
    const rr_column *worst = &load->columns[load->count - 1];
    for (const rr_column *column = load->columns; column < load->columns + load->count; column++)
        if (column->kept && column->missing > worst->missing) worst = column;
    rr_error_set(err, "%s has %zu complete row%s, and a fit needs 2", table->name, rows,
                 rr_plural(rows));
    if (!worst->missing) return RR_BAD_INPUT;
    return RR_FAIL(err, RR_BAD_INPUT, "%s; column %d (%s) is missing in %zu", err->text,
                   worst->variable.position + 1, worst->variable.name, worst->missing);
}

static rr_status load_frame(loading *load, rr_table *table, rr_frame *frame, rr_error *err) {
    RR_CHECK(read_rows(load, table, err));
    size_t inputs = 0;
    for (size_t j = 0; j + 1 < load->count; j++) {
        RR_CHECK(rr_column_screen(&load->columns[j], table, load->values + j, load->count, err));
        inputs += load->columns[j].kept;
    }
    keep_complete_rows(load, table->rows, frame);
    if (frame->rows < 2) return refuse_few_rows(load, table, frame->rows, err);
    if (!inputs)
        return RR_FAIL(err, RR_BAD_INPUT, "%s has no column left to predict from", table->name);

    frame->variables = RR_NEW(rr_variable, inputs);
    for (size_t j = 0; j + 1 < load->count; j++) {
        if (!load->columns[j].kept) continue;
        const int slot = frame->variable_count++;
        frame->variables[slot] =
            rr_column_finish(&load->columns[j], frame->x + slot, frame->rows, inputs);
    }
    frame->response = rr_format("%s", load->columns[load->count - 1].variable.name);
    frame->table_columns = table->columns;
    return refuse_twins(frame, table, err);
}

rr_status rr_frame_read(rr_table *table, const rr_role *roles, rr_frame *frame, rr_error *err) {
    loading load = {};
    *frame = (rr_frame){};
    open_columns(&load, table, roles);
    const rr_status status = load_frame(&load, table, frame, err);
    for (size_t j = 0; j < load.count; j++) rr_column_close(&load.columns[j]);
    free(load.columns);
    free(load.values);
    return status;
}

rr_status rr_frame_from_arrays(size_t rows, int inputs, const double *x, const double *y,
                               rr_frame *frame, rr_error *err) {
    *frame = (rr_frame){};
    if (inputs < 1) return RR_FAIL(err, RR_BAD_INPUT, "a fit needs at least one input");
    const size_t width = (size_t)inputs;
    *frame = (rr_frame){.variable_count = inputs,
                        .variables = RR_NEW(rr_variable, width),
                        .x = rr_alloc(rows, width * sizeof(double)),
                        .y = RR_NEW(double, rows),
                        .response = rr_format("y"),
                        .table_columns = inputs + 1};
    for (int j = 0; j < inputs; j++)
        frame->variables[j] = (rr_variable){.name = rr_format("x%d", j + 1), .position = j};
    for (size_t i = 0; i < rows; i++) {
        bool complete = true;
        for (size_t j = 0; j <= width; j++) {
            const double value = j < width ? x[i * width + j] : y[i];
            if (isinf(value)) return RR_FAIL(err, RR_BAD_INPUT, "row %zu holds an infinity", i + 1);
            complete &= !isnan(value);
        }
        if (!complete) continue;
        memcpy(frame->x + frame->rows * width, x + i * width, width * sizeof(double));
        frame->y[frame->rows++] = y[i];
    }
    frame->missing_rows = rows - frame->rows;
    return frame->rows >= 2 ? RR_OK : RR_FAIL(err, RR_BAD_INPUT, "a fit needs 2 complete rows");
}

void rr_frame_free(rr_frame *frame) {
    for (int j = 0; j < frame->variable_count; j++) rr_variable_free(&frame->variables[j]);
    free(frame->variables);
    free(frame->x);
    free(frame->y);
    free(frame->response);
    *frame = (rr_frame){};
}
