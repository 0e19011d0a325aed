"""Asks the C program for what a file does not hold: samples, and statistics during a run."""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

from .errors import Error

CHECKOUT_BUILD = Path(__file__).resolve().parents[2] / "build"


def locate() -> str:
    folders = os.pathsep.join([*os.get_exec_path(), str(CHECKOUT_BUILD)])
    found = shutil.which(os.environ.get("RELURATE", "relurate"), path=folders)
    if found is None:
        raise Error("this needs the relurate program: put it on PATH, or its path in RELURATE")
    return found


def read_output(*arguments: str, rows: int | None = None) -> pd.DataFrame:
    """The first rows of the CSV that a command prints."""
    with tempfile.TemporaryFile() as messages:
        with subprocess.Popen([locate(), *arguments], stdout=subprocess.PIPE,
                              stderr=messages) as process:
            try:
                table = pd.read_csv(process.stdout, nrows=rows, float_precision="round_trip",
                                    encoding_errors="replace")
            except pd.errors.EmptyDataError:
                table = None
            if table is not None and len(table) == rows:
                process.terminate()
                return table
        if table is None or process.returncode != 0:
            messages.seek(0)
            raise Error(messages.read().decode(errors="replace").strip()
                        or f"relurate {arguments[0]} failed")
    return table


def summary(path: Path) -> pd.DataFrame:
    return read_output("summary", "--csv", str(path.resolve())).set_index("config")


def sample(settings: str, *options: str, rows: int | None) -> pd.DataFrame:
    with tempfile.NamedTemporaryFile("w", suffix=".yaml", encoding="utf-8") as sweep:
        sweep.write(settings)
        sweep.flush()
        return read_output("sample", sweep.name, *options, rows=rows)
