"""A network with the maps between the data's units and its own."""
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import h5py
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .errors import Error
from .layout import decoded, read_group
from .network import BLOCK_VALUES, Floats, Network, as_points

NUMERIC = -1
INPUT_COLUMNS = ("variable", "level", "low", "high", "offset", "scale")
MISSING = ("", "NA", "?")


def loosely(text: Any) -> Any:
    try:
        return float(str(text))
    except ValueError:
        return str(text).strip().lower()


def places(wanted: Iterable[Any], options: Iterable[Any]) -> dict[Any, int | None]:
    """The only option spelt so or, failing that, alike: pandas reads TRUE as True and 2 as 2.0."""
    exact: dict[str, int | None] = {}
    alike: dict[Any, int | None] = {}
    for place, option in enumerate(options):
        exact[str(option)] = None if str(option) in exact else place
        alike[loosely(option)] = None if loosely(option) in alike else place
    return {each: exact.get(str(each), alike.get(loosely(each))) for each in wanted}


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Predicts offset + scale * network(mapped inputs), as `relurate predict` does."""

    network: Network
    variables: list[str]
    levels: dict[str, list[str]]  # Of the variables that hold text.
    inputs: pd.DataFrame  # A row for each of the network's: see /inputs in the file.
    response: str = "y"
    offset: float = 0.0
    scale: float = 1.0

    def __repr__(self) -> str:
        return f"<Model of {self.response} on {len(self.variables)} variables: {self.network}>"

    @property
    def input_names(self) -> list[str]:
        names = [self.variables[variable] for variable in self.inputs["variable"]]
        return [name if level == NUMERIC else f"{name} = {self.levels[name][level]}"
                for name, level in zip(names, self.inputs["level"])]

    @property
    def variables_used(self) -> list[str]:
        used = self.inputs["variable"].iloc[self.network.inputs_used]
        return [self.variables[variable] for variable in sorted(set(used))]

    def encode(self, data: pd.DataFrame) -> Floats:
        """The variables, found by name, in order. A level becomes its number, a gap NaN."""
        columns = []
        for name, place in places(self.variables, data.columns).items():
            if place is None:
                raise Error(f"the data have no column {name!r}, or more than one")
            columns.append(self._encode_column(name, data.iloc[:, place]))
        return np.column_stack(columns)

    def _encode_column(self, name: str, cells: pd.Series) -> Any:
        if name in self.levels:
            cells = cells.astype(object)
            values = cells.map(places(cells.unique(), self.levels[name]))
            problem = f"is none of the levels fitted ({', '.join(self.levels[name])})"
        else:
            values = pd.to_numeric(cells, errors="coerce")
            problem = "is not a number"
        for cell in cells[values.isna() & cells.notna()].unique():
            if str(cell).strip() not in MISSING:
                raise Error(f"column {name!r}: {cell!r} {problem}")
        return values.to_numpy(dtype=float, na_value=np.nan)

    def __call__(self, data: pd.DataFrame | ArrayLike) -> Floats:
        """One prediction per row, NaN where a cell is missing. An array is read as encoded."""
        points = as_points(self.encode(data) if isinstance(data, pd.DataFrame) else data,
                           len(self.variables))
        variable, level, low, high, offset, scale = (
            self.inputs[name].to_numpy() for name in INPUT_COLUMNS)
        blocks = []
        for block in np.array_split(points, 1 + len(points) * len(variable) // BLOCK_VALUES):
            values = block[:, variable]
            values[:, level != NUMERIC] = values[:, level != NUMERIC] == level[level != NUMERIC]
            blocks.append(self.network((np.clip(values, low, high) - offset) * scale))
        out: Floats = self.offset + self.scale * np.concatenate(blocks)
        out[np.isnan(points).any(axis=1)] = np.nan
        return out

    def to_onnx(self, dtype: Any = np.float64) -> Any:
        """An onnx.ModelProto from `x`, the encoded variables, to `y`. float32 runs faster."""
        from .onnx_export import export

        return export(self, np.dtype(dtype))


def read_network(file: h5py.File, fit: int, inputs: int) -> Network:
    status = decoded(file["fits/status"], slice(fit, fit + 1))[0]
    if status != "done":
        raise Error(f"fit {fit} has no network: its status is {status}")
    depth, nonzeros, clip = (file["fits"][name][fit] for name in ("depth", "nonzeros", "clip"))
    if depth == 0:
        raise Error(f"fit {fit} has no network: its estimator is outside the class")
    pool = file["networks"]
    start, count = int(pool["start"][fit]), int(pool["count"][fit])
    if count != nonzeros:
        raise Error(f"fit {fit} has no network: the sweep did not keep this replicate's")
    entries = [pool[name][start:start + count] for name in ("layer", "row", "column", "value")]
    return Network(inputs, int(depth), float(clip), *entries)


def read_model(file: h5py.File, fit: int) -> Model:
    fits = len(file["fits/status"])
    if not 0 <= fit < fits:
        raise Error(f"there is no fit {fit}: the file has fits 0 to {fits - 1}")
    curve = file["configs/curve"][file["fits/config"][fit]]
    d, start = int(file["curves/d"][curve]), int(file["curves/input_start"][curve])
    network = read_network(file, fit, d)

    inputs = pd.DataFrame({"variable": np.arange(d), "level": NUMERIC, "low": -np.inf,
                           "high": np.inf, "offset": 0.0, "scale": 1.0})
    if start >= 0:
        stored = read_group(file["inputs"], slice(start, start + d))
        inputs = inputs.assign(**stored.reset_index(drop=True))
    if "table" not in file:
        return Model(network, [f"x{j + 1}" for j in range(d)], {}, inputs)

    variables = read_group(file["variables"])
    spellings = list(read_group(file["levels"])["name"]) if "levels" in file else []
    levels = {row.name: spellings[row.level_start:row.level_start + row.level_count]
              for row in variables.itertuples() if row.level_count}
    table = read_group(file["table"]).iloc[0]
    return Model(network, list(variables["name"]), levels, inputs, table["response"],
                 table["offset"], table["scale"])
