"""`relurate bounds` against values that were worked out independently of it."""
import csv
import io
import math
from pathlib import Path

import pytest

REFERENCE = list(csv.DictReader(
    (Path(__file__).parent.parent / "reference" / "bounds.csv").read_text().splitlines()))
SMOOTH = "--d 1 --beta 2"
COMPOSED = "--d 5,2 --t 1,2 --beta 2,4"


def parse(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


@pytest.fixture
def bounds(relurate):
    def columns(options):
        (row,) = parse(relurate("bounds", "--csv", *options.split()))
        return {name: float(text) for name, text in row.items() if " " not in text}
    return columns


def printed(value):
    """A value known to ten significant digits."""
    return pytest.approx(value, rel=0, abs=0.51 * 10 ** (math.floor(math.log10(value)) - 9))


@pytest.mark.parametrize("expected", REFERENCE, ids=range(len(REFERENCE)))
def test_reference_values(relurate, expected):
    options = {"n": "n", "d": "d", "t": "t", "beta": "beta", "depth": "L", "width": "width",
               "sparsity": "s", "F": "F", "delta": "delta"}
    (row,) = parse(relurate("bounds", "--csv", *(
        f"--{option}={expected[name].replace(' ', ',')}" for option, name in options.items())))
    assert list(row)[:19] == [*expected, "upper_bound", "lower_bound"]
    for name, text in expected.items():
        assert list(map(float, row[name].split())) == pytest.approx(
            list(map(float, text.split())), rel=1e-12, abs=0), name
    assert 0 <= float(row["lower_bound"]) <= float(row["upper_bound"])


@pytest.mark.parametrize("options, size, error", [
    ("--d 1 --beta 2 --cells 8 --precision 6 --full", (15, 55, 971), 0.017578125),
    ("--d 1 --beta 3 --cells 8 --precision 8", (26, 60, 1397), 0.002082825638),
    ("--d 2 --beta 1 --cells 4 --precision 6 --full", (23, 155, 4851), 0.265625),
    ("--d 2 --beta 2.5 --K 2 --cells 4 --precision 9", (31, 180, 7662), 0.06299591251),
    ("--d 3 --beta 4 --cells 2 --precision 10", (42, 343, 15968), 0.06259536778),
    ("--d 1 --beta 2 --cells 8 --precision 3", (7, 27, 105), 0.015625),
    ("--d 2 --beta 2 --cells 8 --precision 7", (18, 486, 9082), 0.01953125),
    (f"{COMPOSED} --cells 8,6 --precision 8,12 --full", (72, 344, 22596), 0.04397905610),
])
def test_sizes_of_theorem_4_5(bounds, options, size, error):
    row = bounds(f"--n 1000 {options}")
    assert (row["best_depth"], row["best_width"], row["best_sparsity"]) == size
    assert row["best_sup_error"] == printed(error)


@pytest.mark.parametrize("options, expected", [
    (f"--n 10 {SMOOTH} --depth 5 --width 16 --sparsity 100 --delta 1e-3",
     {"log_covering": 3499.512221, "log_covering_sharp": 2370.075307,
      "entropy": 2370.075307 + math.log(5)}),
    (f"--n 1e12 {SMOOTH} --depth 200 --width 1e12 --sparsity 7000",
     {"log_covering": 77245823.89, "log_covering_sharp": 5353426.426}),
    (f"--n 1e6 {SMOOTH} --approximation 0.01 --entropy 1000 --lambda 0.1",
     {"oracle_sharp": 0.02922573402}),
    (f"--n 1e6 {SMOOTH} --approximation 0.004 --gap 0.006 --entropy 1000 --epsilon 0.5",
     {"oracle_printed": 2.25 * (0.01 + 0.036144 + 32e-6),
      "oracle_empirical": 1.5 * (0.01 + 0.006 + 1e-5),
      "oracle_transfer": 1.5 * (0.024015 + 0.008 + 8e-6)}),
    (f"--n 1e9 {SMOOTH} --cells 8 --precision 6 --full --lambda 0.1",
     {"upper_bound": 0.001659762234}),
    (f"--n 1e10 {COMPOSED} --cells 8,6 --precision 8,12 --full --lambda 0.1",
     {"upper_bound": 0.01762306739}),
    ("--n 10 --d 1 --beta 1 --depth 5 --width 100 --sparsity 100",
     {"approximation_floor_cells": 4925, "approximation_floor": 2.537942236e-5}),
    ("--n 10 --d 2 --beta 2 --depth 10 --width 1000 --sparsity 1000",
     {"approximation_floor_cells": 332, "approximation_floor": 2.362020115e-8}),
    ("--n 1e4 --d 2 --beta 1", {"narrow_size_order": (1e4 / math.log(1e4)) ** 0.25,
                                "narrow_risk_order": (math.log(1e4) / 1e4) ** 0.5,
                                "log_depth_order": math.log(1e4) ** 3 / 100}),
    (f"--n 1e9 {COMPOSED}", {"unstructured_exponent": 4 / 9, "unstructured_rate": 1e-4}),
])
def test_single_values(bounds, options, expected):
    row = bounds(options)
    assert {name: row[name] for name in expected} == {
        name: printed(value) for name, value in expected.items()}


@pytest.mark.parametrize("d, beta, cells, norm", [
    (1, 1, 1, 5), (1, 2, 1, 41), (2, 2, 4, 196.0625), (2, 1.5, 4, 86.50867177)])
def test_norm_of_the_bumps(bounds, d, beta, cells, norm):
    row = bounds(f"--n 10 --d {d} --beta {beta} --bump-cells {cells}")
    assert math.exp(row["lower_log_norm"]) == printed(norm)


@pytest.mark.parametrize("options, layer, cells, height, bound, best_cells, best", [
    (f"--n 1e6 {SMOOTH}", 0, 3, 0.003194888179, 5.771457386e-7, 2, 6.628661916e-7),
    ("--n 1e4 --d 1,1 --beta 1,0.5 --K 2 --sigma 0.5",
     0, 40, 0.1114556425, 3.314330958e-4, 77, 4.898636325e-4),
    (f"--n 1e9 {COMPOSED}", 0, 7, 0.0003076923077, 2.319146524e-9, 7, 2.319146524e-9),
    ("--n 1e6 --d 3,3 --t 3,2 --beta 2,1 --K 1.5",
     1, 9, 0.01546391753, 1.099910021e-5, 7, 1.257918265e-5),
])
def test_theorem_4_16(bounds, options, layer, cells, height, bound, best_cells, best):
    row = bounds(f"{options} --bump-layer {layer} --bump-cells {cells}")
    assert (row["lower_height"], row["lower_bound"]) == (printed(height), printed(bound))
    row = bounds(options)
    assert (row["lower_layer"], row["lower_cells"]) == (layer, best_cells)
    assert row["lower_bound"] == printed(best)


@pytest.mark.parametrize("options, below_4, below_1, at_1e9", [
    (f"{SMOOTH} --full --as-printed", 2e5, 1.3e6, 0.0093),
    (f"{SMOOTH} --full", 1.5e4, 1e5, 0.0015),
    (SMOOTH, 1.7e3, 1e4, 0.00014),
    ("--d 2 --beta 2 --full --as-printed", 2.3e6, 2.1e7, 0.093),
    ("--d 2 --beta 2 --full", 1.6e5, 1.5e6, 0.018),
    ("--d 2 --beta 2", 3.1e4, 3.9e5, 0.0083),
    (f"{COMPOSED} --full --as-printed", 5.4e7, 3.3e8, 0.45),
    (f"{COMPOSED} --full", 3.5e6, 2.1e7, 0.056),
])
def test_where_the_upper_bound_says_something(bounds, options, below_4, below_1, at_1e9):
    """The expected values come from another search, and have two digits."""
    for risk, n in (4, below_4), (1, below_1):
        row = bounds(f"{options} --risk {risk}")
        assert row["n"] == row["n_for_risk"] == pytest.approx(n, rel=0.05)
        assert 0.99 * risk < row["upper_bound"] <= risk
    assert bounds(f"{options} --n 1e9")["upper_bound"] == pytest.approx(at_1e9, rel=0.05)


def test_vacuous_bounds_are_marked(relurate, bounds):
    for n, vacuous in (100, 1), (1e9, 0):
        row = bounds(f"--n {n} {SMOOTH}")
        assert row["upper_bound_vacuous"] == vacuous == (row["upper_bound"] == 4)
        lines = relurate("bounds", "--n", n, *SMOOTH.split()).stdout.splitlines()
        (line,) = [line for line in lines if "best constructed class" in line]
        assert ("vacuous" in line) == vacuous


def test_each_failed_condition_is_named(bounds):
    row = bounds(f"--n 1e9 {COMPOSED}")
    needed = {limit: row[f"needed_{limit}"] for limit in ("depth", "width", "sparsity")}
    for short, bit in (None, 0), ("depth", 1), ("width", 2), ("sparsity", 4):
        limits = " ".join(f"--{name} {value - (name == short)}" for name, value in needed.items())
        assert bounds(f"--n 1e9 {COMPOSED} {limits}")["failed_conditions"] == bit


def test_the_best_class_has_the_best_bound_as_a_given_class(bounds):
    best = bounds(f"--n 1e9 {SMOOTH}")
    row = bounds("--n 1e9 {} --depth {best_depth} --width {best_width} --sparsity {best_sparsity}"
                 .format(SMOOTH, **best))
    assert row["approximation_bound"] == pytest.approx(best["best_sup_error"] ** 2, rel=1e-12)
    assert best["upper_bound"] < row["class_bound"] < 1.001 * best["upper_bound"]


def test_a_trained_network_is_bounded_by_its_excess_training_error(bounds):
    options = f"--n 1e8 {SMOOTH} --sigma 0.5"
    row = bounds(f"{options} --approximation 0.125 --train-mse 0.375")
    assert row["trained_bound"] == pytest.approx(row["class_bound"], rel=1e-12)
    row = bounds(f"{options} --approximation 0 --train-mse 0.1")
    assert row["trained_bound"] == pytest.approx(row["class_bound"], rel=1e-12)


@pytest.mark.parametrize("options", [
    "--n 1e18 --d 2000 --beta 0.01 --depth 1e4 --width 1e18 --sparsity 1e18",
    "--n 1e18 --d 9,9,9 --beta 300,0.001,300 --K 1e20 --sigma 1e-9",
    "--n 1 --d 1 --beta 1 --sigma 0 --depth 1 --width 1 --sparsity 1 --delta 5",
    "--n 10 --d 1 --beta 1 --sigma 0 --delta 1e-307 --approximation 0",
])
def test_nothing_overflows(bounds, options):
    row = bounds(options)
    assert not any(map(math.isinf, row.values()))
    assert 0 <= row["lower_bound"] <= row["upper_bound"]
    assert row["lower_bound"] <= row["class_bound"]


@pytest.mark.parametrize("options, cause", [
    ("", "--n is missing"),
    ("--n 10 --d 2", "--beta is missing"),
    (f"--n 0 {SMOOTH}", "--n must be from 1"),
    (f"--n 10.5 {SMOOTH}", "whole numbers"),
    ("--n 10 --d 2 --t 3 --beta 1", "t = 3 above d = 2"),
    ("--n 10 --d 5,2 --t 1 --beta 2,4", "--t has 1 value but --d has 2"),
    ("--n 10 --d 2, --beta 1", "separated by commas"),
    ("--n 10 --d 2 --beta nan", "--beta must be from"),
    (f"--n 10 --d {','.join('1' * 17)} --beta 1", "at most 16"),
    (f"--n 10 {SMOOTH} --cells 4", "go together"),
    (f"--n 10 {SMOOTH} --lambda 0.5", "below 1/(2 sigma^2)"),
    (f"--n 10 {SMOOTH} --bump-cells 2 --bump-layer 1", "last layer is 0"),
    ("sweep.yaml --K 2", "--K is for one class"),
])
def test_bad_options_name_their_cause(relurate, options, cause):
    done = relurate("bounds", *options.split(), status=2)
    assert cause in done.stderr and not done.stdout


CLASSED = "{formula: x1/2, d: 1, beta: 2, K: 1}"


@pytest.fixture
def sweep(relurate, tmp_path):
    def run(text, *options):
        (tmp_path / "sweep.yaml").write_text(text)
        return relurate("bounds", tmp_path / "sweep.yaml", *options)
    return run


def test_a_sweep_agrees_with_the_options(relurate, sweep):
    rows = parse(sweep(f"n: [1e3, 1e9]\ntargets: [{CLASSED}]\n", "--csv", "--set", "noise.sd=2"))
    alone = parse(relurate("bounds", "--csv", "--n", "1e3,1e9", "--sigma", 2, *SMOOTH.split()))
    assert len(rows) == 2
    assert [{name: row[name] for name in alone[0]} for row in rows] == alone


@pytest.mark.parametrize("target, settings, missing, reason", [
    ("{family: rough, d: 2}", "", "", "minimax"),
    ("{formula: x1}", "", "rate upper_bound class_bound lower_bound", "no class declared"),
    ("{formula: x1, beta: 2}", "", "upper_bound class_bound lower_bound", "with its K"),
    (CLASSED, "noise: {law: t}", "upper_bound class_bound lower_bound", "normal noise"),
    (CLASSED, "estimator: knn", "log_covering upper_bound class_bound", "not a network"),
    (CLASSED, "network: {clip: 0.1}", "upper_bound class_bound", "clip of at least 1"),
    (CLASSED, "network: {clip: auto}", "upper_bound class_bound", "fixed clip"),
    (CLASSED, "design: {law: gaussian}", "upper_bound class_bound lower_bound", "in a box"),
])
def test_failed_assumptions_leave_gaps_and_say_why(sweep, target, settings, missing, reason):
    text = f"n: 1000\ntargets: [{target}]\n{settings}\n"
    (row,) = parse(sweep(text, "--csv"))
    names = "rate", "log_covering", "upper_bound", "class_bound", "lower_bound"
    assert [name for name in names if math.isnan(float(row[name]))] == missing.split()
    assert reason in sweep(text).stdout


def test_a_very_smooth_layer_leaves_the_lower_bound_to_the_others(bounds):
    rows = [bounds(f"--n 1e4 --d 20000,1 --beta {beta},2 --K 2") for beta in (128, 129, 40001)]
    assert [row["lower_layer"] for row in rows] == [1, 1, 1]
    assert rows[0]["lower_bound"] == rows[1]["lower_bound"] == rows[2]["lower_bound"] > 0


def test_a_label_stays_text(sweep):
    (row,) = parse(sweep("n: 10\ntargets: [{name: '=1,\"2\"', formula: x1}]\n", "--csv"))
    assert row["label"] == "'=1,\"2\""
