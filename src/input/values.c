#include "input/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "input/arithmetic.h"

enum { LONGEST_RANGE = 100000 };

/* With the fewest digits that read back exactly. */
static void set_number(rr_document *doc, rr_node *node, double value) {
    char *text = rr_format("%.15g", value);
    for (int digits = 16; strtod(text, nullptr) != value && digits <= 17; digits++) {
        free(text);
        text = rr_format("%.*g", digits, value);
    }
    node->number = value;
    node->text = rr_arena_keep(doc->arena, text);
}

static const char *nearest_word(const rr_node *node) {
    size_t count = 0;
    while (node->key->words && node->key->words[count]) count++;
    return rr_nearest_name(node->text, node->key->words, count);
}

/* What was likely meant. */
static const char *hint_for(rr_document *doc, const rr_node *node) {
    const rr_key *key = node->key;
    if (key == rr_key_find(RR_IN_TARGET, "family") && strpbrk(node->text, "*+^(0123456789"))
        return "; a formula is written 'formula: ...'";
    if (key == rr_key_find(RR_IN_NOISE, "sd") && strchr(node->text, 'x'))
        return "; a formula in x goes under 'noise.scale'";
    if (key->type == RR_TYPE_SECTION && isfinite(rr_arithmetic_read(node->text))) {
        if (key->opens == RR_IN_NOISE) return "; write {sd: ...}";
        if (key->opens == RR_IN_DESIGN) return "; write {low: ..., high: ...}";
    }
    if (strchr(node->text, ',')) return "; write a list as [a, b], and a number without commas";
    const char *word = nearest_word(node);
    return word ? RR_ARENA_FORMAT(doc->arena, "; did you mean '%s'?", word) : "";
}

rr_status rr_refuse_value(rr_document *doc, const rr_node *node) {
    const rr_key *key = node->key;
    const char *takes = rr_arena_keep(doc->arena, rr_key_takes(key));
    const char *found = node->kind == RR_MAP      ? "a mapping"
                        : node->kind != RR_SCALAR ? (node->first ? "a list" : "an empty list")
                        : *node->text ? RR_ARENA_FORMAT(doc->arena, "'%.60s'", node->text)
                                      : "an empty value";
    return RR_REFUSE(doc, node, "'%s%s' takes %s, not %s%s", rr_key_prefix(key), key->name, takes,
                     found, hint_for(doc, node));
}

static bool match_word(rr_node *node) {
    for (const char *const *word = node->key->words; word && *word; word++) {
        if (!rr_means(node->text, *word)) continue;
        const long index = word - node->key->words;
        node->is_word = true;
        node->number = (double)(node->key->type == RR_TYPE_FLAG ? index % 2 : index);
        node->text = node->key->words[(int)node->number];
        return true;
    }
    return false;
}

static rr_status check_number(rr_document *doc, rr_node *node) {
    const rr_key *key = node->key;
    const double value = rr_arithmetic_read(node->text);
    const bool in_range = (key->above ? value > key->low : value >= key->low) && value <= key->high;
    if (!in_range || (key->whole && value != floor(value))) return rr_refuse_value(doc, node);
    /* Many countries write a thousand as 1.000. */
    const char *point = strchr(node->text, '.');
    if (key->whole && point && !strcmp(point, ".000") && value > 0)
        return RR_REFUSE(doc, node, "'%s' could be %.0f or %.0f; write it without the point",
                         node->text, value, 1000 * value);
    set_number(doc, node, value);
    return RR_OK;
}

static rr_status check_text(rr_document *doc, rr_node *node, const rr_key *key) {
    node->key = key;
    return node->kind == RR_SCALAR && *node->text ? RR_OK : rr_refuse_value(doc, node);
}

static rr_status check_interval(rr_document *doc, rr_node *node, rr_interval *interval) {
    if (node->kind != RR_LIST || rr_node_count(node) != 2)
        return RR_REFUSE(doc, node, "an interval is written [low, high]");
    RR_EACH(end, node) {
        const double value = rr_arithmetic_read(end->text);
        if (isnan(value))
            return RR_REFUSE(doc, end, "an interval takes two numbers, not '%.60s'", end->text);
        set_number(doc, end, value);
    }
    *interval = (rr_interval){node->first->number, node->last->number};
    return RR_OK;
}

static rr_status check_intervals(rr_document *doc, rr_node *list) {
    rr_interval *interval = RR_ARENA_NEW(doc->arena, rr_interval, rr_node_count(list));
    list->items = interval;
    RR_EACH(item, list) RR_CHECK(check_interval(doc, item, interval++));
    return RR_OK;
}

static rr_status check_texts(rr_document *doc, rr_node *list) {
    const char **text = RR_ARENA_NEW(doc->arena, const char *, rr_node_count(list));
    list->items = text;
    RR_EACH(item, list) {
        RR_CHECK(check_text(doc, item, list->key));
        *text++ = item->text;
    }
    return RR_OK;
}

static rr_status check_definitions(rr_document *doc, rr_node *map) {
    rr_definition *all = RR_ARENA_NEW(doc->arena, rr_definition, rr_node_count(map)), *next = all;
    map->items = all;
    RR_EACH(entry, map) {
        RR_CHECK(check_text(doc, entry, map->key));
        for (const rr_definition *earlier = all; earlier < next; earlier++)
            if (!strcmp(earlier->name, entry->name))
                return RR_REFUSE(doc, entry, "'%s' is defined twice", entry->name);
        *next++ = (rr_definition){entry->name, entry->text};
    }
    return RR_OK;
}

rr_status rr_check_value(rr_document *doc, rr_node *node) {
    const rr_type type = node->key->type;
    if (type == RR_TYPE_TEXT) return check_text(doc, node, node->key);
    if (type == RR_TYPE_INTERVAL) {
        rr_interval *interval = RR_ARENA_NEW(doc->arena, rr_interval, 1);
        node->items = interval;
        return check_interval(doc, node, interval);
    }
    if (node->first) node->number = (double)rr_node_count(node);
    if (type == RR_TYPE_DEFINITIONS && node->kind == RR_MAP) return check_definitions(doc, node);
    if (type == RR_TYPE_INTERVALS && node->kind == RR_LIST) return check_intervals(doc, node);
    if (type == RR_TYPE_TEXTS && node->kind == RR_LIST) return check_texts(doc, node);
    if (match_word(node)) return RR_OK;
    return rr_key_is_numeric(node->key) ? check_number(doc, node) : rr_refuse_value(doc, node);
}

static double number_of(const rr_node *map, const char *name) {
    const rr_node *node = rr_node_find(map, name);
    return node ? node->number : NAN;
}

rr_status rr_expand_range(rr_document *doc, rr_node *range) {
    const double from = number_of(range, "from"), to = number_of(range, "to");
    const double step = number_of(range, "step"), count = number_of(range, "count");
    double factor = number_of(range, "factor");
    if (isnan(from) || isnan(to) || rr_node_count(range) > 3)
        return RR_REFUSE(doc, range,
                         "a range takes 'from', 'to', and one of 'factor', 'step' and "
                         "'count'");
    if (from > to) return RR_REFUSE(doc, range, "'from' is %.15g, above 'to', %.15g", from, to);
    if (isnan(step) && from <= 0)
        return RR_REFUSE(doc, range,
                         "a range that grows by a factor must start above 0; use 'step'");
    if (isnan(factor)) factor = isnan(count) || from == to ? 2 : pow(to / from, 1 / (count - 1));
    const double span = isnan(step) ? log(to / from) / log(factor) : (to - from) / step;
    if (!(span < LONGEST_RANGE))
        return RR_REFUSE(doc, range, "a range may have at most %d values", LONGEST_RANGE);

    rr_node_detach(range);
    range->kind = RR_AXIS;
    for (int i = 0; i <= (int)(span + 1e-9); i++) {
        const double exact = isnan(step) ? from * pow(factor, i) : from + i * step;
        double value = fabs(span - i) < 1e-9 ? to : exact;
        /* 0.1 + 2 * 0.1 must be the 0.3 that a list would give. */
        const double unit = pow(10, 12 - ceil(log10(isnan(step) ? value : fabs(from) + fabs(to))));
        if (range->key->whole)
            value = round(value);
        else if (i && isfinite(unit))
            value = round(value * unit) / unit;
        rr_node *item = rr_node_create(doc, RR_SCALAR, range);
        set_number(doc, item, value);
        RR_CHECK(check_number(doc, item));
        rr_node_append(range, item);
    }
    return rr_document_check_size(doc, range);
}

void rr_store_value(const rr_node *node, void *record) {
    void *field = (char *)record + node->key->offset;
    rr_problem *problem = &((rr_point *)record)->problem;
    switch (node->key->type) {
    case RR_TYPE_WHOLE:
    case RR_TYPE_WORD:
        *(int *)field = (int)node->number;
        break;
    case RR_TYPE_NUMBER:
        *(double *)field = node->number;
        break;
    case RR_TYPE_FLAG:
        *(bool *)field = node->number != 0;
        break;
    case RR_TYPE_TEXT:
        *(const char **)field = node->text;
        break;
    case RR_TYPE_LIMIT:
        *(rr_limit *)field = !node->is_word     ? (rr_limit){RR_RULE_NUMBER, node->number}
                             : node->number > 0 ? (rr_limit){RR_RULE_AUTO, 0}
                                                : (rr_limit){RR_RULE_THEORY, 0};
        break;
    case RR_TYPE_INTERVAL:
        *(rr_interval *)field = *(const rr_interval *)node->items;
        break;
    case RR_TYPE_DEFINITIONS:
        problem->target.let = node->items;
        problem->target.let_count = (int)node->number;
        break;
    case RR_TYPE_INTERVALS:
        problem->design.ranges = node->items;
        problem->design.range_count = (int)node->number;
        break;
    case RR_TYPE_TEXTS:
        ((rr_layer_spec *)record)->formulas = node->items;
        ((rr_layer_spec *)record)->formula_count = (int)node->number;
        break;
    default:
        break;
    }
}
