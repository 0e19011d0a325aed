/* Figures as people say them: "3 min 20 s", "1.4 GB". Everything here is Local. */
#ifndef RR_BASE_PHRASE_H
#define RR_BASE_PHRASE_H

#include <stddef.h>

typedef struct {
    char text[32];
} rr_phrase;

rr_phrase rr_say_seconds(double seconds);
rr_phrase rr_say_bytes(double bytes);

/* The ending of a noun that is counted. */
static inline const char *rr_plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
