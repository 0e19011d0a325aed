"""python -m relurate, from the checkout and installed."""
import shutil

import pytest

from relurate import __main__, figures


@pytest.fixture
def main(monkeypatch, capfd):
    """In this process, to save the imports."""
    def run(*arguments, status=0):
        monkeypatch.setattr("sys.argv", ["relurate", *map(str, arguments)])
        assert __main__.main() == status
        return capfd.readouterr()
    return run


def test_the_installed_package_draws_without_its_extras(relurate, files, python, tmp_path):
    source = shutil.copytree(relurate.root / "postprocess", tmp_path / "source")
    site = tmp_path / "site"
    python("-m", "pip", "install", "--no-build-isolation", "--no-index", "--no-deps", "--target",
           site, source, path="")
    assert (site / "relurate" / "py.typed").exists()
    for name in ("scipy", "xarray", "onnx"):
        (site / f"{name}.py").write_text(f"raise ModuleNotFoundError('No module named {name}')")
    python("-m", "relurate", "figure", files["sweep"], "-o", "risk.png", path=site, cwd=tmp_path)
    assert (tmp_path / "risk.png").read_bytes().startswith(b"\x89PNG")
    done = python("-m", "relurate", "onnx", files["table"], path=site, cwd=tmp_path, status=1)
    assert done.stderr == "relurate: No module named onnx\n"


def test_help_lists_every_kind_of_figure():
    assert [line.split()[0] for line in __main__.FIGURES.splitlines()[1:]] == list(figures.KINDS)


@pytest.mark.parametrize("command, name, start", [("figure", "table-network.pdf", b"%PDF"),
                                                  ("report", "table.html", b"<!DOCTYPE html>"),
                                                  ("onnx", "table.onnx", b"\x08")])
def test_a_file_is_written_beside_its_source(files, main, tmp_path, command, name, start):
    assert name in main(command, shutil.copy(files["table"], tmp_path)).err
    assert (tmp_path / name).read_bytes().startswith(start)


def test_tables_go_to_standard_output(files, main):
    chosen = ["--where", "estimator=sparse", "--where", "d=1, 2"]
    assert len(main("csv", files["sweep"], *chosen).out.splitlines()) == 1 + 8
    assert main("latex", files["sweep"], *chosen).out.count("rough d=") == 2
    assert main("csv", files["box"], "--where", f"target={files.awkward}").out.count("\n") == 4


@pytest.mark.parametrize("arguments, message", [
    (["figure", "-o", "risk.txt"], "ends in .pdf"),
    (["figure", "--kind", "risk", "--fit", "1"], "--fit goes with"),
    (["figure", "--inputs", "1,9"], "inputs from 1 to 1"),
    (["csv", "--where", "d=9"], "nothing is left"),
    (["onnx"], "say which"),
])
def test_a_bad_request_exits_2(files, main, arguments, message):
    assert message in main(*arguments, files["sweep"], status=2).err


def test_a_result_file_is_never_overwritten(files, main):
    before = files["sweep"].read_bytes()
    assert "not overwritten" in main("csv", files["sweep"], "-o", files["sweep"], status=2).err
    assert files["sweep"].read_bytes() == before
