/* libFuzzer target: a sweep file, then overrides after each NUL. What parses must echo to itself.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "input/sweep.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memcpy(RR_NEW(char, size + 1), data, size);
    const char *overrides[4];
    size_t count = 0;
    for (size_t i = 0; i < size && count < RR_COUNT(overrides); i++)
        if (!text[i]) overrides[count++] = text + i + 1;
    rr_sweep sweep, echo = {};
    rr_error err = {"its key differs"};
    if (rr_sweep_parse("fuzz", text, overrides, count, &sweep, &err) == RR_OK &&
        sweep.curve_count < 100 && strlen(sweep.settings) < 100000 &&
        (rr_sweep_parse("echo", sweep.settings, nullptr, 0, &echo, &err) != RR_OK ||
         echo.key != sweep.key)) {
        fprintf(stderr, "the echo is another sweep: %s\n%s", err.text, sweep.settings);
        abort();
    }
    rr_sweep_free(&sweep);
    rr_sweep_free(&echo);
    free(text);
    return 0;
}
