#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/data_file.h"
#include "input/matching.h"
#include "network/algebra.h"
#include "store/fitted.h"

enum { BLOCK_VALUES = 1 << 15, ROW_MULTIPLE = 64 };

static void print_header(size_t outputs) {
    if (outputs == 1) puts("prediction");
    for (size_t k = 1; outputs > 1 && k <= outputs; k++)
        printf("prediction%zu%c", k, k < outputs ? ',' : '\n');
}

static void print_rows(const double *values, size_t rows, size_t outputs, char *text) {
    char *out = text;
    for (size_t i = 0; i < rows; i++)
        for (size_t k = 1; k <= outputs; k++, values++) {
            out = isnan(*values) ? stpcpy(out, "NA") : rr_decimal_write(*values, out);
            *out++ = k < outputs ? ',' : '\n';
        }
    fwrite(text, 1, (size_t)(out - text), stdout);
}

/* Holds one block of rows at a time. */
static rr_status stream(const rr_fitted *model, rr_matching *matching, rr_error *err) {
    const size_t width = (size_t)model->variable_count;
    const size_t outputs = (size_t)rr_network_outputs(&model->network);
    const size_t block = (BLOCK_VALUES / (width + outputs) / ROW_MULTIPLE + 1) * ROW_MULTIPLE;
    double *values = RR_NEW(double, block *width), *predictions = RR_NEW(double, block *outputs);
    char *text = rr_alloc(block * outputs, RR_DECIMAL_SIZE);
    rr_predictor *predictor = rr_predictor_create(model);
    rr_status status = RR_OK;
    for (bool more = true, first = true; more && !ferror(stdout); first = false) {
        size_t rows = 0;
        for (; rows < block; rows++) {
            RR_TRY(rr_match_next(matching, values + rows * width, &more, err));
            if (!more) break;
        }
        rr_predictor_run(predictor, rows, values, predictions);
        if (first) print_header(outputs);
        print_rows(predictions, rows, outputs, text);
    }
done:
    rr_predictor_destroy(predictor);
    free(values);
    free(predictions);
    free(text);
    return status;
}

static rr_status predict(const rr_fitted *model, const char *operand,
                         const rr_data_options *reading, rr_error *err) {
    rr_matching matching = {};
    rr_data_file data;
    rr_status status;
    RR_TRY(rr_data_open(&data, operand, reading, model->variables[0].name, err));
    RR_TRY(rr_match_open(&matching, model, &data.table, err));
    RR_TRY(stream(model, &matching, err));
done:
    rr_match_close(&matching);
    rr_data_close(&data);
    return status;
}

static rr_status run(const rr_call *call, rr_error *err) {
    rr_data_options reading = RR_DATA_DEFAULTS;
    double fit = -1;
    const rr_option options[] = {{"fit", 0, "I",
                                  "which of a sweep's networks, from 0; its inputs are x1, x2, ...",
                                  .number = &fit, .high = 1e15, .whole = true},
                                 RR_DATA_OPTIONS(reading),
                                 {}};
    rr_operands operands;
    RR_CHECK(rr_parse_options(call, options, &operands, err));
    rr_fitted model = {};
    size_t fit_count = 0;
    rr_status status =
        rr_fitted_read(operands.items[0], (size_t)fmax(fit, 0), &model, &fit_count, err);
    if (fit < 0 && fit_count > 1)
        status = RR_FAIL(err, RR_BAD_INPUT, "%s holds %zu fits; pick one with --fit, from 0 to %zu",
                         operands.items[0], fit_count, fit_count - 1);
    if (status == RR_OK) status = predict(&model, operands.items[1], &reading, err);
    rr_fitted_free(&model);
    return status;
}

const rr_command rr_command_predict = {
    .name = "predict",
    .usage = "FILE.h5 DATA [OPTION]...",
    .summary = "Print a stored network's prediction for each row of a table.",
    .least_operands = 2,
    .most_operands = 2,
    .run = run};
