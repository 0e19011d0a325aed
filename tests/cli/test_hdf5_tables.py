"""Tables in users' HDF5 files give the same results as the same table in CSV."""
import h5py
import numpy as np
import pytest

ROWS = 60
RANDOM = np.random.default_rng(1)
A = RANDOM.integers(0, 64, ROWS) / 8
B = RANDOM.integers(0, 2, ROWS)
COLOUR = RANDOM.choice(["red", "grün", "blue"], ROWS)
Y = A + 3 * B + 2 * (COLOUR == "red")
FIT = ("--set", "network.effort=fast", "--folds", 0)


def write_csv(path, **columns):
    lines = [",".join(map(str, row)) for row in (columns, *zip(*columns.values()))]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def models(relurate, tmp_path_factory):
    """With and without the column of text: the model, and its predictions from the CSV."""
    directory, found = tmp_path_factory.mktemp("tables"), {}
    for text, more in (False, {}), (True, {"colour": COLOUR}):
        table = write_csv(directory / f"{text}.csv", a=A, b=B, **more, y=Y)
        model = table.with_suffix(".h5")
        relurate("fit", table, "--target", "y", "-o", model, *FIT)
        found[text] = model, relurate("predict", model, table).stdout
    return found


def matrix(file, names=("a", "b", "y"), **options):
    dataset = file.create_dataset("deep/data", data=np.column_stack([A, B, Y]), **options)
    if names is not None:
        dataset.attrs["columns"] = names


def records(file, text):
    colours = [colour.encode() for colour in COLOUR]
    file["table"] = np.array(list(zip(A, B, colours, Y)),
                             [("a", ">f4"), ("b", "?"), ("colour", text), ("y", "f8")])


def vectors(file):
    file.update(a=A.astype("f2"), b=B.astype("u1")[:, None], y=Y, note="a scalar")
    file["colour"] = COLOUR.astype(object)
    file["index"] = np.arange(ROWS + 5)
    file["index"].make_scale()


def factor(file):
    codes = {"red": 4, "grün": 1, "blue": 9}
    file.update(a=A, b=B.astype(bool), y=Y)
    file["colour"] = np.array([codes[c] for c in COLOUR], h5py.enum_dtype(codes, basetype="i2"))


@pytest.mark.parametrize("text, write", [
    (False, matrix), (False, lambda file: matrix(file, None)),
    (False, lambda file: matrix(file, np.array([b"a", b"b", b"y"]), dtype="f4", compression=1)),
    (True, lambda file: records(file, "S8")), (True, lambda f: records(f, h5py.string_dtype())),
    (True, vectors), (True, factor)])
def test_each_form_of_table_predicts_alike(relurate, models, tmp_path, text, write):
    with h5py.File(tmp_path / "data.h5", "w", libver="latest") as file:
        write(file)
    assert relurate("predict", models[text][0], tmp_path / "data.h5").stdout == models[text][1]


def test_a_matrix_beside_its_response_is_one_table(relurate, tmp_path):
    with h5py.File(tmp_path / "data.h5", "w") as file:
        file.update(X=np.column_stack([A, B]), y=np.where(np.arange(ROWS) < 2, -999, Y))
        file["y"].attrs["_FillValue"] = -999
    relurate("fit", tmp_path / "data.h5", "--target", "y", "-o", tmp_path / "model.h5", *FIT)
    with h5py.File(tmp_path / "model.h5") as file:
        assert list(file["variables/name"].asstr()) == ["X1", "X2"]
        assert file["table/missing_rows"][0] == 2


def test_verify_and_summary_read_a_model(relurate, models):
    assert "networks in their class: 1" in relurate("verify", models[True][0]).stdout
    assert "  colour\n" in relurate("summary", models[True][0]).stdout


@pytest.mark.parametrize("write, cause", [
    (lambda file: None, "holds no table"),
    (lambda file: file.update(train=np.eye(3), test=np.eye(3)), "/test, /train"),
    (lambda file: file.update(a=A, b=B[1:]), "'a' has 60 rows but 'b' has 59"),
    (lambda file: matrix(file, ["a", "b"]), "2 names for 3 columns"),
    (lambda file: matrix(file, compression="lzf"), "lzf"),
    (lambda file: file.update(a=np.zeros(3, [("a", "3f8"), ("b", "f8")])), "neither numbers nor"),
    (lambda file: file.create_group("frame").attrs.create("pandas_type", "frame"), "to_hdf")])
def test_what_is_no_table_is_refused_with_the_cause(relurate, models, tmp_path, write, cause):
    with h5py.File(tmp_path / "data.h5", "w") as file:
        write(file)
    assert cause in relurate("predict", models[False][0], tmp_path / "data.h5", status=2).stderr


def test_one_of_several_tables_can_be_named(relurate, models, tmp_path):
    with h5py.File(tmp_path / "data.h5", "w") as file:
        matrix(file)
        file["other"] = np.eye(3)
    predict = ("predict", models[False][0], tmp_path / "data.h5", "--dataset")
    assert relurate(*predict, "deep/data").stdout == models[False][1]
    assert "it has /other, /deep/data" in relurate(*predict, "data", status=2).stderr
