/* Writes out "x1^2 + ... + x7^2", "x1 * ... * x7" and "max(x1, ..., x7)". */
#include <stdlib.h>
#include <string.h>

#include "model/tokens.h"

typedef struct {
    const rr_token *items;
    long count;
} term;

/* The term that starts at token `from` and runs in `direction`, 1 or -1, up to a symbol that binds
 * no tighter than the one which joins the terms. */
static term term_at(const rr_tokens *tokens, long from, long direction, const rr_token *join) {
    const char *ends = rr_token_among(join, ",")   ? ","
                       : rr_token_among(join, "+") ? ", ? : && || < > <= >= == != + -"
                                                   : ", ? : && || < > <= >= == != + - * /";
    long at = from;
    for (long depth = 0; at >= 0 && at < (long)tokens->count; at += direction) {
        const rr_token *token = &tokens->items[at];
        depth += direction * (rr_token_among(token, "(") - rr_token_among(token, ")"));
        if (depth < 0 || (depth == 0 && rr_token_among(token, ends))) break;
    }
    if (at == from) return (term){nullptr, 0};
    return (term){tokens->items + (direction > 0 ? from : at + 1), labs(at - from)};
}

/* By how much the inputs that differ are shifted from a to b; 0 if anything else differs. */
static int shift_between(term a, term b) {
    int shift = 0;
    if (a.count != b.count) return 0;
    for (long i = 0; i < a.count; i++) {
        const rr_token *left = &a.items[i], *right = &b.items[i];
        if (left->kind != right->kind) return 0;
        if (left->kind != RR_TOKEN_INPUT && strcmp(left->text, right->text) != 0) return 0;
        if (left->first == right->first) continue;
        if (shift && shift != right->first - left->first) return 0;
        shift = right->first - left->first;
    }
    return shift;
}

/* Whether the term before `left`, linked to it by token `link`, suggests another pattern, as in
 * "x1 + x3 + ..." and "x1 - x2 + ...". */
static bool hints_otherwise(const rr_tokens *tokens, long link, term left, const rr_token *join) {
    if (link < 1) return false;
    const int step = shift_between(term_at(tokens, link - 1, -1, join), left);
    if (rr_token_among(&tokens->items[link], join->text)) return step > 1;
    return step > 0 && rr_token_among(&tokens->items[link], rr_token_among(join, "+") ? "-" : "/");
}

/* Adds the terms for the dots at `at`, each with its joining symbol after it. */
static rr_status add_terms(const rr_tokens *tokens, long at, rr_tokens *out, rr_error *err) {
    const rr_token *dots = &tokens->items[at];
    if (at < 2 || at + 2 >= (long)tokens->count || !rr_token_among(dots - 1, "+ * ,") ||
        !rr_token_among(dots + 1, dots[-1].text))
        return RR_FAIL(err, RR_BAD_INPUT, "'...' needs the same +, * or comma on both sides");
    const term left = term_at(tokens, at - 2, -1, dots - 1);
    const term right = term_at(tokens, at + 2, 1, dots - 1);
    const int shift = left.items && right.items ? shift_between(left, right) : 0;
    if (shift < 1 || hints_otherwise(tokens, at - 2 - left.count, left, dots - 1))
        return RR_FAIL(err, RR_BAD_INPUT,
                       "the terms around '...' must differ only in inputs that rise by 1 a term");
    if (out->count + (size_t)shift * (size_t)(left.count + 1) > RR_MAX_FORMULA)
        return RR_FAIL(err, RR_BAD_INPUT, "'...' stands for too many terms; write as sum(x^2)");
    for (int k = 1; k < shift; k++) {
        for (long i = 0; i < left.count; i++) {
            rr_token token = left.items[i];
            if (token.first != right.items[i].first) token.last = token.first += k;
            rr_tokens_add(out, token);
        }
        rr_tokens_add(out, dots[-1]);
    }
    return RR_OK;
}

rr_status rr_tokens_expand_dots(rr_tokens *tokens, rr_error *err) {
    rr_status status = RR_OK;
    rr_tokens out = {};
    for (size_t i = 0; i < tokens->count && status == RR_OK; i++) {
        if (rr_token_among(&tokens->items[i], "..."))
            status = add_terms(tokens, (long)i++, &out, err);
        else
            rr_tokens_add(&out, tokens->items[i]);
    }
    free(tokens->items);
    *tokens = out;
    return status;
}
