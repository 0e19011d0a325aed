"""How `relurate run` scales with ranks, fits and rows, and how well `plan` forecasts it.

Times are those of the whole command, mpirun included. Use an otherwise idle machine.
"""
import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("RELURATE", str(ROOT / "build" / "relurate"))
ENVIRONMENT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
               "OMPI_MCA_pml": "ob1",
               "OMPI_MCA_odls_base_sigkill_timeout": "0",  # Else mpirun lingers after status 75.
               **os.environ}
FRIEDMAN = "formula: 10*sin(pi*x1*x2) + 20*(x3-0.5)^2 + 10*x4 + 5*x5"


def sweep(n, replicates=1, target=f"{FRIEDMAN}, d: 10", effort="fast", estimator="sparse"):
    return (f"n: {n}\nreplicates: {max(round(replicates), 1)}\nestimator: {estimator}\n"
            f"network: {{effort: {effort}}}\ntargets: [{{{target}}}]\n")


def call(command, text, *options, ranks=None):
    """Returns the seconds, the megabytes of the largest process, and the output."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "sweep.yaml").write_text(text)
        words = [*(["mpirun", "-n", ranks] if ranks else []), os.path.abspath(PROGRAM), command,
                 "sweep.yaml", *options, *(["-o", "out.h5"] if command == "run" else [])]
        began = time.perf_counter()
        with subprocess.Popen(list(map(str, words)), cwd=directory, env=ENVIRONMENT, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
    if os.waitstatus_to_exitcode(status) not in (0, 75):
        raise SystemExit(output)
    return seconds, usage.ru_maxrss * 1024 / 1e6, output


def speed_up(text, *options):
    one, two = (call("run", text, *options, ranks=ranks)[0] for ranks in (1, 2))
    print(f"  1 rank {one:.2f} s, 2 ranks {two:.2f} s: {one / two:.2f} times")


def many(scale):
    """two ranks against one, on a sweep"""
    speed_up(sweep("[1000, 2000, 4000]", 300 * scale))


def single(scale):
    """two ranks against one, on one fit with n = 1e6"""
    speed_up(sweep(round(1e6 * scale)), "--ranks-per-fit", 2)


def fits(scale):
    """start, lay out the file and stop, for ten times the fits"""
    for count in 1e4, 1e5, 1e6:
        text = sweep("{from: 200, to: 2000, step: 200}", count * scale / 10)
        seconds, megabytes, _ = call("run", text, "--time-limit", 0, ranks=2)
        print(f"  {count * scale:.0f} fits: {seconds:.2f} s, {megabytes:.0f} MB")


def rows(scale):
    """time and memory of one fit on one rank, for ten times the rows (d = 10)"""
    for n in 1e4, 1e5, 1e6:
        seconds, megabytes, _ = call("run", sweep(round(n * scale)), ranks=1)
        print(f"  n = {n * scale:.0f}: {seconds:.2f} s, {megabytes:.0f} MB")


def linear(scale):
    """time and memory at a fixed network size, s = 2000, for ten times the rows (d = 10)"""
    for effort in "fast", "default", "thorough":
        for n in (round(10 ** power * scale) for power in range(4, 8)):
            seconds, megabytes, _ = call("run", sweep(n, effort=effort),
                                         "--set", "network.sparsity=2000")
            print(f"  {effort}, n = {n}: {seconds:.2f} s, {megabytes:.0f} MB", flush=True)


def estimators(scale):
    """seconds for one fit of each estimator at its default settings, risk included"""
    sizes = (1000, 10), (1000, 2000), (10000, 10), (10000, 2000), (100000, 10)
    print(" " * 10 + "".join(f"{f'{n} x {d}':>14}" for n, d in sizes))
    for name in "sparse", "erm", "oracle", "dense", "kernel", "knn", "linear", "constant":
        times = (call("run", sweep(round(n * scale), 1, f"{FRIEDMAN}, d: {d}", "default", name))[0]
                 for n, d in sizes)
        print(f"  {name:8}" + "".join(f"{seconds:14.2f}" for seconds in times), flush=True)


def huge(scale):
    """n = 1e7 at d = 20, on two ranks"""
    n = round(1e7 * scale)
    seconds, megabytes, _ = call("run", sweep(n, target=f"{FRIEDMAN}, d: 20"), "--ranks-per-fit", 2,
                                 ranks=2)
    print(f"  {seconds:.1f} s, {megabytes:.0f} MB a rank; the sample is {n * 21 * 8 / 1e6:.0f} MB")


def forecast(scale):
    """the core time and memory that `plan` gives, over those of the run"""
    rough = "family: rough, q: [0, 1], d: 5, t: 2, beta: 1"
    for name, text in {
        "rough, fast": sweep("{from: 256, to: 16384, factor: 4}", 10 * scale, rough),
        "rough, default": sweep("[500, 4000]", 3 * scale, rough, "default"),
        "d = 200, thorough": sweep(1000, 4 * scale, f"{FRIEDMAN}, d: 200", "thorough"),
        "rivals": sweep("[500, 3000]", 3 * scale, estimator="[linear, knn, kernel, dense]"),
        "one large fit": sweep(round(5e5 * scale)),
    }.items():
        plan = call("plan", text, "--ranks", 1)[2]
        hours = float(re.search(r"core-hours +(\S+)", plan)[1])
        number, unit = re.search(r"memory per rank +(\S+) (.)B", plan).groups()
        planned = float(number) * {"M": 1, "G": 1e3}[unit]
        seconds, megabytes, _ = call("run", text)
        print(f"  {name}: {3600 * hours:.1f} s / {seconds:.1f} s = {3600 * hours / seconds:.2f};"
              f" {planned:.0f} MB / {megabytes:.0f} MB")


def main():
    parts = {part.__name__: part
             for part in (many, single, fits, rows, linear, estimators, huge, forecast)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    arguments = parser.parse_args()
    for name in arguments.parts:
        print(f"{name}: {parts[name].__doc__}", flush=True)
        parts[name](arguments.scale)


if __name__ == "__main__":
    main()
