"""Each fault gives one message and a non-zero status, and spares the finished fits."""
import resource
import shutil
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest

from namespaces import namespace
from sweeps import (DONE, Running, assert_same_results, column, count_done, finished_fits, messages,
                    start, wait_until, write_sweep)


def assert_one_message(status, stderr, *words):
    found = messages(stderr)
    assert status not in (0, 75) and len(found) == 1, stderr
    assert all(word in found[0] for word in words), stderr
    assert "HDF5-DIAG" not in stderr


def assert_refused(done, *words):
    assert_one_message(done.returncode, done.stderr, *words)


@pytest.fixture(scope="module")
def study(relurate, tmp_path_factory):
    """A sweep, its whole result, and a result that was stopped early."""
    home = tmp_path_factory.mktemp("study")
    sweep = write_sweep(home / "sweep.yaml", n="[300, 600]", replicates=20)
    with start(relurate, "run", sweep, "-o", home / "part.h5") as run:
        wait_until(lambda: count_done(home / "part.h5") > 1)
        run.terminate()
        assert run.finish()[0] == 75
    relurate("run", sweep, "-o", home / "whole.h5")
    return sweep, home / "whole.h5", home / "part.h5"


class Disk:
    """A small file system that only the commands run through it can see under its own name."""

    def __init__(self, space, relurate, mount):
        self.space, self.relurate, self.mount = space, relurate, mount
        self.outside = Path(f"/proc/{space.pid}/root{mount}")

    def start(self, sweep, *options):
        out = self.mount / "out.h5"
        command = self.relurate.command("run", sweep, "-o", out, *options, ranks=2)
        return Running([*self.space.prefix, *command], self.relurate.environment())

    def run(self, sweep, *options):
        with self.start(sweep, *options) as run:
            return run.finish()

    def fill(self):
        free = shutil.disk_usage(self.outside).free
        (self.outside / "filler").write_bytes(bytes(free))

    def copy_out(self, directory):
        """HDF5 would resolve the path through /proc to the wrong place."""
        return Path(shutil.copy(self.outside / "out.h5", directory))


@pytest.fixture
def disk(relurate, tmp_path):
    (tmp_path / "disk").mkdir()
    with namespace("--mount") as space:
        space.run("mount", "-t", "tmpfs", "-o", "size=16m", "small", tmp_path / "disk")
        yield Disk(space, relurate, tmp_path / "disk")


def test_a_sweep_too_large_for_the_disk_is_refused(disk, study):
    assert_one_message(*disk.run(study[0], "--set", "replicates=1e4"), "not enough space", "free")
    assert not list(disk.outside.iterdir())


def test_a_disk_that_fills_up_loses_no_fit(disk, study, tmp_path):
    with disk.start(study[0]) as run:
        wait_until((disk.outside / "out.h5").exists)
        disk.fill()
        assert_one_message(*run.finish(), "No space left")
    kept = finished_fits(disk.copy_out(tmp_path))
    assert len(kept) == 80
    (disk.outside / "filler").unlink()
    assert disk.run(study[0])[0] == 0
    assert finished_fits(disk.copy_out(tmp_path)) == kept
    assert_same_results(tmp_path / "out.h5", study[1])


def test_a_read_only_disk_is_refused(disk, study):
    shutil.copy(study[2], disk.outside / "out.h5")
    disk.space.run("mount", "-o", "remount,ro", disk.mount)
    assert_one_message(*disk.run(study[0]), "out.h5", "Read-only")


def test_a_limit_on_file_size_is_reported(relurate, study, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8 << 20, 8 << 20))

    assert_refused(relurate("run", study[0], "-o", tmp_path / "out.h5", "--set", "replicates=1e4",
                            status=None, preexec_fn=limit), "File too large")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["missing/out.h5", "."])
def test_an_unwritable_path_is_refused(relurate, study, tmp_path, name):
    assert_refused(relurate("run", study[0], "-o", name, status=None, ranks=2, cwd=tmp_path),
                   "cannot write", name)


def test_a_second_job_on_one_file_is_refused(relurate, study, tmp_path):
    out = tmp_path / "out.h5"
    with start(relurate, "run", study[0], "-o", out) as first:
        wait_until(out.exists)
        first.send_signal(signal.SIGSTOP)
        assert_refused(relurate("run", study[0], "-o", out, status=None, ranks=2), "in use")
        first.send_signal(signal.SIGCONT)
        assert first.finish()[0] == 0
    assert_same_results(out, study[1])


@pytest.mark.parametrize("damage", [
    lambda data: data[:len(data) // 2], lambda data: data[:100],
    lambda data: data[:60] + bytes(2000) + data[2060:], lambda data: b"n: 100\n"],
    ids=["half", "stub", "metadata", "text"])
def test_a_ruined_file_is_refused_and_left_alone(relurate, study, tmp_path, damage):
    out, ruined = tmp_path / "out.h5", damage(study[2].read_bytes())
    out.write_bytes(ruined)
    assert_refused(relurate("run", study[0], "-o", out, status=None, ranks=2), "out.h5")
    assert out.read_bytes() == ruined and list(tmp_path.iterdir()) == [out]


def test_torn_rows_are_found_and_redone(relurate, study, tmp_path):
    out = Path(shutil.copy(study[2], tmp_path))
    torn = np.flatnonzero(column(out, "fits/status") == DONE)[:2]
    with h5py.File(out, "r+") as file:
        file["fits/risk"][torn[0]] = 0.125
        file["networks/value"][file["networks/start"][torn[1]]] = 0.125
    assert_refused(relurate("verify", out, status=None))
    sound = {fit: found for fit, found in finished_fits(out).items() if fit not in torn}
    assert "2 damaged fits" in relurate("run", study[0], "-o", out, ranks=2).stderr
    assert sound.items() <= finished_fits(out).items()
    assert_same_results(out, study[1])


def test_an_allocation_failure_on_one_rank_ends_the_job(relurate, tmp_path):
    if b"__asan_init" in relurate.path.read_bytes():
        pytest.skip("ASan takes its memory in advance, so no limit makes an allocation fail")
    sweep, out = tmp_path / "sweep.yaml", tmp_path / "out.h5"
    sweep.write_text("{n: 4e5, replicates: 30, estimator: constant,\n"
                     " targets: [{formula: x1, d: 25}]}")
    with start(relurate, "run", sweep, "-o", out, ranks=2) as run:
        wait_until(lambda: count_done(out))
        kept = finished_fits(out)
        resource.prlimit(run.rank(1), resource.RLIMIT_DATA, (1 << 20, 1 << 20))
        assert_one_message(*run.finish(), "out of memory")
    assert kept.items() <= finished_fits(out).items() and count_done(out) < 30
    relurate("verify", out)
    relurate("run", sweep, "-o", out, "--time-limit", 0, status=75)
