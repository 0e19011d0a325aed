"""Small result files of every kind, made once by the program."""
import io
import os
import shutil
import subprocess
import sys

import h5py
import numpy as np
import pandas as pd
import pytest

# Markup, mathtext, LaTeX and a spreadsheet's formula, all in one name.
AWKWARD = r"=_<b>&$\x{ 5% $ #1,é"

SWEEPS = {
    "sweep": """
n: [40, 80]
replicates: 2
test_points: 300
targets: [{family: rough, d: [1, 2], t: 1, beta: 1}]
noise: {sd: 0.2}
estimator: [sparse, linear]
network: {effort: fast}
""",
    "box": f"""
n: 100
replicates: 1
test_points: 300
targets: [{{name: '{AWKWARD}', formula: x1 * x2 / 10, d: 2}}]
design: {{ranges: [[-2, 3], [10, 20]]}}
noise: {{sd: 0.2}}
network: {{effort: fast, sparsity: [80, 120, 160]}}
""",
    "construct": """
n: [100, 1000]
test_points: 300
targets: [{formula: x1 * x2, d: 2, t: 2, beta: 2, K: 6}]
""",
}


class Files:
    awkward = AWKWARD

    def __init__(self, program, folder):
        self.program, self.folder = program, folder

    def __getitem__(self, kind):
        path = self.folder / f"{kind}.h5"
        if not path.exists():
            if kind in SWEEPS:
                self.sweep(kind).write_text(SWEEPS[kind], encoding="utf-8")
                self.program("construct" if kind == "construct" else "run", self.sweep(kind),
                             "-o", path)
            else:
                getattr(self, f"make_{kind}")(path)
        return path

    def sweep(self, kind):
        return self.folder / f"{kind}.yaml"

    def table(self, rows, seed):
        random = np.random.default_rng(seed)
        size, age = random.lognormal(3, 1, rows), random.uniform(-5, 5, rows)
        soil = random.choice(["clay", "sand", "<i>$peat$"], rows)
        return pd.DataFrame({"size": size, "soil": soil, "_age $a$": age,
                             AWKWARD: 100 + np.log(size) + np.abs(age) + 4 * (soil == "sand")})

    def make_table(self, path):
        self.table(300, 1).to_csv(self.folder / "train.csv", index=False)
        self.program("fit", self.folder / "train.csv", "--target", 4, "-o", path,
                     "--set", "network.effort=fast")

    def make_block(self, path):
        self.program("construct", "--block", "hat", "--inputs", 2, "--cells", 3, "--precision", 4,
                     "-o", path)

    def make_unfinished(self, path):
        """Fits 0, 3, 6, ... are done, and the rest pending."""
        self["sweep"]
        self.program("run", self.sweep("sweep"), "--shard", "0/3", "-o", path)

    def copy(self, kind, folder):
        return h5py.File(shutil.copy(self[kind], folder), "r+")

    def case(self, kind):
        """A fit of the file, a CSV file of points, and what `relurate predict` says of them."""
        fit = {"sweep": 11, "box": 2, "construct": 1}.get(kind, 0)
        if kind == "table":
            data = self.table(50, 2).iloc[:, 2::-1].copy()
            data.loc[0, "size"], data.loc[1, "soil"], data.loc[2, "size"] = None, None, 1e6
        else:
            low, high = ([-3, 9], [4, 21]) if kind == "box" else (0, 1)
            data = pd.DataFrame(np.random.default_rng(3).uniform(low, high, (50, 2)),
                                columns=["x1", "x2"])
        path = self.folder / f"{kind}.csv"
        data.to_csv(path, index=False)
        printed = self.program("predict", self[kind], path, "--fit", fit).stdout
        return fit, path, pd.read_csv(io.StringIO(printed)).to_numpy().squeeze()


@pytest.fixture(scope="session")
def files(relurate, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RELURATE", str(relurate.path))
        yield Files(relurate, tmp_path_factory.mktemp("results"))


@pytest.fixture(scope="session")
def python(relurate):
    """Runs this interpreter with the package on its path, and checks the exit status."""
    def run(*arguments, status=0, path=relurate.root / "postprocess", **options):
        done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True,
                              env={**os.environ, "PYTHONPATH": str(path)}, encoding="utf-8",
                              timeout=120, **options)
        assert done.returncode == status, done.stderr
        return done
    return run
