/* A document checked against the keys: each node has its key, the entries of a mapping follow the
 * table's order, and lists of alternatives are flat axes. Everything here is Local. */
#ifndef RR_INPUT_SETTINGS_H
#define RR_INPUT_SETTINGS_H

#include "input/document.h"
#include "input/keys.h"

/* Checks a file's text, then applies the overrides. */
rr_status rr_settings_read(rr_document *doc, const char *name, const char *text,
                           const char *const *overrides, size_t override_count, rr_node **root);
/* Applies one "key=value". */
rr_status rr_settings_override(rr_document *doc, rr_node *root, const char *override);
/* Moves the sweep's design and noise into each target, and adds the defaults. */
rr_status rr_settings_complete(rr_document *doc, rr_node *root);
/* The tree as a sweep file. The caller frees it. */
char *rr_settings_echo(const rr_node *root);

/* Puts an entry in its place in a mapping, in place of any entry with its key. */
void rr_settings_insert(rr_node *map, rr_node *entry);
/* Removes the entry of that name, if any. */
void rr_settings_remove(rr_node *map, const char *name);
/* The entry of a mapping that cannot stand beside `key`; nullptr if there is none. */
rr_node *rr_settings_rival(const rr_node *map, const rr_key *key);

/* Each alternative of an axis, or the node itself. */
#define RR_EACH_ALTERNATIVE(item, node)                                                            \
    for (rr_node * (item) = (node)->kind == RR_AXIS ? (node)->first : (node); item;                \
         (item) = (item) == (node) ? nullptr : (item)->next)

#endif
