/* The slope's interval, on made-up risks whose true slope is known. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "check.h"
#include "sweep/slope.h"

enum { CURVES = 600, SIZES = 4 };
constexpr double TRUE_SLOPE = -0.6;

/* A replicate has its own level and tilt, so its points are correlated. Every `gap`th fit is not
 * done; 0 for none. */
static double coverage(size_t replicates, size_t gap) {
    rr_contents contents = rr_contents_create(RR_SWEEP_FILE, CURVES, (size_t)CURVES * SIZES);
    contents.root.replicates = (int64_t)replicates;
    double *risks = RR_NEW(double, rr_contents_fits(&contents));
    for (size_t c = 0; c < contents.config_count; c++) {
        rr_config_row *config = &contents.configs[c];
        config->curve = (int32_t)(c / SIZES);
        config->n = INT64_C(100) << c % SIZES;
        double sum = 0;
        for (size_t r = 0, fit = c * replicates; r < replicates; r++, fit++) {
            rr_stream target = rr_stream_open(c / SIZES, r), sample = rr_stream_open(CURVES, fit);
            const double level = exp(0.3 * rr_random_normal(&target));
            const double tilt = 1 + 0.05 * (double)(c % SIZES) * rr_random_normal(&target);
            const double noise = exp(0.1 * rr_random_normal(&sample));
            const bool done = !gap || fit % gap;
            risks[fit] = done ? level * tilt * noise * pow((double)config->n, TRUE_SLOPE) : NAN;
            sum += done ? risks[fit] : 0;
            config->done += done;
        }
        config->risk_mean = sum / config->done;
    }
    rr_fit_slopes(&contents, risks);
    double covered = 0;
    for (size_t i = 0; i < CURVES; i++)
        covered +=
            contents.curves[i].slope_low < TRUE_SLOPE && TRUE_SLOPE < contents.curves[i].slope_high;
    rr_contents_free(&contents);
    free(risks);
    return covered / CURVES;
}

static void intervals_cover_as_stated(void **) {
    const size_t cases[][2] = {{3, 0}, {5, 0}, {20, 0}, {20, 7}};
    for (size_t i = 0; i < RR_COUNT(cases); i++) {
        const double share = coverage(cases[i][0], cases[i][1]);
        print_message("%zu replicates: %.3f\n", cases[i][0], share);
        assert_near(share, 0.95, 0.03);
    }
}

static void a_risk_of_zero_or_one_size_gives_no_slope(void **) {
    const double risks[] = {0.5, 0, 0.5, 0.4};
    const int64_t sizes[] = {10, 20, 30, 30};
    rr_contents contents = rr_contents_create(RR_CONSTRUCT_FILE, 2, 4);
    for (int c = 0; c < 4; c++)
        contents.configs[c] =
            (rr_config_row){.curve = c / 2, .n = sizes[c], .done = 1, .risk_mean = risks[c]};
    rr_fit_slopes(&contents, risks);
    assert_true(isnan(contents.curves[0].slope) && isnan(contents.curves[1].slope));
    rr_contents_free(&contents);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_cover_as_stated),
        cmocka_unit_test(a_risk_of_zero_or_one_size_gives_no_slope),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
