/* Loads a text table as `fit` does, with its last column as the response, and prints the seconds.
 */
#include <stdlib.h>

#include "base/clock.h"
#include "input/frame.h"

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : nullptr;
    if (!file) {
        fputs("usage: bench_table_load TABLE.csv\n", stderr);
        return RR_BAD_INPUT;
    }
    const double start = rr_seconds();
    rr_table table;
    rr_frame frame = {};
    rr_role *roles = nullptr;
    rr_error err;
    rr_status status;
    RR_TRY(rr_table_open_text(&table, file, argv[1], &(rr_table_options){.header_line = -1},
                              nullptr, &err));
    roles = RR_NEW(rr_role, table.columns);
    roles[table.columns - 1] = RR_ROLE_RESPONSE;
    RR_TRY(rr_frame_read(&table, roles, &frame, &err));
    printf("rows %zu seconds %.4f\n", frame.rows, rr_seconds() - start);
done:
    if (status != RR_OK) fprintf(stderr, "%s\n", err.text);
    free(roles);
    rr_frame_free(&frame);
    rr_table_close(&table);
    fclose(file);
    return (int)status;
}
