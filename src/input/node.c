#include <strings.h>

#include "input/document.h"

rr_node *rr_node_create(rr_document *doc, rr_node_kind kind, const rr_node *like) {
    rr_node *node = RR_ARENA_NEW(doc->arena, rr_node, 1);
    doc->nodes++;
    *node = (rr_node){.kind = kind,
                      .name = like->name,
                      .text = "",
                      .source = like->source,
                      .line = like->line,
                      .key = like->key,
                      .overrides = like->overrides};
    return node;
}

rr_node *rr_node_copy(rr_document *doc, const rr_node *node) {
    rr_node *copy = rr_node_create(doc, node->kind, node);
    *copy = *node;
    copy->first = copy->last = copy->next = nullptr;
    RR_EACH(child, node) rr_node_append(copy, rr_node_copy(doc, child));
    return copy;
}

rr_status rr_document_check_size(rr_document *doc, const rr_node *where) {
    if (doc->nodes <= RR_MOST_NODES) return RR_OK;
    return RR_REFUSE(doc, where, "the sweep expands to more than %d values", RR_MOST_NODES);
}

void rr_node_append(rr_node *parent, rr_node *child) {
    child->next = nullptr;
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
}

rr_node *rr_node_detach(rr_node *parent) {
    rr_node *first = parent->first;
    parent->first = parent->last = nullptr;
    return first;
}

void rr_node_replace(rr_node *node, const rr_node *content) {
    const rr_node old = *node;
    *node = *content;
    node->name = old.name;
    node->next = old.next;
}

rr_node *rr_node_find(const rr_node *map, const char *name) {
    if (map->kind != RR_MAP) return nullptr;
    RR_EACH(child, map) {
        if (!strcasecmp(child->name, name)) return child;
    }
    return nullptr;
}

size_t rr_node_count(const rr_node *node) {
    size_t count = 0;
    RR_EACH(child, node) count++;
    return count;
}

char *rr_node_place(rr_document *doc, const rr_node *node) {
    return node->line ? RR_ARENA_FORMAT(doc->arena, "%s:%d", node->source, node->line)
                      : RR_ARENA_FORMAT(doc->arena, "%s", node->source);
}
