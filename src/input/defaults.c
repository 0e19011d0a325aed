/* Inheritance and defaults: after them the tree spells out every setting. */
#include <limits.h>

#include "input/settings.h"
#include "input/values.h"

static const rr_key *first_key(rr_section section) {
    RR_EACH_KEY(key, section) return key;
    return rr_keys;
}

/* The laws or families that a mapping can take, as a mask. */
static unsigned kinds_of(const rr_node *map, rr_section section) {
    rr_node *kind = rr_node_find(map, first_key(section)->name);
    if (first_key(section)->type != RR_TYPE_WORD) return UINT_MAX;
    if (!kind) return 1;
    unsigned mask = 0;
    RR_EACH_ALTERNATIVE(word, kind) mask |= 1U << (int)word->number;
    return mask;
}

static bool applies(const rr_key *key, unsigned kinds) {
    return !key->only || (key->only & kinds);
}

static rr_status add_presets(rr_document *doc, rr_node *map, rr_section section) {
    const unsigned kinds = kinds_of(map, section);
    RR_EACH_KEY(key, section) {
        if (!key->preset || rr_node_find(map, key->name) || rr_settings_rival(map, key) ||
            !applies(key, kinds) || (key->preset_only && (kinds & ~key->preset_only)))
            continue;
        rr_node *entry = rr_node_create(doc, RR_SCALAR, map);
        entry->key = key;
        entry->name = key->name;
        entry->text = key->preset;
        entry->is_default = true;
        RR_CHECK(rr_check_value(doc, entry));
        rr_settings_insert(map, entry);
    }
    return rr_document_check_size(doc, map);
}

/* A key that no law of its mapping reads is most likely a forgotten `law`. It is dropped quietly
 * only where the law was chosen elsewhere: by the target, or by --set. */
static rr_status drop_unread(rr_document *doc, rr_node *map, const rr_node *own) {
    const rr_section section = map->key->opens;
    const unsigned kinds = kinds_of(map, section);
    const rr_node *law = rr_node_find(map, "law");
    RR_EACH_KEY(key, section) {
        const rr_node *entry = rr_node_find(map, key->name);
        if (!entry || applies(key, kinds)) continue;
        const bool inherited = !rr_node_find(own, key->name) && rr_node_find(own, "law");
        if (!inherited && !(law && law->overrides && !entry->overrides))
            return RR_REFUSE(doc, entry, "'%s%s' means nothing to the law '%s'; set '%slaw'",
                             rr_key_prefix(key), key->name,
                             first_key(section)->words[__builtin_ctz(kinds)], rr_key_prefix(key));
        rr_settings_remove(map, key->name);
    }
    return RR_OK;
}

/* The target's keys beat the sweep's, and --set beats the file. */
static rr_status merge(rr_document *doc, const rr_node *own, const rr_node *shared,
                       rr_node *result) {
    rr_node *map = rr_node_copy(doc, own);
    if (!own->first) {
        map->source = shared->source;
        map->line = shared->line;
    }
    RR_EACH(entry, shared) {
        const rr_node *holder = rr_node_find(own, entry->name);
        if (!holder) holder = rr_settings_rival(own, entry->key);
        if (holder && (holder->overrides || !entry->overrides)) continue;
        if (holder) rr_settings_remove(map, holder->name);
        rr_settings_insert(map, rr_node_copy(doc, entry));
    }
    RR_CHECK(drop_unread(doc, map, own));
    rr_node_append(result, map);
    return add_presets(doc, map, map->key->opens);
}

static rr_node *section_of(rr_document *doc, rr_node *map, rr_section section, const char *name) {
    rr_node *node = rr_node_find(map, name);
    if (node) return node;
    node = rr_node_create(doc, RR_MAP, map);
    node->key = rr_key_find(section, name);
    node->name = node->key->name;
    rr_settings_insert(map, node);
    return node;
}

static rr_status inherit(rr_document *doc, rr_node *target, rr_node *shared) {
    rr_node *own = section_of(doc, target, RR_IN_TARGET, shared->name);
    rr_node *result = rr_node_create(doc, RR_AXIS, own);
    RR_EACH_ALTERNATIVE(mine, own) {
        RR_EACH_ALTERNATIVE(common, shared) RR_CHECK(merge(doc, mine, common, result));
    }
    rr_node_replace(own, result->first == result->last ? result->first : result);
    return RR_OK;
}

rr_status rr_settings_complete(rr_document *doc, rr_node *root) {
    RR_CHECK(add_presets(doc, root, RR_IN_SWEEP));
    rr_node *networks = section_of(doc, root, RR_IN_SWEEP, "network");
    RR_EACH_ALTERNATIVE(network, networks) RR_CHECK(add_presets(doc, network, RR_IN_NETWORK));

    rr_node *targets = rr_node_find(root, "targets");
    if (!targets) return RR_OK;
    rr_node *design = section_of(doc, root, RR_IN_SWEEP, "design");
    rr_node *noise = section_of(doc, root, RR_IN_SWEEP, "noise");
    RR_EACH_ALTERNATIVE(target, targets) {
        RR_CHECK(add_presets(doc, target, RR_IN_TARGET));
        RR_CHECK(inherit(doc, target, design));
        RR_CHECK(inherit(doc, target, noise));
    }
    rr_settings_remove(root, "design");
    rr_settings_remove(root, "noise");
    return RR_OK;
}
