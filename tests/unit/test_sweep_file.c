#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "check.h"
#include "input/keys.h"
#include "input/sweep.h"
#include "input/table_method.h"

#define ROUGH "n: 100\ntargets: [{family: rough, d: 3}]\n"

static rr_sweep parse_with(const char *text, const char *override) {
    rr_sweep sweep;
    rr_error err;
    if (rr_sweep_parse("s.yaml", text, &override, override != nullptr, &sweep, &err) != RR_OK)
        fail_msg("%s\n%s", err.text, text);
    return sweep;
}

static uint64_t key_of(const char *text, const char *override) {
    rr_sweep sweep = parse_with(text, override), again = parse_with(sweep.settings, nullptr);
    const uint64_t key = sweep.key;
    assert_int_equal(again.key, key);
    assert_string_equal(again.settings, sweep.settings);
    rr_sweep_free(&sweep);
    rr_sweep_free(&again);
    return key;
}

static void assert_refused(const char *text, const char *override, const char *message) {
    rr_sweep sweep;
    rr_error err = {""};
    rr_status status = rr_sweep_parse("s.yaml", text, &override, override != nullptr, &sweep, &err);
    if (status == RR_OK) status = rr_sweep_check_sampling(&sweep, &err);
    rr_sweep_free(&sweep);
    if (status != RR_BAD_INPUT || !strstr(err.text, message))
        fail_msg("expected \"%s\", got \"%s\"", message, err.text);
}

static void expands_the_grid(void **) {
    rr_sweep sweep = parse_with("n: [1e3, {from: 256, to: 2^10}, 256]\n"
                                "targets:\n"
                                "  - {family: rough, d: [1, 5], t: [1, 2], beta: [1, 1.0]}\n"
                                "estimator: [sparse, linear]\n"
                                "network: {sparsity: [theory, 50]}\n",
                                nullptr);
    const double sizes[] = {256, 512, 1000, 1024};
    assert_int_equal(sweep.size_count, 4);
    assert_memory_equal(sweep.sizes, sizes, sizeof sizes);
    assert_int_equal(sweep.curve_count, 3 * 3);
    assert_int_equal(sweep.skipped, 2);
    assert_int_equal(sweep.test_points, 8192);
    assert_string_equal(sweep.curves[1].label,
                        "rough d=1 t=1 estimator=sparse network.sparsity=50");
    assert_string_equal(sweep.curves[8].label, "rough d=5 t=2 estimator=linear");
    assert_int_equal(sweep.curves[1].method.sparsity.rule, RR_RULE_NUMBER);
    assert_near(sweep.curves[1].method.sparsity.number, 50, 0);
    assert_int_equal(sweep.axis_count, 5);
    assert_string_equal(sweep.axis_names[4], "network.sparsity");
    assert_string_equal(sweep.curves[8].axis_values[4], "");
    rr_sweep_free(&sweep);
}

static void reaches_layers_and_lists(void **) {
    rr_sweep sweep = parse_with("n: 10\n"
                                "targets:\n"
                                "- family: rough\n"
                                "  layers: [{d: 5, t: 3, beta: 2}, {d: 3, beta: [0.5, 1/3]}]\n"
                                "- {formula: u*x2, let: {u: x1}, noise: {sd: 7},\n"
                                "   design: {ranges: [[0, 40pi], [-1, 1]]}}\n"
                                "design: {low: 0, high: 2}\n"
                                "noise: [{law: t, df: 5}, laplace]\n",
                                nullptr);
    assert_int_equal(sweep.curve_count, 6);
    assert_string_equal(sweep.curves[1].label, "rough layers.1.beta=0.5 noise.law=laplace");
    assert_near(sweep.curves[2].problem.target.layers[1].beta, 1.0 / 3, 0);
    assert_near(sweep.curves[2].problem.design.high, 2, 0);
    const rr_problem *own = &sweep.curves[4].problem;
    assert_int_equal(own->noise.law, RR_NOISE_T);
    assert_near(own->noise.df, 5, 0);
    assert_near(own->noise.sd, 7, 0);
    assert_int_equal(own->design.range_count, 2);
    assert_near(own->design.ranges[0].high, 40 * M_PI, 0);
    assert_string_equal(own->target.let[0].formula, "x1");
    assert_int_equal(key_of(sweep.text, nullptr), sweep.key);
    rr_sweep_free(&sweep);
}

static void typing_does_not_change_the_sweep(void **) {
    const uint64_t key = key_of("n: [1024, 10000]\ntargets: [{family: rough, d: 3}]\n"
                                "noise: {sd: [0.1, 0.2, 0.3]}\ntest_points: 50\n",
                                nullptr);
    const char *same[] = {
        "\xEF\xBB\xBF# A study\r\n---\r\nTest-Points: '50'\r\nN: [1e4, 2^10]\r\n\r\nTARGETS:\r\n"
        "\t- Family: ROUGH\r\n\t  D:\t\"3\"\r\nnoise.sd: [.1, .2, .3]\r\n...\r\n",
        "```yaml\ntargets:\u00A0{d: 3.0, family: rough, beta: 2}\nn: [10_000, 2**10, 1024]\nseed: "
        "1\n"
        "noise: {law: normal, sd: {from: 0.1, to: 0.3, step: 0.1}}\ntest points: [50]\n",
        "n:\n- 1024\n- 10^4\ntargets:\n\t- &a {family: rough, d:3}\n\t- <<: *a\n\t\tq: 0\n"
        "noise: [{sd: 0.1}, {sd: [0.2, 0.3]}]\ntest_points: 5e1\nnetwork:\n"};
    for (size_t i = 0; i < RR_COUNT(same); i++) assert_int_equal(key_of(same[i], nullptr), key);
}

static void overrides_act_like_the_file(void **) {
    const char *pairs[][3] = {
        {ROUGH, "seed=2", ROUGH "seed: 2"},
        {ROUGH "network: {depth: 5}", "network.effort = fast",
         ROUGH "network: {depth: 5, effort: fast}"},
        {ROUGH, "targets.d=[4, 5]", "n: 100\ntargets: {family: rough, d: [4, 5]}"},
        {"n: 1\ntargets: [rough, {name: b, formula: x1}]",
         "targets.b.formula=x1 < 0.5 ? min(x1,x2) : 0",
         "n: 1\ntargets: [rough, {formula: 'x1 < 0.5 ? min(x1,x2) : 0'}]"},
        {"n: 1\ntargets: [rough, subset]", "targets[1].d=7",
         "n: 1\ntargets: [rough, {family: subset, d: 7}]"},
        {"n: 1\ntargets: {formula: x1, noise: {scale: x1}}", "noise.sd=0",
         "n: 1\ntargets: {formula: x1}\nnoise: {sd: 0}"},
        {ROUGH "noise: {law: t, df: 9}", "noise.law=normal", ROUGH},
        {ROUGH, "noise.law=Student-t", ROUGH "noise: t"},
        {ROUGH "noise: gaussian", "design.law=normal", ROUGH "design: gaussian"},
        {ROUGH, "keep_networks=none", ROUGH "keep_networks: 0"}};
    for (size_t i = 0; i < RR_COUNT(pairs); i++) {
        assert_int_equal(key_of(pairs[i][0], pairs[i][1]), key_of(pairs[i][2], nullptr));
        assert_int_not_equal(key_of(pairs[i][0], pairs[i][1]), key_of(pairs[i][0], nullptr));
    }
}

static void names_line_and_cause(void **) {
    const char *cases[][3] = {
        {ROUGH "replicats: 3", nullptr,
         "s.yaml:3: unknown key 'replicats'; did you mean 'replicates'?"},
        {ROUGH "noise: {sigma: 1}", nullptr, "unknown key 'sigma'; did you mean 'sd'?"},
        {ROUGH "network: {N: 9}", nullptr, "did you mean 'width'?"},
        {ROUGH "beta: 2", nullptr, "unknown key 'beta'; it belongs in a target"},
        {ROUGH "noise: 0.5", nullptr, "write {sd: ...}"},
        {ROUGH "noise: {sd: 1 + x1}", nullptr, "'noise.scale'"},
        {"n: 5\ntargets: [x1*x2]", nullptr, "'formula: ...'"},
        {ROUGH "effort: fast", nullptr, "did you mean 'network.effort'?"},
        {ROUGH "N: 5", nullptr, "s.yaml:3: 'n' is repeated; it is also on line 1"},
        {ROUGH "estimator:\n- sparse\n- kernal", nullptr, "s.yaml:5: 'estimator' takes"},
        {ROUGH "estimator: kernal", nullptr, "did you mean 'kernel'?"},
        {ROUGH "replicates: 2.5", nullptr, "a whole number from 1"},
        {ROUGH "replicates: 1.000", nullptr, "could be 1 or 1000"},
        {ROUGH "replicates: 1,000", nullptr, "without commas"},
        {ROUGH "replicates: [1, 2]", nullptr, "cannot be an axis"},
        {ROUGH "replicates:5\nseed: 1", nullptr, "s.yaml:3: expected 'key: value'"},
        {ROUGH "noise: {df: 4}", nullptr, "s.yaml:3: 'noise.df' means nothing to the law 'normal'"},
        {ROUGH "noise: {sd: .nan}", nullptr, "'noise.sd' takes"},
        {ROUGH "---\nn: 5", nullptr, "second document"},
        {ROUGH, "n=[]", "--set n=[]: 'n' takes"},
        {ROUGH, "n={from: 9, to: 3}", "above 'to'"},
        {ROUGH, "targets.2.d=1", "no entry '2'"},
        {ROUGH, "seed", "expected key=value"},
        {"n: 5", nullptr, "'targets' is missing"},
        {"targets: rough", nullptr, "'n' is missing"},
        {"n: 5\ntargets:\n- family: rough\n  d: 2\n  t: 3", nullptr, "s.yaml:5: "},
        {"n: 5\ntargets:\n- d: 2\n  formula: log(x1 - 2)", nullptr, "s.yaml:4: "},
        {"n: 5\ntargets: [{formula: min(x1, x2)}]", nullptr, "quote a formula"}};
    for (size_t i = 0; i < RR_COUNT(cases); i++)
        assert_refused(cases[i][0], cases[i][1], cases[i][2]);
}

static void only_sampling_limits_n(void **) {
    rr_sweep sweep = parse_with(ROUGH, "n=1e18");
    assert_near(sweep.sizes[0], 1e18, 0);
    rr_sweep_free(&sweep);
    assert_refused(ROUGH, "n=1e18", "too large to draw");
    assert_refused("n: 1e6\ntargets: {family: rough, beta: 0.5, levels: 2}", nullptr, "levels");
}

static void refuses_what_passes_a_limit(void **) {
    rr_text text = {};
    rr_text_add(&text, "a0: &a0 [1, 1, 1, 1]\n");
    for (int i = 1; i < 20; i++)
        rr_text_add(&text, "a%d: &a%d [*a%d, *a%d, *a%d, *a%d]\n", i, i, i - 1, i - 1, i - 1,
                    i - 1);
    assert_refused(text.chars, nullptr, "expands to more than");
    text.length = 0;
    for (int i = 0; i < 10000; i++) rr_text_add(&text, "[");
    assert_refused(text.chars, nullptr, "nested");
    free(text.chars);
    assert_refused(ROUGH, "n={from: 1, to: 1e9, step: 1}", "at most 100000 values");
    assert_refused(ROUGH "noise: {sd: {from: 1, to: 2, count: 999}}",
                   "targets.beta={from: 1, to: 2, count: 999}", "998001 curves");
}

static void a_table_takes_one_method(void **) {
    const char *overrides[] = {"network.sparsity=40", "seed=3", "n=5"};
    rr_method method;
    uint64_t seed;
    char *settings;
    rr_error err;
    assert_int_equal(rr_method_parse(overrides, 2, &method, &seed, &settings, &err), RR_OK);
    assert_int_equal(method.effort, RR_THOROUGH);
    assert_near(method.sparsity.number, 40, 0);
    assert_int_equal(seed, 3);
    free(settings);
    assert_int_equal(rr_method_parse(overrides, 3, &method, &seed, &settings, &err), RR_BAD_INPUT);
}

static void the_example_can_run(void **) {
    rr_sweep sweep;
    rr_error err;
    if (rr_sweep_load(RELURATE_SOURCE_DIR "/inputs/example.yaml", nullptr, 0, &sweep, &err) !=
            RR_OK ||
        rr_sweep_check_sampling(&sweep, &err) != RR_OK)
        fail_msg("%s", err.text);
    assert_int_equal(sweep.curve_count, 14);
    assert_int_equal(key_of(sweep.text, nullptr), sweep.key);
    rr_sweep_free(&sweep);
}

/* Prints the rows that the page lacks, ready to paste. */
static void the_page_lists_every_key(void **) {
    char *page;
    rr_error err;
    assert_int_equal(rr_sweep_read(RELURATE_SOURCE_DIR "/docs/sweep-file.md", &page, &err), RR_OK);
    size_t missing = 0, rows = 0;
    for (const rr_key *key = rr_keys; key < rr_keys + rr_key_count; key++) {
        char *takes = rr_key_takes(key);
        const char *preset = key->preset ? key->preset : key->derived ? key->derived : "-";
        char *row = rr_format("| `%s%s` | %s | %s | %s |\n", rr_key_prefix(key), key->name, takes,
                              preset, key->help);
        if (!strstr(page, row)) missing += fputs(row, stdout) >= 0;
        free(row);
        free(takes);
    }
    const char *reference = strstr(page, "\n## Keys");
    for (const char *at = reference; at && (at = strstr(at, "\n| `")); at++) rows++;
    free(page);
    assert_int_equal(missing, 0);
    assert_int_equal(rows, rr_key_count);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(expands_the_grid),
                                       cmocka_unit_test(reaches_layers_and_lists),
                                       cmocka_unit_test(typing_does_not_change_the_sweep),
                                       cmocka_unit_test(overrides_act_like_the_file),
                                       cmocka_unit_test(names_line_and_cause),
                                       cmocka_unit_test(only_sampling_limits_n),
                                       cmocka_unit_test(refuses_what_passes_a_limit),
                                       cmocka_unit_test(a_table_takes_one_method),
                                       cmocka_unit_test(the_example_can_run),
                                       cmocka_unit_test(the_page_lists_every_key)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
