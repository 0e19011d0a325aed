"""Loading, selecting and exporting tables."""
import csv
import io
import re

import h5py
import numpy as np
import pandas as pd
import pytest

from relurate import Error, load, tables


def test_the_tables_are_the_stored_columns(files):
    results = load(files["sweep"])
    with h5py.File(files["sweep"]) as file:
        for group, name in (("fits", "risk"), ("configs", "risk_se"), ("curves", "slope_se")):
            np.testing.assert_array_equal(getattr(results, group)[name], file[group][name])
    assert list(results.fits["status"].unique()) == ["done"]
    assert results.settings.loc[3].to_dict() == {"target": "rough", "d": "2", "estimator": "linear"}
    assert "test points" in results.descriptions["fits"]["risk"]


def test_codes_become_words_and_unfinished_rows_blank(files, tmp_path):
    with files.copy("sweep", tmp_path) as file:
        file["fits/status"][:3] = [0, 2, 1]
        file["fits/binding"][2:4] = [5, 0]
        file["failures/reason"][1, :3] = list(b"why")
    results = load(tmp_path / "sweep.h5")
    assert list(results.fits["status"][:3]) == ["pending", "failed", "done"]
    assert list(results.fits["binding"][2:4]) == ["depth+sparsity", "none"]
    assert list(results.fits[["risk", "nonzeros"]][:3].isna().sum(axis=1)) == [2, 2, 0]
    assert results.failures().to_dict() == {1: "why"}


def test_reasons_are_read_across_blocks(files, tmp_path, monkeypatch):
    monkeypatch.setattr("relurate.layout.REASONS_AT_ONCE", 4)
    expected = {fit: f"fit {fit}" for fit in (1, 3, 4, 15)}
    with files.copy("sweep", tmp_path) as file:
        for fit, reason in expected.items():
            file["fits/status"][fit] = 2
            file["failures/reason"][fit, :len(reason)] = list(reason.encode())
    assert load(tmp_path / "sweep.h5").failures().to_dict() == expected
    assert load(files["sweep"]).failures().empty


def test_without_the_program_an_unfinished_file_loads_with_a_warning(files, tmp_path, monkeypatch):
    with files.copy("sweep", tmp_path) as file:
        file.attrs["finished"] = 0
    monkeypatch.setenv("RELURATE", str(tmp_path / "absent"))
    with pytest.warns(UserWarning, match="may be out of date"):
        assert len(load(tmp_path / "sweep.h5").fits) == 16


def test_where_keeps_the_numbers_of_the_file(files):
    results = load(files["sweep"])
    part = results.where(estimator="sparse", d=[2, 7], n="8e1")
    assert list(part.fits.index) == [10, 11]
    assert list(part.curves["slope"]) == [results.curves["slope"][2]]
    with pytest.raises(Error, match="there is sparse, linear"):
        results.where(estimator="knn")
    with pytest.raises(Error, match="cannot select by 'dim'"):
        results.where(dim=1)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_xarray_has_a_dimension_for_each_axis(files):
    results = load(files["sweep"])
    data = results.to_xarray()
    assert dict(data["risk"].sizes) == {"curve": 4, "n": 2, "replicate": 2}
    np.testing.assert_allclose(data["risk"].mean("replicate"), data["risk_mean"])
    cell = data["risk"].set_index(curve=["d", "estimator"]).sel(d=2, estimator="sparse", n=80)
    assert list(cell.to_numpy()) == list(results.fits["risk"][10:12])
    for kind in ("construct", "block", "table"):
        assert (load(files[kind]).to_xarray()["nonzeros"] > 0).all()


@pytest.mark.parametrize("level, column", [("fits", "risk"), ("configs", "risk_mean"),
                                           ("curves", "slope")])
def test_csv_is_labelled_and_keeps_every_digit(files, monkeypatch, level, column):
    monkeypatch.setattr(tables, "CSV_FITS_AT_ONCE", 3)
    results = load(files["sweep"])
    table = pd.read_csv(io.StringIO(tables.to_csv(results, level)), float_precision="round_trip")
    np.testing.assert_array_equal(table[column], getattr(results, level)[column])
    assert list(table[["d", "estimator"]].iloc[-1]) == [2, "linear"]


def test_a_name_stays_text_in_a_spreadsheet(files):
    rows = list(csv.DictReader(io.StringIO(tables.to_csv(load(files["box"])))))
    assert [row["target"] for row in rows] == ["'" + files.awkward] * 3
    assert [row["network.sparsity"] for row in rows] == ["80", "120", "160"]


@pytest.mark.parametrize("text, cell", [("-x1+2", "'-x1+2"), (" @a", "' @a"), ("+a", "'+a"),
                                        ("\ta", "'\ta"), ("-1.5", "-1.5"), ("a=b", "a=b")])
def test_only_what_a_spreadsheet_would_run_is_marked(text, cell):
    assert tables.inert(text) == cell


@pytest.mark.parametrize("kind", ["box", "table"])
def test_a_name_stays_text_in_latex(files, kind):
    assert (r"=\_\textless{}b\textgreater{}\&\$\textbackslash{}x\{ 5\% \$ \#1,é"
            in tables.to_latex(load(files[kind])))


@pytest.mark.parametrize("kind, level", [("sweep", "curves"), ("sweep", "configs"), ("table", None),
                                         ("unfinished", None), ("construct", None)])
def test_latex_rows_fill_the_columns(files, kind, level):
    text = tables.to_latex(load(files[kind]), level)
    columns = len(re.search(r"\\begin{tabular}{(\w+)}", text)[1])
    rows = [line for line in text.splitlines() if line.endswith(r"\\")]
    assert len(rows) > 2 and {row.count(" & ") + 1 for row in rows} == {columns}
    assert "nan" not in text


def test_latex_states_the_slopes_and_what_is_missing(files):
    results = load(files["sweep"])
    assert f"${results.curves['slope'][0]:.3f}$" in tables.to_latex(results)
    assert "pending" not in tables.to_latex(results)
    assert "pending" in tables.to_latex(load(files["unfinished"]))


def test_other_files_are_refused(files, tmp_path):
    (tmp_path / "text").write_text("n: 5")
    (tmp_path / "cut").write_bytes(files["sweep"].read_bytes()[:5000])
    h5py.File(tmp_path / "foreign", "w").close()
    with files.copy("sweep", tmp_path) as file:
        file.attrs["format_version"] = 2
    for name, message in (("absent", "no such file"), ("text", "not a readable"),
                          ("cut", "not a readable"), ("foreign", "not a result file"),
                          ("sweep.h5", "has format 2")):
        with pytest.raises(Error, match=f"{name}: {message}"):
            load(tmp_path / name)
