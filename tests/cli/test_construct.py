"""`relurate construct`, checked with h5py and numpy alone."""
import re

import h5py
import numpy as np
import pytest

FULL, VARIANT, MIXED, BLOCK = range(4)
NONE, EXACT, NUMERICAL = range(3)

COMPOSITION = """
test_points: 50
targets:
  - K: 6
    layers:
      - {d: 3, t: 2, beta: 2, formulas: [x1*x3, sin(x2)], range: [0, 1]}
      - {t: 2, beta: 3, formulas: [exp(x1 - x2)/8]}
"""
FAMILIES = """
n: 300
test_points: 50
targets:
  - family: [rough, subset, five-variable, least-favourable]
  - {family: [single-index, additive, link], d: 12}
  - {family: rough, q: 2, d: 3, t: 1, beta: [0.5, 2.5]}
"""


@pytest.fixture
def construct(relurate, tmp_path):
    def call(text, *options, name="out.h5", **how):
        (tmp_path / "sweep.yaml").write_text(text)
        done = relurate("construct", "sweep.yaml", "-o", name, *options, cwd=tmp_path, **how)
        return tmp_path / name, done
    return call


def columns(path, group="fits"):
    with h5py.File(path) as file:
        return {name: dataset[:] for name, dataset in file[group].items()}


def evaluate(path, fit, x):
    """The unclipped outputs, one row per point, by the documented meaning of the entries."""
    nets = columns(path, "networks")
    own = slice(nets["start"][fit], nets["start"][fit] + nets["count"][fit])
    layer, row, column, value = (nets[name][own] for name in ("layer", "row", "column", "value"))
    assert np.abs(value).max() <= 1
    depth, values = columns(path)["depth"][fit], x.T
    for index in range(depth):
        here = layer == index
        width = max(row[here].max(initial=0), column[layer == index + 1].max(initial=0)) + 1
        terms = value[here, None] * np.vstack([values, np.ones(len(x))])[column[here]]
        values = np.zeros((width, len(x)))
        np.add.at(values, row[here], terms)
        if index + 1 < depth:
            values = np.maximum(values, 0)
    return values.T


def points(inputs, count=400):
    return np.random.default_rng(45).random((count, inputs))


@pytest.mark.parametrize("d, beta, radius, cells, m, options, depth, nonzeros, bound", [
    (1, 2, 1, 8, 6, [], 15, 971, 0.017578125),
    (2, 1, 1, 4, 6, [], 23, 4851, 0.265625),
    (2, 2.5, 2, 4, 9, [], 31, 7662, 0.06299591251),
    (3, 4, 1, 2, 10, [], 42, 15968, 0.06259536778),
    (2, 2, 1, 8, 7, ["--variant"], 18, 9082, 0.01953125)])
def test_a_formula_meets_theorem_4_5(construct, d, beta, radius, cells, m, options, depth,
                                     nonzeros, bound):
    total = "+".join(f"x{j + 1}" for j in range(d))
    target = f"{{formula: sin(({total})/{d})/8, beta: {beta}, K: {radius}}}"
    path, _ = construct(f"targets: [{target}]", "--cells", cells, "--precision", m, *options)
    fits, x = columns(path), points(d)
    error = np.abs(evaluate(path, 0, x)[:, 0] - np.sin(x.mean(axis=1)) / 8).max()
    assert fits["depth"][0] == depth and fits["nonzeros"][0] <= nonzeros
    assert fits["sup_error_bound"][0] == pytest.approx(bound, rel=1e-9)
    assert 0.5 * fits["sup_error"][0] < error <= 1.01 * fits["sup_error"][0] <= bound
    assert fits["form"][0] == (VARIANT if options else FULL)
    assert fits["derivatives"][0] == (NUMERICAL if beta > 1 and not options else NONE)


def test_a_composition_takes_a_size_per_layer_and_predicts(construct, relurate, tmp_path):
    path, done = construct(COMPOSITION, "--cells", "8,3", "--precision", "9,10", "--variant")
    assert "M=8,3 m=9,10" in done.stdout and columns(path)["form"][0] == MIXED
    x = points(3, 50)
    np.savetxt(tmp_path / "x.csv", x, delimiter=",", header="x1,x2,x3", comments="")
    printed = relurate("predict", path, tmp_path / "x.csv", "--fit", 0).stdout.split()[1:]
    predicted = np.array(printed, float)
    np.testing.assert_allclose(predicted, evaluate(path, 0, x)[:, 0], atol=1e-9)
    error = np.abs(predicted - np.exp(x[:, 0] * x[:, 2] - np.sin(x[:, 1])) / 8).max()
    assert error <= columns(path)["sup_error"][0] < 0.01


def test_every_family_is_built_alike_on_any_number_of_ranks(construct, relurate):
    alone, _ = construct(FAMILIES, "--points", 128)
    shared, _ = construct(FAMILIES, "--points", 128, name="shared.h5", ranks=3)
    fits, configs = columns(alone), columns(alone, "configs")
    assert list(fits["status"]) == [1] * 9 and set(fits["derivatives"]) == {NONE, EXACT}
    assert (fits["sup_error"] <= fits["sup_error_bound"]).all()
    assert (fits["depth"] == configs["depth"]).all()
    assert (fits["checksum"] == columns(shared)["checksum"]).all()
    relurate("verify", shared)
    assert "nothing is left" in construct(FAMILIES, "--points", 128)[1].stderr
    construct(FAMILIES, "--points", 128, "--cells", 3, status=2)


def test_layers_of_sums_are_exact(construct):
    """Their bound is 0, so the error of the whole must vanish as the other layers are refined."""
    path, _ = construct("test_points: 50\nconstruct: {cells: [16, 256]}\n"
                        "targets: [{family: [single-index, additive], d: 3, beta: 3}]",
                        "--points", 128)
    coarse, fine = columns(path)["sup_error"].reshape(2, 2).T
    assert (fine < 1e-3 * coarse).all()


def test_the_shipped_study_lies_between_its_bounds(relurate, tmp_path):
    path = tmp_path / "approximation.h5"
    relurate("construct", relurate.root / "inputs/approximation.yaml", "-o", path,
             "--set", "n=[100, 10000]", "--set", "test_points=50", "--points", 128)
    fits = columns(path)
    assert (fits["sup_error_lower_bound"] < fits["sup_error"]).all()
    assert (fits["sup_error"] < fits["sup_error_bound"]).all()
    assert (fits["sup_error"][1::2] < fits["sup_error"][::2]).all()


def test_idle_inputs_cost_nothing(construct):
    path, _ = construct("targets: [{formula: x7*x2, d: 10, beta: 2, K: 6}]", "--cells", 4)
    fits = columns(path)
    assert fits["inputs_used"][0] == 2 and fits["nonzeros"][0] < 3e4 and fits["sup_error"][0] < 0.02


def test_without_a_radius_no_bound_is_claimed(construct):
    path, _ = construct("targets: [{formula: 100*x1^2, beta: 2}]", "--cells", 10)
    fits = columns(path)
    assert np.isnan(fits["sup_error_bound"][0]) and fits["radius"][0] >= 500
    assert np.isnan(columns(path, "configs")["upper_bound"][0])
    assert fits["sup_error"][0] == pytest.approx(0.25, abs=0.1)


def test_a_small_radius_is_refused_with_the_norm_seen(construct):
    path, done = construct("n: 100\ntargets:\n  - {formula: sin(2*pi*x1), beta: 2, K: 30}",
                           status=2)
    seen = float(re.search(r"sweep.yaml:3.*K = 30 is too small.*least ([\d.]+)", done.stderr)[1])
    assert 46 < seen <= 1 + 2 * np.pi + 4 * np.pi ** 2 and not path.exists()


@pytest.mark.parametrize("target, options, message", [
    ("{family: rough, d: 4}", ["--cells", 1000], r"e\+15 non-zeros.*GB"),
    ("{family: rough, d: 2}", ["--cells", 50, "--memory-limit", 0.01], "limit is 0.01 GB"),
    ("{formula: x1}", [], "declares no class"),
    ("{formula: x1, beta: 3, K: 2}", ["--variant"], "beta <= 2"),
    ("{formula: x1, beta: 17, K: 2}", [], "numerical derivatives"),
    ("{family: rough}", ["--cells", "4,8"], "one per layer"),
    ("{family: rough}", ["--precision", "2.5"], "whole number")])
def test_bad_requests_leave_no_file(construct, target, options, message):
    path, done = construct(f"n: 100\ntargets: [{target}]", *options, status=2)
    assert re.search(message, done.stderr) and not path.exists()


def test_blocks_are_stored_on_their_own(relurate, tmp_path):
    mult, mon, x = tmp_path / "mult.h5", tmp_path / "mon.h5", points(2)
    relurate("construct", "--block", "mult", "--precision", 6, "-o", mult)
    fits = columns(mult)
    assert (fits["depth"][0], fits["nonzeros"][0], fits["form"][0]) == (7, 93, BLOCK)
    assert np.abs(evaluate(mult, 0, x)[:, 0] - x.prod(axis=1)).max() <= 4.0 ** -7

    relurate("construct", "--block", "mon", "--precision", 8, "--inputs", 2, "--degree", 2,
             "-o", mon)
    relurate("verify", mon)
    np.savetxt(tmp_path / "x.csv", x, delimiter=",", header="x1,x2", comments="")
    printed = relurate("predict", mon, tmp_path / "x.csv").stdout.split()[1:]
    a, b = x.T
    np.testing.assert_allclose(np.loadtxt(printed, delimiter=",").T, [a, b, a * a, a * b, b * b],
                               atol=4.0 ** -9)
    refused = relurate("construct", "--block", "hat", "--precision", 3, "-o", mult, status=2)
    assert "needs --inputs" in refused.stderr
