#include "cli/data_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static rr_status read_dialect(const rr_data_options *given, rr_table_options *options,
                              rr_error *err) {
    const char *separator = given->separator, *decimal = given->decimal;
    *options = (rr_table_options){.header_line = (long)given->header};
    if (separator) {
        if (!strcmp(separator, "tab") || !strcmp(separator, "\\t")) separator = "\t";
        if (!strcmp(separator, "space")) separator = " ";
        if (strlen(separator) != 1 || strchr("\"\n\r", *separator))
            return RR_FAIL(err, RR_BAD_INPUT, "--separator takes one character, tab or space");
        options->separator = *separator;
    }
    if (!decimal) return RR_OK;
    if (!strcmp(decimal, "point") || !strcmp(decimal, ".")) options->decimal = '.';
    if (!strcmp(decimal, "comma") || !strcmp(decimal, ",")) options->decimal = ',';
    return options->decimal ? RR_OK : RR_FAIL(err, RR_BAD_INPUT, "--decimal takes point or comma");
}

static rr_status read_block(void *dataset, size_t first, size_t count, double *numbers,
                            char **texts, rr_error *err) {
    return rr_dataset_read(dataset, first, count, numbers, texts, err);
}

static rr_status open_dataset(rr_data_file *data, const char *operand, const char *object,
                              rr_error *err) {
    rr_dataset *dataset = &data->dataset;
    RR_CHECK(rr_dataset_open(data->path, object, dataset, err));
    const rr_blocks blocks = {dataset->rows, dataset->columns, dataset->names, dataset, read_block};
    return rr_table_open_blocks(&data->table, &blocks, operand, err);
}

rr_status rr_data_open(rr_data_file *data, const char *operand, const rr_data_options *options,
                       const char *expected, rr_error *err) {
    *data = (rr_data_file){.path = rr_format("%s", operand)};
    rr_table_options dialect;
    RR_CHECK(read_dialect(options, &dialect, err));
    if (!strcmp(operand, "-"))
        return rr_table_open_text(&data->table, stdin, "standard input", &dialect, expected, err);

    struct stat file;
    const char *object = options->dataset;
    char *colon = strrchr(data->path, ':');
    if (colon && stat(operand, &file) != 0) {
        *colon = 0;
        object = colon + 1;
    }
    /* Looking into a pipe would use up its first bytes. */
    if (!stat(data->path, &file) && S_ISREG(file.st_mode) && rr_is_hdf5(data->path))
        return open_dataset(data, operand, object, err);
    data->text = fopen(operand, "rb");
    if (!data->text)
        return RR_FAIL(err, RR_BAD_INPUT, "cannot read %s: %s", operand, strerror(errno));
    if (object)
        return RR_FAIL(err, RR_BAD_INPUT, "--dataset needs an HDF5 file; %s is none", operand);
    return rr_table_open_text(&data->table, data->text, operand, &dialect, expected, err);
}

void rr_data_close(rr_data_file *data) {
    rr_table *table = &data->table;
    if (table->blank_rows)
        rr_text_add(&table->notes, "empty rows are skipped: %zu\n", table->blank_rows);
    for (char *rest = table->notes.chars, *line; (line = strsep(&rest, "\n")) && *line;)
        fprintf(stderr, "%s: %s\n", table->name, line);
    rr_table_close(table);
    rr_dataset_close(&data->dataset);
    if (data->text) fclose(data->text);
    free(data->path);
}
