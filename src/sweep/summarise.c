#include "sweep/summarise.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sweep/slope.h"

typedef struct {
    rr_contents *contents;
    size_t replicates;
    double *risks; /* [fits]; NaN unless done. */
    /* The done fits of the current configuration. */
    size_t done, failed;
    double *values, *train_mse, *nonzeros; /* [replicates] */
} tally;

static void mean_and_se(const double *values, size_t count, double *mean, double *se) {
    *mean = count > 0 ? gsl_stats_mean(values, 1, count) : NAN;
    *se = count > 1 ? gsl_stats_sd_m(values, 1, count, *mean) / sqrt((double)count) : NAN;
}

static double quantile(const double *sorted, size_t count, double level) {
    return count ? gsl_stats_quantile_from_sorted_data(sorted, 1, count, level) : NAN;
}

static double trained_bound(const rr_config_row *config, int inputs) {
    const rr_setting setting = {
        .networks = {config->depth, config->width, config->sparsity, config->clip},
        .inputs = inputs,
        .n = (double)config->n,
        .delta = config->delta,
        .sigma = config->sigma,
        .sup_bound = config->sup_bound};
    return rr_trained_bound(&setting, config->train_mse_mean);
}

static void close_config(tally *sums, rr_config_row *config) {
    const size_t done = sums->done;
    config->done = (int32_t)done;
    config->failed = (int32_t)sums->failed;
    config->pending = (int32_t)(sums->replicates - done - sums->failed);
    mean_and_se(sums->values, done, &config->risk_mean, &config->risk_se);
    mean_and_se(sums->train_mse, done, &config->train_mse_mean, &config->train_mse_se);
    mean_and_se(sums->nonzeros, done, &config->nonzeros_mean, &config->nonzeros_se);
    gsl_sort(sums->values, 1, done);
    config->risk_q25 = quantile(sums->values, done, 0.25);
    config->risk_median = quantile(sums->values, done, 0.5);
    config->risk_q75 = quantile(sums->values, done, 0.75);
    config->trained_bound =
        done ? trained_bound(config, sums->contents->curves[config->curve].d) : NAN;
    sums->done = sums->failed = 0;
}

static rr_status add_fit(void *context, size_t fit, const rr_fit_row *row, rr_error *) {
    tally *sums = context;
    sums->risks[fit] = row->status == RR_FIT_DONE ? row->risk : NAN;
    sums->failed += row->status == RR_FIT_FAILED;
    if (row->status == RR_FIT_DONE) {
        sums->values[sums->done] = row->risk;
        sums->train_mse[sums->done] = row->train_mse;
        sums->nonzeros[sums->done++] = row->depth > 0 ? (double)row->nonzeros : NAN;
    }
    if ((fit + 1) % sums->replicates == 0)
        close_config(sums, &sums->contents->configs[fit / sums->replicates]);
    return RR_OK;
}

/* Curves of one sweep have the same sizes, so their points pair up in order. */
static void compare_with_baseline(tally *sums, size_t c) {
    rr_contents *contents = sums->contents;
    rr_config_row *config = &contents->configs[c];
    const int baseline = contents->curves[config->curve].baseline;
    size_t pairs = 0;
    if (baseline >= 0) {
        const size_t other = c - rr_contents_curve_start(contents, (size_t)config->curve) +
                             rr_contents_curve_start(contents, (size_t)baseline);
        for (size_t r = 0; r < sums->replicates; r++) {
            const double difference =
                sums->risks[c * sums->replicates + r] - sums->risks[other * sums->replicates + r];
            if (!isnan(difference)) sums->values[pairs++] = difference;
        }
    }
    config->pairs = (int32_t)pairs;
    mean_and_se(sums->values, pairs, &config->difference_mean, &config->difference_se);
}

rr_status rr_summarise(rr_file *file, rr_error *err) {
    rr_contents *contents = rr_file_contents(file);
    const size_t replicates = (size_t)contents->root.replicates;
    tally sums = {.contents = contents,
                  .replicates = replicates,
                  .risks = RR_NEW(double, rr_contents_fits(contents)),
                  .values = RR_NEW(double, replicates),
                  .train_mse = RR_NEW(double, replicates),
                  .nonzeros = RR_NEW(double, replicates)};
    const rr_status status = rr_file_each_fit(file, add_fit, &sums, err);
    if (status == RR_OK) {
        for (size_t c = 0; c < contents->config_count; c++) compare_with_baseline(&sums, c);
        rr_fit_slopes(contents, sums.risks);
    }
    free(sums.risks);
    free(sums.values);
    free(sums.train_mse);
    free(sums.nonzeros);
    return status;
}
