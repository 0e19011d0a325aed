/* Writes checked settings back as YAML. */
#include <string.h>
#include <yaml.h>

#include "base/text.h"
#include "input/settings.h"

static int collect(void *text, unsigned char *bytes, size_t size) {
    rr_text_add(text, "%.*s", (int)size, (const char *)bytes);
    return 1;
}

static int add_scalar(yaml_document_t *yaml, const char *text) {
    return yaml_document_add_scalar(yaml, nullptr, (yaml_char_t *)text, (int)strlen(text),
                                    YAML_ANY_SCALAR_STYLE);
}

/* The sweep and its targets are written as blocks, all else on one line. */
static int add_node(yaml_document_t *yaml, const rr_node *node) {
    if (node->kind == RR_SCALAR) return add_scalar(yaml, node->text);
    const bool block = !node->name || (node->key && node->key->opens == RR_IN_TARGET);
    if (node->kind != RR_MAP) {
        const int list = yaml_document_add_sequence(
            yaml, nullptr,
            block && node->kind == RR_AXIS ? YAML_BLOCK_SEQUENCE_STYLE : YAML_FLOW_SEQUENCE_STYLE);
        RR_EACH(item, node) yaml_document_append_sequence_item(yaml, list, add_node(yaml, item));
        return list;
    }
    const int map = yaml_document_add_mapping(
        yaml, nullptr, block ? YAML_BLOCK_MAPPING_STYLE : YAML_FLOW_MAPPING_STYLE);
    RR_EACH(entry, node) {
        const int name = add_scalar(yaml, entry->name);
        yaml_document_append_mapping_pair(yaml, map, name, add_node(yaml, entry));
    }
    return map;
}

char *rr_settings_echo(const rr_node *root) {
    rr_text text = {};
    yaml_document_t yaml;
    yaml_emitter_t emitter;
    if (!yaml_document_initialize(&yaml, nullptr, nullptr, nullptr, 1, 1) ||
        !yaml_emitter_initialize(&emitter))
        rr_out_of_memory(sizeof emitter);
    add_node(&yaml, root);
    yaml_emitter_set_output(&emitter, collect, &text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    if (!yaml_emitter_dump(&emitter, &yaml)) rr_out_of_memory((double)text.length);
    yaml_emitter_delete(&emitter);
    return text.chars;
}
