#include "base/csv_field.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void rr_csv_number(FILE *out, double value) {
    if (isnan(value))
        fputs("NaN", out);
    else
        fprintf(out, "%.17g", value);
}

void rr_csv_text(FILE *out, const char *text) {
    char *guarded = rr_format("%s%s", strspn(text, "=+-@\t\r") ? "'" : "", text);
    csv_fwrite(out, guarded, strlen(guarded));
    free(guarded);
}
