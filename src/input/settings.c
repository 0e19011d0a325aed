#include "input/settings.h"

#include <stdlib.h>
#include <string.h>

#include "input/values.h"

void rr_settings_remove(rr_node *map, const char *name) {
    for (rr_node *entry = rr_node_detach(map), *next; entry; entry = next) {
        next = entry->next;
        if (strcmp(entry->name, name) != 0) rr_node_append(map, entry);
    }
}

void rr_settings_insert(rr_node *map, rr_node *entry) {
    rr_settings_remove(map, entry->name);
    rr_node **link = &map->first;
    while (*link && (*link)->key < entry->key) link = &(*link)->next;
    entry->next = *link;
    *link = entry;
    if (!entry->next) map->last = entry;
}

rr_node *rr_settings_rival(const rr_node *map, const rr_key *key) {
    RR_EACH(entry, map) {
        if ((key->rival && !strcmp(key->rival, entry->name)) ||
            (entry->key->rival && !strcmp(entry->key->rival, key->name)))
            return entry;
    }
    return nullptr;
}

static rr_status place(rr_document *doc, rr_node *map, rr_section section, const char *path,
                       rr_node *value);

static rr_status check_section(rr_document *doc, rr_node *map, rr_section section) {
    for (rr_node *entry = rr_node_detach(map), *next; entry; entry = next) {
        next = entry->next;
        RR_CHECK(place(doc, map, section, entry->name, entry));
    }
    return RR_OK;
}

/* "noise: laplace" is short for "noise: {law: laplace}", and likewise for a family. */
static rr_status check_mapping(rr_document *doc, rr_node *node) {
    const rr_section section = node->key->opens;
    if (node->kind == RR_MAP) return check_section(doc, node, section);
    if (node->kind != RR_SCALAR) return rr_refuse_value(doc, node);
    if (*node->text) {
        const rr_key *kind = rr_key_find(section, section == RR_IN_TARGET ? "family" : "law");
        if (!kind || strchr(node->text, ':') || strtod(node->text, nullptr) != 0)
            return rr_refuse_value(doc, node);
        RR_CHECK(place(doc, node, section, kind->name, rr_node_copy(doc, node)));
    }
    node->kind = RR_MAP;
    return RR_OK;
}

static rr_status check_one(rr_document *doc, rr_node *node) {
    const rr_key *key = node->key;
    if (node->kind == RR_LIST && !node->first) return rr_refuse_value(doc, node);
    if (key->type == RR_TYPE_SECTION) return check_mapping(doc, node);
    if (key->type == RR_TYPE_LAYERS) {
        if (node->kind != RR_LIST) return rr_refuse_value(doc, node);
        if (rr_node_count(node) > RR_MAX_LAYERS)
            return RR_REFUSE(doc, node, "a target may have at most %d layers", RR_MAX_LAYERS);
        RR_EACH(layer, node) {
            layer->key = key;
            RR_CHECK(check_mapping(doc, layer));
        }
        return RR_OK;
    }
    if (node->kind != RR_MAP || !rr_key_is_numeric(key) || key->single)
        return rr_check_value(doc, node);
    RR_CHECK(check_section(doc, node, RR_IN_RANGE));
    return rr_expand_range(doc, node);
}

/* A list is an axis when it is nested deeper than one value of its key. */
static bool is_axis(const rr_node *node) {
    const rr_type type = node->key->type;
    int depth = type == RR_TYPE_INTERVALS                                                     ? -2
                : type == RR_TYPE_INTERVAL || type == RR_TYPE_TEXTS || type == RR_TYPE_LAYERS ? -1
                                                                                              : 0;
    for (; node->kind == RR_LIST && node->first; node = node->first) depth++;
    return depth > 0;
}

static rr_status check(rr_document *doc, rr_node *node, const rr_key *key) {
    node->key = key;
    node->name = key->name;
    if (!is_axis(node)) return check_one(doc, node);
    if (key->single && node->first->next)
        return RR_REFUSE(doc, node, "'%s%s' takes one value; it cannot be an axis of the sweep",
                         rr_key_prefix(key), key->name);
    node->kind = RR_AXIS;
    for (rr_node *item = rr_node_detach(node), *next; item; item = next) {
        next = item->next;
        RR_CHECK(check(doc, item, key));
        rr_node *inner = item->kind == RR_AXIS ? item->first : item;
        for (rr_node *after; inner; inner = after) {
            after = inner == item ? nullptr : inner->next;
            rr_node_append(node, inner);
        }
    }
    if (node->first == node->last) rr_node_replace(node, node->first);
    return RR_OK;
}

static rr_status refuse_key(rr_document *doc, rr_section section, const char *name,
                            const rr_node *value) {
    if (!*value->text && value->kind == RR_SCALAR && strpbrk(name, "()"))
        return RR_REFUSE(doc, value, "unknown key '%.60s'; inside { }, quote a formula with commas",
                         name);
    const char *advice = rr_arena_keep(doc->arena, rr_key_suggest(section, name));
    return RR_REFUSE(doc, value, "unknown key '%.60s'; %s", name, advice);
}

/* Whether a step of a path is an item's number, from 0, or its name. */
static bool picks(const char *step, const rr_node *item, long index) {
    const rr_node *name = rr_node_find(item, "name");
    if (!strspn(step, "0123456789") || step[strspn(step, "0123456789")])
        return name && !strcmp(name->text, step);
    return strtol(step, nullptr, 10) == index;
}

/* Splits off the first step of "a.b.c" or "a[0].b". */
static const char *first_step(rr_document *doc, const char *path, const char **rest) {
    const size_t length = strcspn(path, ".[]");
    *rest = path + length + strspn(path + length, ".[]");
    return RR_ARENA_FORMAT(doc->arena, "%.*s", (int)length, path);
}

/* Places a value in the mapping that the path picks, or else in all the mappings of a node. */
static rr_status place_inside(rr_document *doc, rr_node *node, const char *path, rr_node *value) {
    const rr_section section = node->key->opens;
    const char *rest, *step = first_step(doc, path, &rest);
    const bool picking = *rest && !rr_key_find(section, step) &&
                         !(node->kind == RR_AXIS && node->key->type == RR_TYPE_LAYERS);
    bool placed = false;
    long index = 0;
    for (rr_node *item = node->kind == RR_MAP ? node : node->first; item; index++) {
        if (!picking || picks(step, item, index)) {
            rr_node *copy = rr_node_copy(doc, value);
            RR_CHECK(rr_document_check_size(doc, value));
            RR_CHECK(item->kind == RR_LIST
                         ? place_inside(doc, item, path, copy)
                         : place(doc, item, section, picking ? rest : path, copy));
            placed = true;
        }
        item = item == node ? nullptr : item->next;
    }
    if (placed) return RR_OK;
    return RR_REFUSE(doc, value,
                     "'%s' has no entry '%.60s'; give a name, or a number from 0 to %ld",
                     node->name, step, index - 1);
}

static rr_status place(rr_document *doc, rr_node *map, rr_section section, const char *path,
                       rr_node *value) {
    const char *rest, *step = first_step(doc, path, &rest);
    const rr_key *key = rr_key_find(section, step);
    if (!key) return refuse_key(doc, section, step, value);
    rr_node *present = rr_node_find(map, key->name);
    if (*rest) {
        if (key->type != RR_TYPE_SECTION && !(key->type == RR_TYPE_LAYERS && present))
            return RR_REFUSE(doc, value, "'%s' has no key '%.60s' here; give its whole value",
                             key->name, rest);
        if (!present) {
            present = rr_node_create(doc, RR_MAP, value);
            RR_CHECK(check(doc, present, key));
            rr_settings_insert(map, present);
        }
        return place_inside(doc, present, rest, value);
    }
    if (present && !value->overrides)
        return RR_REFUSE(doc, value, "'%s%s' is repeated; it is also on line %d",
                         rr_key_prefix(key), key->name, present->line);
    RR_CHECK(check(doc, value, key));
    if (value->overrides)
        for (rr_node *rival; (rival = rr_settings_rival(map, key)) && !rival->overrides;)
            rr_settings_remove(map, rival->name);
    rr_settings_insert(map, value);
    return RR_OK;
}

static void mark_override(rr_node *node) {
    node->overrides = true;
    RR_EACH(child, node) mark_override(child);
}

/* The shell has taken the quotes off a formula, whose ':' or '#' YAML would misread. */
static const char *as_yaml(rr_document *doc, const char *path, const char *value) {
    const char *name = strrchr(path, '.') ? strrchr(path, '.') + 1 : path;
    const rr_key *key = rr_key_find(RR_IN_TARGET, name);
    if (!key) key = rr_key_find(RR_IN_NOISE, name);
    value += strspn(value, " ");
    if (!key || key->type != RR_TYPE_TEXT || strchr("['\"", *value)) return value;
    return RR_ARENA_FORMAT(doc->arena, "|\n %s", value);
}

rr_status rr_settings_override(rr_document *doc, rr_node *root, const char *override) {
    const char *source = RR_ARENA_FORMAT(doc->arena, "--set %.200s", override);
    const char *equals = strchr(override, '=');
    if (!equals)
        return RR_FAIL(doc->err, RR_BAD_INPUT, "%s: expected key=value, as in replicates=5",
                       source);
    int length = (int)(equals - override);
    while (length && override[length - 1] == ' ') length--;
    const char *path = RR_ARENA_FORMAT(doc->arena, "%.*s", length, override);
    rr_node *value;
    RR_CHECK(rr_document_parse(doc, source, false, as_yaml(doc, path, equals + 1), &value));
    mark_override(value);
    return place(doc, root, RR_IN_SWEEP, path, value);
}

rr_status rr_settings_read(rr_document *doc, const char *name, const char *text,
                           const char *const *overrides, size_t override_count, rr_node **root) {
    RR_CHECK(rr_document_parse(doc, name, true, text, root));
    if ((*root)->kind == RR_LIST || *(*root)->text)
        return RR_REFUSE(doc, *root, "a sweep file holds lines of 'key: value', such as 'n: 1000'");
    (*root)->kind = RR_MAP;
    RR_CHECK(check_section(doc, *root, RR_IN_SWEEP));
    for (size_t i = 0; i < override_count; i++)
        RR_CHECK(rr_settings_override(doc, *root, overrides[i]));
    return RR_OK;
}
