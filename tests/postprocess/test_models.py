"""Every form of a stored model predicts what `relurate predict` does."""
import functools
import importlib.util
import json

import numpy as np
import pandas as pd
import pytest

from relurate import Error, Model, Network, load

KINDS = ["sweep", "box", "construct", "block", "table"]
# The operators of the export, as the ONNX standard defines them.
OPERATORS = {
    "Add": np.add, "Sub": np.subtract, "Mul": np.multiply, "Max": np.maximum, "Min": np.minimum,
    "Equal": np.equal, "Where": np.where, "Clip": np.clip, "Transpose": np.transpose,
    "Gather": np.take, "Relu": lambda x: np.maximum(x, 0), "Gemm": lambda a, b, c: a @ b + c,
    "Cast": lambda x, to: x.astype({1: np.float32, 11: np.float64}[to]),
    "Concat": lambda *parts, axis: np.concatenate(parts, axis),
    "ReduceSum": lambda x, axes, keepdims: x.sum(tuple(axes), keepdims=bool(keepdims)),
}


def interpret(proto, x):
    onnx = pytest.importorskip("onnx")
    onnx.checker.check_model(proto, full_check=True)
    values = {array.name: onnx.numpy_helper.to_array(array) for array in proto.graph.initializer}
    values["x"] = x
    for node in proto.graph.node:
        values[node.output[0]] = OPERATORS[node.op_type](
            *(values[name] for name in node.input), **{a.name: a.i for a in node.attribute})
    return values["y"]


def runtime(proto, x):
    session = importlib.import_module("onnxruntime").InferenceSession(proto.SerializeToString())
    return session.run(["y"], {"x": x})[0]


# Debian has no onnxruntime. Where it is installed, it reads each graph too.
RUNNERS = [interpret, runtime] if importlib.util.find_spec("onnxruntime") else [interpret]


def through_scipy(network, x):
    for weights, bias in network.to_scipy():
        out = (weights @ x.T).T + bias
        x = np.maximum(out, 0)
    return np.clip(out, -network.clip, network.clip)


@pytest.fixture(scope="module")
def case(files):
    @functools.cache
    def make(kind):
        fit, path, expected = files.case(kind)
        return load(files[kind]).model(fit), pd.read_csv(path), expected
    return make


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_predicts_as_the_program_does(case, kind):
    model, data, expected = case(kind)
    assert np.nanstd(expected) > 0.01
    np.testing.assert_allclose(model(data), expected, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("kind", ["sweep", "construct", "block"])
def test_scipy_matrices_are_the_stored_network(case, kind):
    model, data, expected = case(kind)
    np.testing.assert_allclose(through_scipy(model.network, data.to_numpy()).squeeze(), expected,
                               atol=1e-9)
    assert len(model.network.value) == sum(weights.nnz + np.count_nonzero(bias)
                                           for weights, bias in model.network.to_scipy())


@pytest.mark.parametrize("run", RUNNERS)
@pytest.mark.parametrize("kind, dtype, tolerance", [*((kind, np.float64, 1e-9) for kind in KINDS),
                                                    ("table", np.float32, 1e-4)])
def test_onnx_predicts_as_the_program_does(case, kind, dtype, tolerance, run):
    model, data, expected = case(kind)
    complete = data.notna().all(axis=1)
    proto = model.to_onnx(dtype)
    np.testing.assert_allclose(run(proto, model.encode(data[complete]).astype(dtype)).squeeze(),
                               expected[complete], rtol=tolerance, atol=tolerance)
    stated = {entry.key: json.loads(entry.value) for entry in proto.metadata_props}
    assert set(stated["variables"]) == set(data)


def on_the_cube(network):
    inputs = pd.DataFrame({"variable": range(3), "level": -1, "low": -np.inf, "high": np.inf,
                           "offset": 0.0, "scale": 1.0})
    return Model(network, ["a", "b", "c"], {}, inputs)


def random_network(random):
    """Wide and narrow layers, some without a negative entry, with idle neurons and empty maps."""
    depth = int(random.integers(1, 6))
    widths = [3, *random.choice([1, 4, 300], depth - 1), int(random.integers(1, 3))]
    entries = []
    for layer in range(depth):
        low = random.choice([-1, 0])
        count = 2 * max(widths[layer:layer + 2]) * (random.random() > 0.05)
        places = zip(random.integers(0, widths[layer + 1], count),
                     random.integers(-1, widths[layer], count))
        entries += [(layer, *place, random.uniform(low, 1)) for place in sorted(set(places))]
    table = np.reshape(entries, (-1, 4)).T
    return Network(3, depth, 2.0, *table[:3].astype(int), table[3])


@pytest.mark.parametrize("run", RUNNERS)
def test_the_forms_agree_on_random_networks(run):
    random = np.random.default_rng(5)
    for _ in range(60):
        network, x = random_network(random), random.uniform(-1, 1, (7, 3))
        expected = through_scipy(network, x)
        np.testing.assert_allclose(network(x), expected.squeeze(), atol=1e-12)
        np.testing.assert_allclose(run(on_the_cube(network).to_onnx(), x), expected, atol=1e-12)


@pytest.mark.parametrize("run", RUNNERS)
@pytest.mark.parametrize("variables, read", [(3, 3), (200, 5), (200, 150)])
@pytest.mark.parametrize("high", [np.inf, 0.5])
def test_onnx_maps_few_inputs_and_many(variables, read, high, run):
    random = np.random.default_rng(6)
    inputs = pd.DataFrame({"variable": range(variables), "level": -1, "low": -np.inf, "high": high,
                           "offset": random.random(variables), "scale": 2.0})
    columns = np.sort(random.choice(variables, read, replace=False))
    network = Network(variables, 1, np.inf, 0 * columns, 0 * columns, columns, random.random(read))
    x = random.random((4, variables))
    expected = 2 * (np.minimum(x, high) - inputs["offset"].to_numpy())[:, columns] @ network.value
    proto = Model(network, list(map(str, range(variables))), {}, inputs).to_onnx()
    np.testing.assert_allclose(run(proto, x)[:, 0], expected, atol=1e-12)


def test_onnx_multiplies_out_a_gain_chain():
    doubling = [(layer, row, column, 1) for layer in range(1, 5) for row in (0, 1)
                for column in (0, 1)]
    entries = np.transpose([(0, 0, 0, 1), (0, 1, 0, -1), *doubling, (5, 0, 0, -1)])
    proto = on_the_cube(Network(3, 6, np.inf, *entries[:3], entries[3] * 1.0)).to_onnx()
    assert [node.op_type for node in proto.graph.node] == ["Gemm", "Relu", "Gemm"]
    assert interpret(proto, np.array([[-0.5, 0, 0]])) == -4


def test_names_and_levels_may_be_spelt_loosely(case):
    model, data, expected = case("table")
    data = data.assign(soil=data["soil"].str.upper().fillna("?")).rename(columns={"size": " Size"})
    np.testing.assert_allclose(model(data.astype({"soil": "category"})), expected)


def test_a_construction_is_compared_with_its_own_target(files):
    results = load(files["construct"])
    test = results.sample(1, test=True)
    assert np.abs(results.model(1)(test) - test["f0"]).max() < 2 * results.fits["sup_error"][1]


def test_a_stored_risk_is_reproduced_on_the_test_points(files):
    results = load(files["box"])
    test = results.sample(1, test=True)
    assert np.mean((results.model(1)(test) - test["f0"]) ** 2) == pytest.approx(
        results.fits["risk"][1], rel=1e-9)
    pd.testing.assert_frame_equal(results.sample(1, test=True, rows=5), test.head(5))


@pytest.mark.parametrize("change, message", [
    (lambda data: data.drop(columns="size"), "no column 'size'"),
    (lambda data: data.assign(soil="silt"), "'silt' is none of the levels"),
    (lambda data: data.assign(size="1,5"), "'1,5' is not a number"),
    (lambda data: np.zeros((4, 7)), "with 3 columns"),
])
def test_unusable_data_are_named(case, change, message):
    model, data, _ = case("table")
    with pytest.raises(Error, match=message):
        model(change(data))


@pytest.mark.parametrize("kind, fit, message", [
    ("sweep", 4, "outside the class"), ("sweep", 16, "fits 0 to 15"), ("sweep", -1, "no fit -1"),
    ("sweep", None, "say which"), ("unfinished", 1, "pending"),
])
def test_a_fit_without_a_network_says_why(files, kind, fit, message):
    with pytest.raises(Error, match=message):
        load(files[kind]).model(fit)
