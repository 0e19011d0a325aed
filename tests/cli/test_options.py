"""What all commands share: help, slips of the hand, and who speaks under a launcher."""
import os
import signal
import subprocess

import pytest

from sweeps import start, write_sweep


@pytest.mark.parametrize("line, cause", [
    ("", "no command"),
    ("sumary a.h5", "did you mean 'summary'"),
    ("run", "a file is missing"),
    ("run a.yaml b.yaml", "unexpected argument 'b.yaml'"),
    ("run a.yaml", "-o OUT.h5"),
    ("run a.yaml -o", "-o needs a value"),
    ("run a.yaml -xo a.h5", "unknown option '-x'"),
    ("run a.yaml --time_limit=5", "did you mean '--time-limit'"),
    ("bounds --k 2", "did you mean '--K'"),
    ("summary a.h5 --csv=1", "--csv takes no value"),
    ("bench --zzz", "see 'relurate bench --help'")])
def test_a_slip_gets_one_line_that_names_it(relurate, line, cause):
    done = relurate(*line.split(), status=2)
    assert [cause in message for message in done.stderr.splitlines()] == [True] and not done.stdout


def test_help_for_a_command(relurate):
    text = relurate("help", "merge").stdout
    assert "--output" in text and text == relurate("merge", "-h").stdout


def test_serial_commands_speak_once_under_a_launcher_however_many_follow(relurate):
    done = subprocess.run(
        ["mpirun", "-n", "2", "sh", "-c", '"$0" --version && "$0" --version', relurate.path],
        env=relurate.environment(), capture_output=True, text=True, timeout=60, check=True)
    assert done.stdout == 2 * relurate("--version").stdout


def test_output_that_cannot_be_written_is_a_failure(relurate):
    with open("/dev/full", "w") as full:
        done = subprocess.run(relurate.command("--help"), stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"No space left" in done.stderr


@pytest.mark.parametrize("arguments, stream, status", [
    (["plan", "--all"], "stdout", -signal.SIGPIPE), (["run", "-o", "out.h5"], "stderr", 75)])
def test_a_closed_pipe_leaves_no_scratch_directory(relurate, tmp_path, arguments, stream, status):
    sweep, scratch = write_sweep(tmp_path / "sweep.yaml"), tmp_path / "scratch"
    scratch.mkdir()
    reader, writer = os.pipe()
    os.close(reader)
    with start(relurate, *arguments, sweep, env={"TMPDIR": str(scratch)}, cwd=tmp_path,
               **{stream: writer}) as command:
        os.close(writer)
        assert command.finish()[0] == status
    assert not list(scratch.iterdir())
