"""`fit` and `predict`, on text and HDF5 tables."""
import io
import re

import h5py
import numpy as np
import pandas as pd
import pytest

QUICK = ("--set", "network.effort=fast")
OFFSETS = {"oak": 0.0, "red, maple": 1.0, "yew": -1.0}


def forest(rows, seed):
    """A skewed input, a useless one, levels and an identifier. The truth is `mean`."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame({
        "tag": [f"T{i}" for i in range(rows)], "age": random.lognormal(0, 2, rows),
        "rain fall": random.uniform(-50, 50, rows), "idle": random.normal(size=rows),
        "kind": random.choice(list(OFFSETS), rows)})
    mean = np.log(table.age) + np.abs(table["rain fall"]) / 20 + table.kind.map(OFFSETS)
    return table.assign(height=mean + 0.1 * random.normal(size=rows)), mean


def predict(relurate, model, table, *options, **writing):
    text = relurate("predict", model, "-", *options, input=table.to_csv(index=False, **writing))
    return pd.read_csv(io.StringIO(text.stdout), float_precision="round_trip").prediction.to_numpy()


def fit(relurate, folder, table, *options, target="y", **running):
    table.to_csv(folder / "train.csv", index=False)
    return relurate("fit", folder / "train.csv", "--target", target, "-o", folder / "model.h5",
                    "--force", *QUICK, *options, **running)


def rmse(a, b):
    return np.sqrt(np.mean((a - b) ** 2))


def reported(done, label):
    return float(re.search(label + r" +([-+.\de]+)", done.stdout)[1])


@pytest.fixture(scope="module")
def fitted(relurate, tmp_path_factory):
    folder = tmp_path_factory.mktemp("forest")
    table, _ = forest(600, 1)
    table.loc[[3, 7], "idle"] = np.nan
    return folder / "model.h5", fit(relurate, folder, table, target="height")


def test_the_report_is_honest(relurate, fitted):
    model, done = fitted
    fresh, mean = forest(2000, 2)
    predicted = predict(relurate, model, fresh)
    assert rmse(predicted, mean) < 0.2
    assert reported(done, "held-out RMSE") == pytest.approx(rmse(predicted, fresh.height), rel=0.5)
    assert reported(done, "linear fit") > 1
    assert "598 fitted; 2 left out for missing cells" in done.stdout
    assert re.search(r"inputs used +age, rain fall, .*kind \(3 levels\)", done.stdout)
    assert "column 1 (tag) is left out" in done.stderr
    with h5py.File(model) as file:
        named = re.search("inputs used.*", done.stdout)[0].split(",")
        assert file["fits/inputs_used"][0] == len(named)


def test_h5py_alone_reproduces_predictions(relurate, fitted):
    fresh, _ = forest(200, 3)
    fresh.loc[0, "age"], fresh.loc[1, "rain fall"] = 1e12, -1e9
    with h5py.File(fitted[0]) as file:
        inputs, variables, net = ({name: data[:] for name, data in file[group].items()}
                                  for group in ("inputs", "variables", "networks"))
        columns = []
        for variable, level in zip(inputs["variable"], inputs["level"]):
            column = fresh[variables["name"][variable].decode()]
            if level >= 0:
                name = file["levels/name"][variables["level_start"][variable] + level]
                column = column == name.decode()
            columns.append(column.to_numpy(float))
        units = (np.clip(np.transpose(columns), inputs["low"], inputs["high"])
                 - inputs["offset"]) * inputs["scale"]
        assert np.abs(net["value"]).max() <= 1 and 0 <= units.min() and units.max() <= 1 + 1e-12
        for layer in range(file["fits/depth"][0]):
            below = np.c_[np.maximum(units, 0), np.ones(len(fresh))]
            units = np.zeros((len(fresh), net["row"].max() + 1))
            for k in np.flatnonzero(net["layer"] == layer):
                units[:, net["row"][k]] += net["value"][k] * below[:, net["column"][k]]
        clip = file["fits/clip"][0]
        expected = file["table/offset"][0] + file["table/scale"][0] * units[:, 0].clip(-clip, clip)
    np.testing.assert_allclose(predict(relurate, fitted[0], fresh), expected, atol=1e-9)


def test_predict_matches_by_name_and_keeps_rows(relurate, fitted):
    fresh, _ = forest(30, 4)
    expected = predict(relurate, fitted[0], fresh)
    np.testing.assert_array_equal(predict(relurate, fitted[0], fresh, header=False), expected)
    other = fresh[["kind", "idle", "rain fall", "age"]].rename(columns={"rain fall": "Rain.Fall"})
    other.loc[5, "age"] = other.loc[9, "kind"] = np.nan
    expected[[5, 9]] = np.nan
    np.testing.assert_array_equal(
        predict(relurate, fitted[0], other, sep=";", decimal=",", na_rep="?"), expected)


@pytest.mark.parametrize("text, message", [
    ("age,idle,kind\n1,2,oak\n", "no column 'rain fall'"),
    ("age,rain fall,idle,kind\n1,2,3,oak\n1,2,3,elm\n", ":3: column 4 (kind): the level 'elm'"),
    ("1,2,3\n", "no header")])
def test_predict_names_what_is_wrong(relurate, fitted, text, message):
    done = relurate("predict", fitted[0], "-", input=text, status=2)
    assert message in done.stderr and not done.stdout


@pytest.mark.parametrize("last, rows, note", [
    ("Mean,1,2,3,oak", 3, "line 4 may be a summary"), ("Total,2,4,6,", 2, "taken for a summary"),
    (",Total,4,6,", 2, "taken for a summary"), (",,,,Total", 2, "taken for a summary")])
def test_predict_keeps_a_summary_that_it_can_read(relurate, fitted, last, rows, note):
    text = f"tag,age,rain fall,idle,kind\nA,1,2,3,oak\nB,1,2,3,OAK\n{last}\n"
    done = relurate("predict", fitted[0], "-", input=text)
    lines = done.stdout.split()[1:]
    assert len(lines) == rows and lines[0] == lines[1] and note in done.stderr


def test_a_level_may_be_respelt_unless_two_are_alike(relurate, tmp_path):
    table = plane(120, 12).assign(c=["2", "10", "Oak", "oak", "elm", "0.5"] * 20)
    fit(relurate, tmp_path, table.assign(y=table.c.str.len()), "--categorical", "c", "--folds", 0)
    model, few = tmp_path / "model.h5", table[:3].assign(c=["2", "10", "elm"])
    np.testing.assert_array_equal(predict(relurate, model, few.assign(c=["2.0", "1e1", "ELM"])),
                                  predict(relurate, model, few))
    assert "'OAK'" in relurate("predict", model, "-", input="a,b,c\n1,1,OAK\n", status=2).stderr


def test_no_file_is_overwritten_unasked(relurate, fitted):
    model, data = fitted[0], fitted[0].with_name("train.csv")
    before = model.read_bytes(), data.read_bytes()
    assert "--force" in relurate("fit", data, "--target", 6, "-o", model, status=2).stderr
    relurate("fit", data, "--target", 6, "-o", data, "--force", status=2)
    assert before == (model.read_bytes(), data.read_bytes())


def plane(rows, seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.uniform(size=(rows, 3)), columns=list("abc"))
    return table.assign(y=2 * table.a + np.abs(table.b - 0.5) + 0.05 * random.normal(size=rows))


def test_hdf5_and_any_column_order_give_the_same_model(relurate, tmp_path):
    table, model = plane(200, 1), tmp_path / "model.h5"
    fit(relurate, tmp_path, table.assign(extra=table.y), "--drop", "extra,3", "--folds", 0)
    expected = predict(relurate, model, table)
    with h5py.File(tmp_path / "data.h5", "w") as file:
        file["records"] = table[["y", "b", "a"]].to_records(index=False)
        file["matrix"] = table[["a", "b", "y"]].to_numpy()
    for name, target in (("records", "y"), ("matrix", 3)):
        data = f"{tmp_path}/data.h5:/{name}"
        relurate("fit", data, "--target", target, "-o", model, "--force", *QUICK)
        found = np.loadtxt(io.StringIO(relurate("predict", model, data).stdout), skiprows=1)
        np.testing.assert_allclose(found, expected, atol=1e-12)


def test_an_unnamed_column_is_found_again(relurate, tmp_path):
    table = plane(200, 8).rename(columns={"b": ""})
    fit(relurate, tmp_path, table, "--folds", 0)
    assert rmse(predict(relurate, tmp_path / "model.h5", table), table.y) < 0.07


def test_ranks_share_a_fit_and_its_errors(relurate, tmp_path):
    table = plane(301, 2)
    done = fit(relurate, tmp_path, table, "--folds", 2, ranks=3, timeout=120)
    assert done.stdout.count("held-out RMSE") == 1 and "on 301 rows" in done.stdout
    assert rmse(predict(relurate, tmp_path / "model.h5", table), table.y) < 0.07
    failed = fit(relurate, tmp_path, table, target="z", ranks=2, status=2, timeout=120)
    assert failed.stderr.count("no column 'z'") == 1


def test_wild_values_do_not_wreck_a_fit(relurate, tmp_path):
    table, fresh = plane(500, 3), plane(500, 4)
    table.loc[:4, "y"] = [1e6, -40, 15, 300, 9999]
    table.loc[10:14, "a"] = -9999
    table.loc[20, "b"] = 1e12
    report = fit(relurate, tmp_path, table, "--folds", 0).stdout
    assert "5 left out as outliers" in report and "target -40 to 1e+06" in report
    assert rmse(predict(relurate, tmp_path / "model.h5", fresh), fresh.y) < 0.07
    assert "500 fitted" in fit(relurate, tmp_path, table, "--folds", 0, "--keep-outliers").stdout


@pytest.mark.parametrize("rows, far", [(25, [1e6]), (500, [1e6]), (500, [1e3, 2e3, 5e3, 1e4])])
def test_points_of_huge_leverage_do_not_blur_the_rest(relurate, tmp_path, rows, far):
    table, fresh = plane(rows, 3), plane(500, 4)
    table.loc[:len(far) - 1, ["a", "y"]] = np.outer(far, [1, 2])
    fit(relurate, tmp_path, table, "--folds", 0)
    assert rmse(predict(relurate, tmp_path / "model.h5", fresh), fresh.y) < 0.06 + 5 / rows


@pytest.mark.parametrize("response", [lambda t: np.exp(7 * t.a * t.b),
                                      lambda t: 10 * (t.a > 0.93) + t.b,
                                      lambda t: 100 * (t.a > 0.9) * (t.b > 0.9) + t.c])
def test_a_tail_that_the_inputs_explain_is_kept(relurate, tmp_path, response):
    table = plane(1000, 5)
    done = fit(relurate, tmp_path, table.assign(y=response(table)), "--folds", 0)
    assert "1000 fitted" in done.stdout
    assert reported(done, "training RMSE") < 0.5 * response(table).std()


# Each has the mean exp(2a) / 100.
LONG_TAILS = {
    "prices": lambda mean, random: mean * random.lognormal(-0.72, 1.2, len(mean)),
    "counts": lambda mean, random: random.poisson(mean * random.gamma(0.3, 333, len(mean))) / 100,
    "claims": lambda mean, random: (random.random(len(mean)) < 4 * mean) * random.lognormal(
        -2.51, 1.5, len(mean)),
    "events": lambda mean, random: 1.0 * (random.random(len(mean)) < mean)}


@pytest.mark.parametrize("law", LONG_TAILS)
def test_a_long_tail_is_neither_cut_off_nor_chased(relurate, tmp_path, law):
    table, fresh = plane(600, 9), plane(5000, 10)
    table["y"] = LONG_TAILS[law](np.exp(2 * table.a) / 100, np.random.default_rng(1))
    mean = table.y[1:].mean()
    table.loc[0, "y"] = 1e6
    assert "599 fitted; 1 left out" in fit(relurate, tmp_path, table, "--folds", 0).stdout
    predicted, truth = predict(relurate, tmp_path / "model.h5", fresh), np.exp(2 * fresh.a) / 100
    assert predicted.mean() == pytest.approx(mean, rel=0.1)
    assert rmse(predicted, truth) < 1.2 * rmse(mean, truth)


def test_a_target_may_be_true_or_false(relurate, tmp_path):
    table = plane(100, 11)
    found = []
    for labels in ([0, 1], [False, True], ["No", "Yes"]):
        fit(relurate, tmp_path, table.assign(y=np.take(labels, table.a > 0.5)), "--folds", 0)
        found.append(predict(relurate, tmp_path / "model.h5", table).tolist())
    assert found[0] == found[1] == found[2]


def test_a_trend_carries_on_and_then_levels_off(relurate, tmp_path):
    table = plane(300, 6)
    fit(relurate, tmp_path, table.assign(y=100 + 3 * table.a)[["a", "y"]], "--folds", 0)
    found = predict(relurate, tmp_path / "model.h5", pd.DataFrame({"a": [-0.5, 1.5, 3, 1e300]}))
    np.testing.assert_allclose(found[:2], [98.5, 104.5], atol=0.3)
    assert found[1] < found[2] == found[3] <= 106


def test_given_limits_hold_for_the_stored_model(relurate, tmp_path):
    table, _ = forest(300, 7)
    fit(relurate, tmp_path, table, "--set", "network.sparsity=30", "--set", "network.clip=2",
        "--folds", 0, target="height")
    with h5py.File(tmp_path / "model.h5") as file:
        assert 0 < file["networks/count"][0] <= 30
    assert np.abs(predict(relurate, tmp_path / "model.h5", table)).max() == pytest.approx(2)


def test_predict_reproduces_the_risk_of_a_sweep(relurate, tmp_path):
    sweep, out = tmp_path / "sweep.yaml", tmp_path / "out.h5"
    sweep.write_text("n: 100\nreplicates: 2\ntest_points: 300\nnetwork: {effort: fast}\n"
                     "targets: {formula: x1*x2, design: {low: -3, high: 5}}\n")
    relurate("run", sweep, "-o", out)
    points = pd.read_csv(io.StringIO(relurate("sample", sweep, "--fit", 1, "--test").stdout))
    with h5py.File(out) as file:
        assert rmse(predict(relurate, out, points, "--fit", 1), points.f0) ** 2 == pytest.approx(
            file["fits/risk"][1], rel=1e-6)
    assert "--fit" in relurate("predict", out, "-", input="x1,x2\n1,2\n", status=2).stderr
