/* The keys of a sweep file. The parser, --set, the echo and docs/sweep-file.md follow this table.
 */
#ifndef RR_INPUT_KEYS_H
#define RR_INPUT_KEYS_H

#include <stddef.h>

#include "estimate/method.h"
#include "model/problem.h"

/* The kinds of mapping. */
typedef enum {
    RR_IN_SWEEP,
    RR_IN_TARGET,
    RR_IN_LAYER,
    RR_IN_DESIGN,
    RR_IN_NOISE,
    RR_IN_NETWORK,
    RR_IN_CONSTRUCT,
    RR_IN_RANGE,
} rr_section;

typedef enum {
    RR_TYPE_WHOLE,       /* int */
    RR_TYPE_NUMBER,      /* double */
    RR_TYPE_WORD,        /* An enum. */
    RR_TYPE_FLAG,        /* bool */
    RR_TYPE_TEXT,        /* const char * */
    RR_TYPE_LIMIT,       /* rr_limit: a word or a number. */
    RR_TYPE_SECTION,     /* A mapping of further keys. */
    RR_TYPE_DEFINITIONS, /* A mapping of the user's names to formulas. */
    RR_TYPE_INTERVAL,    /* [low, high] */
    RR_TYPE_INTERVALS,   /* A list of intervals. */
    RR_TYPE_TEXTS,       /* A list of formulas. */
    RR_TYPE_LAYERS,      /* A list of mappings. */
} rr_type;

/* One point of the grid. */
typedef struct {
    rr_problem problem;
    rr_method method;
} rr_point;

typedef struct rr_key {
    rr_section section;
    const char *name;
    rr_type type;
    size_t offset;            /* In rr_point or, for a layer's key, in rr_layer_spec. */
    double low, high;         /* Of a number. */
    bool above, whole;        /* `low` itself is excluded; no fractions. */
    const char *const *words; /* Ends with nullptr. */
    rr_section opens;
    bool single;         /* It cannot be an axis. */
    const char *preset;  /* The default, as it would be typed. */
    const char *derived; /* The default in words, where other keys decide it. */
    /* Masks over the words of the section's first key, its law or family; 0 stands for all. */
    unsigned only, preset_only;
    const char *rival; /* A key that takes its place. */
    const char *help;
} rr_key;

/* Sorted by section, and within it in the order in which axes nest. */
extern const rr_key rr_keys[];
extern const size_t rr_key_count;

#define RR_EACH_KEY(key, in)                                                                       \
    for (const rr_key *(key) = rr_keys; (key) < rr_keys + rr_key_count; (key)++)                   \
        if ((key)->section == (in))

static inline bool rr_key_is_numeric(const rr_key *key) {
    return key->type == RR_TYPE_WHOLE || key->type == RR_TYPE_NUMBER || key->type == RR_TYPE_LIMIT;
}

/* Whatever the letter case, and with '-', '_' and ' ' alike. */
bool rr_same_word(const char *a, const char *b);
/* The same word, or another name for it, such as "gaussian" for "normal". */
bool rr_means(const char *typed, const char *word);
/* nullptr if there is none. */
const rr_key *rr_key_find(rr_section section, const char *name);
/* "noise." and the like; empty for the keys of the sweep, a target or a layer. */
const char *rr_key_prefix(const rr_key *key);
/* What the key takes, such as "a whole number from 1 to 16". The caller frees it. */
char *rr_key_takes(const rr_key *key);
/* The help for an unknown key: the nearest one, or else all of the section. The caller frees it. */
char *rr_key_suggest(rr_section section, const char *name);

#endif
