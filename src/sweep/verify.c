#include "sweep/verify.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/phrase.h"
#include "store/schema.h"
#include "sweep/recheck.h"
#include "sweep/summarise.h"

enum { FAULTS_SHOWN = 20 };
/* The counts, which the ranks add up. */
enum { DONE, FAILED, PENDING, NETWORKS, RISKS, FAULTS, COUNTS };

typedef struct {
    size_t fit; /* Faults of the whole file come after the last fit. */
    char text[256];
} fault;

typedef struct {
    const rr_group *ranks;
    rr_file *file;
    rr_contents *contents;
    const rr_sweep *sweep; /* nullptr unless risks are to be measured. */
    double counts[COUNTS];
    fault faults[FAULTS_SHOWN]; /* This rank's first. */
} audit;

static void note(audit *self, size_t fit, const char *text) {
    const size_t known = (size_t)self->counts[FAULTS]++;
    if (known >= FAULTS_SHOWN) return;
    self->faults[known].fit = fit;
    snprintf(self->faults[known].text, sizeof self->faults[known].text, "%.250s", text);
}

static rr_status check_class(const rr_config_row *config, const rr_fit_row *row,
                             const rr_network *net, rr_error *err) {
    const rr_class limits = {config->depth, config->width, config->sparsity, config->clip};
    if (!net->depth) return RR_FAIL(err, RR_FAILED, "an entry lies outside the network's shape");
    RR_CHECK(rr_network_check(net, &limits, err));
    if ((int64_t)net->count != row->nonzeros)
        return RR_FAIL(err, RR_FAILED, "the network has an entry of 0");
    if (row->clip > config->clip)
        return RR_FAIL(err, RR_FAILED, "the clip %g is above F = %g", row->clip, config->clip);
    if (row->sup_error > row->sup_error_bound + fmax(row->rounding_allowance, 0))
        return RR_FAIL(err, RR_FAILED, "the sup error %g is above its bound %g", row->sup_error,
                       row->sup_error_bound);
    return RR_OK;
}

static rr_status check_network(audit *self, size_t fit, const rr_fit_row *row,
                               const rr_network *net, rr_error *err) {
    const rr_contents *contents = self->contents;
    self->counts[NETWORKS]++;
    RR_CHECK(
        check_class(&contents->configs[fit / (size_t)contents->root.replicates], row, net, err));
    if (!self->sweep || (contents->kind == RR_CONSTRUCT_FILE && isnan(row->risk))) return RR_OK;
    self->counts[RISKS]++;
    return rr_recheck_risks(self->sweep, contents, fit, row, net, err);
}

/* Each configuration starts one rank further on: where only the first replicates keep their
 * networks, the same few ranks could otherwise get them all. */
static bool is_mine(const audit *self, size_t fit) {
    const size_t replicates = (size_t)self->contents->root.replicates;
    return (fit / replicates + fit % replicates) % (size_t)self->ranks->size ==
           (size_t)self->ranks->rank;
}

static rr_status check_fit(void *context, size_t fit, const rr_fit_row *row, rr_error *err) {
    audit *self = context;
    if (!is_mine(self, fit)) return RR_OK;
    if (row->status == RR_FIT_PENDING) {
        if (!rr_contents_owns(self->contents, fit)) return RR_OK;
        self->counts[PENDING]++;
        if (self->contents->root.finished) note(self, fit, "it is pending in a finished file");
        return RR_OK;
    }
    self->counts[row->status == RR_FIT_FAILED ? FAILED : DONE]++;
    rr_network net;
    bool intact;
    const rr_status status = rr_file_read_network(self->file, fit, row, &net, &intact, err);
    if (status == RR_OK && !intact) note(self, fit, "the checksum is wrong");
    /* The other checks can tell what the damage is, unless it is to the amount of work. */
    rr_error cause;
    if (status == RR_OK && rr_fit_has_network(row) &&
        row->risk_points <= self->contents->root.test_points &&
        check_network(self, fit, row, &net, &cause) != RR_OK)
        note(self, fit, cause.text);
    rr_network_free(&net);
    return status;
}

static void compare_statistics(audit *self, const rr_schema *schema, size_t count,
                               const char *stored, const char *computed) {
    for (size_t j = 0; j < schema->count; j++) {
        const rr_stored_column *column = &schema->columns[j];
        if (column->checked || !(column->kinds & self->contents->kind)) continue;
        for (size_t i = 0; i < count; i++) {
            const double was = rr_cell_number(column, stored + i * schema->row_size);
            const double is = rr_cell_number(column, computed + i * schema->row_size);
            /* A slope of 0 is rounding error, which differs between maths libraries. */
            const double slack = 1e-9 * fabs(is) + (schema == &rr_curve_schema ? 1e-9 : 0);
            if (was == is || fabs(was - is) <= slack || (isnan(was) && isnan(is))) continue;
            rr_error cause;
            rr_error_set(&cause, "/%s/%s[%zu] is stored as %.9g, but the fits give %.9g",
                         schema->group, column->name, i, was, is);
            note(self, rr_contents_fits(self->contents), cause.text);
            break;
        }
    }
}

static rr_status check_statistics(audit *self, rr_error *err) {
    const rr_contents *now = self->contents;
    char *configs = rr_copy(now->configs, now->config_count, sizeof *now->configs);
    char *curves = rr_copy(now->curves, now->curve_count, sizeof *now->curves);
    const rr_status status = rr_summarise(self->file, err);
    if (status == RR_OK) {
        compare_statistics(self, &rr_config_schema, now->config_count, configs,
                           (const char *)now->configs);
        compare_statistics(self, &rr_curve_schema, now->curve_count, curves,
                           (const char *)now->curves);
    }
    free(configs);
    free(curves);
    return status;
}

static rr_status examine(audit *self, const char *path, bool risks, rr_sweep *sweep,
                         rr_error *err) {
    RR_CHECK(rr_file_open(path, &self->file, err));
    const rr_contents *contents = self->contents = rr_file_contents(self->file);
    const char *settings = contents->root.settings;
    if (risks && contents->kind != RR_TABLE_FILE && settings && *settings) {
        RR_CHECK(rr_sweep_parse(path, settings, nullptr, 0, sweep, err));
        if (sweep->curve_count < contents->curve_count)
            return RR_FAIL(err, RR_FAILED, "the settings in %s do not give its curves", path);
        self->sweep = sweep;
    }
    RR_CHECK(rr_file_each_fit(self->file, check_fit, self, err));
    /* Those of an unfinished file date from its last stop. */
    if (self->ranks->rank == 0 && contents->root.finished) return check_statistics(self, err);
    return RR_OK;
}

/* Collective. Prints the first faults of all ranks in the order of their fits. */
static void print_faults(const audit *self, FILE *out) {
    const rr_group *ranks = self->ranks;
    const size_t own = (size_t)fmin(self->counts[FAULTS], FAULTS_SHOWN);
    for (size_t shown = 0, next = 0; shown < FAULTS_SHOWN; shown++) {
        double earliest = next < own ? -(double)self->faults[next].fit : -INFINITY;
        rr_group_max(ranks, &earliest, 1);
        if (isinf(earliest)) return;
        const size_t fit = (size_t)-earliest;
        const bool mine = next < own && self->faults[next].fit == fit;
        rr_error cause = {""};
        if (mine) rr_error_set(&cause, "%s", self->faults[next++].text);
        rr_group_agree(ranks, mine ? RR_FAILED : RR_OK, &cause);
        if (ranks->rank != 0) continue;
        if (fit < rr_contents_fits(self->contents)) fprintf(out, "fit %zu: ", fit);
        fprintf(out, "%s\n", cause.text);
    }
}

rr_status rr_verify(const rr_group *ranks, const char *path, bool risks, FILE *out, rr_error *err) {
    audit self = {.ranks = ranks};
    rr_sweep sweep = {};
    rr_status status;
    RR_TRY(rr_group_agree(ranks, examine(&self, path, risks, &sweep, err), err));
    print_faults(&self, out);
    const double *counts = self.counts;
    rr_group_sum(ranks, self.counts, COUNTS);
    if (counts[FAULTS] > 0)
        RR_TRY(RR_FAIL(err, RR_FAILED, "%s failed verification with %.0f fault%s", path,
                       counts[FAULTS], rr_plural((size_t)counts[FAULTS])));
    if (ranks->rank == 0)
        fprintf(out,
                "%s: OK; %.0f done, %.0f failed, %.0f pending\n"
                "checksums right: %.0f\nnetworks in their class: %.0f\nrisks reproduced: %.0f\n",
                path, counts[DONE], counts[FAILED], counts[PENDING], counts[DONE] + counts[FAILED],
                counts[NETWORKS], counts[RISKS]);
done:
    rr_sweep_free(&sweep);
    rr_file_close(self.file);
    return status;
}
