/* Text for messages. Everything here is Local. */
#ifndef RR_BASE_TEXT_H
#define RR_BASE_TEXT_H

#include <stddef.h>

/* A growing string. {0} is empty; after the first rr_text_add the caller frees `chars`. */
typedef struct {
    char *chars;
    size_t length, capacity;
} rr_text;

[[gnu::format(printf, 2, 3)]]
void rr_text_add(rr_text *text, const char *format, ...);

/* How many edits lead from what was typed to a known name, letter case aside; INFINITY if they are
 * too many for a slip. */
double rr_misspelling(const char *typed, const char *known);
/* The known name that is fewest edits away; nullptr if none is near. */
const char *rr_nearest_name(const char *typed, const char *const *known, size_t count);

#endif
