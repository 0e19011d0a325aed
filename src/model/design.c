#include "model/design.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "base/memory.h"
#include "base/random.h"

/* The Gaussian's mean +- 3 sd is mapped to the unit interval. */
constexpr double sds_per_unit = 6;
constexpr double golden = 0.6180339887498949;

rr_interval rr_design_interval(const rr_design *design, int input) {
    const double reach = design->sd * sds_per_unit / 2;
    if (design->law == RR_DESIGN_GAUSSIAN)
        return (rr_interval){design->mean - reach, design->mean + reach};
    return design->range_count ? design->ranges[input] : (rr_interval){design->low, design->high};
}

void rr_design_place(const rr_design *design, const double *x, size_t stride, rr_formula *formula) {
    for (int k = 0; k < formula->reads; k++) {
        const int input = formula->input[k];
        formula->point[k] = rr_design_coordinate(design, input, x[(size_t)input * stride]);
    }
}

double rr_design_coordinate(const rr_design *design, int input, double cube) {
    const rr_interval interval = rr_design_interval(design, input);
    return interval.low + (interval.high - interval.low) * cube;
}

/* Of the tilted law at 0. It is linear, so 2 minus this at 1. */
static double density_at_low(const rr_design *design) {
    return 2 / (1 + design->ratio);
}

static void draw_tilted(const rr_design *design, uint64_t key, uint64_t index, const int *columns,
                        int count, double *row) {
    const double a = density_at_low(design);
    rr_random_uniforms(key, index, columns, count, row);
    for (int k = 0; k < count; k++) {
        const double u = row[columns[k]];
        row[columns[k]] = 2 * u / (a + sqrt(a * a + 4 * (1 - a) * u));
    }
}

static void draw_equicorrelated(const rr_design *design, uint64_t key, uint64_t index,
                                const int *columns, int count, double *row) {
    rr_stream shared = rr_stream_open(~key, index);
    const double centre =
        0.5 + sqrt(design->correlation) * rr_random_normal(&shared) / sds_per_unit;
    const double own = sqrt(1 - design->correlation) / sds_per_unit;
    rr_random_uniforms(key, index, columns, count, row);
    for (int k = 0; k < count; k++)
        row[columns[k]] = centre + own * gsl_cdf_ugaussian_Pinv(row[columns[k]]);
}

static void draw_autoregressive(const rr_design *design, uint64_t key, uint64_t index, int inputs,
                                double *row) {
    const double rho = design->correlation, fresh = sqrt(1 - rho * rho);
    double z = 0;
    rr_random_uniforms(key, index, nullptr, inputs, row);
    for (int j = 0; j < inputs; j++) {
        z = rho * z + (j ? fresh : 1) * gsl_cdf_ugaussian_Pinv(row[j]);
        row[j] = 0.5 + z / sds_per_unit;
    }
}

static double fractional(double u) {
    return u - (double)(int64_t)u;
}

/* The graph of a fixed smooth map of the first m inputs: each other input is a wave across them. */
static void draw_manifold(const rr_design *design, uint64_t key, uint64_t index, const int *columns,
                          int count, double *row) {
    const int m = design->dimension;
    rr_random_uniforms(key, index, nullptr, m, row);
    for (int k = 0; k < count; k++) {
        const double j = columns[k];
        if (j < m) continue;
        double turns = 0;
        for (int i = 0; i < m; i++) {
            const double u = fractional((j * m + i + 1) * golden) - 0.5;
            turns += (u + copysign(0.5, u)) * row[i];
        }
        row[columns[k]] = 0.5 + 0.5 * sin(2 * M_PI * (turns / sqrt(m) + fractional(j * M_SQRT2)));
    }
}

void rr_design_draw(const rr_design *design, uint64_t key, uint64_t index, const int *columns,
                    int count, double *row) {
    if (count == 0) return;
    if (design->law == RR_DESIGN_UNIFORM)
        rr_random_uniforms(key, index, columns, count, row);
    else if (design->law == RR_DESIGN_TILTED)
        draw_tilted(design, key, index, columns, count, row);
    else if (design->law == RR_DESIGN_MANIFOLD)
        draw_manifold(design, key, index, columns, count, row);
    else if (design->structure == RR_CORRELATION_AR1 && design->correlation != 0)
        draw_autoregressive(design, key, index, columns[count - 1] + 1, row);
    else
        draw_equicorrelated(design, key, index, columns, count, row);
}

void rr_design_probe(const rr_design *design, int index, const int *columns, int count,
                     double *row) {
    rr_design_draw(design, 0, (uint64_t)index, columns, count, row);
    if (index < RR_PROBES / 4 || design->law == RR_DESIGN_MANIFOLD) return;
    const double reach = design->law == RR_DESIGN_GAUSSIAN ? 1 : 0.5;
    const int pattern = index % 64; /* 0: all low; 1: all high; then corners and faces in turn. */
    rr_stream stream = rr_stream_open(1, (uint64_t)index);
    for (int k = 0; k < count; k++) {
        const size_t side =
            pattern < 2 ? (size_t)pattern : rr_random_below(&stream, 2 + pattern % 2);
        const double distance = reach - 1e-9 * (1 + rr_random_uniform(&stream));
        if (side < 2) row[columns[k]] = side ? 0.5 + distance : 0.5 - distance;
    }
}

static rr_status check_box(const rr_checker *c) {
    const rr_design *design = &c->problem->design;
    if (!design->range_count)
        return rr_check_interval(c, "design.high", rr_design_interval(design, 0));
    if (design->range_count != c->facts->inputs)
        return RR_REFUSE(c, "design.ranges", "design.ranges has %d intervals, but d is %d",
                         design->range_count, c->facts->inputs);
    for (c->fault->item = 0; c->fault->item < design->range_count; c->fault->item++)
        RR_CHECK(rr_check_interval(c, "design.ranges", design->ranges[c->fault->item]));
    c->fault->item = -1;
    return RR_OK;
}

static rr_status check_gaussian(const rr_checker *c) {
    const rr_design *design = &c->problem->design;
    const bool chained = design->structure == RR_CORRELATION_AR1 && design->correlation != 0;
    RR_CHECK(rr_check_range(c, "design.sd", design->sd, RR_TINY, RR_HUGE));
    RR_CHECK(rr_check_interval(c, "design.mean", rr_design_interval(design, 0)));
    if (!(fabs(design->correlation) < 1) || (!chained && design->correlation < 0))
        return RR_REFUSE(c, "design.correlation", "design.correlation must be in %s, not %g",
                         chained ? "(-1,1)" : "[0,1)", design->correlation);
    c->facts->key = rr_key_integer(rr_key_number(c->facts->key, design->correlation), chained);
    return RR_OK;
}

static rr_status check_tilt(const rr_checker *c) {
    const rr_design *design = &c->problem->design;
    rr_facts *facts = c->facts;
    RR_CHECK(rr_check_range(c, "design.ratio", design->ratio, 1e-6, 1e6));
    const double a = density_at_low(design);
    const double low = pow(fmin(a, 2 - a), facts->inputs),
                 high = pow(fmax(a, 2 - a), facts->inputs);
    if (low > RR_TINY) facts->density_low = low, facts->density_high = high;
    facts->key = rr_key_number(facts->key, design->ratio);
    return RR_OK;
}

static rr_status check_manifold(const rr_checker *c) {
    const int dimension = c->problem->design.dimension;
    RR_CHECK(rr_check_range(c, "design.dimension", dimension, 1, RR_MAX_INPUTS));
    if (dimension > c->facts->inputs)
        return RR_CLASH(c, "design.dimension", "a manifold of dimension %d does not fit in d = %d",
                        dimension, c->facts->inputs);
    c->facts->key = rr_key_integer(c->facts->key, (uint64_t)dimension);
    return RR_OK;
}

rr_status rr_design_check(const rr_checker *c) {
    const rr_design *design = &c->problem->design;
    rr_facts *facts = c->facts;
    facts->in_cube = facts->unit_cube = design->law != RR_DESIGN_GAUSSIAN;
    facts->density_low = facts->density_high = design->law == RR_DESIGN_UNIFORM ? 1 : NAN;
    facts->key = rr_key_text(facts->key, rr_design_names[design->law]);
    RR_CHECK(facts->in_cube ? check_box(c) : check_gaussian(c));
    if (design->law == RR_DESIGN_TILTED) RR_CHECK(check_tilt(c));
    if (design->law == RR_DESIGN_MANIFOLD) RR_CHECK(check_manifold(c));

    rr_interval last = {0, 1}; /* Only changes are keyed, so equal ranges are low and high. */
    for (int j = 0; j < RR_MAX(design->range_count, 1); j++) {
        const rr_interval interval = rr_design_interval(design, j);
        if (interval.low == last.low && interval.high == last.high) continue;
        facts->key = rr_key_integer(facts->key, (uint64_t)j);
        facts->key = rr_key_number(rr_key_number(facts->key, interval.low), interval.high);
        facts->unit_cube = false;
        last = interval;
    }
    const bool plain = design->law == RR_DESIGN_UNIFORM || design->law == RR_DESIGN_TILTED;
    facts->row_seconds += facts->inputs * (plain ? 6e-9 : 25e-9);
    return RR_OK;
}
