"""Reads the groups of a result file, whatever columns they hold."""
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd

from .errors import Error

FORMAT_VERSION = 1
REASONS_AT_ONCE = 4096


def plain(value: Any) -> Any:
    """An attribute as a Python text or number."""
    value = np.asarray(value).item()
    return value.decode(errors="replace") if isinstance(value, bytes) else value


@contextmanager
def opened(path: Path) -> Iterator[h5py.File]:
    """A run replaces its file to enlarge it, so read what belongs together in one opening."""
    if not path.is_file():
        raise Error(f"{path}: no such file")
    try:
        with h5py.File(path, "r") as file:
            if "format_version" not in file.attrs or "fits" not in file:
                raise Error(f"{path}: not a result file of relurate")
            version = plain(file.attrs["format_version"])
            if version != FORMAT_VERSION:
                raise Error(f"{path}: has format {version}; this package reads {FORMAT_VERSION}")
            yield file
    except (OSError, KeyError) as cause:
        raise Error(f"{path}: not a readable result file: {cause}") from cause


def decoded(dataset: h5py.Dataset, rows: slice) -> Any:
    if h5py.check_string_dtype(dataset.dtype):
        return dataset.asstr(errors="replace")[rows]
    values = dataset[rows]
    if "flag_meanings" not in dataset.attrs:
        return values
    words = plain(dataset.attrs["flag_meanings"]).split()
    if "flag_masks" in dataset.attrs:
        words = ["+".join(word for bit, word in enumerate(words) if code >> bit & 1) or "none"
                 for code in range(1 << len(words))]
    known = (values >= 0) & (values < len(words))
    return pd.Categorical.from_codes(np.where(known, values, -1), words)


def read_group(group: h5py.Group, rows: slice = slice(None)) -> pd.DataFrame:
    """Codes become words, and the group's dimension names the index."""
    # A run writes the status last, so reading it first shows no half-written row as done.
    names = sorted(group, key=lambda name: bool(name != "status"))
    datasets = {name: group[name] for name in names}
    dimension = next(name for name in datasets if h5py.h5ds.is_scale(datasets[name].id))
    index = pd.RangeIndex(len(datasets.pop(dimension)), name=dimension)[rows]
    return pd.DataFrame({name: decoded(dataset, rows) for name, dataset in datasets.items()},
                        index=index)


def read_descriptions(group: h5py.Group) -> dict[str, str]:
    return {name: plain(dataset.attrs["description"])
            for name, dataset in group.items() if "description" in dataset.attrs}


def read_reasons(file: h5py.File, fits: Any) -> list[str]:
    """Of fits in rising order. By slices, since h5py takes quadratic time over a list of rows."""
    dataset = file["failures/reason"]
    reasons: list[str] = []
    for block in np.split(fits, np.flatnonzero(np.diff(fits // REASONS_AT_ONCE)) + 1):
        if len(block):
            rows = dataset[block[0]:block[-1] + 1][block - block[0]]
            reasons += [row.tobytes().partition(b"\0")[0].decode(errors="replace") for row in rows]
    return reasons
