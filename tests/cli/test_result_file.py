"""The result file as h5py and numpy alone see it, and `summary`, `verify` and `merge` on it."""
import csv
import gzip
import io
import shutil
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest

from sweeps import (DONE, PENDING, assert_same_results, column, count_done, start, wait_until,
                    write_sweep)

SWEEP = """\
n: [40, 80, 160]
replicates: 5
test_points: 400
targets:
  - {family: rough, d: 3, t: 1, beta: 1}
  - {name: "=box, \\"wide\\"", formula: x1*x2, d: 2, design: {ranges: [[-1, 3], [2, 2.5]]}}
estimator: [linear, sparse]
network: {effort: fast}
"""
CURVES, SIZES, REPLICATES = 4, 3, 5
NETWORK_FIT = 20


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    path = tmp_path_factory.mktemp("results") / "sweep.yaml"
    path.write_text(SWEEP)
    return path


@pytest.fixture(scope="module")
def whole(relurate, sweep):
    relurate("run", sweep, "-o", sweep.with_name("whole.h5"))
    return sweep.with_name("whole.h5")


@pytest.fixture(scope="module")
def shards(relurate, sweep):
    paths = [sweep.with_name(f"shard{i}.h5") for i in range(3)]
    for i, path in enumerate(paths):
        relurate("run", sweep, "-o", path, "--shard", f"{i}/3")
    return paths


@pytest.fixture
def copy(whole, tmp_path):
    return Path(shutil.copy(whole, tmp_path))


def group(path, name):
    with h5py.File(path) as file:
        return {key: dataset[()] for key, dataset in file[name].items()}


def plant(path, name, index, value):
    with h5py.File(path, "r+") as file:
        file[name][index] = value


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def layers_of(networks, fit, depth, inputs):
    """Each affine map as a dense matrix, with the bias in its last column."""
    span = slice(networks["start"][fit], networks["start"][fit] + networks["count"][fit])
    layer, row, source, value = (networks[k][span] for k in ("layer", "row", "column", "value"))
    hidden = [max(row[layer == k].max(initial=0), source[layer == k + 1].max(initial=0)) + 1
              for k in range(depth - 1)]
    widths = [inputs, *hidden, 1]
    maps = [np.zeros((widths[k + 1], widths[k] + 1)) for k in range(depth)]
    for k, i, j, weight in zip(layer, row, source, value):
        maps[k][i, j] = weight
    return maps


def test_numpy_rebuilds_the_networks_and_their_risks(relurate, sweep, whole):
    fits, configs, curves, networks, inputs = (
        group(whole, name) for name in ("fits", "configs", "curves", "networks", "inputs"))
    stored = np.flatnonzero(networks["count"])
    assert len(stored) == 30
    assert list(networks["start"][1:]) == list(networks["count"].cumsum()[:-1])
    for fit in stored:
        config = fits["config"][fit]
        curve = configs["curve"][config]
        d, first = curves["d"][curve], curves["input_start"][curve]
        maps = layers_of(networks, fit, fits["depth"][fit], d)
        assert len(maps) <= configs["depth"][config]
        assert max(map(len, maps)) <= configs["width"][config]
        assert max(abs(matrix).max() for matrix in maps) <= 1
        assert sum(map(np.count_nonzero, maps)) == fits["nonzeros"][fit]
        assert fits["nonzeros"][fit] <= configs["sparsity"][config]

        printed = relurate("sample", sweep, "--fit", fit, "--test").stdout
        points = np.loadtxt(io.StringIO(printed), delimiter=",", skiprows=1)
        x = points[:, :d]
        if first >= 0:
            x = (x - inputs["offset"][first:first + d]) * inputs["scale"][first:first + d]
        assert 0 <= x.min() and x.max() <= 1
        for k, matrix in enumerate(maps):
            x = (np.maximum(x, 0) if k else x) @ matrix[:, :-1].T + matrix[:, -1]
        fitted = np.clip(x[:, 0], -fits["clip"][fit], fits["clip"][fit])
        assert np.mean((fitted - points[:, -1]) ** 2) == pytest.approx(fits["risk"][fit], rel=1e-9)


def test_every_column_is_described_scaled_and_documented(relurate, whole):
    manual = (relurate.root / "docs" / "result-file.md").read_text()
    manual += (relurate.root / "docs" / "theory.md").read_text()
    with h5py.File(whole) as file:
        assert file.attrs["format_version"] == 1 and file.attrs["sweep"] == SWEEP
        assert file["fits/status"].attrs["flag_meanings"] == "pending done failed"
        assert not [name for name in file.attrs if f"`{name}`" not in manual]
        for table in file.values():
            for name, dataset in table.items():
                assert dataset.attrs["description"] and f"`{name}`" in manual, name
                scale = dataset if h5py.h5ds.is_scale(dataset.id) else dataset.dims[0][0]
                assert len(scale) == len(dataset)


def test_the_stored_settings_are_the_same_sweep(relurate, copy, tmp_path):
    with h5py.File(copy) as file:
        (tmp_path / "again.yaml").write_text(file.attrs["settings"])
    before = copy.read_bytes()
    relurate("run", tmp_path / "again.yaml", "-o", copy)
    assert copy.read_bytes() == before


def expected_statistics(path):
    """By curve and size, over the fits that are done."""
    fits = group(path, "fits")
    risk = np.ma.array(fits["risk"], mask=fits["status"] != DONE).reshape(CURVES, SIZES, -1)
    difference = risk - risk[[1, 1, 3, 3]]
    difference[1::2] = np.ma.masked
    expected = {"done": risk.count(2), "pairs": difference.count(2)}
    for name, values in ("risk", risk), ("difference", difference):
        expected[f"{name}_mean"] = values.mean(2)
        expected[f"{name}_se"] = values.std(2, ddof=1) / np.sqrt(values.count(2))
    for name, level in ("q25", 0.25), ("median", 0.5), ("q75", 0.75):
        expected[f"risk_{name}"] = np.nanquantile(risk.filled(np.nan), level, axis=2)
    return {name: np.ma.filled(values.astype(float), np.nan).ravel()
            for name, values in expected.items()}


@pytest.mark.parametrize("part", ["whole", "shard"])
def test_the_statistics_agree_with_numpy(whole, shards, part):
    path = whole if part == "whole" else shards[1]
    configs = group(path, "configs")
    for name, values in expected_statistics(path).items():
        np.testing.assert_allclose(configs[name], values, rtol=1e-10, err_msg=name)
    means = configs["risk_mean"].reshape(CURVES, SIZES)
    slopes = np.polyfit(np.log(configs["n"][:SIZES]), np.log(means.T), 1)[0]
    np.testing.assert_allclose(column(path, "curves/slope"), slopes, atol=1e-10)


def test_the_slopes_error_is_that_of_the_exact_bootstrap(whole):
    curves, risk = group(whole, "curves"), column(whole, "fits/risk").reshape(CURVES, SIZES, -1)
    resamples = np.indices([REPLICATES] * REPLICATES).reshape(REPLICATES, -1)
    for i in range(CURVES):
        slopes = np.polyfit(np.log([40, 80, 160]), np.log(risk[i][:, resamples].mean(1)), 1)[0]
        assert curves["slope_se"][i] == pytest.approx(slopes.std() * np.sqrt(5 / 4), rel=0.08)
    reach = 2.7764451 * curves["slope_se"]
    np.testing.assert_allclose(curves["slope_high"] - curves["slope"], reach, rtol=1e-6)
    np.testing.assert_allclose(curves["slope"] - curves["slope_low"], reach, rtol=1e-6)


def test_one_replicate_gives_no_errors_and_one_size_no_slope(relurate, sweep, tmp_path):
    relurate("run", sweep, "-o", tmp_path / "a.h5", "--set", "replicates=1")
    assert np.isfinite(column(tmp_path / "a.h5", "curves/slope")).all()
    assert np.isnan(column(tmp_path / "a.h5", "curves/slope_se")).all()
    assert np.isnan(column(tmp_path / "a.h5", "configs/risk_se")).all()
    text = relurate("run", sweep, "-o", tmp_path / "b.h5", "--set", "n=40").stdout
    assert np.isnan(column(tmp_path / "b.h5", "curves/slope")).all() and "nan" not in text


def test_summary_shows_each_slope_beside_the_theory(relurate, whole):
    curves, text = group(whole, "curves"), relurate("summary", whole).stdout
    assert "60 done, 0 failed, 0 pending" in text
    line = next(line for line in text.splitlines() if line.startswith("    1  rough"))
    for figure in curves["slope"][1], curves["slope_low"][1], curves["slope_high"][1], -2 / 3:
        assert f"{figure:.3f}" in line
    assert "=box" not in relurate("summary", whole, "--curve", 1).stdout
    assert "0 to 3" in relurate("summary", whole, "--curve", 4, status=2).stderr


def test_the_csv_has_the_stored_values_and_keeps_text_as_text(relurate, whole):
    table = rows(relurate("summary", whole, "--csv").stdout)
    for name, values in group(whole, "configs").items():
        np.testing.assert_array_equal([float(row[name]) for row in table], values, err_msg=name)
    assert [float(row["slope"]) for row in table[::SIZES]] == list(column(whole, "curves/slope"))
    assert table[-1]["target"] == "'=box, \"wide\""


def test_a_file_is_read_during_its_run_and_has_statistics_after_a_stop(relurate, tmp_path):
    out, sweep = tmp_path / "out.h5", write_sweep(tmp_path / "sweep.yaml", replicates=5000)
    with start(relurate, "run", sweep, "-o", out) as job:
        wait_until(lambda: count_done(out) > 1)
        assert "Unfinished" in relurate("summary", out).stdout
        table = rows(relurate("summary", out, "--csv").stdout)
        assert any(float(row["risk_mean"]) > 0 for row in table)
        relurate("verify", out, "--quick")
        job.send_signal(signal.SIGUSR1)
        assert job.finish()[0] == 75
    assert column(out, "configs/done").sum() == count_done(out)
    assert np.nansum(column(out, "configs/risk_mean") * column(out, "configs/done")) == (
        pytest.approx(np.nansum(column(out, "fits/risk"))))


@pytest.mark.parametrize("ranks", [None, 3])
def test_verify_passes_a_sound_file(relurate, whole, ranks):
    text = relurate("verify", whole, ranks=ranks).stdout
    assert "checksums right: 60" in text and "risks reproduced: 30" in text


@pytest.mark.parametrize("name, value, finding", [
    ("networks/value", 1.5, "1.5"),
    ("networks/value", 0.987, "but the network gives"),
    ("networks/row", 2**30, "outside the network's shape"),
    ("networks/layer", -1, "outside the network's shape"),
    ("networks/start", 2**40, "checksum"),
    ("networks/count", -1, "checksum"),
    ("fits/risk", 0.001, "risk is stored as 0.001"),
    ("fits/train_mse", 0.001, "train_mse is stored as 0.001"),
    ("fits/clip", 1e9, "above F"),
    ("fits/depth", 2000, "above L"),
    ("fits/config", 0, "checksum"),
    ("fits/status", 7, "checksum"),
    ("fits/status", PENDING, "pending in a finished file")])
def test_verify_names_a_damaged_fit_and_run_repairs_it(relurate, sweep, whole, copy, name, value,
                                                       finding):
    is_entry = name in ("networks/value", "networks/row", "networks/layer")
    last_entry = column(copy, "networks/start")[NETWORK_FIT + 1] - 1
    plant(copy, name, last_entry if is_entry else NETWORK_FIT, value)
    lines = relurate("verify", copy, status=1).stdout.splitlines()
    assert any(line.startswith(f"fit {NETWORK_FIT}: ") and finding in line for line in lines), lines
    assert "1 of 60" in relurate("run", sweep, "-o", copy).stderr
    assert_same_results(copy, whole)


def test_verify_lists_the_faults_of_all_ranks_in_order(relurate, copy):
    plant(copy, "fits/restarts", [3, 4, 8], 5)
    plant(copy, "curves/slope", 2, -0.5)
    lines = relurate("verify", copy, status=1, ranks=3).stdout.splitlines()
    assert [line.split(" is ")[0] for line in lines] == [
        "fit 3: the checksum", "fit 4: the checksum", "fit 8: the checksum", "/curves/slope[2]"]


@pytest.mark.parametrize("name", ["configs/sparsity", "fits/gap", "networks/row", "curves"])
def test_a_file_that_lost_a_column_is_refused(relurate, sweep, copy, name):
    with h5py.File(copy, "r+") as file:
        del file[name]
    before = copy.read_bytes()
    assert "corrupted" in relurate("verify", copy, status=1).stderr
    assert "corrupted" in relurate("run", sweep, "-o", copy, status=1).stderr
    assert copy.read_bytes() == before


@pytest.mark.parametrize("name, value", [("shard", 1 << 30), ("shard", -1), ("shards", 0)])
def test_an_impossible_shard_is_refused(relurate, shards, tmp_path, name, value):
    damaged = shutil.copy(shards[0], tmp_path)
    with h5py.File(damaged, "r+") as file:
        file.attrs[name] = value
    assert "corrupted" in relurate("merge", damaged, "-o", tmp_path / "out.h5", status=1).stderr


@pytest.mark.parametrize("damage", [bytes(64), b"\xff\xff\xff\x7f"])
def test_a_damaged_heap_of_strings_is_refused(relurate, copy, damage):
    data = bytearray(copy.read_bytes())
    size = data.index(b"GCOL") + 24  # Of the first string.
    data[size:size + len(damage)] = damage
    copy.write_bytes(data)
    assert "corrupted" in relurate("summary", copy, status=1).stderr


def test_other_files_are_refused_with_the_cause(relurate, sweep, copy, shards, tmp_path):
    with h5py.File(tmp_path / "foreign.h5", "w") as file:
        file["x"] = [1, 2]
    (tmp_path / "empty.h5").touch()
    with h5py.File(shutil.copy(copy, tmp_path / "later.h5"), "r+") as file:
        file.attrs["format_version"] = 2
    for path, options, cause in [
            (tmp_path / "foreign.h5", [], "not a relurate result file"),
            (tmp_path / "empty.h5", [], "empty"), (tmp_path / "later.h5", [], "format 2"),
            (copy, ["--set", "seed=2"], "different sweep"), (shards[0], [], "shard 0/3")]:
        before = path.read_bytes()
        assert cause in relurate("run", sweep, "-o", path, *options, status=2).stderr
        assert path.read_bytes() == before
    with h5py.File(copy, "r+"):
        assert "in use" in relurate("run", sweep, "-o", copy, status=1).stderr
    assert not list(tmp_path.glob("*.h5.*"))


def test_a_link_and_the_permissions_survive_a_rewrite(relurate, sweep, whole, copy, tmp_path):
    plant(copy, "fits/status", 0, PENDING)
    copy.chmod(0o640)
    (tmp_path / "link.h5").symlink_to(copy)
    relurate("run", sweep, "-o", tmp_path / "link.h5")
    assert (tmp_path / "link.h5").is_symlink() and copy.stat().st_mode & 0o777 == 0o640
    assert_same_results(copy, whole)


def test_merge_reports_a_missing_shard_and_takes_it_later(relurate, whole, shards, tmp_path):
    out, before = tmp_path / "out.h5", [shard.read_bytes() for shard in shards]
    partial = relurate("merge", shards[2], shards[0], shards[0], "-o", out, status=75)
    assert "lacks 20 of 60 fits; shards missing: 1/3" in partial.stderr
    assert count_done(out) == 40
    relurate("merge", shards[1], "-o", out)
    assert_same_results(out, whole)
    assert [shard.read_bytes() for shard in shards] == before


def test_run_finishes_a_merge_of_damaged_shards(relurate, sweep, whole, shards, tmp_path):
    out, damaged = tmp_path / "out.h5", shutil.copy(shards[0], tmp_path)
    plant(damaged, "fits/risk", 3, 0.5)
    partial = relurate("merge", damaged, *shards[1:], "-o", out, status=75)
    assert "damaged or unfinished: 0/3" in partial.stderr
    assert "1 of 60" in relurate("run", sweep, "-o", out).stderr
    assert_same_results(out, whole)


def test_merge_refuses_other_sweeps_and_spares_every_file(relurate, sweep, shards, tmp_path):
    other, out = tmp_path / "other.h5", tmp_path / "out.h5"
    relurate("run", sweep, "-o", other, "--shard", "1/3", "--set", "seed=2")
    before = [path.read_bytes() for path in (other, *shards)]
    assert "different sweep" in relurate("merge", shards[0], other, "-o", out, status=2).stderr
    assert "different sweep" in relurate("merge", *shards, "-o", other, status=2).stderr
    assert "both an input" in relurate("merge", *shards, "-o", shards[1], status=2).stderr
    assert "shard itself" in relurate("merge", *shards[1:], "-o", shards[0], status=2).stderr
    assert [path.read_bytes() for path in (other, *shards)] == before and not out.exists()


@pytest.mark.parametrize("setting, reused", [
    ("replicates=2", 24), ("n=[80,100]", 20), ("keep_networks=2", 60), ("seed=2", 0),
    ("test_points=401", 0), ("network.sparsity=60", 30)])
def test_reuse_takes_only_what_a_fresh_run_would_give(relurate, sweep, whole, tmp_path, setting,
                                                      reused):
    run = ("run", sweep, "--set", setting, "-o")
    relurate(*run, tmp_path / "fresh.h5")
    said = relurate(*run, tmp_path / "grown.h5", "--reuse", whole).stderr
    assert f"reused {reused} fits" in said
    assert_same_results(tmp_path / "grown.h5", tmp_path / "fresh.h5")
    seconds = column(tmp_path / "grown.h5", "fits/seconds")
    assert np.isin(seconds, column(whole, "fits/seconds")).sum() >= reused


def test_reuse_redoes_fits_that_are_damaged_or_lack_their_network(relurate, sweep, whole, tmp_path):
    old, out = tmp_path / "old.h5", tmp_path / "out.h5"
    relurate("run", sweep, "-o", old, "--set", "keep_networks=1")
    plant(old, "fits/risk", 0, 0.5)
    assert "reused 35 fits" in relurate("run", sweep, "-o", out, "--reuse", old).stderr
    assert_same_results(out, whole)


def test_a_file_of_the_first_release_still_opens(relurate, tmp_path):
    """Never write tests/reference/format1.h5.gz anew: it stands for users' files."""
    old = tmp_path / "old.h5"
    old.write_bytes(gzip.decompress((relurate.root / "tests/reference/format1.h5.gz").read_bytes()))
    assert "4 done" in relurate("summary", old).stdout
    (tmp_path / "x.csv").write_text("x1,x2\n1,2\n")
    maps = layers_of(group(old, "networks"), 3, column(old, "fits/depth")[3], 2)
    x = np.array([0.5, 0.75])
    for k, matrix in enumerate(maps):
        x = matrix[:, :-1] @ (np.maximum(x, 0) if k else x) + matrix[:, -1]
    printed = relurate("predict", old, tmp_path / "x.csv", "--fit", 3).stdout.split()
    assert float(printed[1]) == pytest.approx(x[0])
    relurate("merge", old, "-o", tmp_path / "new.h5")
    relurate("verify", tmp_path / "new.h5", "--quick")
