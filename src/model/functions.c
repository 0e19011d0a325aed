#include "model/functions.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <muParserDLL.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

static double cotangent(double u) {
    return 1 / tan(u);
}

static double relu(double u) {
    return u < 0 ? 0 : u;
}

static double sigmoid(double u) {
    return 1 / (1 + exp(-u));
}

/* With the sign of b, as in R and Python. */
static double modulo(double a, double b) {
    return a - b * floor(a / b);
}

static double choose(double condition, double yes, double no) {
    return condition != 0 ? yes : no;
}

static double product(const double *factors, int count) {
    double result = 1;
    for (int i = 0; i < count; i++) result *= factors[i];
    return result;
}

/* A row without code is built into muparser. */
static const struct {
    const char *name, *aliases[2];
    muFun1_t one;
    muFun2_t two;
    muFun3_t three;
    muMultFun_t many;
} functions[] = {
    {.name = "sin"},
    {.name = "cos"},
    {.name = "tan"},
    {"cot", .one = cotangent},
    {"asin", .aliases = {"arcsin"}},
    {"acos", .aliases = {"arccos"}},
    {"atan", .aliases = {"arctan"}},
    {"atan2", .aliases = {"arctan2"}},
    {.name = "sinh"},
    {.name = "cosh"},
    {.name = "tanh"},
    {"asinh", .one = asinh},
    {"acosh", .one = acosh},
    {"atanh", .one = atanh},
    {.name = "exp"},
    {"expm1", .one = expm1},
    {"log", .aliases = {"ln"}},
    {"log1p", .one = log1p},
    {"log2", .one = log2},
    {.name = "log10"},
    {.name = "sqrt"},
    {"cbrt", .one = cbrt},
    {"pow", {"power"}, .two = pow},
    {"abs", .aliases = {"fabs"}},
    {"sign", .aliases = {"sgn"}},
    {"floor", .one = floor},
    {"ceil", {"ceiling"}, .one = ceil},
    {"round", {"rint"}, .one = rint},
    {"mod", .two = modulo},
    {"hypot", .two = hypot},
    {"erf", .one = erf},
    {"erfc", .one = erfc},
    {"gamma", .one = tgamma},
    {"pnorm", .one = gsl_cdf_ugaussian_P},
    {"dnorm", .one = gsl_ran_ugaussian_pdf},
    {"relu", .one = relu},
    {"sigmoid", {"logistic", "plogis"}, .one = sigmoid},
    {"ifelse", {"if", "where"}, .three = choose},
    {"min", .aliases = {"pmin", "minimum"}},
    {"max", .aliases = {"pmax", "maximum"}},
    {.name = "sum"},
    {"avg", .aliases = {"mean"}},
    {"prod", .many = product},
};

const char *rr_function_name(const char *typed) {
    for (size_t i = 0; i < RR_COUNT(functions); i++) {
        const char *names[] = {functions[i].name, functions[i].aliases[0], functions[i].aliases[1]};
        for (size_t k = 0; k < RR_COUNT(names) && names[k]; k++)
            if (strcasecmp(names[k], typed) == 0) return functions[i].name;
    }
    return nullptr;
}

void rr_function_define(void *parser, const char *name) {
    for (size_t i = 0; i < RR_COUNT(functions); i++) {
        if (strcmp(functions[i].name, name) != 0) continue;
        if (functions[i].one) mupDefineFun1(parser, name, functions[i].one, true);
        if (functions[i].two) mupDefineFun2(parser, name, functions[i].two, true);
        if (functions[i].three) mupDefineFun3(parser, name, functions[i].three, true);
        if (functions[i].many) mupDefineMultFun(parser, name, functions[i].many, true);
    }
}
