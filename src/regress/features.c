#include "regress/features.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "network/algebra.h"

enum { MOST_SORTED = 5000, LEAST_TO_WARP = 50, LEAST_DISTINCT = 8 };
/* A value is gross if it lies this many spans beyond all the nearer ones. */
constexpr double GROSS_GAP = 3;

/* One variable's values in order; those from first to last are not gross. */
typedef struct {
    double *sorted;
    size_t count, first, last;
} spread;

static double quantile(const spread *values, double share) {
    return values->sorted[(size_t)lround(share * (double)(values->count - 1))];
}

/* Of a large table, the extremes and a sample of the rest. */
static void gather(const rr_subset *rows, int variable, spread *values) {
    double least = INFINITY, most = -INFINITY;
    values->count = RR_MIN(rows->count, (size_t)MOST_SORTED);
    for (size_t i = 0; i < rows->count; i++) {
        const double value = rr_frame_row(rows->frame, rows->rows[i])[variable];
        if (i < values->count) values->sorted[i] = value;
        least = RR_MIN(least, value);
        most = RR_MAX(most, value);
    }
    gsl_sort(values->sorted, 1, values->count);
    values->sorted[0] = least;
    values->sorted[values->count - 1] = most;
}

static void trim(spread *values) {
    const double *x = values->sorted;
    size_t first = values->count / 20, last = values->count - 1 - first;
    for (bool grew = true; grew;) {
        const double reach = x[last] > x[first] ? GROSS_GAP * (x[last] - x[first]) : INFINITY;
        const bool down = first && x[first] - x[first - 1] <= reach;
        const bool up = last + 1 < values->count && x[last + 1] - x[last] <= reach;
        first -= down;
        last += up;
        grew = down || up;
    }
    values->first = first;
    values->last = last;
}

static rr_input_map onto_unit_interval(int variable, int level, double low, double high) {
    const double scale = 1 / (high - low);
    return (rr_input_map){variable, level, low, high, low, isfinite(scale) ? scale : 0};
}

/* The network is exact on the unit cube alone. The data fill its middle third, so that a trend
 * carries on for another span on either side. */
static rr_input_map plain_map(int variable, const spread *values) {
    const double low = values->sorted[values->first], high = values->sorted[values->last];
    return onto_unit_interval(variable, RR_NUMERIC, low - (high - low), high + (high - low));
}

/* The warp is asinh((x - centre) / unit): a logarithm for a long tail on one side, and its
 * two-sided form for both. Returns false if the values need none. */
static bool find_warp(const spread *values, double *centre, double *unit) {
    size_t distinct = 1;
    for (size_t i = values->first; i < values->last; i++)
        distinct += values->sorted[i] != values->sorted[i + 1];
    if (values->count < LEAST_TO_WARP || distinct < LEAST_DISTINCT) return false;
    const double median = quantile(values, 0.5);
    const double below = median - quantile(values, 0.05), above = quantile(values, 0.95) - median;
    const double span = values->sorted[values->last] - values->sorted[values->first];
    const bool right = above > 3 * below, left = below > 3 * above;
    if (!right && !left) {
        *centre = median;
        *unit = (below + above) / 4;
        return *unit > 0 && span > 5 * (below + above);
    }
    /* The unit is the distance to the nearest values beyond any heap at the end. */
    const long step = right ? 1 : -1;
    const double *at =
        values->sorted + (right ? values->count / 100 : values->count - 1 - values->count / 100);
    *centre = *at;
    for (at += step * (long)(values->count / 50); *at == *centre;) at += step;
    *unit = fabs(*at - *centre);
    return true;
}

static bool warp_maps(int variable, const spread *values, rr_input_map *pieces) {
    double centre, unit;
    if (!find_warp(values, &centre, &unit)) return false;
    const double from = asinh((values->sorted[values->first] - centre) / unit);
    const double to = asinh((values->sorted[values->last] - centre) / unit);
    /* Two pieces at either end lie beyond the data. */
    const double step = (to - from) / (RR_PIECES - 4);
    double knots[RR_PIECES + 1];
    for (int k = 0; k <= RR_PIECES; k++) knots[k] = centre + unit * sinh(from + (k - 2) * step);
    for (int k = 0; k < RR_PIECES; k++)
        pieces[k] = onto_unit_interval(variable, RR_NUMERIC, knots[k], knots[k + 1]);
    return isfinite(knots[RR_PIECES] - knots[0]);
}

/* Gross values would flatten the others in one input, yet may be real: they get their own. */
static int add_tails(int variable, const spread *values, rr_input_map *maps) {
    const rr_input_map core = plain_map(variable, values);
    const double least = values->sorted[0], most = values->sorted[values->count - 1];
    int count = 0;
    if (least < core.low) maps[count++] = onto_unit_interval(variable, RR_NUMERIC, least, core.low);
    if (most > core.high) maps[count++] = onto_unit_interval(variable, RR_NUMERIC, core.high, most);
    return count;
}

void rr_mark_gross_rows(const rr_subset *rows, bool *gross) {
    spread values = {.sorted = RR_NEW(double, MOST_SORTED)};
    for (int j = 0; j < rows->frame->variable_count; j++) {
        if (rows->frame->variables[j].level_count) continue;
        gather(rows, j, &values);
        trim(&values);
        const rr_input_map core = plain_map(j, &values);
        for (const size_t *row = rows->rows; row < rows->rows + rows->count; row++) {
            const double value = rr_frame_row(rows->frame, *row)[j];
            gross[*row] |= value < core.low || value > core.high;
        }
    }
    free(values.sorted);
}

static double feature_value(const rr_features *features, size_t feature, const double *values) {
    const size_t plain = (size_t)features->plain;
    if (feature < plain) return rr_map_input(&features->maps[feature], values);
    const rr_input_map *pieces = features->maps + plain + (feature - plain) * RR_PIECES;
    double sum = 0;
    for (int k = 0; k < RR_PIECES; k++) sum += rr_map_input(&pieces[k], values);
    return sum / RR_PIECES;
}

/* Sorted by their values, so that neither the names nor the order of columns changes a fit. */
static size_t *order_features(const rr_features *features, const rr_subset *rows) {
    const size_t count = (size_t)features->plain + (size_t)features->warps;
    size_t *order = RR_NEW(size_t, count);
    double *signature = RR_NEW(double, count);
    for (size_t i = 0; i < RR_MIN(rows->count, (size_t)MOST_SORTED); i++) {
        const double *values = rr_frame_row(rows->frame, rows->rows[i]),
                     weight = sqrt((double)i + 2);
        for (size_t j = 0; j < count; j++)
            signature[j] += weight * feature_value(features, j, values);
    }
    gsl_sort_index(order, signature, 1, count);
    free(signature);
    return order;
}

rr_features rr_features_choose(const rr_subset *rows, bool may_warp) {
    const rr_frame *frame = rows->frame;
    const size_t variables = (size_t)frame->variable_count;
    size_t most = variables * (3 + RR_PIECES);
    for (size_t j = 0; j < variables; j++) most += (size_t)frame->variables[j].level_count;
    rr_features features = {.maps = RR_NEW(rr_input_map, most)};
    rr_input_map *pieces = RR_NEW(rr_input_map, variables * RR_PIECES);
    spread values = {.sorted = RR_NEW(double, MOST_SORTED)};
    for (int j = 0; j < frame->variable_count; j++) {
        const int levels = frame->variables[j].level_count;
        /* Of two levels, one indicator says all. */
        for (int level = levels == 2; level < levels; level++)
            features.maps[features.plain++] = onto_unit_interval(j, level, 0, 1);
        if (levels) continue;
        gather(rows, j, &values);
        trim(&values);
        features.maps[features.plain++] = plain_map(j, &values);
        features.plain += add_tails(j, &values, features.maps + features.plain);
        features.warps +=
            may_warp && warp_maps(j, &values, pieces + (size_t)features.warps * RR_PIECES);
    }
    memcpy(features.maps + features.plain, pieces,
           (size_t)features.warps * RR_PIECES * sizeof *pieces);
    features.order = order_features(&features, rows);
    free(pieces);
    free(values.sorted);
    return features;
}

void rr_features_free(rr_features *features) {
    free(features->maps);
    free(features->order);
}

void rr_features_of(const rr_features *features, const double *values, double *out) {
    for (int i = 0; i < features->plain + features->warps; i++)
        out[i] = feature_value(features, features->order[i], values);
}

static rr_network in_table_order(const rr_features *features, const rr_network *trained) {
    rr_network net = rr_network_copy(trained);
    for (rr_entry *entry = net.entries; entry < net.entries + net.count; entry++)
        if (!entry->layer && entry->column != RR_BIAS)
            entry->column = (int32_t)features->order[entry->column];
    rr_network_sort(&net);
    return net;
}

void rr_features_attach(const rr_features *features, const rr_network *trained, rr_fitted *model,
                        rr_class *limits) {
    const int plain = features->plain, all = plain + features->warps;
    bool *used = RR_NEW(bool, all);
    rr_network net = in_table_order(features, trained);
    rr_network_inputs_used(&net, used);
    int inputs = plain;
    for (int j = plain; j < all; j++) inputs += used[j] ? RR_PIECES : 0;
    model->inputs = rr_copy(features->maps, (size_t)inputs, sizeof(rr_input_map));

    rr_network front = rr_network_create(inputs, 1);
    front.width[1] = all;
    for (int j = 0, next = plain; j < all; j++) {
        if (used[j] && j < plain) rr_network_add(&front, 0, j, j, 1);
        for (int k = 0; used[j] && j >= plain && k < RR_PIECES; k++) {
            model->inputs[next] = features->maps[plain + (j - plain) * RR_PIECES + k];
            rr_network_add(&front, 0, j, next++, 1.0 / RR_PIECES);
        }
    }
    if (inputs == plain) {
        model->network = rr_network_copy(&net);
        model->network.width[0] = plain;
    } else {
        model->network = rr_network_compose(&front, &net);
        limits->depth++;
        limits->width = fmax(limits->width, all);
        limits->sparsity += (double)front.count;
    }
    rr_network_free(&front);
    rr_network_free(&net);
    free(used);
}
