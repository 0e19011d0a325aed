"""Starts, watches and compares runs of sweeps, for the tests and benchmarks of `run`."""
import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np

PENDING, DONE, FAILED = 0, 1, 2


def write_sweep(path, n="[40, 90]", replicates=3, more=""):
    """Fits of a few milliseconds at the default sizes."""
    path.write_text(
        f"n: {n}\nreplicates: {replicates}\ntest_points: 300\nnetwork: {{effort: fast}}\n"
        "targets:\n"
        "  - {family: rough, d: 3, t: 1, beta: 1}\n"
        "  - {formula: 4*x1*x2 + sin(6*x3), d: 4}\n" + more)
    return path


def results(path):
    """Every dataset of a file but the timings, as bytes."""
    found = {}

    def take(name, item):
        if isinstance(item, h5py.Dataset) and name != "fits/seconds":
            values = item[()]
            found[name] = list(values) if values.dtype == object else values.tobytes()

    with h5py.File(path) as file:
        file.visititems(take)
    return found


def assert_same_results(path, reference):
    ours, theirs = results(path), results(reference)
    assert not [name for name in ours.keys() | theirs.keys() if ours.get(name) != theirs.get(name)]


def column(path, name):
    with h5py.File(path) as file:
        return file[name][()]


def count_done(path):
    return int(np.sum(column(path, "fits/status") == DONE)) if path.exists() else 0


def finished_fits(path):
    """Maps each done fit to its risk, its network's values and its seconds, which a redo would
    change."""
    with h5py.File(path) as file:
        done = np.flatnonzero(file["fits/status"][()] == DONE)
        risk, seconds = file["fits/risk"][()], file["fits/seconds"][()]
        start, count, value = (file["networks"][name][()] for name in ("start", "count", "value"))
    return {i: (risk[i], value[start[i]:start[i] + count[i]].tobytes(), seconds[i]) for i in done}


def messages(stderr):
    """The program's own complaints, without its progress or the launcher's remarks."""
    return [line for line in stderr.splitlines() if line.startswith("relurate:")]


def wait_until(condition, seconds=60, pause=0.01):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(pause)
    return value


class Running(subprocess.Popen):
    """A command in a session of its own, which `with` ends whatever happens."""

    def __init__(self, command, env, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        super().__init__(command, env=env, text=True, start_new_session=True, **options)

    def members(self):
        """The live processes of the session; mpirun gives each rank another process group."""
        found = []
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                state, _, _, session = stat.read_text().rpartition(")")[2].split()[:4]
                if int(session) == self.pid and state != "Z":
                    found.append(int(stat.parent.name))
        return sorted(found)

    def rank(self, number):
        """The process id of one of mpirun's ranks."""
        mark = f"\0OMPI_COMM_WORLD_RANK={number}\0".encode()
        return next(pid for pid in self.members()
                    if mark in b"\0" + Path(f"/proc/{pid}/environ").read_bytes())

    def kill_all(self, known=()):
        """Those `known` in advance die without the delay of a search."""
        victims = known or self.members()
        while victims:
            for pid in victims:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            victims = self.members()

    def finish(self):
        """Returns the exit status and stderr."""
        stderr = self.communicate(timeout=90)[1]
        return self.returncode, stderr

    def __exit__(self, *exception):
        self.kill_all()
        super().__exit__(*exception)


def start(relurate, *arguments, ranks=None, env=None, **options):
    return Running(relurate.command(*arguments, ranks=ranks), relurate.environment(env), **options)
