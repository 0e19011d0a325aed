#include "input/grid.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "input/values.h"

enum { MOST_POINTS = 100000 };
enum { TARGET_NODE, DESIGN_NODE, NOISE_NODE };

/* The sweep's other keys are the same for every curve. */
static bool shapes_curves(const rr_node *entry) {
    const rr_key *key = entry->key;
    if (!key || key->section != RR_IN_SWEEP) return true;
    return !key->single && !rr_key_is_numeric(key);
}

double rr_grid_points(const rr_node *node) {
    double points = node->kind == RR_AXIS ? 0 : 1;
    if (node->items) return points;
    RR_EACH(child, node) {
        if (node->kind == RR_AXIS)
            points += rr_grid_points(child);
        else if (shapes_curves(child))
            points *= rr_grid_points(child);
    }
    return points;
}

static rr_node *chosen(const rr_node *node) {
    return node->kind != RR_AXIS ? (rr_node *)node : node->chosen ? node->chosen : node->first;
}

static bool advance(rr_node *node);

/* Like an odometer: the last entry turns fastest. */
static bool advance_entries(rr_node *entry) {
    return entry && (advance_entries(entry->next) || (shapes_curves(entry) && advance(entry)));
}

/* Moves to the next point; after the last one, returns false and is back at the first. */
static bool advance(rr_node *node) {
    if (node->kind != RR_AXIS) return !node->items && advance_entries(node->first);
    if (advance(chosen(node))) return true;
    node->chosen = chosen(node)->next;
    return node->chosen != nullptr;
}

typedef struct {
    rr_point point;
    rr_curve curve;
    rr_choice_list choices;
} walk;

static void take_mapping(walk *at, const rr_node *map, int layer);

static void take_layers(walk *at, const rr_node *list) {
    int *count = &at->point.problem.target.layer_count;
    RR_EACH(layer, list) take_mapping(at, layer, (*count)++);
}

static void take_mapping(walk *at, const rr_node *map, int layer) {
    const rr_node *law = rr_node_find(map, "law");
    RR_EACH(entry, map) {
        const rr_key *key = entry->key;
        const rr_node *value = chosen(entry);
        if (!shapes_curves(entry)) continue;
        if (law && key->only && !(key->only & 1U << (int)chosen(law)->number)) continue;
        if (key->opens == RR_IN_NETWORK && !rr_estimator_in_class(at->point.method.estimator))
            continue;
        if (key->opens == RR_IN_TARGET) at->curve.nodes[TARGET_NODE] = value;
        if (key->opens == RR_IN_DESIGN) at->curve.nodes[DESIGN_NODE] = value;
        if (key->opens == RR_IN_NOISE) at->curve.nodes[NOISE_NODE] = value;
        if (key->type == RR_TYPE_LAYERS) {
            take_layers(at, value);
        } else if (key->type == RR_TYPE_SECTION) {
            take_mapping(at, value, -1);
        } else {
            rr_store_value(value, layer < 0 ? (void *)&at->point
                                            : &at->point.problem.target.layers[layer]);
            rr_choice_list *list = &at->choices;
            list->items =
                rr_reserve(list->items, &list->capacity, list->count + 1, sizeof(rr_choice));
            list->items[list->count++] = (rr_choice){value, layer};
        }
    }
}

/* The caller frees at->choices.items. */
static void take_point(walk *at, const rr_node *root) {
    at->point = (rr_point){rr_problem_default(), {.effort = RR_DEFAULT}};
    at->choices.count = 0;
    take_mapping(at, root, -1);
    at->curve.problem = at->point.problem;
    at->curve.method = at->point.method;
}

rr_method rr_grid_method(const rr_node *root) {
    walk at = {};
    take_point(&at, root);
    free(at.choices.items);
    return at.curve.method;
}

/* The node itself if it has no such item. */
static const rr_node *item_of(const rr_node *node, int index) {
    RR_EACH(item, node) {
        if (node->kind != RR_AXIS && !index--) return item;
    }
    return node;
}

static const rr_node *entry_of(const rr_node *map, const char *name) {
    const rr_node *entry = rr_node_find(map, name);
    return entry ? entry : map;
}

static const rr_node *locate(const rr_curve *curve, const rr_fault *fault) {
    const rr_node *map = curve->nodes[TARGET_NODE];
    if (!fault->key) return map;
    const char *dot = strchr(fault->key, '.');
    if (dot) map = curve->nodes[*fault->key == 'd' ? DESIGN_NODE : NOISE_NODE];
    if (fault->layer >= 0 && rr_node_find(map, "layers"))
        map = item_of(entry_of(map, "layers"), fault->layer);
    const rr_node *entry = entry_of(map, dot ? dot + 1 : fault->key);
    return fault->item >= 0 && entry != map ? item_of(entry, fault->item) : entry;
}

rr_status rr_grid_refuse(rr_document *doc, const rr_curve *curve, const rr_fault *fault) {
    return RR_REFUSE(doc, locate(curve, fault), "%s", doc->err->text);
}

static uint64_t curve_key(const rr_curve *curve) {
    const rr_method *method = &curve->method;
    const rr_limit limits[] = {method->depth, method->width, method->sparsity, method->clip};
    uint64_t key = rr_key_integer(curve->facts.key, method->estimator);
    key = rr_key_integer(rr_key_integer(key, method->effort), method->measure_gap);
    for (size_t i = 0; i < RR_COUNT(limits); i++)
        key = rr_key_number(rr_key_integer(key, limits[i].rule), limits[i].number);
    return key;
}

typedef struct {
    rr_document *doc;
    rr_sweep *sweep;
    walk at;
    rr_choice_list *choices; /* Per curve. */
    size_t capacity, choice_capacity;
    void *seen; /* A search tree of the curves' keys. */
} expansion;

static int compare_keys(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static bool is_new(expansion *grid, uint64_t key) {
    if (tfind(&key, &grid->seen, compare_keys)) return false;
    if (!tsearch(rr_copy(&key, 1, sizeof key), &grid->seen, compare_keys))
        rr_out_of_memory(sizeof key);
    return true;
}

static void add_curve(expansion *grid) {
    rr_sweep *sweep = grid->sweep;
    rr_curve *curve = &grid->at.curve;
    const rr_choice_list *choices = &grid->at.choices;
    curve->key = curve_key(curve);
    if (!is_new(grid, curve->key)) return;
    curve->origin = rr_node_place(grid->doc, curve->nodes[TARGET_NODE]);
    const size_t index = sweep->curve_count++;
    sweep->curves = rr_reserve(sweep->curves, &grid->capacity, index + 1, sizeof(rr_curve));
    sweep->curves[index] = *curve;
    grid->choices = rr_reserve(grid->choices, &grid->choice_capacity, index + 1, sizeof *choices);
    grid->choices[index] = (rr_choice_list){
        choices->count, choices->count, rr_copy(choices->items, choices->count, sizeof(rr_choice))};
}

/* Adds one problem's curves: one per estimator and network. */
static rr_status add_problem(expansion *grid, rr_node *root, bool *impossible) {
    take_point(&grid->at, root);
    rr_curve *curve = &grid->at.curve;
    rr_fault fault;
    if (rr_problem_check(&curve->problem, 0, &curve->facts, &fault, grid->doc->err) != RR_OK) {
        *impossible = fault.impossible;
        return rr_grid_refuse(grid->doc, curve, &fault);
    }
    do {
        take_point(&grid->at, root);
        add_curve(grid);
    } while (advance_entries(rr_node_find(root, "estimator")));
    return RR_OK;
}

/* A target is an error only if none of its points is possible. */
static rr_status add_target(expansion *grid, rr_node *root, rr_node *target) {
    rr_sweep *sweep = grid->sweep;
    bool possible = false;
    do {
        bool impossible = false;
        const rr_status status = add_problem(grid, root, &impossible);
        if (status != RR_OK && !impossible) return status;
        possible |= !impossible;
        if (impossible && !sweep->skipped++)
            sweep->skip_reason = RR_ARENA_FORMAT(sweep->arena, "%s", grid->doc->err->text);
    } while (advance(target));
    return possible ? RR_OK : RR_BAD_INPUT;
}

rr_status rr_grid_expand(rr_document *doc, rr_node *root, rr_sweep *sweep) {
    rr_node *targets = rr_node_find(root, "targets");
    if (rr_grid_points(root) > MOST_POINTS)
        return RR_REFUSE(doc, targets, "the lists span %.6g curves; the limit is %d",
                         rr_grid_points(root), MOST_POINTS);
    expansion grid = {.doc = doc, .sweep = sweep};
    rr_status status = RR_OK;
    RR_EACH_ALTERNATIVE(target, targets) {
        targets->chosen = target;
        RR_TRY(add_target(&grid, root, target));
    }
    rr_label_curves(sweep, grid.choices);
done:
    if (sweep->curves) sweep->curves = rr_arena_keep(sweep->arena, sweep->curves);
    for (size_t i = 0; grid.choices && i < sweep->curve_count; i++) free(grid.choices[i].items);
    free(grid.choices);
    free(grid.at.choices.items);
    tdestroy(grid.seen, free);
    return status;
}
