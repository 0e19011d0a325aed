"""The installed copy, the Debian package and a fresh clone, each used outside the checkout."""
import io
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import h5py
import pandas as pd
import pytest

HERE = Path(__file__).resolve().parent
SMALL = ("--set", "n=[100, 200]", "--set", "replicates=2")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900,
                          **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def build(relurate):
    directory = relurate.path.parent
    if "RELURATE_SANITIZE:BOOL=ON" in (directory / "CMakeCache.txt").read_text():
        pytest.skip("a sanitized library does not load into a plain program")
    return directory


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    """Moved after installing, so that no path in it can be absolute."""
    top = tmp_path_factory.mktemp("installed")
    call("cmake", "--install", build, "--prefix", top / "first")
    return (top / "first").rename(top / "second")


def compile_with_pkg_config(prefix, source, program):
    search = {**os.environ, "PKG_CONFIG_PATH": str(next(prefix.rglob("relurate.pc")).parent)}
    flags = shlex.split(call("pkg-config", "--cflags", "--libs", "relurate", env=search))
    library = next(prefix.rglob("librelurate.so")).parent
    call("cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror",
         shutil.copy(source, program.parent), "-o", program, *flags, f"-Wl,-rpath,{library}")


def run_main_job(relurate, prefix, directory):
    program = prefix / "bin" / "relurate"
    sweep = prefix / "share" / "relurate" / "inputs" / "quickstart.yaml"
    call("mpirun", "-n", 2, program, "run", sweep, *SMALL, "-o", "out.h5", cwd=directory,
         env=relurate.environment())
    call(program, "verify", directory / "out.h5")
    with h5py.File(directory / "out.h5") as file:
        assert (file["fits/status"][:] == 1).all() and (file["fits/risk"][:] > 0).all()


def test_a_cmake_project_gets_the_program_s_results(relurate, prefix, tmp_path):
    source = shutil.copytree(HERE / "example", tmp_path / "source")
    call("cmake", "-S", source, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", tmp_path / "build")
    printed = call(tmp_path / "build" / "example", cwd=tmp_path).splitlines()
    results = {name: list(map(float, values)) for name, *values in map(str.split, printed)}

    text = relurate(*"bounds --n 1e9 --d 5,2 --t 1,2 --beta 2,4 --csv".split()).stdout
    row = pd.read_csv(io.StringIO(text), float_precision="round_trip").iloc[0]
    assert results["bounds"] == [row.lower_bound, row.upper_bound]

    points = [(i / 400, i * 153 % 400 / 400) for i in range(400)]
    rows = "".join(f"{a!r},{b!r},{a * b!r}\n" for a, b in points)
    (tmp_path / "table.csv").write_text("x1,x2,y\n" + rows)
    (tmp_path / "point.csv").write_text("x1,x2\n0.5,0.7\n")
    relurate(*"fit table.csv --target y --set network.effort=fast -o cli.h5".split(), cwd=tmp_path)
    results["cli.h5"] = results["fitted.h5"]
    for file in ["fitted.h5", "built.h5", "cli.h5"]:
        relurate("verify", file, cwd=tmp_path)
        value = float(relurate("predict", file, "point.csv", cwd=tmp_path).stdout.split()[-1])
        assert value == pytest.approx(results[file][0], rel=1e-12)
        assert value == pytest.approx(0.35, abs=0.02)


def test_misuse_is_refused_with_its_cause(prefix, tmp_path):
    compile_with_pkg_config(prefix, HERE / "refusals.c", tmp_path / "refusals")
    lines = call(tmp_path / "refusals", cwd=tmp_path).splitlines()
    causes = ["t must be", "effort", "inf", "row", "absent.h5", "K", "1 inputs", "exists"]
    assert len(lines) == len(causes)
    for line, cause in zip(lines, causes):
        assert line.startswith("2 ") and cause in line
    with h5py.File(tmp_path / "line.h5") as constructed:
        for name in ("held_out_se", "inlier_rmse", "inlier_linear_rmse"):
            assert pd.isna(constructed["table"][name][0])


def test_the_library_exports_its_header_and_no_more(prefix):
    header = (prefix / "include" / "relurate" / "relurate.h").read_text()
    symbols = call("nm", "-D", "--defined-only", next(prefix.rglob("librelurate.so")))
    assert set(symbols.split()[2::3]) == set(re.findall(r"(relurate_\w+)\(", header))


def test_the_man_page_has_every_command(relurate, prefix):
    page = (prefix / "share" / "man" / "man1" / "relurate.1").read_text()
    commands = re.findall(r"^  (\w+) ", relurate("--help").stdout, re.M)
    assert commands and set(commands) <= set(re.findall(r"^\.TP\n\.BI? (\w+)", page, re.M))


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs dpkg-dev")
def test_the_debian_package_runs_the_main_job(relurate, build, tmp_path):
    call("cpack", "--config", build / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    package = next(tmp_path.glob("relurate_*.deb"))
    depends = call("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ["openmpi-bin", "libhdf5-openmpi", "libmuparser"])
    call("dpkg-deb", "--extract", package, tmp_path / "root")
    run_main_job(relurate, tmp_path / "root" / "usr", tmp_path)
    compile_with_pkg_config(tmp_path / "root", HERE / "example" / "example.c", tmp_path / "example")
    assert "built.h5" in call(tmp_path / "example", cwd=tmp_path)


def test_a_clone_builds_and_runs_the_main_job(relurate, build, tmp_path):
    if not (relurate.root / ".git").exists():
        pytest.skip("not a git checkout")
    clone = tmp_path / "clone"
    call("git", "clone", "--depth", 1, relurate.root.as_uri(), clone)
    # Optimising would take most of the time, and the other tests run an optimised build.
    call("cmake", "--preset", "release", "-DCMAKE_C_FLAGS_RELEASE=-O0", cwd=clone)
    call("cmake", "--build", "--preset", "release", "--parallel", os.cpu_count(), cwd=clone)
    call("cmake", "--install", clone / "build" / "release", "--prefix", tmp_path / "prefix")
    shutil.rmtree(clone)
    run_main_job(relurate, tmp_path / "prefix", tmp_path)
