#include "model/steps.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "model/functions.h"

/* A long sum is cut into steps of about STEP_TOKENS tokens, since muparser's parsing is quadratic
 * in the length. */
enum { STEP_TOKENS = 600, MAX_TOKENS = 2000000, MAX_LET = 1000, UNSEEN = -1, OPEN = -2 };

typedef struct {
    rr_formula *formula;
    size_t capacity;
    int inputs;
    const rr_target *names;
    int let;                  /* The entry being compiled, or -1. */
    int step_of_let[MAX_LET]; /* Or UNSEEN or OPEN. */
    rr_error *err;
} compiler;

static rr_token word(rr_token_kind kind, const char *text) {
    rr_token token = {.kind = kind};
    snprintf(token.text, sizeof token.text, "%s", text);
    return token;
}

static rr_token number(const char *text, double value) {
    rr_token token = word(RR_TOKEN_NUMBER, text);
    token.value = value;
    return token;
}

static rr_token step_result(const char *text, int step) {
    rr_token token = word(RR_TOKEN_STEP, text);
    token.first = step;
    return token;
}

/* Takes the tokens over. */
static rr_token add_step(compiler *c, rr_tokens *tokens) {
    rr_formula *formula = c->formula;
    formula->steps = rr_reserve(formula->steps, &c->capacity, (size_t)formula->step_count + 1,
                                sizeof *formula->steps);
    formula->steps[formula->step_count] = (struct rr_step){.tokens = *tokens, .let = c->let};
    formula->size += (double)tokens->count;
    *tokens = (rr_tokens){};
    return step_result("(...)", formula->step_count++);
}

/* Starts the call of a function, or its next argument. */
static void add_argument(rr_tokens *call, const char *function) {
    if (!call->count) rr_tokens_add(call, word(RR_TOKEN_NAME, function));
    rr_tokens_add(call, word(RR_TOKEN_SYMBOL, call->count == 1 ? "(" : ","));
}

static bool is_index(const rr_token *token) {
    return token->kind == RR_TOKEN_NAME && strcmp(token->text, "i") == 0;
}

/* Writes out function(body) over the inputs of `vector`; returns the step that holds the result. */
static rr_token add_reduction(compiler *c, const char *function, const rr_token *body, size_t count,
                              const rr_token *vector) {
    const int length = vector->last - vector->first + 1;
    const bool mean = strcmp(function, "avg") == 0;
    rr_tokens part = {}, whole = {};
    for (int k = 0; k < length; k++) {
        add_argument(&part, mean ? "sum" : function);
        for (size_t i = 0; i < count; i++) {
            rr_token token = is_index(&body[i]) ? number("i", vector->first + k) : body[i];
            if (token.kind == RR_TOKEN_VECTOR) token.kind = RR_TOKEN_INPUT, token.first += k;
            rr_tokens_add(&part, token);
        }
        if (k < length - 1 && part.count < STEP_TOKENS) continue;
        rr_tokens_add(&part, word(RR_TOKEN_SYMBOL, ")"));
        add_argument(&whole, mean ? "sum" : function);
        rr_tokens_add(&whole, add_step(c, &part));
    }
    rr_tokens_add(&whole, word(RR_TOKEN_SYMBOL, ")"));
    if (mean) rr_tokens_add(&whole, word(RR_TOKEN_SYMBOL, "/"));
    if (mean) rr_tokens_add(&whole, number("", length));
    return add_step(c, &whole);
}

static bool reduces(const rr_token *token) {
    static const char *const names[] = {"sum", "avg", "prod", "min", "max"};
    for (size_t i = 0; i < RR_COUNT(names) && token->kind == RR_TOKEN_NAME; i++)
        if (strcmp(token->text, names[i]) == 0) return true;
    return false;
}

/* `out` ends with a closing bracket. If that ends a call such as sum(x^2), whose one argument holds
 * a vector, the call is replaced by its result. */
static rr_status close_call(compiler *c, rr_tokens *out) {
    const rr_token *vector = nullptr;
    bool single = true, ragged = false;
    size_t open = out->count - 1;
    for (int depth = 1; depth > 0;) {
        const rr_token *token = &out->items[--open];
        depth += rr_token_among(token, ")") - rr_token_among(token, "(");
        if (depth == 1 && rr_token_among(token, ",")) single = false;
        if (token->kind != RR_TOKEN_VECTOR) continue;
        ragged |= vector && vector->last - vector->first != token->last - token->first;
        vector = token;
    }
    if (!vector || !single || open == 0 || !reduces(&out->items[open - 1])) return RR_OK;
    const size_t count = out->count - open - 2;
    if (!vector->last) return RR_FAIL(c->err, RR_BAD_INPUT, "a sum over all inputs needs d");
    if (ragged) return RR_FAIL(c->err, RR_BAD_INPUT, "the runs of inputs differ in length");
    if (c->formula->size + (double)(count + 1) * (vector->last - vector->first + 1) > MAX_TOKENS)
        return RR_FAIL(c->err, RR_BAD_INPUT, "written out, it has over %d symbols", MAX_TOKENS);
    rr_token *call = &out->items[open - 1];
    *call = add_reduction(c, call->text, call + 2, count, vector);
    out->count = open;
    return RR_OK;
}

static rr_status compile(compiler *c, const char *text, rr_token *result);

static rr_status resolve_let(compiler *c, int let, rr_token *token) {
    if (c->step_of_let[let] == OPEN)
        return RR_FAIL(c->err, RR_BAD_INPUT, "'%s' is defined through itself", token->text);
    if (c->step_of_let[let] == UNSEEN) {
        const int outer = c->let;
        c->let = let;
        c->step_of_let[let] = OPEN;
        RR_CHECK(compile(c, c->names->let[let].formula, token));
        c->step_of_let[let] = token->first;
        c->let = outer;
    }
    *token = step_result(c->names->let[let].name, c->step_of_let[let]);
    return RR_OK;
}

static rr_status resolve(compiler *c, rr_token *token, bool called) {
    const char *name = token->text, *function = rr_function_name(name);
    if (called && !function)
        return RR_FAIL(c->err, RR_BAD_INPUT, "unknown function '%s' (a product needs *)", name);
    if (called) return *token = word(RR_TOKEN_NAME, function), RR_OK;
    for (int i = 0; i < c->names->let_count; i++)
        if (strcmp(c->names->let[i].name, name) == 0) return resolve_let(c, i, token);
    if (strcmp(name, "S") == 0) return compile(c, "sum(x)", token);
    if (strcasecmp(name, "pi") == 0 || strcmp(name, "_pi") == 0)
        *token = number(name, M_PI);
    else if (strcasecmp(name, "e") == 0 || strcmp(name, "_e") == 0)
        *token = number(name, M_E);
    else if (strcmp(name, "d") == 0 && c->inputs)
        *token = number(name, c->inputs);
    else if (strcmp(name, "d") == 0)
        return RR_FAIL(c->err, RR_BAD_INPUT, "it uses d, which is not given");
    else if (function)
        return RR_FAIL(c->err, RR_BAD_INPUT, "%s needs its arguments in brackets", name);
    else if (!is_index(token))
        return RR_FAIL(
            c->err, RR_BAD_INPUT,
            "unknown variable '%s'; inputs are x1, x2, ..., and other names go under 'let'", name);
    return RR_OK;
}

/* Outside a sum, x can only be the one input. */
static rr_status check_scalar(compiler *c, rr_token *token) {
    if (is_index(token))
        return RR_FAIL(c->err, RR_BAD_INPUT, "i is known only inside a sum such as sum(x/i)");
    if (token->kind != RR_TOKEN_VECTOR) return RR_OK;
    if (token->last > token->first)
        return RR_FAIL(
            c->err, RR_BAD_INPUT,
            "%s is several inputs: name one, as x1, or put it in sum, mean, prod, min or max",
            token->text);
    token->kind = RR_TOKEN_INPUT;
    return RR_OK;
}

static rr_status compile(compiler *c, const char *text, rr_token *result) {
    rr_status status;
    rr_tokens typed = {}, out = {};
    RR_TRY(rr_tokenise(text, c->inputs, &typed, c->err));
    for (size_t i = 0; i < typed.count; i++) {
        rr_token *token = &typed.items[i];
        if (token->kind == RR_TOKEN_NAME)
            RR_TRY(resolve(c, token, i + 1 < typed.count && rr_token_among(token + 1, "(")));
        rr_tokens_add(&out, *token);
        if (rr_token_among(token, ")")) RR_TRY(close_call(c, &out));
    }
    for (size_t i = 0; i < out.count; i++) RR_TRY(check_scalar(c, &out.items[i]));
    *result = add_step(c, &out);
done:
    free(typed.items);
    free(out.items);
    return status;
}

/* A name that reads as an input, or as several tokens, could never be referred to. */
static rr_status check_names(compiler *c) {
    if (c->names->let_count > MAX_LET) {
        c->let = MAX_LET;
        return RR_FAIL(c->err, RR_BAD_INPUT, "'let' may hold at most %d names", MAX_LET);
    }
    for (c->let = 0; c->let < c->names->let_count; c->let++) {
        const char *name = c->names->let[c->let].name;
        rr_tokens tokens = {};
        const bool valid = rr_tokenise(name, 1, &tokens, c->err) == RR_OK && tokens.count == 1 &&
                           tokens.items[0].kind == RR_TOKEN_NAME;
        free(tokens.items);
        if (!valid)
            return RR_FAIL(c->err, RR_BAD_INPUT,
                           "a name is made of letters, digits and _, and is not that of an input");
        c->step_of_let[c->let] = UNSEEN;
    }
    c->let = -1;
    return RR_OK;
}

rr_status rr_formula_steps(const char *text, int inputs, const rr_target *names,
                           rr_formula *formula, int *faulty_let, rr_error *err) {
    compiler c = {.formula = formula, .inputs = inputs, .names = names, .err = err};
    rr_token result;
    rr_status status = check_names(&c);
    if (status == RR_OK) status = compile(&c, text, &result);
    *faulty_let = c.let;
    return status;
}
