#include "input/decimal.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400, MOST_DIGITS = 19, EXACT_POWER = 22, EXACT_LONG_POWER = 27 };

static const long double long_powers[EXACT_LONG_POWER + 1] = {
    1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
    1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
    1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

static const char *add_digits(const char *at, const char *end, uint64_t *value) {
    uint64_t sum = *value;
    for (; at < end && is_digit(*at); at++) sum = 10 * sum + (uint64_t)(*at - '0');
    *value = sum;
    return at;
}

/* One operation on exact operands is correctly rounded (Clinger). In long double, rounding again
 * to double goes wrong only from exactly halfway between two doubles. */
static bool scale_exactly(uint64_t digits, long power, double *value) {
    if (digits <= 1ULL << 53 && labs(power) <= EXACT_POWER) {
        const double exact = (double)(int64_t)digits;
        *value = power < 0 ? exact / powers[-power] : exact * powers[power];
        return true;
    }
    if (LDBL_MANT_DIG != 64 || labs(power) > EXACT_LONG_POWER) return false;
    const long double wide = power < 0 ? (long double)digits / long_powers[-power]
                                       : (long double)digits * long_powers[power];
    *value = (double)wide;
    const long double mirrored = wide + (wide - *value);
    return wide == *value || (double)mirrored != mirrored;
}

static double read_slowly(const char *start, const char *end, char mark) {
    char text[LONGEST_NUMBER + 1] = "";
    for (char *out = text; start < end; start++)
        *out++ = *start == mark ? '.' : *start == 'D' ? 'e' : *start;
    return strtod(text, nullptr);
}

static bool read_plain(const char *at, const char *end, char mark, double *value) {
    const bool negative = at < end && *at == '-';
    at += negative || (at < end && *at == '+');
    const char *start = at;
    uint64_t digits = 0;
    at = add_digits(at, end, &digits);
    long count = at - start, power = 0;
    if (at < end && *at == mark) {
        const char *fraction = at + 1;
        at = add_digits(fraction, end, &digits);
        power = fraction - at;
        count -= power;
        if (mark == ',' && (!power || fraction == start + 1)) return false;
    }
    if (!count) return false;
    for (const char *c = start; count > MOST_DIGITS && c < at && (*c == '0' || *c == mark); c++)
        count -= *c == '0';
    if (at < end) {
        /* Fortran writes 1.5D+03. */
        const bool signed_power = end - at > 1 && (at[1] == '-' || at[1] == '+');
        if (*at != 'e' && *at != 'E' && !(*at == 'D' && signed_power)) return false;
        const char *first = at + 1 + signed_power;
        uint64_t exponent = 0;
        if (first == end || end - first > 4 || add_digits(first, end, &exponent) != end)
            return false;
        power += at[1] == '-' ? -(long)exponent : (long)exponent;
    }
    if (count > MOST_DIGITS || !scale_exactly(digits, power, value))
        *value = read_slowly(start, end, mark);
    *value *= 1 - 2 * negative;
    return isfinite(*value);
}

static size_t prefix_length(const char *at, const char *end, const char *prefix) {
    const size_t length = strlen(prefix);
    return (size_t)(end - at) >= length && !memcmp(at, prefix, length) ? length : 0;
}

static size_t grouping_length(const char *at, const char *end, char mark) {
    if (at < end && (*at == (mark == '.' ? ',' : '.') || *at == ' ' || *at == '\'')) return 1;
    return prefix_length(at, end, "\u00A0") + prefix_length(at, end, "\u202F");
}

/* With a typographic minus, or with thousands in groups of exactly three. */
static bool read_typeset(const char *at, const char *end, char mark, double *value) {
    char text[LONGEST_NUMBER + 1] = "", *out = text;
    const size_t minus = prefix_length(at, end, "\u2212") + prefix_length(at, end, "-");
    if (minus) *out++ = '-';
    at += minus;
    const char *start = at;
    while (at < end && is_digit(*at)) *out++ = *at++;
    const bool may_group = at > start && at - start <= 3 && *start != '0';
    for (size_t gap; may_group && (gap = grouping_length(at, end, mark));) {
        const char *group = at + gap;
        for (at = group; at < end && is_digit(*at);) *out++ = *at++;
        if (at - group != 3 || (at < end && (*at == 'e' || *at == 'E'))) return false;
    }
    while (at < end) *out++ = *at++;
    return read_plain(text, out, mark, value);
}

bool rr_decimal_read(rr_cell cell, char mark, double *value) {
    const char *end = cell.text + cell.length;
    return cell.length && cell.length <= LONGEST_NUMBER &&
           (read_plain(cell.text, end, mark, value) || read_typeset(cell.text, end, mark, value));
}

char *rr_decimal_write(double value, char *out) {
    const double size = fabs(value);
    if (LDBL_MANT_DIG < 64 || !(size >= 1e-4 && size < 1e15))
        return out + snprintf(out, RR_DECIMAL_SIZE, "%.17g", value);
    int whole = 0; /* Digits before the point; minus the zeros after it. */
    while (size >= powers[whole]) whole++;
    while (whole <= 0 && size * long_powers[1 - whole] < 1) whole--;
    uint64_t rest = (uint64_t)llrintl(size * long_powers[17 - whole]);
    char digits[17];
    for (int i = 17; i--; rest /= 10) digits[i] = (char)('0' + rest % 10);
    int count = 17;
    while (count > whole && digits[count - 1] == '0') count--;

    if (value < 0) *out++ = '-';
    if (whole <= 0) *out++ = '0';
    for (int i = whole < 0 ? whole : 0; i < count; i++) {
        if (i == whole) *out++ = '.';
        *out++ = i < 0 ? '0' : digits[i];
    }
    return out;
}
