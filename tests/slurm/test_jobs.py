"""The job scripts under a real slurmctld and slurmd, on the loopback of a private network.

RELURATE_SLOW_TESTS=1 adds the test that waits for SLURM's own warning signal.
"""
import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from namespaces import host
from sweeps import (assert_same_results, column, count_done, finished_fits, wait_until,
                    write_sweep)

# A requeued job waits for its credential to expire, by default for two minutes.
CONFIGURATION = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={home}/munge.socket,cred_expire=5
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
MailProg=/bin/true
KillWait=10
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=8000
PartitionName=test Nodes=ALL Default=YES State=UP
"""
LAUNCHERS = ["srun --mpi=pmix", "mpirun"]


class Cluster:
    def __init__(self, space, relurate, home):
        self.space, self.jobs = space, relurate.root / "jobs"
        self.env = {name: value for name, value in relurate.environment().items()
                    if not name.startswith(("SLURM_", "SBATCH_", "RELURATE_SITE"))}
        self.env.update(SLURM_CONF=f"{home}/slurm.conf", RELURATE=str(relurate.path),
                        PATH=os.environ["PATH"] + ":/usr/sbin", OMPI_MCA_oob_tcp_if_include="lo")

    def __call__(self, *command, env=None, **options):
        return self.space.run(*command, env={**self.env, **(env or {})}, **options).stdout

    def submit(self, script, *arguments, options=("--ntasks=2",), **more):
        return self("sbatch", "--parsable", *options, self.jobs / script, *arguments,
                    **more).strip()

    def field(self, job, name):
        return re.search(rf"\b{name}=(\S+)", self("scontrol", "show", "job", job))[1]

    def outcome(self, job):
        """Waits for the job's end, and returns its state and how often it was requeued."""
        ends = "COMPLETED", "FAILED", "CANCELLED", "TIMEOUT"
        wait_until(lambda: self.field(job, "JobState") in ends, seconds=90, pause=0.3)
        return self.field(job, "JobState"), int(self.field(job, "Restarts"))

    def drain(self):
        self("scancel", "--partition=test")
        wait_until(lambda: not self("squeue", "--noheader"), pause=0.3)


@contextlib.contextmanager
def daemon(slurm, home, *command):
    with open(home / f"{command[0]}.log", "w") as log, subprocess.Popen(
            [*slurm.space.prefix, *command], env=slurm.env, stdout=log, stderr=log) as process:
        try:
            yield
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def slurm(relurate):
    with contextlib.ExitStack() as stack:
        space = stack.enter_context(host("localhost"))
        # Without a second address, SLURM's name look-ups fail.
        space.run("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        home.chmod(0o755)
        (home / "slurm.conf").write_text(CONFIGURATION.format(home=home))
        (home / "spool").mkdir()
        cluster = Cluster(space, relurate, home)
        cluster("mungekey", "--create", f"--keyfile={home}/munge.key")
        stack.enter_context(daemon(
            cluster, home, "munged", "--foreground", f"--socket={home}/munge.socket",
            *(f"--{name}-file={home}/munge.{name}" for name in ("key", "pid", "seed"))))
        wait_until((home / "munge.socket").exists)
        stack.enter_context(daemon(cluster, home, "slurmctld", "-D", "-c"))
        stack.enter_context(daemon(cluster, home, "slurmd", "-D"))
        wait_until(lambda: "idle" in cluster("sinfo", check=False), pause=0.3)
        yield cluster
        cluster.drain()


@pytest.fixture(scope="module")
def study(relurate, tmp_path_factory):
    """A sweep, and its result without SLURM."""
    directory = tmp_path_factory.mktemp("study")
    sweep = write_sweep(directory / "a sweep.yaml", n="[300, 600]", replicates=50)
    relurate("run", sweep, "-o", directory / "plain.h5")
    return sweep, directory / "plain.h5"


def log_of(directory):
    return "".join(path.read_text() for path in sorted(directory.glob("*.log")))


@pytest.fixture(autouse=True)
def in_own_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    print(log_of(tmp_path))


@pytest.fixture
def recorded(tmp_path):
    """Gives the settings for a launcher whose ranks write their process ids to TASK.RANK.pid."""
    recorder = tmp_path / "recorder"
    recorder.write_text(
        '#!/bin/sh\necho $$ >"${SLURM_ARRAY_TASK_ID:-0}.$PMIX_RANK.pid"\nexec "$@"\n')
    recorder.chmod(0o755)
    return lambda launcher: {"RELURATE_LAUNCHER": f"{launcher} ./recorder"}


def warn_midway(slurm, job, out, pid_file):
    """Holds one rank still until SLURM's signal has reached it, however long that takes."""
    def signal_waits():
        pending = re.search(r"ShdPnd:\s+(\w+)", Path(f"/proc/{pid}/status").read_text())[1]
        return int(pending, 16) >> (signal.SIGUSR1 - 1) & 1

    wait_until(lambda: count_done(out))
    pid = int(Path(pid_file).read_text())
    os.kill(pid, signal.SIGSTOP)
    slurm("scancel", "--batch", "--signal=USR1", job)
    wait_until(signal_waits)
    os.kill(pid, signal.SIGCONT)


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_signalled_job_requeues_itself_and_finishes(slurm, study, tmp_path, recorded, launcher):
    out = tmp_path / "out.h5"
    job = slurm.submit("sweep.sbatch", study[0], out, env=recorded(launcher))
    warn_midway(slurm, job, out, "0.0.pid")
    before = finished_fits(out)
    assert slurm.outcome(job) == ("COMPLETED", 1)
    assert re.search("on 2 ranks.*stopped by SIGUSR1.*requeueing.*resuming", log_of(tmp_path), re.S)
    assert before.items() <= finished_fits(out).items()
    assert_same_results(out, study[1])


def test_an_array_with_a_requeued_task_is_merged(slurm, study, tmp_path, recorded):
    # The last task has the id of the whole array, and must requeue itself alone.
    printed = slurm(slurm.jobs / "array.sh", "--ntasks=1", 2, study[0], "out.h5",
                    env=recorded(LAUNCHERS[0]))
    array, merge = re.findall(r"\d+", printed)
    warn_midway(slurm, f"{array}_1", tmp_path / "out.shards" / "1.h5", "1.0.pid")
    assert slurm.outcome(merge) == ("COMPLETED", 0)
    assert [slurm.outcome(f"{array}_{i}") for i in (0, 1)] == [("COMPLETED", 0), ("COMPLETED", 1)]
    assert_same_results(tmp_path / "out.h5", study[1])


def test_a_large_fit_takes_all_the_ranks(slurm, tmp_path):
    sweep = write_sweep(tmp_path / "sweep.yaml", n=300, replicates=1)
    job = slurm.submit("large-fit.sbatch", sweep, "out.h5", options=["--ntasks=3"])
    assert slurm.outcome(job) == ("COMPLETED", 0)
    assert list(column(tmp_path / "out.h5", "fits/ranks")) == [3, 3]


def test_the_line_that_plan_suggests_runs(slurm, relurate, tmp_path):
    shutil.copytree(slurm.jobs, tmp_path / "jobs")
    sweep = write_sweep(tmp_path / "sweep.yaml")
    line = relurate("plan", sweep, "--set", "n=[20, 30, 40]").stdout.splitlines()[-1]
    job = slurm(*shlex.split(line)).split()[-1]
    assert slurm.outcome(job) == ("COMPLETED", 0)
    assert count_done(tmp_path / "results.h5") == 18


def test_a_job_without_progress_gives_up(slurm, relurate, study, tmp_path):
    relurate("run", study[0], "-o", "out.h5", "--time-limit", 0, status=75)
    job = slurm.submit("sweep.sbatch", study[0], "out.h5", "--time-limit", 0,
                       env={"RELURATE_STALLS": "2"})
    assert slurm.outcome(job) == ("FAILED", 1)
    assert "no progress in 2 turns" in log_of(tmp_path)


def test_a_cancelled_or_mistaken_job_is_not_requeued(slurm, relurate, study, tmp_path):
    mistaken = slurm.submit("sweep.sbatch", study[0], "bad.h5", "--set", "replicats=2")
    job = slurm.submit("sweep.sbatch", study[0], "out.h5", "--set", "replicates=3000")
    wait_until(lambda: count_done(tmp_path / "out.h5"))
    slurm("scancel", job)
    assert slurm.outcome(job) == ("CANCELLED", 0)
    assert slurm.outcome(mistaken) == ("FAILED", 0) and slurm.field(mistaken, "ExitCode") == "2:0"
    relurate("verify", "out.h5")


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_dead_rank_ends_the_job(slurm, relurate, study, tmp_path, recorded, launcher):
    job = slurm.submit("sweep.sbatch", study[0], "out.h5", "--set", "replicates=3000",
                       env=recorded(launcher))
    wait_until(lambda: count_done(tmp_path / "out.h5"))
    os.kill(int((tmp_path / "0.1.pid").read_text()), signal.SIGKILL)
    assert slurm.outcome(job)[0] == "FAILED"
    relurate("verify", "out.h5")


@pytest.mark.skipif(not os.environ.get("RELURATE_SLOW_TESTS"), reason="set RELURATE_SLOW_TESTS=1")
def test_slurm_warns_the_job_before_its_time_limit(slurm, study, tmp_path):
    job = slurm.submit("sweep.sbatch", study[0], "out.h5", "--set", "replicates=3000",
                       options=["--ntasks=1", "--time=2"])
    wait_until(lambda: slurm.field(job, "Restarts") == "1", pause=0.5)
    slurm("scancel", job)
    assert "stopped by SIGUSR1" in log_of(tmp_path)
