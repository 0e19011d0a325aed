#include "model/tokens.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "model/problem.h"

enum { MAX_NESTING = 200 };

/* What Python, R, Matlab or a copy from a paper would write, and ours. */
static const char *const spellings[][2] = {
    {"**", "^"},       {".^", "^"},       {".*", "*"},       {"./", "/"},       {"&&", "&&"},
    {"&", "&&"},       {"~=", "!="},      {"np.", " "},      {"numpy.", " "},   {"math.", " "},
    {"\u2212", "-"},   {"\u2013", "-"},   {"\u00d7", "*"},   {"\u00b7", "*"},   {"\u22c5", "*"},
    {"\u2264", "<="},  {"\u2265", ">="},  {"\u00b2", "^2 "}, {"\u00b3", "^3 "}, {"\u03c0", " pi "},
    {"\u2026", "..."}, {"\u22ef", "..."}, {"\u00a0", " "},
};

static const char *const symbols[] = {"...", "<=", ">=", "==", "!=", "&&", "||", "<", ">", "+",
                                      "-",   "*",  "/",  "^",  "(",  ")",  ",",  "?", ":"};

static const char *const advice[][2] = {
    {"=", "write the right-hand side alone, name parts under 'let', and compare with =="},
    {"|", "write abs(u) for an absolute value and || for 'or'"},
    {"%", "write mod(a, b)"},
    {"[]{}", "group with ( ), and write inputs as x3, x[3] or x[2:5]"},
    {";", "separate arguments with commas, and name parts under 'let'"},
    {"\\$", "write plain text such as sin(pi*x1), not LaTeX"},
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static char *respell(const char *text) {
    char *plain = rr_alloc(2 * strlen(text) + 1, 1), *end = plain;
    while (*text) {
        size_t i = 0;
        while (i < RR_COUNT(spellings) && !starts_with(text, spellings[i][0])) i++;
        if (starts_with(text, "...")) { /* Its last dot is not Matlab's ".*". */
            end = stpcpy(end, "...");
            text += 3;
        } else if (i < RR_COUNT(spellings)) {
            end = stpcpy(end, spellings[i][1]);
            text += strlen(spellings[i][0]);
        } else {
            *end++ = *text++;
        }
    }
    return plain;
}

void rr_tokens_add(rr_tokens *tokens, rr_token token) {
    tokens->items = rr_reserve(tokens->items, &tokens->capacity, tokens->count + 1, sizeof token);
    tokens->items[tokens->count++] = token;
}

bool rr_token_among(const rr_token *token, const char *list) {
    if (token->kind != RR_TOKEN_SYMBOL) return false;
    for (size_t length; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (strncmp(list, token->text, length) == 0 && !token->text[length]) return true;
    }
    return false;
}

static bool in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* Digits, or the letter d. Yields -1 and stays put if there is neither. */
static long read_index(const char **text, int inputs) {
    if (**text == 'd') return ++*text, inputs ? inputs : -2;
    if (!isdigit((unsigned char)**text)) return -1;
    char *end;
    const long index = strtol(*text, &end, 10);
    *text = end;
    return index;
}

/* x3, X3, x_3, x_{3}, x[3], x[,3], xd; or the vectors x, x_i, x[i], x[2:5]. Leaves *text alone if
 * it starts with some other name. */
static rr_status read_input(const char **text, int inputs, rr_token *token, rr_error *err) {
    const char *at = *text + 1;
    at += *at == '_';
    const int closer = *at == '[' ? ']' : *at == '{' ? '}' : 0;
    if (closer) at += 1 + strspn(at + 1, ":, ");
    const long first = read_index(&at, inputs);
    long last = first;
    if (first == -1) at += *at == 'i';
    const bool slice = closer && *at == ':';
    if (slice) at++, last = read_index(&at, inputs);
    if (closer ? *at++ != closer : in_name(*at)) return RR_OK;

    const int length = (int)RR_MIN(at - *text, RR_MAX_NAME - 1);
    snprintf(token->text, sizeof token->text, "%.*s", length, *text);
    if (first == -2 || last == -2) return RR_FAIL(err, RR_BAD_INPUT, "%s needs d", token->text);
    if (first == 0) return RR_FAIL(err, RR_BAD_INPUT, "%s: inputs count from 1", token->text);
    if (last < first) return RR_FAIL(err, RR_BAD_INPUT, "%s holds no input", token->text);
    if (last > (inputs ? inputs : RR_MAX_INPUTS))
        return RR_FAIL(err, RR_BAD_INPUT, "%s is past the last input: d is %s%d", token->text,
                       inputs ? "" : "at most ", inputs ? inputs : RR_MAX_INPUTS);
    token->kind = slice || first < 0 ? RR_TOKEN_VECTOR : RR_TOKEN_INPUT;
    token->first = first < 0 ? 1 : (int)first;
    token->last = first < 0 ? inputs : (int)last;
    *text = at;
    return RR_OK;
}

static rr_status take(const char **text, size_t length, rr_token *token, rr_error *err) {
    if (length >= sizeof token->text)
        return RR_FAIL(err, RR_BAD_INPUT, "'%.20s...' is longer than %d characters", *text,
                       RR_MAX_NAME - 1);
    snprintf(token->text, sizeof token->text, "%.*s", (int)length, *text);
    *text += length;
    return RR_OK;
}

static rr_status read_token(const char **text, int inputs, rr_token *token, rr_error *err) {
    const char *start = *text;
    if (*start == 'x' || *start == 'X') RR_CHECK(read_input(text, inputs, token, err));
    if (*text != start) return RR_OK;
    if (isdigit((unsigned char)start[*start == '.'])) {
        char *end;
        *token = (rr_token){.kind = RR_TOKEN_NUMBER, .value = strtod(start, &end)};
        RR_CHECK(take(text, (size_t)(end - start), token, err));
        if (isfinite(token->value) && !strpbrk(token->text, "xX")) return RR_OK;
        return RR_FAIL(err, RR_BAD_INPUT, "%s is not a finite decimal number", token->text);
    }
    size_t length = 0;
    while (in_name(start[length])) length++;
    token->kind = length ? RR_TOKEN_NAME : RR_TOKEN_SYMBOL;
    for (size_t i = 0; !length && i < RR_COUNT(symbols); i++)
        if (starts_with(start, symbols[i])) length = strlen(symbols[i]);
    if (length) return take(text, length, token, err);
    for (size_t i = 0; i < RR_COUNT(advice); i++)
        if (strchr(advice[i][0], *start))
            return RR_FAIL(err, RR_BAD_INPUT, "unexpected '%c': %s", *start, advice[i][1]);
    return RR_FAIL(err, RR_BAD_INPUT, "unexpected character at '%.*s'",
                   (int)RR_MIN(strcspn(start, " \n"), 40), start);
}

/* Refuses what muparser would misread in silence, or report obscurely. */
static rr_status check_grammar(const rr_tokens *tokens, rr_error *err) {
    bool compared[MAX_NESTING + 1] = {false};
    int depth = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        const rr_token *token = &tokens->items[i];
        const bool opens = rr_token_among(token, "(");
        if (i > 0 && (token[-1].kind != RR_TOKEN_SYMBOL || rr_token_among(token - 1, ")")) &&
            (token->kind != RR_TOKEN_SYMBOL || (opens && token[-1].kind != RR_TOKEN_NAME)))
            return RR_FAIL(err, RR_BAD_INPUT,
                           "an operator such as * is missing between '%s' and '%s'", token[-1].text,
                           token->text);
        if (opens && depth == MAX_NESTING)
            return RR_FAIL(err, RR_BAD_INPUT, "brackets nest deeper than %d", MAX_NESTING);
        if (opens) compared[++depth] = false;
        if (rr_token_among(token, ")") && --depth < 0)
            return RR_FAIL(err, RR_BAD_INPUT, "a ')' has no '('");
        if (depth == 0 && rr_token_among(token, ","))
            return RR_FAIL(err, RR_BAD_INPUT,
                           "a comma outside a function; the decimal mark is '.'");
        if (rr_token_among(token, "&& || ? : ,")) compared[depth] = false;
        if (!rr_token_among(token, "< > <= >= == !=")) continue;
        if (compared[depth])
            return RR_FAIL(err, RR_BAD_INPUT, "comparisons do not chain: write (a < b)*(b < c)");
        compared[depth] = true;
    }
    if (depth > 0) return RR_FAIL(err, RR_BAD_INPUT, "a '(' is not closed");
    return tokens->count ? RR_OK : RR_FAIL(err, RR_BAD_INPUT, "it is empty");
}

rr_status rr_tokenise(const char *text, int inputs, rr_tokens *tokens, rr_error *err) {
    if (strlen(text) > RR_MAX_FORMULA)
        return RR_FAIL(err, RR_BAD_INPUT, "it is longer than %d characters; name parts under 'let'",
                       RR_MAX_FORMULA);
    rr_status status = RR_OK;
    char *plain = respell(text);
    for (const char *at = plain; *(at += strspn(at, " \t\r\n"));) {
        rr_token token = {};
        RR_TRY(read_token(&at, inputs, &token, err));
        rr_tokens_add(tokens, token);
    }
    RR_TRY(check_grammar(tokens, err));
    RR_TRY(rr_tokens_expand_dots(tokens, err));
done:
    free(plain);
    return status;
}
