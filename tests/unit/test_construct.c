#include "check.h"
#include "construct/construct.h"
#include "construct/taylor.h"
#include "plain_network.h"

enum { MOST_INPUTS = 5, POINTS = 256 };
constexpr double MEMORY = 1e9;

static rr_stream stream;

/* height sin(phase + frequency . x): its derivatives and a radius have closed forms. */
typedef struct {
    int inputs, reads[MOST_INPUTS];
    double height, phase, frequency[MOST_INPUTS];
} wave;

static double wave_at(const wave *w, const double *x, const int *order) {
    double angle = w->phase, factor = w->height;
    for (int j = 0; j < w->inputs; j++) {
        angle += w->frequency[j] * x[j] + (order ? order[j] * M_PI_2 : 0);
        if (order) factor *= pow(w->frequency[j], order[j]);
    }
    return factor * sin(angle);
}

/* Scaled so that its Hoelder norm is at most `radius`. */
static wave random_wave(int layer_inputs, int inputs, double beta, double radius) {
    wave w = {.inputs = inputs, .phase = 7 * rr_random_uniform(&stream)};
    const int first = between(&stream, 0, layer_inputs - 1), top = rr_taylor_order(beta);
    double slope = 0, norm = 0;
    for (int j = 0; j < inputs; j++) {
        w.reads[j] = (first + j) % layer_inputs;
        slope += w.frequency[j] = 3 * rr_random_uniform(&stream);
    }
    rr_monomials terms = rr_monomials_create(RR_MAX(inputs, 1), top);
    for (int i = 0; i < terms.count; i++) {
        double size = 1;
        for (int j = 0; j < inputs; j++)
            size *= pow(w.frequency[j], rr_monomial_power(&terms, i)[j]);
        norm += size * (1 + (terms.degree[i] == top ? 2 * pow(slope / 2, beta - top) : 0));
    }
    rr_monomials_free(&terms);
    w.height = radius / norm;
    return w;
}

typedef struct {
    rr_function function;
    wave waves[3][MOST_INPUTS];
} composition;

static int waves_read(void *context, int layer, int component, const int **inputs) {
    const wave *w = &((composition *)context)->waves[layer][component];
    *inputs = w->reads;
    return w->inputs;
}

static double waves_component(void *context, int layer, int component, const double *x,
                              const int *order) {
    return wave_at(&((composition *)context)->waves[layer][component], x, order);
}

static void waves_evaluate(void *context, size_t count, const double *x, double *values) {
    const composition *c = context;
    for (size_t point = 0; point < count; point++) {
        double in[MOST_INPUTS] = {}, out[MOST_INPUTS] = {}, own[MOST_INPUTS] = {};
        memcpy(in, x + point * c->function.shape.d[0], c->function.shape.d[0] * sizeof *x);
        for (int i = 0; i < c->function.shape.layers; i++) {
            for (int j = 0; j < rr_function_components(&c->function, i); j++) {
                /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): at most 3 layers. */
                const wave *w = &c->waves[i][j];
                for (int k = 0; k < w->inputs; k++) own[k] = in[w->reads[k]];
                out[j] = wave_at(w, own, nullptr);
            }
            memcpy(in, out, sizeof in);
        }
        values[point] = in[0];
    }
}

/* With `thin`, some components read fewer inputs than they may, or none. */
static void draw(composition *c, rr_composition shape, bool exact, bool thin) {
    c->function = (rr_function){.shape = shape,
                                .sup = INFINITY,
                                .context = c,
                                .reads = waves_read,
                                .component = waves_component,
                                .evaluate = waves_evaluate};
    for (int i = 0; i < shape.layers; i++) {
        const rr_interval domain = {i ? -shape.radius : 0, i ? shape.radius : 1};
        c->function.layer[i] = (rr_function_layer){domain, shape.radius, exact, false};
        for (int j = 0; j < rr_function_components(&c->function, i); j++)
            c->waves[i][j] =
                random_wave(shape.d[i], thin ? between(&stream, 0, shape.t[i]) : shape.t[i],
                            shape.beta[i], shape.radius);
    }
}

/* Builds the network and checks all that the theorems state, on a plain evaluation too. */
static rr_blueprint check(rr_function *function, const rr_recipe *recipe) {
    rr_blueprint blueprint;
    rr_construction built;
    rr_error err;
    if (rr_construct_plan(function, recipe, MEMORY, &blueprint, &err)) fail_msg("%s", err.text);
    if (rr_construct(function, &blueprint, POINTS, &built, &err)) fail_msg("%s", err.text);
    assert_in_class(&built.network, blueprint.size);
    assert_true(built.network.count <= blueprint.entries &&
                blueprint.entries <= blueprint.size.nonzeros);
    const double bound = blueprint.size.error + blueprint.rounding;
    assert_true(built.sup_error <= bound);
    for (int point = 0; point < 4; point++) {
        double x[MOST_INPUTS], truth;
        random_point(&stream, function->shape.d[0], x);
        function->evaluate(function->context, 1, x, &truth);
        assert_near(plain_value(&built.network, x), truth,
                    fmin(bound, 1.5 * built.sup_error + 1e-9));
    }
    if (function->shape.layers == 1) /* Lemma 4.7. */
        assert_true(built.blend_error <= 1e-13 + rr_blend_error(function->shape.beta[0],
                                                                function->shape.radius,
                                                                recipe->cells[0]));
    rr_network_free(&built.network);
    return blueprint;
}

static double random_beta(void) {
    static const double betas[] = {0.3, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5.5};
    return betas[rr_random_below(&stream, RR_COUNT(betas))];
}

static void theorem_4_5_holds_over_random_classes(void **) {
    for (int trial = 0; trial < 60; trial++) {
        const int d = 1 + trial % 4;
        const double beta = random_beta(), radius = exp2(between(&stream, -4, 8));
        const int cells = between(&stream, 1, 2 + 24 / (d * d)), m = between(&stream, 1, 14);
        composition c;
        draw(&c, (rr_composition){1, {d}, {d}, {beta}, radius}, trial % 3, false);
        check(&c.function,
              &(rr_recipe){.cells = {cells}, .precision = {m}, .variant = trial % 5 < 2});
    }
}

static void lemma_4_17_holds_over_random_compositions(void **) {
    int informative = 0;
    for (int trial = 0; trial < 30; trial++) {
        rr_composition shape = {.layers = 2 + trial / 15, .radius = 1 + rr_random_uniform(&stream)};
        rr_recipe recipe = {.variant = trial % 2};
        for (int i = 0; i < shape.layers; i++) {
            shape.d[i] = between(&stream, 1, 3);
            shape.t[i] = between(&stream, 1, RR_MIN(shape.d[i], 2));
            shape.beta[i] = random_beta();
            recipe.cells[i] = shape.t[i] == 1 ? between(&stream, 20, 80) : between(&stream, 6, 10);
            recipe.precision[i] = between(&stream, 10, 14);
        }
        composition c;
        draw(&c, shape, trial % 3, trial % 4 == 0);
        informative += check(&c.function, &recipe).size.error < shape.radius / 2;
    }
    assert_true(informative >= 10);
}

static void the_worked_composition_has_its_stated_size(void **) {
    const rr_composition shape = {2, {5, 2}, {1, 2}, {2, 4}, 1};
    composition c;
    draw(&c, shape, true, false);
    const rr_size size =
        check(&c.function, &(rr_recipe){.cells = {8, 6}, .precision = {8, 12}}).size;
    assert_near(size.depth, 72, 0);
    assert_near(size.nonzeros, 22596, 0);
    assert_relative(size.error, 0.04397905610, 1e-9);
}

static void numerical_derivatives_match_exact_ones_up_to_the_boundary(void **) {
    for (int degree = 1; degree <= 5; degree++) {
        composition c;
        draw(&c, (rr_composition){1, {3}, {3}, {degree + 1}, 1}, true, false);
        c.waves[0][0].height = 1;
        rr_function values = c.function;
        values.layer[0].exact = false;
        const rr_stencil stencil = rr_stencil_for(degree, 2, 4);
        rr_taylor exact = rr_taylor_create(&c.function, 0, 0, degree, stencil),
                  numerical = rr_taylor_create(&values, 0, 0, degree, stencil);
        rr_error err;
        assert_int_equal(rr_taylor_at(&exact, (double[]){0, 0.4, 1}, &err), RR_OK);
        assert_int_equal(rr_taylor_at(&numerical, (double[]){0, 0.4, 1}, &err), RR_OK);
        for (int i = 0; i < exact.count; i++)
            assert_near(numerical.coefficients[i], exact.coefficients[i],
                        pow(10, 1.75 * exact.terms.degree[i] - 11));
        rr_taylor_free(&exact);
        rr_taylor_free(&numerical);
    }
}

/* x^power has exactly that smoothness, at the edge of the domain, and is NaN beyond it. */
static double power_of(void *power, const double *x) {
    return x[0] < 0 || x[0] > 1 ? NAN : pow(x[0], *(double *)power);
}

static double norm_of_power(double power) {
    double norm = 1, factor = 1;
    for (int order = 1; order < power; order++) norm += factor *= power - order + 1;
    return norm + factor;
}

static rr_status plan_power(double power, double beta, double radius, rr_error *err) {
    rr_callback callback = {1, power_of, &power};
    rr_function function = rr_function_of_callback(&callback, beta, radius);
    rr_blueprint blueprint;
    return rr_construct_plan(&function, &(rr_recipe){.cells = {4}}, MEMORY, &blueprint, err);
}

static void the_exact_norm_is_accepted_and_a_smaller_one_refused(void **) {
    static const double powers[] = {0.3, 1, 1.1, 1.5, 2, 2.5, 3, 4.5, 5.5};
    rr_error err;
    for (size_t i = 0; i < RR_COUNT(powers); i++) {
        double power = powers[i];
        rr_callback callback = {1, power_of, &power};
        rr_function function = rr_function_of_callback(&callback, power, norm_of_power(power));
        for (int cells = 1; cells <= 512; cells *= 8)
            check(&function, &(rr_recipe){.cells = {cells}, .precision = {24}});
        assert_int_equal(plan_power(power, power, 0.8 * norm_of_power(power), &err), RR_BAD_INPUT);
        assert_non_null(strstr(err.text, "is too small"));
    }
    assert_int_equal(plan_power(1, 7, 2, &err), RR_OK);
    assert_int_equal(plan_power(1, 7, 1.9, &err), RR_BAD_INPUT);
    assert_int_equal(plan_power(0.5, 2, 100, &err), RR_BAD_INPUT);
    assert_int_equal(plan_power(-1, 1, 100, &err), RR_BAD_INPUT);
    assert_non_null(strstr(err.text, "not finite at x1 = 0"));
}

/* Too narrow for the test of the class to see, but at a node of the grid. */
static double spike(void *, const double *x) {
    return fabs(x[0] - 1.0 / 7) < 1e-9 ? 50 : 0;
}

static void a_parameter_out_of_range_is_refused(void **) {
    rr_callback callback = {1, spike, nullptr};
    rr_function function = rr_function_of_callback(&callback, 1, 1);
    rr_blueprint blueprint;
    rr_construction built;
    rr_error err;
    assert_int_equal(
        rr_construct_plan(&function, &(rr_recipe){.cells = {7}}, MEMORY, &blueprint, &err), RR_OK);
    assert_int_equal(rr_construct(&function, &blueprint, POINTS, &built, &err), RR_BAD_INPUT);
    assert_non_null(strstr(err.text, "outside [-1,1]"));
    rr_network_free(&built.network);
}

/* Interpolating x^2 misses by 1/(4 M^2) at each midpoint, and nowhere by more. */
static void the_search_finds_a_known_supremum(void **) {
    double power = 2;
    rr_callback callback = {1, power_of, &power};
    rr_function function = rr_function_of_callback(&callback, 2, NAN);
    const rr_recipe recipe = {.cells = {300}, .variant = true};
    rr_blueprint blueprint;
    rr_construction built;
    rr_error err;
    assert_int_equal(rr_construct_plan(&function, &recipe, MEMORY, &blueprint, &err), RR_OK);
    assert_true(isnan(blueprint.size.error) && function.layer[0].radius >= 5);
    assert_int_equal(rr_construct(&function, &blueprint, 128, &built, &err), RR_OK);
    assert_relative(built.sup_error, 0.25 / 300 / 300, 1e-6);
    assert_relative(built.blend_error, 0.25 / 300 / 300, 1e-6);
    rr_network_free(&built.network);
}

int main(void) {
    stream = rr_stream_open(45, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(theorem_4_5_holds_over_random_classes),
        cmocka_unit_test(lemma_4_17_holds_over_random_compositions),
        cmocka_unit_test(the_worked_composition_has_its_stated_size),
        cmocka_unit_test(numerical_derivatives_match_exact_ones_up_to_the_boundary),
        cmocka_unit_test(the_exact_norm_is_accepted_and_a_smaller_one_refused),
        cmocka_unit_test(a_parameter_out_of_range_is_refused),
        cmocka_unit_test(the_search_finds_a_known_supremum),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
