"""Test RMSE of `relurate fit` on fixed splits of real tables.

The folder holds NAME.csv, with a header and the target last, and NAME.test_rows.txt, with one line
of test rows (from 0) per split. The held-out estimate is off: it does not change the model.
"""
import argparse
import io
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np


def run_split(program, table, test_rows, settings):
    """The test RMSE, the fit's seconds and its non-zeros."""
    header, *rows = table.read_text().splitlines()
    with tempfile.TemporaryDirectory() as folder:
        train, test, model = (Path(folder, name) for name in ("train.csv", "test.csv", "model.h5"))
        for path, held in ((train, False), (test, True)):
            chosen = [row for i, row in enumerate(rows) if (i in test_rows) == held]
            path.write_text("\n".join([header, *chosen]))
        start = time.perf_counter()
        subprocess.run([program, "fit", train, "--target", header.split(",")[-1], "-o", model,
                        "--folds", "0", *(f"--set={setting}" for setting in settings)],
                       check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        output = subprocess.check_output([program, "predict", model, test])
        truth = np.loadtxt(test, delimiter=",", skiprows=1)[:, -1]
        errors = np.loadtxt(io.BytesIO(output), skiprows=1) - truth
        with h5py.File(model) as stored:
            return np.sqrt(np.mean(errors**2)), seconds, stored["fits/nonzeros"][0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="tables to run (default: all)")
    parser.add_argument("--program", default=Path(__file__).resolve().parents[2] / "build/relurate")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--splits", type=int, help="run only the first so many")
    options = parser.parse_args()
    for name in options.names or sorted(path.stem for path in options.folder.glob("*.csv")):
        splits = (options.folder / f"{name}.test_rows.txt").read_text().splitlines()
        rmse, seconds, nonzeros = np.transpose([
            run_split(options.program, options.folder / f"{name}.csv", set(map(int, line.split())),
                      options.set) for line in splits[:options.splits]])
        print(f"{name:12} mean RMSE {rmse.mean():.3f}  splits", *(f"{value:.3f}" for value in rmse),
              f" {seconds.mean():.1f} s and {nonzeros.mean():.0f} non-zeros a fit", flush=True)


if __name__ == "__main__":
    main()
