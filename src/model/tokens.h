/* A formula as it was typed, cut into tokens with one spelling each. */
#ifndef RR_MODEL_TOKENS_H
#define RR_MODEL_TOKENS_H

#include <stddef.h>

#include "base/status.h"

enum { RR_MAX_NAME = 64, RR_MAX_FORMULA = 19000 }; /* muparser takes 20000 characters. */

typedef enum {
    RR_TOKEN_NUMBER,
    RR_TOKEN_NAME,
    RR_TOKEN_SYMBOL,
    RR_TOKEN_INPUT,  /* x3. */
    RR_TOKEN_VECTOR, /* x or x[2:5]; `last` is 0 for x when d is not known. */
    RR_TOKEN_STEP,   /* The result of an earlier step, numbered by `first`. */
} rr_token_kind;

typedef struct {
    rr_token_kind kind;
    int first, last; /* Inputs, from 1. */
    double value;
    char text[RR_MAX_NAME];
} rr_token;

typedef struct {
    size_t count, capacity;
    rr_token *items;
} rr_tokens;

/* Fills zeroed *tokens, with every "..." written out and the brackets balanced. `inputs` is d, or
 * 0 when it is not known. Free tokens->items whatever the status. */
rr_status rr_tokenise(const char *text, int inputs, rr_tokens *tokens, rr_error *err);

void rr_tokens_add(rr_tokens *tokens, rr_token token);
/* Whether the token is one of the space-separated symbols. */
bool rr_token_among(const rr_token *token, const char *list);
/* Replaces each "..." by the terms that it stands for. */
rr_status rr_tokens_expand_dots(rr_tokens *tokens, rr_error *err);

#endif
