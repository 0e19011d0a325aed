"""Times loading a table of 20 columns against pandas.read_csv, and `predict` with its memory.

Usage: table_speed.py BUILD_DIR [ROWS]. BUILD_DIR is configured with -DRELURATE_TESTS=ON.
"""
import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

BLOCK = 10_000


def write_table(path, rows, number_format):
    """Repeats one block of rows: neither reader remembers what it has parsed."""
    table = np.random.default_rng(1).normal(size=(BLOCK, 20))
    table[:, -1] = np.sin(table[:, 0]) + table[:, 1] * table[:, 2] + 0.3 * table[:, -1]
    block = io.StringIO()
    np.savetxt(block, table, fmt=number_format, delimiter=",")
    with open(path, "w") as out:
        print(*(f"x{j}" for j in range(1, 20)), "y", sep=",", file=out)
        out.writelines([block.getvalue()] * (rows // BLOCK))


def time_predict(program, model, path):
    """Seconds and peak megabytes. A child's rusage would include this process's own memory."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([program, "predict", model, path], stdout=subprocess.PIPE) as child:
        while child.stdout.read(1 << 16):
            for line in Path(f"/proc/{child.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM"):
                    peak = int(line.split()[1])
    assert child.returncode == 0
    return time.perf_counter() - start, peak / 1024


def main(build, rows):
    with tempfile.TemporaryDirectory() as folder:
        path, model = Path(folder, "table.csv"), Path(folder, "model.h5")
        for number_format in ("%.6f", "%.17g"):
            write_table(path, rows, number_format)
            output = subprocess.check_output([build / "tests/bench_table_load", path])
            ours = float(output.split()[-1])
            start = time.perf_counter()
            pd.read_csv(path)
            theirs = time.perf_counter() - start
            print(f"load {rows} rows as {number_format}: relurate {ours:.2f} s, "
                  f"pandas {theirs:.2f} s, ratio {theirs / ours:.1f}")
        write_table(path, BLOCK, "%.6f")
        subprocess.run([build / "relurate", "fit", path, "--target", "y", "-o", model,
                        "--folds", "0", "--keep-outliers", "--set", "network.effort=fast"],
                       check=True, stdout=subprocess.DEVNULL)
        for count in (rows // 10, rows):
            write_table(path, count, "%.6f")
            seconds, megabytes = time_predict(build / "relurate", model, path)
            print(f"predict {count} rows: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(float(sys.argv[2])) if len(sys.argv) > 2 else 1_000_000)
