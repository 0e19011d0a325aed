#include "regress/features.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

#include "network/algebra.h"

enum { MOST_SORTED = 20000, LEAST_TO_WARP = 50, LEAST_DISTINCT = 8 };
/* A value is gross if it lies this many spans beyond all the nearer ones. */
static const double GROSS_GAP = 3;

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
    const size_t stride = (size_t)rows->frame->variable_count;
    double least = INFINITY, most = -INFINITY;
    values->count = RR_MIN(rows->count, (size_t)MOST_SORTED);
    for (size_t i = 0; i < rows->count; i++) {
        const double value = rows->frame->x[rows->rows[i] * stride + (size_t)variable];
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

/* Of two levels, one indicator says all. */
static int first_level(const rr_variable *variable) {
    return variable->level_count == 2;
}

rr_features rr_features_choose(const rr_subset *rows, bool may_warp) {
    const rr_frame *frame = rows->frame;
    rr_features features = {0};
    for (int j = 0; j < frame->variable_count; j++)
        features.plain +=
            RR_MAX(1, frame->variables[j].level_count - first_level(&frame->variables[j]));
    features.maps =
        RR_NEW(rr_input_map, (size_t)features.plain + (size_t)frame->variable_count * RR_PIECES);
    rr_input_map *plain = features.maps, *pieces = features.maps + features.plain;
    spread values = {.sorted = RR_NEW(double, MOST_SORTED)};
    for (int j = 0; j < frame->variable_count; j++) {
        const rr_variable *variable = &frame->variables[j];
        for (int level = first_level(variable); level < variable->level_count; level++)
            *plain++ = onto_unit_interval(j, level, 0, 1);
        if (variable->level_count) continue;
        gather(rows, j, &values);
        trim(&values);
        *plain++ = plain_map(j, &values);
        if (!may_warp || !warp_maps(j, &values, pieces)) continue;
        pieces += RR_PIECES;
        features.warps++;
    }
    free(values.sorted);
    return features;
}

void rr_features_of(const rr_features *features, const double *values, double *out) {
    const rr_input_map *map = features->maps;
    for (int j = 0; j < features->plain; j++) *out++ = rr_map_input(map++, values);
    for (int j = 0; j < features->warps; j++) {
        double sum = 0;
        for (int k = 0; k < RR_PIECES; k++) sum += rr_map_input(map++, values);
        *out++ = sum / RR_PIECES;
    }
}

void rr_features_attach(const rr_features *features, const rr_network *net, rr_fitted *model,
                        rr_class *limits) {
    const int plain = features->plain, all = plain + features->warps;
    bool *used = RR_NEW(bool, all);
    rr_network_inputs_used(net, used);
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
        model->network = rr_network_copy(net);
        model->network.width[0] = plain;
    } else {
        model->network = rr_network_compose(&front, net);
        limits->depth++;
        limits->width = fmax(limits->width, all);
        limits->sparsity += (double)front.count;
    }
    rr_network_free(&front);
    free(used);
}
