"""Times `relurate bounds` for one class and for sweeps. Usage: bounds.py [PROGRAM]"""
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# 500 curves, half of them compositions, at 20 sample sizes.
SWEEP = """
n: {{from: 1000, to: {largest}, factor: {factor}}}
targets:
  - {{family: rough, q: [0, 1], d: [5, 10, 20, 50, 200], t: [1, 2, 3, 4, 5],
     beta: [0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 6]}}
"""


def measure(name, command, repeats):
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        seconds.append(time.perf_counter() - start)
    print(f"{name}: {len(output.splitlines())} lines in {min(seconds):.3f} s")


def main():
    program = sys.argv[1] if len(sys.argv) > 1 else "build/relurate"
    one_class = [program, "bounds", *"--n 1e6 --d 5,2 --t 1,2 --beta 2,4".split()]
    measure("one class", one_class, 5)
    measure("one class, with the n for a risk", [*one_class, "--risk", "0.01"], 5)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "sweep.yaml"
        for factor in 2, 6:
            path.write_text(SWEEP.format(largest=1000 * factor ** 19, factor=factor))
            name = f"10,000 configurations, n to {1000 * factor ** 19:.0e}"
            measure(name, [program, "bounds", path, "--csv"], 2)


if __name__ == "__main__":
    main()
