"""Risk against n, d and s, and the error of constructions against their size."""
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..errors import Error
from ..results import Results
from .chart import Chart, Reference
from .style import positive, signed, styled

THEORY = Reference("theory", "theory's slope", (4, 2))
UPPER = Reference("upper_bound", "upper bound, exact minimiser", (6, 1.5, 1, 1.5))
LOWER = Reference("lower_bound", "lower bound (minimax)", (1, 1.5))


def measured(results: Results, kind: str = "sweep") -> tuple[pd.DataFrame, pd.DataFrame]:
    """The configurations, and the settings of each."""
    if results.kind != kind:
        raise Error(f"this figure needs a file of kind {kind}, not {results.kind}")
    points = results.long("configs").set_index("config")
    if not points["done"].any():
        raise Error(f"no fit is done: {results.progress()}")
    # A label leaves out what all curves share; a heading has room for it.
    shared = {key: str(points[key].iloc[0]) for key in ("d", "estimator")
              if kind == "sweep" and key not in results.settings and points[key].nunique() == 1}
    return points, results.settings.loc[points["curve"]].set_index(points.index).assign(**shared)


def slopes(rows: pd.DataFrame) -> str:
    curve = rows.iloc[0]
    if np.isnan(curve["slope"]):
        return ""
    text = f"slope {signed(curve['slope'])}"
    if curve["slope_se"] >= 0:
        text += f" [{signed(curve['slope_low'])}, {signed(curve['slope_high'])}]"
    if curve["rate_exponent"] > 0:
        text += f", theory {signed(-curve['rate_exponent'])}"
    return text


def against_n(results: Results, only_near: bool) -> list[Figure]:
    points, settings = measured(results)
    # A rate has no constant, so its line is laid through the measured curve's larger half.
    rate = points["n"] ** -points["rate_exponent"]
    gap = np.log(positive(points["risk_mean"]) / rate)
    late = points["n"].where(gap.notna()).groupby(points["curve"]).rank(pct=True) > 0.5
    offset = gap.where(late).groupby(points["curve"]).transform("mean")
    several = (points["done"] > 0).groupby(points["curve"]).transform("sum") > 1
    # Among rivals, the line goes with the estimator that they are compared to.
    leads = ~points["baseline"].isin(points["curve"]) | (points["baseline"] == points["curve"])
    points["theory"] = (rate * np.exp(offset)).where(several & leads)

    vacuous = points["upper_bound_vacuous"][points["upper_bound"].notna()] == 1
    upper = UPPER
    if vacuous.any():
        upper = replace(UPPER, name=f"upper bound ({'' if vacuous.all() else 'partly '}vacuous)")
    references = THEORY, replace(upper, only_near=only_near), replace(LOWER, only_near=only_near)
    chart = Chart("n", "sample size $n$", references=references, remark=slopes)
    return chart.draw(points, settings)


@styled
def risk(results: Results) -> list[Figure]:
    """Risk against n, with the theory's slope, and the bounds where they are near."""
    return against_n(results, only_near=True)


@styled
def bounds(results: Results) -> list[Figure]:
    """Risk against n, on a scale that holds the upper and the lower bound."""
    if not (results.configs.filter(["upper_bound", "lower_bound"]) > 0).to_numpy().any():
        raise Error("there are no bounds: they need a declared class and normal noise")
    return against_n(results, only_near=False)


def against_setting(results: Results, column: str, keys: list[str], label: str) -> list[Figure]:
    points, settings = measured(results)
    settings = settings.drop(columns=keys, errors="ignore").assign(n=points["n"].astype(str))
    # Only a series that runs along the axis belongs here.
    along = points.groupby([settings[name] for name in settings])[column].transform("nunique") > 1
    if not along.any():
        raise Error(f"no curves differ in {keys[0]} alone")
    return Chart(column, label).draw(points[along], settings[along])


@styled
def dimension(results: Results) -> list[Figure]:
    """Risk against the number of inputs d."""
    return against_setting(results, "d", ["d", "layers.0.d"], "number of inputs $d$")


@styled
def sparsity(results: Results) -> list[Figure]:
    """Risk against the limit s on the non-zeros."""
    return against_setting(results, "sparsity", ["network.sparsity"], "sparsity $s$")


@styled
def approximation(results: Results) -> list[Figure]:
    """The sup error of constructed networks against their non-zeros, between the two bounds."""
    points, settings = measured(results, "construct")
    columns = ["cells", "precision", "nonzeros", "sup_error", "sup_error_bound",
               "sup_error_lower_bound"]
    points = points.join(results.fits.set_index("config")[columns]).assign(risk_se=np.nan)
    if points.duplicated(["curve", "cells"]).any() and points["cells"].nunique() > 1:
        settings["m"] = points["precision"].map("{:g}".format)
    references = (replace(UPPER, column="sup_error_bound", name="proved upper bound"),
                  replace(LOWER, column="sup_error_lower_bound",
                          name="lower bound for the class's worst function"))
    return Chart("nonzeros", "non-zero parameters", "sup_error", "sup error",
                 references).draw(points, settings)
