"""Every command, estimator and effort once, on tiny input. CI also runs this under sanitizers."""
import io
import re

import numpy as np
import pandas as pd
import pytest

from sweeps import DONE, assert_same_results, column

ESTIMATORS = ["sparse", "erm", "oracle", "dense", "constant", "linear", "knn", "kernel"]
EFFORTS = ["fast", "default", "thorough"]
SWEEP = """\
n: [40, 80]
replicates: 2
test_points: 200
targets: [{formula: 3*x1 + x2^2, d: 3, t: 2, beta: 2, K: 20}]
noise: {sd: 0.1}
network: {effort: fast}
"""


def table(text):
    return pd.read_csv(io.StringIO(text), float_precision="round_trip")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tour")
    (directory / "sweep.yaml").write_text(SWEEP)
    return directory


@pytest.fixture(scope="module")
def do(relurate, home):
    """Runs a command line in the tour's directory, and returns its stdout."""
    return lambda line, **options: relurate(*line.split(), cwd=home, **options).stdout


@pytest.fixture(scope="module")
def result(do, home):
    assert "slope" in do("run sweep.yaml -o out.h5")
    return home / "out.h5"


@pytest.fixture(scope="module")
def points(do, home):
    """The test points of fit 0, also in points.csv."""
    (home / "points.csv").write_text(text := do("sample sweep.yaml --fit 0 --test"))
    return table(text)


def test_the_tour_leaves_out_no_command(do):
    commands = set(re.findall(r"^  (\w+) ", do("--help"), re.M))
    with open(__file__) as file:
        assert commands == set(re.findall(r'\bdo\(f?"(\w+)', file.read()))


def test_every_estimator_in_groups_of_two(do, home):
    do(f"run sweep.yaml -o all.h5 --set n=80 --set replicates=1 --ranks-per-fit 2 "
       f"--set estimator=[{','.join(ESTIMATORS)}]", ranks=2)
    risk = table(do("summary all.h5 --csv")).set_index("estimator").risk_mean
    assert list(risk.index) == ESTIMATORS and set(column(home / "all.h5", "fits/ranks")) == {2}
    assert 0.6 < risk.constant < 1.2  # The target's variance is 0.84.
    assert risk.drop("constant").max() < 0.2


def test_every_effort(do):
    do(f"run sweep.yaml -o efforts.h5 --set n=60 --set replicates=1 "
       f"--set network.effort=[{','.join(EFFORTS)}]")
    rows = table(do("summary efforts.h5 --csv"))
    assert list(rows.effort) == EFFORTS and rows.risk_mean.max() < 0.05
    assert "risks reproduced: 3" in do("verify efforts.h5")


def test_every_family_design_and_noise(do, home):
    (home / "models.yaml").write_text("""\
        n: 30
        replicates: 1
        test_points: 20
        estimator: linear
        targets:
          - {family: rough, q: 1, d: 3, t: 2, noise: {law: t}}
          - {family: subset, d: 3, design: {law: tilted}, noise: {law: laplace}}
          - {family: single-index, d: 3, design: {law: gaussian}, noise: {law: contaminated}}
          - {family: additive, d: 3, design: {law: manifold}, noise: {scale: 1 + x1}}
          - {family: link, d: 3}
          - {family: five-variable}
          - {family: least-favourable, d: 1}""")
    do("run models.yaml -o models.h5")
    assert list(column(home / "models.h5", "fits/status")) == [DONE] * 7


def test_plan(do):
    text = do("plan sweep.yaml")
    assert re.search(r"^fits +4 ", text, re.M) and text.splitlines()[-1].startswith("sbatch ")


def test_bounds_are_those_of_the_result_file(do, result):
    rows = table(do("bounds sweep.yaml --csv"))
    for name in "rate_exponent", "log_covering", "upper_bound", "lower_bound":
        assert list(rows[name]) == list(column(result, f"configs/{name}"))
    assert re.search(r"exponent \(4.20\) +0.8 ", do("bounds --n 1e6 --d 5,2 --t 1,2 --beta 2,4"))


def test_predictions_at_the_sampled_points_give_the_stored_risk(do, result, points):
    assert list(points.f0) == pytest.approx(list(3 * points.x1 + points.x2 ** 2))
    predicted = table(do("predict out.h5 points.csv --fit 0")).iloc[:, 0]
    assert np.mean((predicted - points.f0) ** 2) == pytest.approx(column(result, "fits/risk")[0])


def test_stopping_shards_merging_and_reuse(do, home, result):
    do("run sweep.yaml -o 0.h5 --shard 0/2 --time-limit 0", status=75)
    do("run sweep.yaml -o 0.h5 --shard 0/2 --checkpoint-every 0.001")
    do("run sweep.yaml -o 1.h5 --shard 1/2 --reuse out.h5")
    do("merge 0.h5 1.h5 -o merged.h5")
    assert_same_results(home / "merged.h5", result)


def test_construct(do, home, points):
    do("construct sweep.yaml -o built.h5 --set n=40 --cells 4 --precision 8")
    predicted = table(do("predict built.h5 points.csv")).iloc[:, 0]
    found, bound = (column(home / "built.h5", f"fits/{name}")[0]
                    for name in ("sup_error", "sup_error_bound"))
    assert abs(predicted - points.f0).max() <= 1.01 * found and found <= min(bound, 0.1)
    do("construct --block mult --precision 4 -o mult.h5")
    assert 0 < column(home / "mult.h5", "fits/sup_error")[0] <= 4.0 ** -5


def test_fit_and_predict_a_table(do, home, points):
    (home / "train.csv").write_text(do("sample sweep.yaml --fit 2"))
    assert "held-out" in do("fit train.csv --target y --drop f0 -o model.h5 "
                            "--set network.effort=fast")
    predicted = table(do("predict model.h5 points.csv")).iloc[:, 0]
    assert np.mean((predicted - points.f0) ** 2) < 0.05


def test_bench(do):
    name, value = do("bench --seconds 0").splitlines()[-1].split()
    assert name == "samples_per_second" and float(value) > 0


def test_bad_input_is_reported_once(relurate, home):
    done = relurate("run", "sweep.yaml", "-o", "no.h5", "--set", "replicats=2", cwd=home, status=2)
    assert done.stderr.count("did you mean 'replicates'") == 1 and not done.stdout
