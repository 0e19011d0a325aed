#include "input/sweep.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/text.h"
#include "input/grid.h"

constexpr double MOST_CONFIGS = 1e7;
constexpr double MOST_FITS = 1e9;
constexpr double MOST_ROWS = 1e12;

rr_status rr_sweep_read(const char *path, char **text, rr_error *err) {
    *text = nullptr;
    FILE *file = fopen(path, "rb");
    if (!file) return RR_FAIL(err, RR_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    /* One byte past the limit, so that the parser sees that it was passed. */
    char *bytes = RR_NEW(char, RR_MOST_TEXT + 2);
    const size_t size = fread(bytes, 1, RR_MOST_TEXT + 1, file);
    rr_status status = RR_OK;
    if (ferror(file))
        status = RR_FAIL(err, RR_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    else if (strlen(bytes) < size)
        status = RR_FAIL(err, RR_BAD_INPUT, "%s is not UTF-8 text; expected a sweep file", path);
    else
        *text = rr_copy(bytes, size + 1, 1);
    fclose(file);
    free(bytes);
    return status;
}

static int compare_numbers(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* A key's values, distinct and increasing. They also enter the sweep's key. */
static double *take_list(rr_sweep *sweep, const rr_node *map, const char *name, size_t *count) {
    rr_node *node = map ? rr_node_find(map, name) : nullptr;
    if (!node) return nullptr;
    double *values = RR_ARENA_NEW(sweep->arena, double, rr_node_count(node) + 1);
    size_t typed = 0;
    RR_EACH_ALTERNATIVE(item, node) values[typed++] = item->number;
    qsort(values, typed, sizeof *values, compare_numbers);
    sweep->key = rr_key_text(sweep->key, name);
    for (size_t i = 0; i < typed; i++) {
        if (*count && values[i] == values[*count - 1]) continue;
        values[(*count)++] = values[i];
        sweep->key = rr_key_number(sweep->key, values[i]);
    }
    return values;
}

static void take_shared(rr_sweep *sweep, const rr_node *root) {
    sweep->seed = (uint64_t)rr_node_find(root, "seed")->number;
    sweep->replicates = (size_t)rr_node_find(root, "replicates")->number;
    sweep->test_points = (size_t)rr_node_find(root, "test_points")->number;
    const rr_node *keep = rr_node_find(root, "keep_networks");
    sweep->keep_networks = !keep->is_word ? RR_MIN((size_t)keep->number, sweep->replicates)
                           : strcmp(keep->text, "all") == 0 ? sweep->replicates
                                                            : 0;
    sweep->sizes = take_list(sweep, root, "n", &sweep->size_count);

    const rr_node *map = rr_node_find(root, "construct");
    const rr_node *form = map ? rr_node_find(map, "form") : nullptr;
    rr_construct_settings *construct = &sweep->construct;
    construct->cells = take_list(sweep, map, "cells", &construct->cell_count);
    construct->precisions = take_list(sweep, map, "precision", &construct->precision_count);
    construct->form = form ? (int)form->number : 0;

    const uint64_t counts[] = {sweep->seed, sweep->replicates, sweep->test_points,
                               sweep->keep_networks, (uint64_t)construct->form};
    for (size_t i = 0; i < RR_COUNT(counts); i++)
        sweep->key = rr_key_integer(sweep->key, counts[i]);
}

static char *join_lines(const char *const *lines, size_t count) {
    rr_text text = {};
    rr_text_add(&text, "%s", "");
    for (size_t i = 0; i < count; i++) rr_text_add(&text, "%s\n", lines[i]);
    return text.chars;
}

rr_status rr_sweep_parse(const char *name, const char *text, const char *const *overrides,
                         size_t override_count, rr_sweep *sweep, rr_error *err) {
    *sweep = (rr_sweep){.arena = rr_arena_create()};
    rr_document doc = {.arena = sweep->arena, .err = err};
    rr_node *root;
    name = RR_ARENA_FORMAT(sweep->arena, "%s", name);
    RR_CHECK(rr_settings_read(&doc, name, text, overrides, override_count, &root));
    RR_CHECK(rr_settings_complete(&doc, root));
    take_shared(sweep, root);
    if (!rr_node_find(root, "targets"))
        return RR_REFUSE(&doc, root,
                         "'targets' is missing; add, say, 'targets: [{family: rough}]'");
    if (!sweep->size_count && !sweep->construct.cell_count)
        return RR_REFUSE(&doc, root, "'n' is missing; add, say, 'n: [250, 1000, 4000]'");

    RR_CHECK(rr_grid_expand(&doc, root, sweep));
    if ((double)sweep->curve_count * (double)sweep->size_count > MOST_CONFIGS)
        return RR_REFUSE(&doc, rr_node_find(root, "n"),
                         "%zu curves of %zu sizes pass the limit of %.0f configurations",
                         sweep->curve_count, sweep->size_count, MOST_CONFIGS);
    for (size_t i = 0; i < sweep->curve_count; i++)
        sweep->key = rr_key_integer(sweep->key, sweep->curves[i].key);
    sweep->text = RR_ARENA_FORMAT(sweep->arena, "%s", text);
    sweep->overrides = rr_arena_keep(sweep->arena, join_lines(overrides, override_count));
    sweep->settings = rr_arena_keep(sweep->arena, rr_settings_echo(root));
    sweep->root = root;
    return RR_OK;
}

rr_status rr_sweep_load(const char *path, const char *const *overrides, size_t override_count,
                        rr_sweep *sweep, rr_error *err) {
    char *text;
    *sweep = (rr_sweep){};
    RR_CHECK(rr_sweep_read(path, &text, err));
    const rr_status status = rr_sweep_parse(path, text, overrides, override_count, sweep, err);
    free(text);
    return status;
}

rr_status rr_sweep_check_sampling(const rr_sweep *sweep, rr_error *err) {
    rr_document doc = {.arena = sweep->arena, .err = err};
    if (!sweep->size_count) return RR_REFUSE(&doc, sweep->root, "'n' is missing");
    const double largest = sweep->sizes[sweep->size_count - 1];
    if (largest > MOST_ROWS)
        return RR_REFUSE(&doc, rr_node_find(sweep->root, "n"),
                         "n = %g is too large to draw; only 'bounds' goes beyond %g", largest,
                         MOST_ROWS);
    if ((double)rr_sweep_fits(sweep) > MOST_FITS)
        return RR_REFUSE(&doc, rr_node_find(sweep->root, "replicates"),
                         "the sweep has %zu fits; the limit is %.0f", rr_sweep_fits(sweep),
                         MOST_FITS);
    for (size_t i = 0; i < sweep->curve_count; i++) {
        if (i && sweep->curves[i].facts.key == sweep->curves[i - 1].facts.key) continue;
        rr_fault fault;
        if (rr_problem_check_sampling(&sweep->curves[i].problem, largest, &fault, err) != RR_OK)
            return rr_grid_refuse(&doc, &sweep->curves[i], &fault);
    }
    return RR_OK;
}

void rr_sweep_free(rr_sweep *sweep) {
    rr_arena_destroy(sweep->arena);
    *sweep = (rr_sweep){};
}
