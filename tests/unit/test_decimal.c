#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "check.h"
#include "input/cells.h"

static void assert_reads_like_strtod(const char *text) {
    double value = NAN;
    if (!rr_decimal_read(rr_cell_of(text), '.', &value) || value != strtod(text, nullptr))
        fail_msg("%s was read as %.17g", text, value);
}

static double any_number(rr_stream *stream) {
    return rr_random_normal(stream) * pow(10, (double)rr_random_below(stream, 50) - 25);
}

static void reading_is_correctly_rounded(void **) {
    const char *hard[] = {"9007199254740993",
                          "9007199254740993.0000001",
                          "18446744073709551617",
                          "0.000000000000000000000000000001",
                          "4.9e-324",
                          "1e23",
                          "+.5",
                          "5.",
                          "-0",
                          "1.7976931348623157E308",
                          "0000000000000000000000012"};
    for (size_t i = 0; i < RR_COUNT(hard); i++) assert_reads_like_strtod(hard[i]);
    rr_stream stream = rr_stream_open(1, 0);
    for (int i = 0; i < 100000; i++) {
        char text[96];
        const double value = any_number(&stream);
        /* Halfway between two doubles is where a second rounding errs. */
        const long double halfway = ((long double)value + nextafter(value, 0)) / 2;
        snprintf(text, sizeof text, i % 2 ? "%.*Lg" : "%.*Le", i % 3 ? 18 + i % 2 : i % 22,
                 halfway);
        assert_reads_like_strtod(text);
    }
}

static void writing_reads_back_exactly(void **) {
    rr_stream stream = rr_stream_open(2, 0);
    char text[RR_DECIMAL_SIZE];
    for (int i = 0; i < 100000; i++) {
        const double power = pow(10, i % 30 - 10);
        const double value = i < 30 ? power : i < 60 ? nextafter(power, 0) : any_number(&stream);
        *rr_decimal_write(value, text) = 0;
        if (strtod(text, nullptr) != value) fail_msg("%.17g was written as %s", value, text);
    }
    *rr_decimal_write(-1200, text) = 0;
    assert_string_equal(text, "-1200");
    *rr_decimal_write(0.03125, text) = 0;
    assert_string_equal(text, "0.03125");
}

static void marks_and_groups(void **) {
    const struct {
        const char *text;
        double point, comma;
    } cases[] = {{"1,5", NAN, 1.5},
                 {"1,234", 1234, 1.234},
                 {"0,234", NAN, 0.234},
                 {"1.234,5", NAN, 1234.5},
                 {"1,234,567.5", 1234567.5, NAN},
                 {"1\u00A0234,5", NAN, 1234.5},
                 {"\u22122.5", -2.5, NAN},
                 {"1.5D+02", 150, NAN},
                 {"12,34,56", NAN, NAN},
                 {"1,", NAN, NAN},
                 {"1 2", NAN, NAN},
                 {"0x10", NAN, NAN},
                 {"1e", NAN, NAN},
                 {"1e999", NAN, NAN},
                 {"--1", NAN, NAN},
                 {"2024-01-02", NAN, NAN},
                 {".", NAN, NAN},
                 {"1.2.3", NAN, NAN}};
    for (size_t i = 0; i < 2 * RR_COUNT(cases); i++) {
        const double expected = i % 2 ? cases[i / 2].comma : cases[i / 2].point;
        double value;
        const bool read = rr_decimal_read(rr_cell_of(cases[i / 2].text), ".,"[i % 2], &value);
        if (read ? value != expected : !isnan(expected))
            fail_msg("%s with the mark %c", cases[i / 2].text, ".,"[i % 2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reading_is_correctly_rounded),
                                       cmocka_unit_test(writing_reads_back_exactly),
                                       cmocka_unit_test(marks_and_groups)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
