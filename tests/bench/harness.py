"""What the side-by-side benchmarks share. Import it before any numerical library."""
import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "postprocess"))

# One core, for this process and those it starts, and no library told to hold back.
os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", JAX_PLATFORMS="cpu",
                  XLA_FLAGS="--xla_cpu_multi_thread_eigen=false")
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)


def parser(description):
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--build", type=Path, default=HERE.parents[1] / "build", metavar="DIR",
                         help="a Release build with RELURATE_TESTS=ON (default: build)")
    return options


def run(*command):
    """Returns what the command prints and the CPU seconds of its whole process."""
    def children():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = children()
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(done.args)} ended with status {done.returncode}\n{done.stderr}")
    return done.stdout, children() - before


def figures(*command):
    """Of a command that prints a name and a value on each line."""
    return dict(line.split() for line in run(*command)[0].splitlines())


def timed(work, *arguments):
    """Returns the result and the CPU seconds."""
    start = time.process_time()
    result = work(*arguments)
    return result, time.process_time() - start
