/* Names each curve by its target and the settings that set it apart. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "input/grid.h"

enum { LONGEST_NAME = 40, SLOTS_PER_KEY = RR_MAX_LAYERS + 1 };

/* What a set of curves holds for one key, or for one key of one layer. */
typedef struct {
    rr_choice first;
    size_t holders;
    bool differs;
} slot;

typedef struct {
    const char *name;
    size_t curve;
} named;

/* In the table's order, the layers' keys layer by layer. */
static size_t slot_of(rr_choice choice) {
    return (size_t)(choice.layer + 1) * rr_key_count + (size_t)(choice.value->key - rr_keys);
}

static bool is_shown(rr_choice choice) {
    return choice.value->kind == RR_SCALAR && strcmp(choice.value->name, "name") != 0 &&
           strcmp(choice.value->name, "formula") != 0;
}

static const char *target_name(rr_arena *arena, const rr_target *target) {
    const char *name = target->name;
    if (!name && target->formula && strlen(target->formula) <= LONGEST_NAME) name = target->formula;
    char *line = RR_ARENA_FORMAT(arena, "%s", name ? name : rr_family_names[target->family]);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ') *c = ' ';
    return line;
}

static const char *setting_name(rr_arena *arena, rr_choice choice) {
    const rr_key *key = choice.value->key;
    if (choice.layer >= 0) return RR_ARENA_FORMAT(arena, "layers.%d.%s", choice.layer, key->name);
    return RR_ARENA_FORMAT(arena, "%s%s", rr_key_prefix(key), key->name);
}

/* The caller frees the slots. */
static slot *compare_curves(const rr_choice_list *choices, const named *curves, size_t count) {
    slot *slots = RR_NEW(slot, SLOTS_PER_KEY * rr_key_count);
    for (size_t i = 0; i < count; i++) {
        const rr_choice_list *own = &choices[curves[i].curve];
        for (const rr_choice *choice = own->items; choice < own->items + own->count; choice++) {
            slot *held = &slots[slot_of(*choice)];
            if (!is_shown(*choice)) continue;
            if (!held->holders++) held->first = *choice;
            held->differs |= strcmp(held->first.value->text, choice->value->text) != 0;
        }
    }
    /* That a key is absent tells curves apart too, unless their estimator or law implies it. */
    for (slot *held = slots; held < slots + SLOTS_PER_KEY * rr_key_count; held++) {
        const rr_node *value = held->first.value;
        if (value && held->holders < count && !value->is_default && !value->key->only &&
            value->key->section != RR_IN_NETWORK)
            held->differs = true;
    }
    return slots;
}

static void label_group(rr_sweep *sweep, const rr_choice_list *choices, const named *curves,
                        size_t count) {
    slot *slots = compare_curves(choices, curves, count);
    for (size_t i = 0; i < count; i++) {
        const rr_choice_list *own = &choices[curves[i].curve];
        rr_text label = {};
        rr_text_add(&label, "%s", curves[i].name);
        for (const rr_choice *choice = own->items; choice < own->items + own->count; choice++)
            if (is_shown(*choice) && slots[slot_of(*choice)].differs)
                rr_text_add(&label, " %s=%s", setting_name(sweep->arena, *choice),
                            choice->value->text);
        sweep->curves[curves[i].curve].label = rr_arena_keep(sweep->arena, label.chars);
    }
    free(slots);
}

static void list_axes(rr_sweep *sweep, const rr_choice_list *choices, const named *curves) {
    const size_t slot_count = SLOTS_PER_KEY * rr_key_count;
    slot *slots = compare_curves(choices, curves, sweep->curve_count);
    size_t *axis = RR_NEW(size_t, slot_count);
    sweep->axis_names = RR_ARENA_NEW(sweep->arena, const char *, slot_count + 1);
    sweep->axis_names[sweep->axis_count++] = "target";
    for (size_t i = 0; i < slot_count; i++) {
        if (!slots[i].differs) continue;
        axis[i] = sweep->axis_count++;
        sweep->axis_names[axis[i]] = setting_name(sweep->arena, slots[i].first);
    }
    for (size_t i = 0; i < sweep->curve_count; i++) {
        const char **values = RR_ARENA_NEW(sweep->arena, const char *, sweep->axis_count);
        for (size_t j = 0; j < sweep->axis_count; j++) values[j] = j ? "" : curves[i].name;
        for (size_t j = 0; j < choices[i].count; j++) {
            const rr_choice choice = choices[i].items[j];
            if (axis[slot_of(choice)]) values[axis[slot_of(choice)]] = choice.value->text;
        }
        sweep->curves[i].axis_values = values;
    }
    free(axis);
    free(slots);
}

static int compare_names(const void *a, const void *b) {
    const named *left = a, *right = b;
    const int order = strcmp(left->name, right->name);
    return order ? order : (left->curve > right->curve) - (left->curve < right->curve);
}

/* Curves that differ only in long formulas or in lists get a number. */
static void number_group(rr_sweep *sweep, const rr_choice_list *, const named *curves,
                         size_t count) {
    for (size_t i = 0; count > 1 && i < count; i++)
        sweep->curves[curves[i].curve].label =
            RR_ARENA_FORMAT(sweep->arena, "%s #%zu", curves[i].name, i + 1);
}

static void for_each_name(rr_sweep *sweep, const rr_choice_list *choices, named *curves,
                          void (*visit)(rr_sweep *, const rr_choice_list *, const named *,
                                        size_t)) {
    qsort(curves, sweep->curve_count, sizeof *curves, compare_names);
    for (size_t first = 0, end = 0; first < sweep->curve_count; first = end) {
        while (end < sweep->curve_count && !strcmp(curves[first].name, curves[end].name)) end++;
        visit(sweep, choices, curves + first, end - first);
    }
}

void rr_label_curves(rr_sweep *sweep, const rr_choice_list *choices) {
    named *curves = RR_NEW(named, sweep->curve_count);
    for (size_t i = 0; i < sweep->curve_count; i++)
        curves[i] = (named){target_name(sweep->arena, &sweep->curves[i].problem.target), i};
    list_axes(sweep, choices, curves);
    for_each_name(sweep, choices, curves, label_group);
    for (size_t i = 0; i < sweep->curve_count; i++) curves[i] = (named){sweep->curves[i].label, i};
    for_each_name(sweep, choices, curves, number_group);
    free(curves);
}
