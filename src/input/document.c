#include "input/document.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { MOST_ANCHORS = 1000, MOST_KEYS = 1000 };

typedef struct {
    rr_document *doc;
    yaml_parser_t parser;
    const char *text, *source;
    bool numbered;
    size_t aliased_bytes, anchor_count;
    struct {
        const char *name;
        const rr_node *node;
    } anchors[MOST_ANCHORS];
} reader;

/* An event, with its strings in the arena. */
typedef struct {
    yaml_event_type_t type;
    const char *anchor;
    rr_node place;
} event;

static rr_node place_at(const reader *in, size_t line) {
    return (rr_node){.text = "", .source = in->source, .line = in->numbered ? (int)line + 1 : 0};
}

static rr_status refuse_syntax(reader *in) {
    const yaml_parser_t *parser = &in->parser;
    if (parser->error == YAML_READER_ERROR) {
        size_t line = 0;
        for (size_t i = 0; i < parser->problem_offset && in->text[i]; i++)
            line += in->text[i] == '\n';
        const rr_node place = place_at(in, line);
        return RR_REFUSE(in->doc, &place, "%s; save the file as UTF-8 text", parser->problem);
    }
    /* A key without its colon is noticed only on the next line. */
    const bool no_colon = parser->context && strstr(parser->context, "simple key");
    const rr_node place =
        place_at(in, (no_colon ? parser->context_mark : parser->problem_mark).line);
    if (no_colon)
        return RR_REFUSE(in->doc, &place, "expected 'key: value', with a space after ':'");
    if (!parser->context)
        return RR_REFUSE(in->doc, &place,
                         "%s; check the indentation, and that a space follows each key's ':'",
                         parser->problem);
    return RR_REFUSE(in->doc, &place, "%s (%s from line %zu)", parser->problem, parser->context,
                     parser->context_mark.line + 1);
}

static const char *keep(reader *in, const yaml_char_t *text) {
    return text ? RR_ARENA_FORMAT(in->doc->arena, "%s", (const char *)text) : nullptr;
}

/* Without the blanks around it, so that layout does not change a formula. */
static const char *keep_trimmed(reader *in, const char *text) {
    text += strspn(text, " \n");
    size_t length = strlen(text);
    while (length && strchr(" \n", text[length - 1])) length--;
    return RR_ARENA_FORMAT(in->doc->arena, "%.*s", (int)length, text);
}

static rr_status next_event(reader *in, event *out) {
    yaml_event_t raw;
    *out = (event){YAML_NO_EVENT, nullptr, place_at(in, 0)};
    if (!yaml_parser_parse(&in->parser, &raw)) return refuse_syntax(in);
    *out = (event){.type = raw.type, .place = place_at(in, raw.start_mark.line)};
    if (raw.type == YAML_ALIAS_EVENT) out->anchor = keep(in, raw.data.alias.anchor);
    if (raw.type == YAML_SEQUENCE_START_EVENT)
        out->anchor = keep(in, raw.data.sequence_start.anchor);
    if (raw.type == YAML_MAPPING_START_EVENT) out->anchor = keep(in, raw.data.mapping_start.anchor);
    if (raw.type == YAML_SCALAR_EVENT) {
        out->anchor = keep(in, raw.data.scalar.anchor);
        out->place.text = keep_trimmed(in, (const char *)raw.data.scalar.value);
    }
    yaml_event_delete(&raw);
    return RR_OK;
}

/* Adds up the tree's text, and returns its height. */
static int measure(const rr_node *node, size_t *bytes) {
    int height = 0;
    *bytes += strlen(node->text) + (node->name ? strlen(node->name) : 0);
    RR_EACH(child, node) {
        const int below = 1 + measure(child, bytes);
        height = RR_MAX(height, below);
    }
    return height;
}

static rr_status read_alias(reader *in, const event *start, int depth, rr_node **node) {
    for (size_t i = in->anchor_count; i--;) {
        if (strcmp(in->anchors[i].name, start->anchor) != 0) continue;
        if (depth + measure(in->anchors[i].node, &in->aliased_bytes) > RR_MOST_NESTING ||
            in->aliased_bytes > RR_MOST_TEXT)
            return RR_REFUSE(in->doc, &start->place,
                             "aliases expand the file past %d levels or %d MB", RR_MOST_NESTING,
                             RR_MOST_TEXT >> 20);
        *node = rr_node_copy(in->doc, in->anchors[i].node);
        return rr_document_check_size(in->doc, &start->place);
    }
    return RR_REFUSE(in->doc, &start->place, "no anchor '&%s' comes before this alias",
                     start->anchor);
}

static rr_status add_entry(reader *in, rr_node *map, rr_node *entry) {
    if (rr_node_count(map) == MOST_KEYS)
        return RR_REFUSE(in->doc, entry, "a mapping may have at most %d keys", MOST_KEYS);
    rr_node_append(map, entry);
    return RR_OK;
}

/* "<<: *base" brings the keys that the map lacks. */
static rr_status merge(reader *in, rr_node *map, rr_node *base) {
    if (base->kind == RR_SCALAR)
        return RR_REFUSE(in->doc, base, "'<<' takes a mapping, or an alias of one");
    RR_EACH(child, base) {
        if (base->kind == RR_LIST)
            RR_CHECK(merge(in, map, child));
        else if (!rr_node_find(map, child->name))
            RR_CHECK(add_entry(in, map, rr_node_copy(in->doc, child)));
    }
    return RR_OK;
}

static rr_status read_node(reader *in, const event *start, int depth, rr_node **node);

static rr_status read_list(reader *in, int depth, rr_node *list) {
    for (;;) {
        event next;
        rr_node *item;
        RR_CHECK(next_event(in, &next));
        if (next.type == YAML_SEQUENCE_END_EVENT) return RR_OK;
        RR_CHECK(read_node(in, &next, depth + 1, &item));
        rr_node_append(list, item);
    }
}

/* YAML reads {d:5} and {d=5} as a key without a value. */
static void split_glued(reader *in, rr_node *entry) {
    const int length = (int)strcspn(entry->name, ":=");
    if (entry->kind != RR_SCALAR || *entry->text || !entry->name[length]) return;
    entry->text = keep_trimmed(in, entry->name + length + 1);
    entry->name = keep_trimmed(in, RR_ARENA_FORMAT(in->doc->arena, "%.*s", length, entry->name));
}

static rr_status read_map(reader *in, int depth, rr_node *map) {
    rr_node bases = {.kind = RR_LIST};
    for (;;) {
        event key, value;
        rr_node *entry;
        RR_CHECK(next_event(in, &key));
        if (key.type == YAML_MAPPING_END_EVENT) return merge(in, map, &bases);
        if (key.type != YAML_SCALAR_EVENT)
            return RR_REFUSE(in->doc, &key.place, "a key must be a plain word");
        RR_CHECK(next_event(in, &value));
        RR_CHECK(read_node(in, &value, depth + 1, &entry));
        entry->name = key.place.text;
        entry->line = key.place.line;
        split_glued(in, entry);
        if (!strcmp(entry->name, "<<"))
            rr_node_append(&bases, entry);
        else
            RR_CHECK(add_entry(in, map, entry));
    }
}

static rr_status read_node(reader *in, const event *start, int depth, rr_node **node) {
    if (start->type == YAML_ALIAS_EVENT) return read_alias(in, start, depth, node);
    if (depth > RR_MOST_NESTING)
        return RR_REFUSE(in->doc, &start->place, "values are nested more than %d deep",
                         RR_MOST_NESTING);
    const rr_node_kind kind = start->type == YAML_SCALAR_EVENT           ? RR_SCALAR
                              : start->type == YAML_SEQUENCE_START_EVENT ? RR_LIST
                                                                         : RR_MAP;
    *node = rr_node_create(in->doc, kind, &start->place);
    (*node)->text = start->place.text;
    RR_CHECK(rr_document_check_size(in->doc, *node));
    if (kind == RR_LIST) RR_CHECK(read_list(in, depth, *node));
    if (kind == RR_MAP) RR_CHECK(read_map(in, depth, *node));
    if (!start->anchor) return RR_OK;
    if (in->anchor_count == MOST_ANCHORS)
        return RR_REFUSE(in->doc, *node, "a file may have at most %d anchors", MOST_ANCHORS);
    in->anchors[in->anchor_count].name = start->anchor;
    in->anchors[in->anchor_count++].node = *node;
    return RR_OK;
}

static rr_status read_stream(reader *in, rr_node **root) {
    const rr_node top = place_at(in, 0);
    *root = rr_node_create(in->doc, RR_SCALAR, &top);
    for (;;) {
        event next;
        RR_CHECK(next_event(in, &next));
        if (next.type == YAML_STREAM_END_EVENT) return RR_OK;
        if (next.type != YAML_DOCUMENT_START_EVENT) continue;
        RR_CHECK(next_event(in, &next));
        if (next.type == YAML_SCALAR_EVENT && !*next.place.text) continue;
        if ((*root)->kind != RR_SCALAR || *(*root)->text)
            return RR_REFUSE(in->doc, &next.place, "a second document starts here; keep one");
        RR_CHECK(read_node(in, &next, 0, root));
    }
}

/* YAML forbids what typing and pasting bring: tabs to indent, no-break spaces, a code fence. */
static char *tidy(const char *text, size_t tab_width) {
    size_t size = 1, column = 0;
    for (const char *c = text; *c; c++) size += *c == '\t' ? tab_width : 1;
    char *tidied = RR_NEW(char, size), *out = tidied;
    for (const char *c = text; *c; c++) {
        const bool no_break = !strncmp(c, "\u00A0", 2), fence = !column && !strncmp(c, "```", 3);
        const size_t count = *c == '\t' ? tab_width - column % tab_width : 1;
        memset(out, *c == '\t' || no_break ? ' ' : fence ? '#' : *c, count);
        out += count;
        column = *c == '\n' || *c == '\r' ? 0 : column + count;
        c += no_break;
    }
    return tidied;
}

rr_status rr_document_parse(rr_document *doc, const char *source, bool numbered, const char *text,
                            rr_node **root) {
    if (strlen(text) > RR_MOST_TEXT)
        return RR_FAIL(doc->err, RR_BAD_INPUT, "%s: a sweep file may have at most %d MB", source,
                       RR_MOST_TEXT >> 20);
    rr_status status;
    /* The editor's tab width is the one at which the entries line up. */
    size_t width = 2;
    do {
        char *tidied = tidy(text, width);
        reader in = {.doc = doc, .text = tidied, .source = source, .numbered = numbered};
        if (!yaml_parser_initialize(&in.parser)) rr_out_of_memory(sizeof in);
        yaml_parser_set_input_string(&in.parser, (const yaml_char_t *)tidied, strlen(tidied));
        status = read_stream(&in, root);
        yaml_parser_delete(&in.parser);
        free(tidied);
    } while (status != RR_OK && strchr(text, '\t') && (width *= 2) <= 8);
    return status;
}
