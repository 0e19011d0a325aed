"""`relurate plan`, and what `run` refuses in advance. tests/bench/scaling.py checks the times."""
import re
import shlex

import pytest

from sweeps import messages, write_sweep

UNITS = {"kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12}
LARGE = "{n: [1e5, 1e7], replicates: 3, estimator: linear, targets: [{formula: x1, d: 20}]}"


def size(text, name):
    number, unit = re.search(rf"^{name} +(\S+) (\w+)", text, re.M).groups()
    return float(number) * UNITS[unit]


def test_the_plan_matches_the_run(relurate, tmp_path):
    sweep = write_sweep(tmp_path / "sweep.yaml", n="[50, 100]", replicates=60)
    text = relurate("plan", sweep).stdout
    assert [path.name for path in tmp_path.iterdir()] == ["sweep.yaml"]
    relurate("run", sweep, "-o", tmp_path / "out.h5")
    assert re.search(r"^fits +240 ", text, re.M) and re.search(r"^core-hours +\d", text, re.M)
    assert 0.5 < size(text, "file size") / (tmp_path / "out.h5").stat().st_size < 2
    assert re.search(r"^fits +80 ", relurate("plan", sweep, "--shard", "2/3").stdout, re.M)


def test_the_sbatch_line_is_safe_to_paste(relurate, tmp_path):
    sweep = tmp_path / "it's $(a) sweep.yaml"
    sweep.write_text(LARGE)
    text = relurate("plan", sweep, "--set", "n=[1e5, 1e7]", ranks=2).stdout
    words = shlex.split(text.splitlines()[-1])
    assert text.count("sbatch ") == 2 and words[:2] == ["sbatch", "--ntasks=32"]
    assert words[4:] == ["jobs/sweep.sbatch", str(sweep), "results.h5", "--set", "n=[1e5, 1e7]"]


def test_memory_per_rank_falls_with_the_share(relurate, tmp_path):
    (tmp_path / "sweep.yaml").write_text(LARGE)
    alone, shared = (size(relurate("plan", tmp_path / "sweep.yaml", "--ranks", ranks).stdout,
                          "memory per rank") for ranks in (1, 8))
    assert alone > 1e7 * 21 * 8 and shared < alone / 5


@pytest.mark.parametrize("n, env", [("1e9", {}), ("1e4", {"SLURM_MEM_PER_NODE": "150"})])
def test_run_refuses_a_sample_that_cannot_fit_in_memory(relurate, tmp_path, n, env):
    sweep = tmp_path / "sweep.yaml"
    sweep.write_text(f"{{n: {n}, targets: [{{formula: x1, d: 2000}}]}}")
    done = relurate("run", sweep, "-o", tmp_path / "out.h5", status=2, ranks=2, env=env)
    assert ["not enough memory" in line for line in messages(done.stderr)] == [True]
    assert list(tmp_path.iterdir()) == [sweep]
