/* cmocka, with the headers it expects first, and comparisons of doubles. */
#ifndef RR_TESTS_CHECK_H
#define RR_TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Fails on NaN too. */
#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        const double actual_ = (actual), expected_ = (expected);                                   \
        if (!(fabs(actual_ - expected_) <= (tolerance)))                                           \
            fail_msg("%s is %.17g, expected %.17g", #actual, actual_, expected_);                  \
    } while (0)

#define assert_relative(actual, expected, tolerance)                                               \
    assert_near(actual, expected, fabs((double)(expected)) * (tolerance))

#endif
