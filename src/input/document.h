/* YAML as a tree that remembers its lines. Everything here is Local; the arena owns every node. */
#ifndef RR_INPUT_DOCUMENT_H
#define RR_INPUT_DOCUMENT_H

#include "base/status.h"
#include "input/arena.h"

enum { RR_MOST_TEXT = 1 << 22, RR_MOST_NESTING = 24, RR_MOST_NODES = 1000000 };

/* Checking against the keys turns a list of alternatives into an axis. */
typedef enum { RR_SCALAR, RR_LIST, RR_MAP, RR_AXIS } rr_node_kind;

typedef struct rr_node {
    rr_node_kind kind;
    const char *name; /* Its key, if its parent is a map. */
    const char *text; /* Of a scalar. */
    struct rr_node *first, *last, *next;
    const char *source; /* The file's name, or the override. */
    int line;           /* From 1; 0 in an override or a default. */

    /* Set when the tree is checked against the keys. */
    const struct rr_key *key;
    double number; /* A scalar's value, or the index of its word. */
    bool is_word, is_default;
    bool overrides;         /* It comes from --set. */
    const void *items;      /* A list's content, as the array that rr_problem points to. */
    struct rr_node *chosen; /* The alternative of an axis at the current grid point. */
} rr_node;

typedef struct {
    rr_arena *arena;
    size_t nodes; /* Made so far. Aliases, ranges and inheritance all multiply them. */
    rr_error *err;
} rr_document;

#define RR_EACH(child, parent)                                                                     \
    for (rr_node * (child) = (parent)->first; (child); (child) = (child)->next)

/* An empty text gives an empty scalar. Aliases and merge keys are resolved. */
rr_status rr_document_parse(rr_document *doc, const char *source, bool numbered, const char *text,
                            rr_node **root);

/* With the name and place of `like`. */
rr_node *rr_node_create(rr_document *doc, rr_node_kind kind, const rr_node *like);
rr_node *rr_node_copy(rr_document *doc, const rr_node *node);
/* Refuses a document that has grown past RR_MOST_NODES. */
rr_status rr_document_check_size(rr_document *doc, const rr_node *where);
void rr_node_append(rr_node *parent, rr_node *child);
/* Leaves the parent without children, and returns the first of them. */
rr_node *rr_node_detach(rr_node *parent);
/* Gives a node another's content, keeping its name and its place among its siblings. */
void rr_node_replace(rr_node *node, const rr_node *content);
/* Whatever the letter case; nullptr if there is none. */
rr_node *rr_node_find(const rr_node *map, const char *name);
size_t rr_node_count(const rr_node *node);

/* "file:line". */
char *rr_node_place(rr_document *doc, const rr_node *node);
/* Sets the message, after the node's place, and yields RR_BAD_INPUT. */
#define RR_REFUSE(doc, node, ...)                                                                  \
    (rr_error_set((doc)->err, __VA_ARGS__),                                                        \
     RR_FAIL((doc)->err, RR_BAD_INPUT, "%s: %s", rr_node_place((doc), (node)), (doc)->err->text))

#endif
