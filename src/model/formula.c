#include "model/formula.h"

#include <ctype.h>
#include <math.h>
#include <muParserDLL.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "model/functions.h"
#include "model/steps.h"

/* Lists the inputs in use, and leaves each input token's place in that list in its `last`. */
static void list_inputs(rr_formula *formula) {
    int highest = 0;
    for (const struct rr_step *s = formula->steps; s < formula->steps + formula->step_count; s++)
        for (const rr_token *t = s->tokens.items; t < s->tokens.items + s->tokens.count; t++)
            if (t->kind == RR_TOKEN_INPUT) highest = RR_MAX(highest, t->first);
    int *place = RR_NEW(int, (size_t)highest + 1);
    formula->input = RR_NEW(int, (size_t)highest);
    for (struct rr_step *s = formula->steps; s < formula->steps + formula->step_count; s++)
        for (rr_token *t = s->tokens.items; t < s->tokens.items + s->tokens.count; t++) {
            if (t->kind != RR_TOKEN_INPUT) continue;
            if (!place[t->first]) formula->input[formula->reads++] = t->first - 1;
            if (!place[t->first]) place[t->first] = formula->reads;
            t->last = place[t->first] - 1;
        }
    formula->point = RR_NEW(double, (size_t)formula->reads);
    free(place);
}

/* The token as muparser reads it, after telling the parser what it means. */
static char *spell(rr_formula *formula, muParserHandle_t parser, const rr_token *token) {
    if (token->kind == RR_TOKEN_NUMBER) return rr_format("%.17g", token->value);
    if (token->kind == RR_TOKEN_NAME) rr_function_define(parser, token->text);
    if (token->kind != RR_TOKEN_INPUT && token->kind != RR_TOKEN_STEP)
        return rr_format("%s", token->text);
    const bool input = token->kind == RR_TOKEN_INPUT;
    char *name = rr_format("%s%d", input ? "x" : "part", token->first);
    mupDefineVar(parser, name,
                 input ? &formula->point[token->last] : &formula->steps[token->first].value);
    return name;
}

/* muparser's position counts in our spelling; `ends` has where each token ends in it. */
static rr_status syntax_error(const struct rr_step *step, const int *ends, rr_error *err) {
    enum { SHOWN = 6 };
    const int position = mupGetErrorPos(step->parser);
    size_t last = 0;
    while (last + 1 < step->tokens.count && ends[last] <= position) last++;
    char typed[SHOWN * RR_MAX_NAME] = "", *end = typed;
    for (size_t i = last < SHOWN ? 0 : last + 1 - SHOWN; i <= last; i++)
        end = stpcpy(end, step->tokens.items[i].text);
    const char *message = mupGetErrorMsg(step->parser), *cut = strstr(message, " at ");
    return RR_FAIL(err, RR_BAD_INPUT, "%c%.*s near '%s'", tolower((unsigned char)*message),
                   cut ? (int)(cut - message) - 1 : 200, message + 1, typed);
}

static rr_status load_step(rr_formula *formula, struct rr_step *step, rr_error *err) {
    char text[RR_MAX_FORMULA + RR_MAX_NAME], *end = stpcpy(text, "");
    int *ends = RR_NEW(int, step->tokens.count);
    rr_status status = RR_OK;
    step->parser = mupCreate(muBASETYPE_FLOAT);
    for (size_t i = 0; i < step->tokens.count; i++) {
        char *spelt = spell(formula, step->parser, &step->tokens.items[i]);
        end = stpcpy(end, spelt);
        free(spelt);
        ends[i] = (int)(end - text);
        if (ends[i] >= RR_MAX_FORMULA)
            RR_TRY(
                RR_FAIL(err, RR_BAD_INPUT, "it is too long; use sum(), or name parts under 'let'"));
    }
    formula->key = rr_key_text(formula->key, text);
    mupSetExpr(step->parser, text);
    mupEval(step->parser); /* The first evaluation parses. */
    if (mupError(step->parser)) status = syntax_error(step, ends, err);
done:
    free(ends);
    free(step->tokens.items);
    step->tokens = (rr_tokens){};
    return status;
}

rr_status rr_formula_compile(const char *text, int inputs, const rr_target *names,
                             rr_formula *formula, int *faulty_let, rr_error *err) {
    *formula = (rr_formula){};
    RR_CHECK(rr_formula_steps(text, inputs, names, formula, faulty_let, err));
    list_inputs(formula);
    for (int i = 0; i < formula->step_count; i++) {
        *faulty_let = formula->steps[i].let;
        RR_CHECK(load_step(formula, &formula->steps[i], err));
    }
    return RR_OK;
}

double rr_formula_evaluate(rr_formula *formula) {
    double value = NAN;
    for (int i = 0; i < formula->step_count; i++)
        value = formula->steps[i].value = mupEval(formula->steps[i].parser);
    return value;
}

char *rr_formula_where(const rr_formula *formula) {
    enum { SHOWN = 6 };
    char text[SHOWN * 40] = "", *end = text;
    for (int i = 0; i < RR_MIN(formula->reads, SHOWN); i++)
        end += snprintf(end, 40, "%s x%d = %.6g", i ? "," : " at", formula->input[i] + 1,
                        formula->point[i]);
    return rr_format("%s%s", text, formula->reads > SHOWN ? ", ..." : "");
}

void rr_formula_free(rr_formula *formula) {
    for (int i = 0; i < formula->step_count; i++) {
        free(formula->steps[i].tokens.items);
        if (formula->steps[i].parser) mupRelease(formula->steps[i].parser);
    }
    free(formula->steps);
    free(formula->input);
    free(formula->point);
    *formula = (rr_formula){};
}
