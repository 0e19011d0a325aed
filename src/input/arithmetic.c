#include "input/arithmetic.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NUMBER = 128 };

static double read_power(const char **at) {
    const double sign = **at == '-' ? -1 : 1;
    *at += **at == '-' || **at == '+';
    double value = NAN;
    if (isdigit((unsigned char)**at) || **at == '.') {
        char *end;
        value = strtod(*at, &end);
        if (end == *at) return NAN;
        *at = end;
    } else if (!strncasecmp(*at, "pi", 2)) {
        value = M_PI;
        *at += 2;
    }
    const int power = **at == '^' ? 1 : !strncmp(*at, "**", 2) ? 2 : 0;
    if (!power || isnan(value)) return sign * value;
    *at += power;
    const double exponent = read_power(at);
    return isnan(exponent) ? NAN : sign * pow(value, exponent);
}

double rr_arithmetic_read(const char *text) {
    char plain[LONGEST_NUMBER + 1] = "";
    if (strlen(text) > LONGEST_NUMBER || strpbrk(text, "xX")) return NAN;
    for (char *out = plain; *text; text++) {
        const bool digit_follows = isdigit((unsigned char)text[1]) || text[1] == '.';
        /* "10 20" is more likely a list than a number. */
        if (*text == ' ' && out > plain && isdigit((unsigned char)out[-1]) && digit_follows)
            return NAN;
        if (*text != '_' && *text != ' ') *out++ = *text;
    }
    const char *at = plain;
    double value = read_power(&at);
    while (*at && !isnan(value)) {
        const char operation = *at;
        if (!strchr("*/pP", operation)) return NAN;
        at += operation == '*' || operation == '/';
        value = operation == '/' ? value / read_power(&at) : value * read_power(&at);
    }
    return isfinite(value) ? value + 0.0 : NAN;
}
