"""A result file as tables."""
import os
import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import program
from .errors import Error
from .layout import opened, plain, read_descriptions, read_group, read_reasons
from .model import Model, read_model

LEVELS = ("fits", "configs", "curves")
# Names that /configs shares with /fits, as they are spelt where the two meet.
JOINED_NAMES = {"depth": "depth_limit", "width": "width_limit", "clip": "clip_limit",
                "risk_se": "risk_mean_se"}


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """The groups of the file, indexed by its own row numbers, with codes as words."""

    path: Path
    attrs: dict[str, Any]
    fits: pd.DataFrame  # The results of a fit that is not done are NaN.
    configs: pd.DataFrame
    curves: pd.DataFrame
    descriptions: dict[str, dict[str, str]]  # By group and column.
    table_fit: dict[str, Any]  # What `relurate fit` measured; empty in other files.

    def __repr__(self) -> str:
        return f"<Results of {self.path}: {self.progress()}>"

    @property
    def kind(self) -> str:
        """sweep, construct or table."""
        return str(self.attrs["kind"])

    def progress(self) -> str:
        counts = self.fits["status"].value_counts()
        return ", ".join(f"{counts[word]:,} {word}" for word in ("done", "failed", "pending"))

    @cached_property
    def axes(self) -> pd.DataFrame:
        """For each curve, as text, the keys of the sweep that differ between curves."""
        return pd.DataFrame([dict(line.partition("=")[::2] for line in text.split("\n") if line)
                             for text in self.curves.get("axes", [""])],
                            index=self.curves.index).fillna("")

    @cached_property
    def settings(self) -> pd.DataFrame:
        """Each curve's label in parts: the target, and the axes along which that target varies."""
        rows = []
        for curve, name in self.curves["label"].items():
            stated = {}
            for key, value in reversed(list(self.axes.loc[curve].items())):
                before, found, after = name.rpartition(f" {key}={value}")
                if found and value and after[:1] in ("", " "):
                    name, stated[key] = before + after, value
            rows.append({"target": name, **stated})
        table = pd.DataFrame(rows, index=self.curves.index).fillna("")
        return table[["target", *(key for key in self.axes if key in table and key != "target")]]

    def where(self, conditions: dict[str, Any] | None = None, **more: Any) -> "Results":
        """Keeps the configurations with these values, or with any of a list of values.

        A key is a column of `curves`, `configs` or `axes`. No statistic is recomputed.
        """
        table = self.long("configs")
        keep = np.ones(len(table), bool)
        for key, wanted in {**(conditions or {}), **more}.items():
            if key not in table:
                raise Error(f"cannot select by {key!r}; try {', '.join(self.settings)}, n or curve")
            found = matches(table[key], np.atleast_1d(np.asarray(wanted, object)))
            if not (keep & found).any():
                known = ", ".join(map(str, table[key][keep].unique()[:12]))
                raise Error(f"nothing is left with {key} = {wanted}; there is {known}")
            keep &= found
        configs = self.configs[keep]
        return replace(self, configs=configs, curves=self.curves.loc[configs["curve"].unique()],
                       fits=self.fits[self.fits["config"].isin(configs.index)])

    def long(self, level: str = "fits") -> pd.DataFrame:
        """One row per fit, configuration or curve, with everything that labels it."""
        if level not in LEVELS:
            raise Error(f"the level is one of {', '.join(LEVELS)}, not {level!r}")
        extra = {key: numbers_if_all(values) for key, values in self.axes.items()
                 if key not in self.curves and (level != "configs" or key not in self.configs)}
        curves = self.curves.drop(columns="axes", errors="ignore").assign(**extra)
        if level == "curves":
            return curves.reset_index()
        configs = self.configs.drop(columns=curves.columns, errors="ignore")
        if level == "configs":
            return configs.join(curves, on="curve").reset_index()
        labels = [name for name in curves if not name.startswith(("slope", "points", "input_"))]
        limits = configs[["curve", "n", "depth", "width", "sparsity"]].rename(columns=JOINED_NAMES)
        return self.fits.join(limits.join(curves[labels], on="curve"), on="config").reset_index()

    def to_xarray(self) -> Any:
        """An xarray.Dataset over curve, n and replicate, with the curves' columns as coordinates.

        Where a curve repeats an n, as constructions of several sizes do, `size` numbers them.
        """
        configs = self.configs.drop(columns=self.curves.columns, errors="ignore")
        configs = configs.rename(columns=JOINED_NAMES).reset_index()
        axes = ["curve", "n"]
        if configs.duplicated(axes).any():
            configs["size"], axes[1] = configs.groupby("curve").cumcount(), "size"
        fits = self.fits.reset_index().join(configs.set_index("config")[axes], on="config")
        fits = fits.drop(columns="config").set_index([*axes, "replicate"])
        data = cube(fits).merge(cube(configs.set_index(axes)), join="outer")
        curves = self.long("curves").set_index("curve")
        data = data.assign_coords(cube(curves.drop(columns=list(data), errors="ignore")).data_vars)
        for level in reversed(LEVELS):
            for name, text in self.descriptions[level].items():
                name = JOINED_NAMES.get(name, name) if level == "configs" else name
                if name in data.variables:
                    data[name].attrs["description"] = text
        return data.assign_attrs(self.attrs)

    def failures(self) -> pd.Series:
        """The reason for each failed fit."""
        failed = self.fits.index[self.fits["status"] == "failed"]
        with opened(self.path) as file:
            reasons = read_reasons(file, failed.to_numpy())
        return pd.Series(reasons, index=failed, name="reason", dtype=object)

    def typical_fit(self) -> int:
        """A fit with a stored network: the first curve's largest, at the middle of its risks."""
        fits = self.fits[(self.fits["depth"] > 0)
                         & (self.fits["replicate"] < self.attrs["keep_networks"])]
        if fits.empty:
            raise Error("no fit has a stored network")
        curve = fits["config"].map(self.configs["curve"])
        fits = fits[fits["config"] == fits["config"][curve == curve.min()].max()]
        return int(fits.sort_values("risk").index[(len(fits) - 1) // 2])

    def model(self, fit: int | None = None) -> Model:
        """The fit as a callable. The number may be left out where there is one fit."""
        if fit is None and len(self.fits) != 1:
            raise Error(f"there are {len(self.fits)} fits: say which")
        with opened(self.path) as file:
            return read_model(file, int(self.fits.index[0] if fit is None else fit))

    def sample(self, fit: int, test: bool = False, rows: int | None = None) -> pd.DataFrame:
        """The first rows of the fit's training sample or test points, from `relurate sample`."""
        if not self.attrs.get("sweep"):
            raise Error("only the fits of a sweep file have a sample to draw again")
        options = ["--test"] * test
        if self.kind == "construct":
            # Its target is the first draw of its curve, and only one family depends on n.
            fit, n = map(int, self.configs.loc[fit, ["curve", "n"]])
            n = n if self.curves["family"][fit] == "least-favourable" else 100
            options += ["--set", f"n={n}", "--set", "replicates=1"]
        return program.sample(self.attrs["settings"], "--fit", str(fit), *options, rows=rows)


def matches(column: pd.Series, wanted: Any) -> Any:
    """By value where both are numbers, so that 1e3 finds 1000; otherwise by text."""
    numbers = pd.to_numeric(pd.Series(wanted), errors="coerce").dropna()
    texts = column.astype(str)
    return (texts.isin([str(value) for value in wanted])
            | pd.to_numeric(texts, errors="coerce").isin(numbers.astype(float))).to_numpy()


def numbers_if_all(texts: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(texts, errors="coerce")
    return numbers if (numbers.notna() | (texts == "")).all() else texts


def cube(table: pd.DataFrame) -> Any:
    words = table.select_dtypes(exclude="number").columns
    return table.astype(dict.fromkeys(words, object)).to_xarray()


def blank_unfinished(fits: pd.DataFrame) -> pd.DataFrame:
    """A row that is not done may be half written, and its zeros would enter a mean."""
    done = fits["status"] == "done"
    if done.all():
        return fits
    results = fits.columns.difference(["status", "config", "replicate", "failure", "checksum"])
    return fits.assign(**{name: fits[name].where(done) for name in results})


def refreshed(results: Results) -> Results:
    """A run stores its statistics when it stops, so until then the program is asked for them."""
    try:
        summary = program.summary(results.path)
    except Error as cause:
        warnings.warn(f"{results.path} is unfinished, and its means and slopes may be out of date: "
                      f"{cause}", stacklevel=3)
        return results
    summary = summary.select_dtypes("number")
    by_curve = summary.drop(columns=results.configs.columns.drop("curve"), errors="ignore")
    by_curve = by_curve.drop_duplicates("curve").set_index("curve")

    def updated(table: pd.DataFrame, fresh: pd.DataFrame) -> pd.DataFrame:
        numbers = table.select_dtypes("number").columns.intersection(fresh.columns)
        return table.assign(**fresh[numbers].astype(table.dtypes[numbers]))

    return replace(results, configs=updated(results.configs, summary),
                   curves=updated(results.curves, by_curve))


def load(path: str | os.PathLike[str]) -> Results:
    """Reads all but the networks, also during a run. The file is not kept open."""
    path = Path(path)
    with opened(path) as file:
        results = Results(
            path.absolute(), {name: plain(value) for name, value in file.attrs.items()},
            blank_unfinished(read_group(file["fits"])), read_group(file["configs"]),
            read_group(file["curves"]),
            {name: read_descriptions(file[name]) for name in (*LEVELS, "table") if name in file},
            read_group(file["table"]).to_dict("records")[0] if "table" in file else {})
    return results if results.attrs["finished"] else refreshed(results)
