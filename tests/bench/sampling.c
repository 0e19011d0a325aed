/* Milliseconds that one fit at n = 1000 spends on its data: drawing the target, the sample and 8192
 * test points. Also the time to check the problem, once per curve. */
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "input/sweep.h"

enum { N = 1000, TEST_POINTS = 8192, REPLICATES = 10 };

static const char text[] =
    "n: 1000\ntargets:\n"
    "  - {family: rough, q: [0, 2], d: 5, t: [1, 2], beta: [0.5, 2]}\n"
    "  - {family: [single-index, additive, link, five-variable], d: [5, 200]}\n"
    "  - {family: least-favourable, d: 2}\n"
    "  - {name: friedman1, formula: 10*sin(pi*x1*x2) + 20*(x3-0.5)^2 + 10*x4 + 5*x5, d: [10, "
    "200],\n"
    "     design: {law: [uniform, gaussian, manifold]}, noise: {sd: 0.5, relative_to: sd}}\n"
    "  - {name: norm, formula: sqrt(sum(x^2)), d: 200}\n";

static rr_status time_curve(const rr_curve *curve, rr_error *err) {
    const size_t d = (size_t)curve->facts.inputs;
    double *x = RR_NEW(double, TEST_POINTS *(d + 2)), *y = x + TEST_POINTS * d,
           *f0 = y + TEST_POINTS;
    double spent[3] = {0}, start = rr_seconds();
    rr_facts facts;
    rr_fault fault;
    rr_status status = rr_problem_check(&curve->problem, N, &facts, &fault, err);
    const double check = rr_seconds() - start;
    for (uint64_t i = 0; i < REPLICATES && status == RR_OK; i++) {
        start = rr_seconds();
        rr_model *model = rr_model_create(&curve->problem, &facts, 1, i, N);
        spent[0] += rr_seconds() - start;
        status = rr_model_draw(model, &(rr_rows){.stride = 1, .count = N}, x, y, f0, err);
        spent[1] += rr_seconds() - start;
        const rr_rows test = {true, 0, 1, TEST_POINTS, rr_model_true_inputs(model), true};
        if (status == RR_OK) status = rr_model_draw(model, &test, x, NULL, f0, err);
        rr_model_destroy(model);
        spent[2] += rr_seconds() - start;
    }
    const double unit = 1e3 / REPLICATES;
    printf("%7.2f %7.2f %7.2f %7.2f %7.2f  %s\n", 1e3 * check, unit * spent[0],
           unit * (spent[1] - spent[0]), unit * (spent[2] - spent[1]), unit * spent[2],
           curve->label);
    free(x);
    return status;
}

int main(void) {
    rr_sweep sweep;
    rr_error err;
    rr_status status = rr_sweep_parse("benchmark", text, NULL, 0, &sweep, &err);
    puts("  check  target  sample    test per fit  (ms)");
    for (size_t i = 0; status == RR_OK && i < sweep.curve_count; i++)
        status = time_curve(&sweep.curves[i], &err);
    if (status != RR_OK) fprintf(stderr, "%s\n", err.text);
    rr_sweep_free(&sweep);
    return (int)status;
}
