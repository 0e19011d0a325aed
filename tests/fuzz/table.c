/* libFuzzer target: a text table, loaded with its last column as the response. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "input/frame.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_frame(const rr_frame *frame) {
    const double *value = frame->x;
    for (size_t i = 0; i < frame->rows; i++)
        for (int j = 0; j < frame->variable_count; j++, value++) {
            const int levels = frame->variables[j].level_count;
            if (!isfinite(*value) || !isfinite(frame->y[i]) || (levels && *value >= levels))
                abort();
        }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = fmemopen((void *)data, size, "r");
    if (!file) return 0;
    const rr_table_options options = {.header_line = size % 5 ? -1 : (long)(size % 3)};
    rr_table table;
    rr_frame frame = {};
    rr_error err;
    if (rr_table_open_text(&table, file, "fuzz", &options, size % 2 ? "y" : nullptr, &err) ==
        RR_OK) {
        rr_role *roles = RR_NEW(rr_role, table.columns);
        int column = table.columns - 1;
        rr_table_pick(&table, "y", &column, &err);
        roles[0] = size % 7 ? RR_ROLE_INPUT : RR_ROLE_CATEGORY;
        roles[column] = RR_ROLE_RESPONSE;
        if (rr_frame_read(&table, roles, &frame, &err) == RR_OK) check_frame(&frame);
        free(roles);
    }
    rr_frame_free(&frame);
    rr_table_close(&table);
    fclose(file);
    return 0;
}
