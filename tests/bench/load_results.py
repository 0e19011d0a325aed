"""Times the Python reader on a file that `relurate run` writes: load_results.py [FITS [FILE.h5]]

The fits are constants, for speed; the columns are those of any sweep. A named file is kept.
"""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SWEEP = """
n: [10, 20, 30, 40, 50, 60, 70, 80, 90, 100]
replicates: {replicates}
test_points: 100
targets: [{{formula: x1, d: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}}]
noise: {{sd: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}}
estimator: constant
"""


def timed(name, work):
    start = time.perf_counter()
    value = work()
    print(f"{name:<12}{time.perf_counter() - start:7.3f} s")
    return value


def main(folder):
    fits = int(float(sys.argv[1])) if len(sys.argv) > 1 else 100_000
    sweep, path = folder / "sweep.yaml", sys.argv[2] if len(sys.argv) > 2 else folder / "out.h5"
    sweep.write_text(SWEEP.format(replicates=max(1, fits // 1000)))
    subprocess.run([os.environ.get("RELURATE", ROOT / "build" / "relurate"), "run", sweep,
                    "-o", path], check=True, stdout=subprocess.DEVNULL)

    sys.path.insert(0, str(ROOT / "postprocess"))
    relurate = timed("import", lambda: __import__("relurate"))
    results = timed("load", lambda: relurate.load(path))
    timed("long", results.long)
    print(results.progress())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
