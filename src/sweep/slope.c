/* A replicate follows one target along its curve, so the points are correlated and the bootstrap
 * draws whole replicates. Its variance is (m - 1)/m of the true one for m replicates, and rests on
 * m - 1 degrees of freedom; the interval allows for both, as a percentile interval would not. */
#include "sweep/slope.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

/* 1000 resamples give the standard error to 2%. With many replicates each is dear, and 200 do. */
enum { RESAMPLES = 1000, FEW_RESAMPLES = 200, MANY_REPLICATES = 2000, MOST_COUNTS = 1 << 20 };

static bool is_point(const rr_config_row *config) {
    return config->done > 0 && config->n > 0;
}

/* The slope is the sum of weights[c] log(mean risk) over the curve's points. */
typedef struct {
    size_t first, end;              /* Its configurations. */
    int fewest;                     /* Replicates done at its thinnest point. */
    double resamples, sum, squares; /* Of the resampled slopes, less the slope. */
} line;

static void fit_line(const rr_config_row *configs, line *fit, double *weights,
                     rr_curve_row *curve) {
    double origin = NAN, centre = 0, spread = 0, slope = 0;
    curve->points = 0;
    fit->fewest = INT32_MAX;
    for (size_t c = fit->first; c < fit->end; c++) {
        if (!is_point(&configs[c])) continue;
        if (curve->points++ == 0) origin = (double)configs[c].n;
        weights[c] = log((double)configs[c].n / origin);
        centre += weights[c];
        fit->fewest = RR_MIN(fit->fewest, configs[c].done);
    }
    for (size_t c = fit->first; c < fit->end; c++) {
        if (!is_point(&configs[c])) continue;
        weights[c] -= centre / curve->points;
        spread += weights[c] * weights[c];
    }
    for (size_t c = fit->first; c < fit->end; c++) {
        if (!is_point(&configs[c])) continue;
        weights[c] /= spread;
        slope += weights[c] * log(configs[c].risk_mean);
    }
    curve->slope = spread > 0 && isfinite(slope) ? slope : NAN;
    curve->slope_se = curve->slope_low = curve->slope_high = NAN;
}

/* Resamples taken side by side, so that the inner loops run on vectors. */
typedef struct {
    size_t width, replicates;
    double *counts;                   /* [replicates][width]: how often each was drawn. */
    double *totals, *absent, *slopes; /* [width] */
} batch;

static void draw_batch(batch *draws, size_t first) {
    memset(draws->counts, 0, draws->replicates * draws->width * sizeof(double));
    for (size_t b = 0; b < draws->width; b++) {
        rr_stream stream = rr_stream_open(rr_key_text(0, "bootstrap"), first + b);
        for (size_t r = 0; r < draws->replicates; r++)
            draws->counts[rr_random_below(&stream, draws->replicates) * draws->width + b]++;
    }
}

static void add_scaled(size_t count, double scale, const double *restrict from,
                       double *restrict to) {
    for (size_t i = 0; i < count; i++) to[i] += scale * from[i];
}

static void resample_point(const batch *draws, const double *risks, double weight) {
    const size_t width = draws->width;
    memset(draws->totals, 0, width * sizeof(double));
    memset(draws->absent, 0, width * sizeof(double));
    for (size_t r = 0; r < draws->replicates; r++) {
        const bool done = !isnan(risks[r]);
        add_scaled(width, done ? risks[r] : 1, draws->counts + r * width,
                   done ? draws->totals : draws->absent);
    }
    for (size_t b = 0; b < width; b++)
        draws->slopes[b] +=
            weight * log(draws->totals[b] / ((double)draws->replicates - draws->absent[b]));
}

static void resample_line(const batch *draws, const rr_config_row *configs, const double *risks,
                          const double *weights, double slope, line *fit) {
    memset(draws->slopes, 0, draws->width * sizeof(double));
    for (size_t c = fit->first; c < fit->end; c++)
        if (is_point(&configs[c])) resample_point(draws, risks + c * draws->replicates, weights[c]);
    for (size_t b = 0; b < draws->width; b++) {
        const double change = draws->slopes[b] - slope;
        if (!isfinite(change)) continue; /* It drew no done replicate at some point. */
        fit->resamples++;
        fit->sum += change;
        fit->squares += change * change;
    }
}

static bool has_interval(const line *fit, const rr_curve_row *curve) {
    return !isnan(curve->slope) && fit->fewest > 1;
}

static void bootstrap(const rr_contents *contents, const double *risks, const double *weights,
                      line *lines) {
    const size_t replicates = (size_t)contents->root.replicates;
    const size_t resamples = replicates > MANY_REPLICATES ? FEW_RESAMPLES : RESAMPLES;
    const size_t width = RR_MIN(RR_MAX(MOST_COUNTS / replicates, 1), resamples);
    batch draws = {width,
                   replicates,
                   RR_NEW(double, replicates *width),
                   RR_NEW(double, width),
                   RR_NEW(double, width),
                   RR_NEW(double, width)};
    for (size_t first = 0; first < resamples; first += width) {
        draws.width = RR_MIN(resamples - first, width);
        draw_batch(&draws, first);
        for (size_t i = 0; i < contents->curve_count; i++)
            if (has_interval(&lines[i], &contents->curves[i]))
                resample_line(&draws, contents->configs, risks, weights, contents->curves[i].slope,
                              &lines[i]);
    }
    free(draws.counts);
    free(draws.totals);
    free(draws.absent);
    free(draws.slopes);
}

static void set_interval(const line *fit, rr_curve_row *curve) {
    const double m = fit->fewest;
    const double variance =
        (fit->squares - fit->sum * fit->sum / fit->resamples) / (fit->resamples - 1);
    curve->slope_se = sqrt((variance < 0 ? 0 : variance) * m / (m - 1));
    const double reach = gsl_cdf_tdist_Pinv(0.975, m - 1) * curve->slope_se;
    curve->slope_low = curve->slope - reach;
    curve->slope_high = curve->slope + reach;
}

void rr_fit_slopes(rr_contents *contents, const double *risks) {
    line *lines = RR_NEW(line, contents->curve_count);
    double *weights = RR_NEW(double, contents->config_count);
    bool any = false;
    for (size_t i = 0, first = 0; i < contents->curve_count; first = lines[i++].end) {
        lines[i] = (line){.first = first, .end = rr_contents_curve_start(contents, i + 1)};
        fit_line(contents->configs, &lines[i], weights, &contents->curves[i]);
        any = any || has_interval(&lines[i], &contents->curves[i]);
    }
    if (any) bootstrap(contents, risks, weights, lines);
    for (size_t i = 0; i < contents->curve_count; i++)
        if (has_interval(&lines[i], &contents->curves[i]))
            set_interval(&lines[i], &contents->curves[i]);
    free(lines);
    free(weights);
}
