"""Result files open without the package: in h5py, xarray, ncdump, h5dump and R."""
import io
import re
import signal
import subprocess
import time

import h5py
import numpy as np
import pandas as pd
import pytest

from relurate import load

KINDS = ["sweep", "construct", "table"]
# xarray's engines, and netCDF4's check of numpy's ABI, warn on import in some versions.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::RuntimeWarning")


def output(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, timeout=120,
                          encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stderr
    return done.stdout


def with_h5py(path, name):
    with h5py.File(path) as file:
        return file["fits"][name][:]


def with_xarray(path, name, engine):
    import xarray

    with xarray.open_dataset(path, group="fits", engine=engine) as fits:
        assert fits[name].dims == ("fit",)
        return fits[name].to_numpy()


def with_ncdump(path, name):
    text = output("ncdump", "-p", "9,17", "-v", f"/fits/{name}", path)
    cells = re.search(rf"data:\s+{name} =([^;]*);", text)[1].replace("_", "nan")
    return np.array(cells.split(","), float)


def with_h5dump(path, name):
    text = output("h5dump", "-y", "-A", "0", "-m", "%.17g", "-d", f"/fits/{name}", path)
    return np.array(re.search(r"DATA {([^}]*)}", text)[1].split(","), float)


@pytest.fixture(scope="module")
def in_r(relurate):
    def run(code, *arguments):
        return output("Rscript", "-e", f"a <- commandArgs(TRUE); source(a[1]); {code}",
                      relurate.root / "postprocess" / "relurate.R", *arguments)
    return run


READERS = {
    "h5netcdf": lambda path, name: with_xarray(path, name, "h5netcdf"),
    "netcdf4": lambda path, name: with_xarray(path, name, "netcdf4"),
    "ncdump": with_ncdump,
    "h5dump": with_h5dump,
}


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("kind", KINDS)
def test_every_tool_reads_the_same_numbers(files, kind, reader):
    name = "train_mse" if kind == "table" else "risk"
    expected = with_h5py(files[kind], name)
    assert (expected > 0).all()
    np.testing.assert_array_equal(READERS[reader](files[kind], name), expected)


@pytest.mark.parametrize("kind", KINDS)
def test_every_group_opens_in_every_tool(files, kind):
    import xarray

    path = files[kind]
    with h5py.File(path) as file:
        groups = {name: list(group) for name, group in file.items()}
    dumps = output("ncdump", path), output("h5dump", path)
    for name, columns in groups.items():
        assert f"group: {name}" in dumps[0] and f'GROUP "{name}"' in dumps[1]
        for engine in ("h5netcdf", "netcdf4"):
            with xarray.open_dataset(path, group=name, engine=engine) as group:
                assert {*group.load().variables, *group.dims} == set(columns)


@pytest.mark.parametrize("kind", ["sweep", "box", "construct", "block", "table"])
def test_r_predicts_as_the_program_does(files, in_r, kind):
    fit, data, expected = files.case(kind)
    printed = in_r("model <- relurate_model(a[2], as.integer(a[3])); "
                   "write.csv(predict(model, read.csv(a[4], check.names = FALSE)), "
                   "row.names = FALSE)", files[kind], fit, data)
    np.testing.assert_allclose(pd.read_csv(io.StringIO(printed)).to_numpy().squeeze(), expected,
                               rtol=1e-9, atol=1e-9)


def test_r_reads_the_tables_as_python_does(files, in_r):
    printed = in_r("r <- read_relurate(a[2]); fits <- merge(r$fits, r$configs, by = 'config'); "
                   "write.csv(merge(fits, r$curves, by = 'curve'))", files["unfinished"])
    columns = ["status", "n", "label", "risk", "nonzeros"]
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(printed)).sort_values("fit")[columns].reset_index(drop=True),
        load(files["unfinished"]).long()[columns].astype({"status": str}), check_dtype=False)


def test_every_tool_reads_during_a_run(relurate, files, in_r, tmp_path):
    path = tmp_path / "running.h5"
    files["box"]
    command = relurate.command("run", files.sweep("box"), "-o", path, "--set", "replicates=3000")
    with subprocess.Popen(command, env=relurate.environment(), stdout=subprocess.DEVNULL) as run:
        try:
            for _ in range(1200):
                if path.exists() and (with_h5py(path, "status") == 1).sum() > 1:
                    break
                time.sleep(0.05)
            # Held still with the file open, so that all readers see one state.
            run.send_signal(signal.SIGSTOP)
            status = with_h5py(path, "status")
            assert 0 < (status == 1).sum() < len(status)
            for read in READERS.values():
                np.testing.assert_array_equal(read(path, "status"), status)
            assert int(in_r("cat(sum(read_relurate(a[2])$fits$status == 'done'))",
                            path)) == status.sum()

            results = load(path)
            means = results.fits.groupby("config")["risk"].mean()
            np.testing.assert_allclose(results.configs["risk_mean"], means, rtol=1e-12)
            fit = results.fits["risk"].first_valid_index()
            test = results.sample(fit, test=True)
            assert np.mean((results.model(fit)(test) - test["f0"]) ** 2) == pytest.approx(
                results.fits["risk"][fit])
        finally:
            run.send_signal(signal.SIGCONT)
            run.terminate()
    assert run.returncode == 75
