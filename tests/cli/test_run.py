"""`relurate run`: ranks, stopping, resuming, shards and growing a study."""
import os
import pty
import re
import signal
import time

import numpy as np
import pytest

from sweeps import (DONE, FAILED, assert_same_results, column, count_done, finished_fits,
                    messages, start, wait_until, write_sweep)


@pytest.fixture(scope="module")
def small(relurate, tmp_path_factory):
    """A sweep, and its result on one rank."""
    directory = tmp_path_factory.mktemp("small")
    sweep = write_sweep(directory / "sweep.yaml", more="estimator: [sparse, linear]\n")
    relurate("run", sweep, "-o", directory / "one.h5")
    return sweep, directory / "one.h5"


@pytest.fixture(scope="module")
def longer(relurate, tmp_path_factory):
    """Long enough to be interrupted."""
    directory = tmp_path_factory.mktemp("longer")
    sweep = write_sweep(directory / "sweep.yaml", n="[300, 600]", replicates=25)
    relurate("run", sweep, "-o", directory / "one.h5")
    return sweep, directory / "one.h5"


@pytest.mark.parametrize("ranks", [2, 3])
def test_groups_of_one_give_the_same_bits_on_any_ranks(relurate, small, tmp_path, ranks):
    done = relurate("run", small[0], "-o", tmp_path / "out.h5", ranks=ranks)
    assert_same_results(tmp_path / "out.h5", small[1])
    assert done.stderr.count("24 fits done") == 1
    assert "slope" in done.stdout


def test_groups_of_two_give_the_same_bits_on_any_ranks(relurate, small, tmp_path):
    for ranks in 2, 4, 5:
        relurate("run", small[0], "-o", tmp_path / f"{ranks}.h5", "--ranks-per-fit", 2,
                 "--set", "replicates=1", ranks=ranks)
        assert_same_results(tmp_path / f"{ranks}.h5", tmp_path / "2.h5")
    assert set(column(tmp_path / "5.h5", "fits/ranks")) == {2}


def test_the_sample_does_not_depend_on_how_it_is_shared(relurate, small, tmp_path):
    for ranks in 1, 3:
        relurate("run", small[0], "-o", tmp_path / f"{ranks}.h5", "--ranks-per-fit", 8,
                 "--set", "estimator=linear", "--set", "n=[2, 50]", ranks=ranks)
    assert set(column(tmp_path / "3.h5", "fits/ranks")) == {3}
    for name in "risk", "empirical_risk", "relative_risk", "train_mse":
        np.testing.assert_allclose(column(tmp_path / "3.h5", f"fits/{name}"),
                                   column(tmp_path / "1.h5", f"fits/{name}"), 1e-6, 1e-12)


def test_more_ranks_than_fits(relurate, tmp_path):
    sweep = write_sweep(tmp_path / "sweep.yaml", n=40, replicates=1)
    relurate("run", sweep, "-o", tmp_path / "out.h5", ranks=4)
    assert count_done(tmp_path / "out.h5") == 2


def test_only_large_samples_are_shared_by_default(relurate, tmp_path):
    (tmp_path / "sweep.yaml").write_text(
        "{n: [100, 6e5], replicates: 2, estimator: linear, targets: [{formula: x1}]}")
    relurate("run", tmp_path / "sweep.yaml", "-o", tmp_path / "out.h5", ranks=3)
    assert list(column(tmp_path / "out.h5", "fits/ranks")) == [1, 1, 2, 2]


def test_the_columns_match_a_computation_from_the_printed_sample(relurate, tmp_path):
    sweep, out = tmp_path / "sweep.yaml", tmp_path / "out.h5"
    sweep.write_text("{n: 60, replicates: 1, test_points: 700, estimator: linear,\n"
                     " targets: [{formula: 5*x1^2 + x3, d: 4}]}")
    relurate("run", sweep, "-o", out)
    train, test = (np.loadtxt(relurate("sample", sweep, "--fit", 0, *more).stdout.splitlines(),
                              delimiter=",", skiprows=1) for more in ([], ["--test"]))
    relurate("run", sweep, "-o", tmp_path / "mean.h5", "--set", "estimator=constant")
    mean = train[:, -2].mean()
    loss = (mean - test[:, -1]) ** 2
    expected = {"risk": loss.mean(), "risk_se": loss.std(ddof=1) / np.sqrt(700),
                "empirical_risk": np.mean((mean - train[:, -1]) ** 2), "relative_risk": 1,
                "test_rmse": np.sqrt(np.mean((mean - test[:, -2]) ** 2)), "inputs_used": 0}
    for name, value in expected.items():
        assert column(tmp_path / "mean.h5", f"fits/{name}")[0] == pytest.approx(value, rel=1e-9)
    relative = column(out, "fits/risk") / loss.mean()
    assert column(out, "fits/relative_risk") == pytest.approx(relative)
    assert [column(out, f"fits/{name}")[0] for name in ("true_inputs", "false_inputs")] == [2, 2]


def test_a_finished_file_is_left_as_it_is(relurate, small):
    before = small[1].read_bytes()
    assert "slope" in relurate("run", small[0], "-o", small[1]).stdout
    refused = relurate("run", small[0], "-o", small[1], "--set", "seed=9", status=2, ranks=2)
    assert ["different sweep" in line for line in messages(refused.stderr)] == [True]
    assert small[1].read_bytes() == before


@pytest.mark.parametrize("number, name", [
    (signal.SIGUSR1, "SIGUSR1"), (signal.SIGTERM, "SIGTERM"), (signal.SIGINT, "Ctrl-C")])
def test_a_signal_stops_the_run_cleanly(relurate, longer, tmp_path, number, name):
    out = tmp_path / "out.h5"
    with start(relurate, "run", longer[0], "-o", out) as run:
        wait_until(lambda: count_done(out))
        run.send_signal(number)
        status, stderr = run.finish()
    assert status == 75
    assert f"stopped by {name} with {100 - count_done(out)} of 100 fits left" in stderr
    relurate("verify", out)


def test_a_signal_to_one_rank_stops_all_and_other_ranks_resume(relurate, longer, tmp_path):
    out = tmp_path / "out.h5"
    with start(relurate, "run", longer[0], "-o", out, ranks=2) as run:
        wait_until(lambda: count_done(out))
        os.kill(run.rank(1), signal.SIGUSR1)
        status, stderr = run.finish()
    assert status == 75 and len(messages(stderr)) == 1
    before = finished_fits(out)
    assert "resuming" in relurate("run", longer[0], "-o", out, ranks=3).stderr
    assert before.items() <= finished_fits(out).items()
    assert_same_results(out, longer[1])


@pytest.mark.parametrize("estimator, n, ranks", [
    ("sparse", 5e4, None), ("sparse", 1e4, 2), ("kernel", 500, 2)])
def test_a_fit_longer_than_the_time_limit_still_finishes(relurate, tmp_path, estimator, n, ranks):
    sweep, out = tmp_path / "sweep.yaml", tmp_path / "out.h5"
    sweep.write_text(f"{{n: {n}, replicates: 1, estimator: {estimator}, test_points: 100,\n"
                     " network: {effort: fast}, targets: [{family: rough, d: 5, t: 2, beta: 1}]}")
    command = "run", sweep, "--ranks-per-fit", 2, "-o"
    relurate(*command, tmp_path / "whole.h5", ranks=ranks)
    checkpoint = tmp_path / "out.h5.checkpoints" / "0.state"
    with start(relurate, *command, out, "--checkpoint-every", 0.001, ranks=ranks) as run:
        wait_until(checkpoint.exists, pause=0.001)
        leader = run.rank(0) if ranks else run.pid
        os.kill(leader, signal.SIGSTOP)
        time.sleep(0.3)  # A fit that has run for less heeds no stop.
        os.kill(leader, signal.SIGUSR1)
        os.kill(leader, signal.SIGCONT)
        assert run.finish()[0] == 75
    limit = 0.2
    while (turn := relurate(*command, out, "--time-limit", limit, ranks=ranks,
                            status=None)).returncode:
        assert turn.returncode == 75 and checkpoint.exists() and "starts over" not in turn.stderr
        limit *= 2
    assert_same_results(out, tmp_path / "whole.h5")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.h5", "sweep.yaml", "whole.h5"]


def test_a_failed_fit_is_recorded_and_the_sweep_goes_on(relurate, tmp_path):
    # The pole is too thin for the check of the formula, and only the large sample finds it.
    sweep, out = tmp_path / "sweep.yaml", tmp_path / "out.h5"
    sweep.write_text("{n: [20, 4e5], replicates: 2, test_points: 10, estimator: constant,\n"
                     " targets: [{formula: 'sqrt(abs(x1 - 0.3217) - 1e-5)'}]}")
    done = relurate("run", sweep, "-o", out, "--ranks-per-fit", 2, ranks=2)
    assert list(column(out, "fits/status")) == [DONE, DONE, FAILED, FAILED]
    assert "2 failed" in done.stderr and "not finite" in done.stdout
    assert re.search(r"400000 +2 of 2 +2 +sample ", done.stdout)
    alone = relurate("run", sweep, "-o", tmp_path / "all.h5", "--set", "n=4e5", status=1)
    assert "every fit failed" in alone.stderr


def test_shards_merge_into_the_whole_sweep(relurate, small, tmp_path):
    shards = [tmp_path / f"{i}.h5" for i in range(5)]
    for i, shard in enumerate(shards):
        relurate("run", small[0], "-o", shard, "--shard", f"{i}/5")
    assert [count_done(shard) for shard in shards] == [5, 5, 5, 5, 4]
    relurate("merge", *shards, "-o", tmp_path / "out.h5")
    assert_same_results(tmp_path / "out.h5", small[1])


def test_a_grown_study_reuses_its_fits(relurate, small, tmp_path):
    sweep = write_sweep(tmp_path / "sweep.yaml", n="[30, 40, 90]", replicates=4,
                        more="  - {formula: x1}\nestimator: [linear, sparse]\n")
    before = small[1].read_bytes()
    grown = relurate("run", sweep, "-o", tmp_path / "grown.h5", "--reuse", small[1], ranks=2)
    assert "reused 24 fits" in grown.stderr and "48 of 72" in grown.stderr
    relurate("run", sweep, "-o", tmp_path / "fresh.h5")
    assert_same_results(tmp_path / "grown.h5", tmp_path / "fresh.h5")
    assert small[1].read_bytes() == before
    other = relurate("run", sweep, "-o", tmp_path / "other.h5", "--reuse", small[1],
                     "--set", "seed=2", "--time-limit", 0, status=75)
    assert "reused 0 fits" in other.stderr


def test_networks_are_kept_for_the_first_replicates_only(relurate, small, tmp_path):
    out = tmp_path / "out.h5"
    relurate("run", small[0], "-o", out, "--set", "keep_networks=1")
    kept = column(out, "fits/nonzeros") * (column(out, "fits/replicate") == 0)
    assert kept.any() and list(column(out, "networks/count")) == list(kept)
    assert list(column(out, "fits/risk")) == list(column(small[1], "fits/risk"))


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_terminal_gets_a_bar(relurate, longer, tmp_path, ranks):
    screen, terminal = pty.openpty()
    shown = b""
    with start(relurate, "run", longer[0], "-o", tmp_path / "out.h5", "--set", "replicates=1e4",
               "--time-limit", 60, ranks=ranks, stderr=terminal) as run:
        os.close(terminal)
        while b" left" not in shown:
            shown += os.read(screen, 4096)
        run.send_signal(signal.SIGUSR1)
        assert run.finish()[0] == 75
    os.close(screen)
    assert b"\r[-----" in shown and b"/40000 fits" in shown


@pytest.mark.parametrize("option, value", [
    ("--shard", "4/4"), ("--shard", "-1/4"), ("--shard", "1"), ("--shard", "0/0"),
    ("--time-limit", "soon"), ("--ranks-per-fit", "0"), ("--reuse", "missing.h5")])
def test_a_bad_option_leaves_no_file(relurate, small, tmp_path, option, value):
    done = relurate("run", small[0], "-o", "out.h5", option, value, status=2, cwd=tmp_path)
    assert value in done.stderr
    assert not list(tmp_path.iterdir())
