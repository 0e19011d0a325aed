/* One row per configuration, under the names of the stored columns. */
#include <stdlib.h>
#include <string.h>

#include "base/csv_field.h"
#include "base/memory.h"
#include "store/schema.h"
#include "sweep/report.h"

/* The tables that give columns. Where two have the same name, the first gives it. */
enum { CURVE, FIT, CONFIG, MODEL, SOURCES };

typedef struct {
    const rr_stored_column *column;
    int source;
} field;

static size_t choose_fields(const rr_schema *const *schemas, rr_kind kind, field *fields) {
    /* Those that start each row, and those of use within the file only. */
    static const char *const left_out[] = {"config",   "curve", "n",          "replicate",
                                           "checksum", "axes",  "input_start"};
    size_t count = 0;
    for (int source = 0; source < SOURCES; source++)
        for (size_t j = 0; schemas[source] && j < schemas[source]->count; j++) {
            const rr_stored_column *column = &schemas[source]->columns[j];
            bool wanted = column->kinds & kind;
            for (size_t k = 0; k < RR_COUNT(left_out); k++)
                wanted = wanted && strcmp(column->name, left_out[k]) != 0;
            for (size_t k = 0; k < count; k++)
                wanted = wanted && strcmp(column->name, fields[k].column->name) != 0;
            if (wanted) fields[count++] = (field){column, source};
        }
    return count;
}

static void print_cell(const rr_stored_column *column, const void *row, FILE *out) {
    fputc(',', out);
    if (column->type == RR_STORED_TEXT) {
        rr_csv_text(out, rr_cell_text(column, row));
    } else if (column->type == RR_STORED_CODE) {
        char *meaning = rr_meaning_of(column->meanings, (int)rr_cell_number(column, row));
        fputs(meaning, out);
        free(meaning);
    } else {
        rr_csv_number(out, rr_cell_number(column, row));
    }
}

rr_status rr_report_csv(const rr_excerpt *excerpt, rr_error *err) {
    const rr_contents *contents = excerpt->contents;
    /* Outside a sweep a configuration is one fit, whose own columns are the result. */
    const rr_schema *const schemas[SOURCES] = {
        [CURVE] = &rr_curve_schema,
        [FIT] = contents->kind == RR_SWEEP_FILE ? nullptr : &rr_fit_schema,
        [CONFIG] = &rr_config_schema,
        [MODEL] = &rr_table_schema};
    field *fields = RR_NEW(field, rr_curve_schema.count + rr_fit_schema.count +
                                      rr_config_schema.count + rr_table_schema.count);
    const size_t count = choose_fields(schemas, contents->kind, fields);
    fputs("config,curve,n", excerpt->out);
    for (size_t k = 0; k < count; k++) fprintf(excerpt->out, ",%s", fields[k].column->name);
    fputc('\n', excerpt->out);

    rr_status status = RR_OK;
    for (size_t c = excerpt->first_config; c < excerpt->end_config; c++) {
        rr_fit_row fit;
        if (schemas[FIT]) RR_TRY(rr_file_read_fits(excerpt->file, c, 1, &fit, err));
        const void *rows[SOURCES] = {[CURVE] = &contents->curves[contents->configs[c].curve],
                                     [FIT] = &fit,
                                     [CONFIG] = &contents->configs[c],
                                     [MODEL] = contents->tables};
        fprintf(excerpt->out, "%zu,%d,%lld", c, contents->configs[c].curve,
                (long long)contents->configs[c].n);
        for (size_t k = 0; k < count; k++)
            print_cell(fields[k].column, rows[fields[k].source], excerpt->out);
        fputc('\n', excerpt->out);
    }
done:
    free(fields);
    return status;
}
