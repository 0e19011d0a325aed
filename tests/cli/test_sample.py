"""`relurate sample`, and the ready sweep files."""
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

INPUTS = sorted((Path(__file__).resolve().parents[2] / "inputs").glob("*.yaml"))
SWEEP = """
n: [50, 3000]
replicates: 2
test_points: 70
targets:
  - formula: x1*sqrt(x2)
design: {ranges: [[-1, 1], [10, 20]]}
noise: {sd: 0.5}
estimator: [sparse, linear]
"""


@pytest.fixture
def sample(relurate, tmp_path):
    (tmp_path / "sweep.yaml").write_text(SWEEP)

    def draw(*options, path=tmp_path / "sweep.yaml"):
        text = relurate("sample", path, *options).stdout
        return pd.read_csv(io.StringIO(text), float_precision="round_trip")
    return draw


def test_prints_the_design_s_own_coordinates_exactly(sample):
    table = sample("--fit", 2)
    assert list(table) == ["x1", "x2", "y", "f0"] and len(table) == 3000
    assert table.x1.between(-1, 1).all() and table.x2.between(10, 20).all()
    assert (table.f0 == table.x1 * np.sqrt(table.x2)).all()
    assert (table.y - table.f0).std() == pytest.approx(0.5, rel=0.05)


def test_rivals_share_a_sample_and_nothing_else_does(sample):
    first = sample("--fit", 0)
    assert first.equals(sample("--fit", 4))
    assert first.equals(sample("--fit", 5, "--set", "n=[20, 50]", "--set", "replicates=5"))
    for options in [("--fit", 1), ("--set", "seed=2"), ("--test",)]:
        assert not first.x1.isin(sample(*options).x1).any()


def test_prints_the_test_points(sample):
    assert len(sample("--test")) == 70


def test_refuses_before_printing(relurate, tmp_path):
    path = tmp_path / "sweep.yaml"
    path.write_text(SWEEP)
    assert "0 to 7" in relurate("sample", path, "--fit", 8, status=2).stderr
    path.write_text(SWEEP.replace("sqrt(x2)", "sqrt(x2 - 11)"))
    done = relurate("sample", path, status=2)
    assert "sweep.yaml:6" in done.stderr and "not finite" in done.stderr and not done.stdout


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.stem)
def test_every_ready_file_samples(relurate, sample, path):
    relurate("sample", path, "--test", "--set", "test_points=2")
    small = ("--set", "n=100", "--set", "replicates=1")
    refusal = relurate("sample", path, *small, "--fit", 10**9, status=2).stderr
    last = int(refusal.split()[-1])
    for fit in sorted({0, last // 2, last}):
        table = sample(*small, "--fit", fit, path=path)
        assert len(table) == 100 and np.isfinite(table.to_numpy()).all()


def test_study_e_has_the_published_noise(sample):
    path = next(path for path in INPUTS if path.stem == "study-e")
    options = ("--set", "n=20000", "--set", "replicates=1", "--set", "estimator=constant",
               "--set", "noise.sd=1")
    for fit, spread in enumerate([9.11, 5.68, 13.97, 1.77, 1.64]):
        table = sample(*options, "--fit", fit, path=path)
        assert (table.y - table.f0).std() == pytest.approx(spread, rel=0.035)
