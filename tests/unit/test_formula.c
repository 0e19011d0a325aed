/* Formulas as users type them: each works, or is refused with its cause. */
#include "problems.h"

static const double x[7] = {0.11, 0.23, 0.37, 0.41, 0.59, 0.67, 0.83};

static double value_of(const rr_problem *problem, const double *point) {
    const rr_facts facts = facts_of(problem);
    rr_model *model = rr_model_create(problem, &facts, 1, 0, 100);
    double value;
    rr_model_evaluate(model, 1, point, &value);
    rr_model_destroy(model);
    return value;
}

static void spellings_agree_with_c(void **) {
    double sum = 0, squares = 0, product = 1, weighted = 0, chain = 0;
    for (int i = 0; i < 7; i++) {
        sum += x[i], squares += x[i] * x[i], product *= x[i], weighted += x[i] / (i + 1);
        chain += i ? x[i - 1] * x[i] : 0;
    }
    const struct {
        const char *text;
        double value;
    } cases[] = {
        {"sin(pi*x1) + e^x2", sin(M_PI * x[0]) + exp(x[1])},
        {"np.sin(np.pi*X1)**2", pow(sin(M_PI * x[0]), 2)},
        {"SQRT(x_1) + x[2] + x_{3} + x[,4] + xd", sqrt(x[0]) + x[1] + x[2] + x[3] + x[6]},
        {"2\u00b7\u03c0 \u2212 x1\u00b2", 2 * M_PI - x[0] * x[0]},
        {"-x1^2 + 2^-x2 + 2^x3^2", -x[0] * x[0] + exp2(-x[1]) + exp2(x[2] * x[2])},
        {"x1.^2 .* x2 + 1e-1 + .5 + 2.*x3", x[0] * x[0] * x[1] + 0.6 + 2 * x[2]},
        {"pow(x1, 3) + erf(x2) + floor(10*x3) + ceil(x4)", pow(x[0], 3) + erf(x[1]) + 3 + 1},
        {"(x1 < 0.5) + 2*(x7 <= 0.5) + 4*(x1 < x2 & x2 < x3)", 5},
        {"ifelse(x1 > 0.5, 1, x2) + (x1 > 0.1 ? 3 : 4)", x[1] + 3},
        {"mod(-x1, 1) + relu(x1 - x2) + ln(x3)", 1 - x[0] + log(x[2])},
        {"min(x2, x1) + max(x) + mean(x)", x[0] + x[6] + sum / 7},
        {"exp(sqrt(x1^2+...+x7^2))", exp(sqrt(squares))},
        {"x1 + x2 + ... + xd", sum},
        {"1 - x1 * ... * x7", 1 - product},
        {"x1 + x3 * ... * x7", x[0] + product / x[0] / x[1]},
        {"x1*x2 + ... + x6*x7", chain},
        {"mean(x1, ..., x7)", sum / 7},
        {"sqrt(S) + prod(x) + d", sqrt(sum) + product + 7},
        {"sum(x[i]/i) + sum(x[1:6]*x[2:7])", weighted + chain},
        {"sum((x - mean(x))^2)", squares - sum * sum / 7},
    };
    for (size_t i = 0; i < RR_COUNT(cases); i++) {
        const rr_problem problem = formula_problem(cases[i].text, 7);
        assert_relative(value_of(&problem, x), cases[i].value, 1e-14);
    }
}

static void mistakes_name_their_cause(void **) {
    const char *const cases[][2] = {
        {"", "empty"},
        {"x1 +", "near 'x1+'"},
        {"x1 * / x2", "near 'x1*/'"},
        {"sin(x1", "not closed"},
        {"x1)", "has no '('"},
        {"sin(x1, x2)", "too many"},
        {"2x1", "missing between '2' and 'x1'"},
        {"(x1)(x2)", "missing between"},
        {"y = x1", "right-hand side"},
        {"1,5*x1", "decimal mark"},
        {"|x1|", "abs(u)"},
        {"0.2 < x1 < 0.5", "do not chain"},
        {"x0", "count from 1"},
        {"x8", "d is 7"},
        {"z + x1", "unknown variable 'z'"},
        {"sine(x1)", "unknown function 'sine'"},
        {"sin(x)", "several inputs"},
        {"x1/i", "inside a sum"},
        {"1e999", "finite"},
        {"x1 + x3 + ... + x7", "rise by 1"},
        {"x1 + ... + 2*x7", "rise by 1"},
        {"x1 - x2 + ... + x7", "rise by 1"},
        {"x1 - ... - x7", "both sides"},
        {"sum(x[1:2]*x)", "differ in length"},
        {"\\sin(x1)", "LaTeX"},
        {"sqrt(x1 - 0.5)", "not finite"},
        {"1/(x1 - x1)", "not finite"},
        {"log(x1 + x2 + x3 - 1e-6)", "not finite"},
    };
    for (size_t i = 0; i < RR_COUNT(cases); i++) {
        const rr_problem problem = formula_problem(cases[i][0], 7);
        refusal(&problem, 100, "formula", cases[i][1]);
    }
}

static void d_is_the_last_input_named(void **) {
    rr_problem problem = formula_problem("log(x4) + 1/x2", 0);
    assert_int_equal(facts_of(&problem).inputs, 4);
    problem.target.formula = "sin(x)";
    assert_int_equal(facts_of(&problem).inputs, 1);
    problem.target.formula = "sum(x)";
    refusal(&problem, 100, "formula", "needs d");
}

static void long_sums_are_cut_into_steps(void **) {
    enum { D = 2000 };
    double point[D], expected = 0;
    for (int i = 0; i < D; i++) point[i] = (i + 0.5) / D, expected += sin(point[i] - 0.25) / D;
    const rr_problem problem = formula_problem("mean(sin(x - 0.25))", D);
    assert_relative(value_of(&problem, point), expected, 1e-12);
}

static void let_names_parts_in_any_order(void **) {
    rr_definition let[] = {{"u", "S^2 + x1"}, {"S", "x1 + x2"}};
    rr_problem problem = formula_problem("u/S", 0);
    problem.target.let = let;
    problem.target.let_count = 2;
    assert_relative(value_of(&problem, x), (pow(x[0] + x[1], 2) + x[0]) / (x[0] + x[1]), 1e-15);
    let[1].formula = "u + 1";
    assert_int_equal(refusal(&problem, 100, "let", "through itself").item, 1);
    let[1] = (rr_definition){"x2", "1"};
    assert_int_equal(refusal(&problem, 100, "let", "not that of an input").item, 1);
}

static void a_declared_class_is_checked(void **) {
    rr_problem problem = formula_problem("3*x1*x2", 4);
    problem.target.beta = 2;
    problem.target.t = 1;
    assert_true(refusal(&problem, 100, "t", "reads 2 inputs").impossible);
    problem.target.t = 2;
    problem.target.radius = 2;
    refusal(&problem, 100, "formula", "K is too small");
    problem.target.radius = 50;
    problem.design.low = -1;
    const rr_facts facts = facts_of(&problem);
    assert_near(facts.sup, 50, 0);
    assert_near(facts.composition.radius, 200, 0);
}

static void components_are_composed(void **) {
    const char *inner[] = {"x1^2", "sin(x3)"}, *outer[] = {"sqrt(x1*x2)"};
    rr_problem problem = formula_problem(nullptr, 7);
    problem.target.layer_count = 2;
    problem.target.layers[0] = (rr_layer_spec){0, 1, 2, 2, inner, {0, 1}};
    problem.target.layers[1] = (rr_layer_spec){0, 0, 0.5, 1, outer, {0, 1}};
    assert_relative(value_of(&problem, x), x[0] * sqrt(sin(x[2])), 1e-15);
    inner[1] = "2*x3";
    const rr_fault fault = refusal(&problem, 100, "formulas", "too narrow");
    assert_true(fault.layer == 0 && fault.item == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_agree_with_c),
        cmocka_unit_test(mistakes_name_their_cause),
        cmocka_unit_test(d_is_the_last_input_named),
        cmocka_unit_test(long_sums_are_cut_into_steps),
        cmocka_unit_test(let_names_parts_in_any_order),
        cmocka_unit_test(a_declared_class_is_checked),
        cmocka_unit_test(components_are_composed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
