/* The DATA operand of `fit` and `predict`: text, "-" for standard input, or FILE.h5[:OBJECT]. */
#ifndef RR_CLI_DATA_FILE_H
#define RR_CLI_DATA_FILE_H

#include "input/table.h"
#include "store/dataset.h"

typedef struct {
    const char *separator, *decimal, *dataset;
    double header;
} rr_data_options;

#define RR_DATA_DEFAULTS ((rr_data_options){.header = -1})
/* Entries for a command's list of options. */
#define RR_DATA_OPTIONS(data)                                                                      \
    {"dataset", 0, "PATH", "the table in an HDF5 file that holds several",                         \
     .text = &(data).dataset},                                                                     \
        {"separator", 0, "S", "a character, tab or space (default: as the text shows)",            \
         .text = &(data).separator},                                                               \
        {"decimal", 0, "MARK", "point or comma (default: likewise)", .text = &(data).decimal}, {   \
        "header", 0, "LINE", "the line of column names, 0 for none (default: likewise)",           \
            .number = &(data).header, .high = 1000, .whole = true                                  \
    }

typedef struct {
    rr_table table;
    FILE *text;
    rr_dataset dataset;
    char *path;
} rr_data_file;

/* Local. `expected` is a name that the header should hold, or nullptr. Close it whatever the
 * status.
 */
rr_status rr_data_open(rr_data_file *data, const char *operand, const rr_data_options *options,
                       const char *expected, rr_error *err);
/* Local. Also prints the table's notes to stderr. */
void rr_data_close(rr_data_file *data);

#endif
