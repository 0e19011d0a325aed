"""Figures with one point per curve: its exponent, or its risk at one n."""
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from ..errors import Error
from ..results import Results
from .chart import errors, margins, mark_unfinished, missing, notes, unfinished
from .panels import MOST_SERIES, describe, group, look, method_keys
from .risks import measured
from .sheet import Entry, Sheet, pages
from .style import (CHARACTERS_PER_INCH, COLOURS, GREY, MARKERS, literal, log_axis, log_range,
                    positive, styled)

DIAGONAL: Any = {"color": GREY, "linestyle": (0, (4, 2)), "linewidth": 0.8}
ROWS_PER_PAGE = 56


def class_looks(curves: pd.DataFrame) -> tuple[list[dict[str, Any]], list[Entry]]:
    """Colour shows beta and the marker t, both of the bottleneck layer."""
    beta, betas = pd.factorize(curves["beta"], sort=True)
    t, ts = pd.factorize(curves["t"], sort=True)
    colours = (COLOURS if len(betas) <= len(COLOURS)
               else list(colormaps["viridis"](np.linspace(0, 0.9, len(betas)))))
    named = np.unique(np.linspace(0, len(betas) - 1, 12).round().astype(int))
    legend: list[Entry] = [(describe({"beta": f"{betas[i]:g}"}),
                            {"color": colours[i], "linewidth": 3}) for i in named]
    markers = [MARKERS[i % len(MARKERS)] for i in range(len(ts))]
    legend += [(describe({"t": f"{value:g}"}),
                {"color": GREY, "marker": marker, "linestyle": "none"})
               for value, marker in zip(ts, markers)]
    return [{"color": colours[i], "marker": markers[j], "linestyle": "none"}
            for i, j in zip(beta, t)], legend


@styled
def exponents(results: Results) -> list[Figure]:
    """The measured exponent of each curve against the theory's."""
    points, _ = measured(results)
    curves = results.curves.dropna(subset=["slope", "rate_exponent"]).copy()
    if curves.empty:
        raise Error("no curve has both a slope and a declared class")
    settings = results.settings.loc[curves.index]
    varies = settings.nunique() > 1
    heading, settings = describe(settings.loc[:, ~varies].iloc[0]), settings.loc[:, varies]
    if len(curves) <= MOST_SERIES:
        looks = [{**look(i), "linestyle": "none"} for i in range(len(curves))]
        labels = [describe(settings.loc[curve]) for curve in curves.index]
        legend, outer = [entry for entry in zip(labels, looks) if entry[0]], []
    else:
        looks, legend = class_looks(curves)
        outer = [key for key in settings if key not in ("t", "beta") and "layers" not in key]
    curves["look"] = looks

    across = curves["rate_exponent"].min() - 0.07, curves["rate_exponent"].max() + 0.07
    # A very long bar may leave the panel, so that it does not flatten the rest.
    ends = -curves[["slope_low", "slope_high"]].clip(curves["slope"].min() - 0.2,
                                                     curves["slope"].max() + 0.2)
    heights = np.concatenate([across, -curves["slope"], ends.to_numpy().ravel()])
    up = np.nanmin(heights) - 0.02, np.nanmax(heights) + 0.02
    note = notes("Bars: 95% intervals." if curves["slope_se"].notna().any() else "",
                 missing(points[points["curve"].isin(curves.index)]))
    figures = []
    for panels in pages(group(settings, outer), 16):
        sheet = Sheet([describe(rows[outer].iloc[0]) for rows in panels], heading,
                      [*legend, ("equality", DIAGONAL)], note,
                      aspect=0.8, same_y=True)
        for axes, rows in zip(sheet.axes, panels):
            axes.plot(across, across, **DIAGONAL)
            axes.set(xlim=across, ylim=up)
            axes.locator_params(nbins=sheet.ticks, steps=[1, 2, 5])
            for curve in curves.loc[rows.index].itertuples():
                axes.plot([curve.rate_exponent] * 2, [-curve.slope_high, -curve.slope_low],
                          color=curve.look["color"], linewidth=0.8)
                axes.plot(curve.rate_exponent, -curve.slope, **curve.look, markersize=4.2)
        sheet.label("theory's exponent", "measured exponent")
        figures.append(sheet.figure)
    return figures


@styled
def compare(results: Results) -> list[Figure]:
    """The risk of each curve at the largest n, one line per target."""
    points, settings = measured(results)
    n = points["n"][points["done"] > 0].max()
    points = points[points["n"] == n]
    settings = settings.loc[points.index].assign(n=str(n))
    varies = settings.nunique() > 1
    heading, settings = describe(settings.loc[:, ~varies].iloc[0]), settings.loc[:, varies]
    # Rivals share a line, unless they are all that there is.
    shared = method_keys(settings)
    points = points.assign(method=[describe(row) for _, row in settings[shared].iterrows()])
    names = list(points["method"].unique())
    if len(shared) in (0, settings.shape[1]) or len(names) > MOST_SERIES:
        shared, names = [], []
    keys = [key for key in settings if key not in shared]
    return [comparison(points, heading, names,
                       [(describe(rows[keys].iloc[0]), rows.index) for rows in lines])
            for lines in pages(group(settings, keys), ROWS_PER_PAGE)]


def comparison(points: pd.DataFrame, heading: str, names: list[str],
               lines: list[tuple[str, Any]]) -> Figure:
    points = points.loc[np.concatenate([index for _, index in lines])]
    looks = {name: {**look(i), "linestyle": "none"} for i, name in enumerate(names)}
    labels = [literal(label, 3.6) for label, _ in lines]
    room = 0.25 + min(3.6, max(len(label) for label, _ in lines) / CHARACTERS_PER_INCH)
    wide = room > 2
    sheet = Sheet([""], heading, [*looks.items(), *unfinished(points)],
                  notes(errors("Bars", points), missing(points)), full_width=wide,
                  aspect=(0.05 + len(lines) * (0.06 if names else 0.04)) * (0.64 if wide else 1))
    axes = sheet.axes[0]
    box = axes.get_position()
    left = max(box.x0, room / sheet.width)
    axes.set_position((left, box.y0, box.x1 - left, box.height))

    mean, margin = points["risk_mean"], margins(points)
    limits = log_range([*mean, *(mean + margin), *np.maximum(mean - margin, mean / 2)])
    log_axis(axes, "x", limits, 6)
    for place, (_, index) in enumerate(lines):
        for config in index:
            row = points.loc[[config]]
            name = row["method"].iloc[0]
            marks = looks.get(name, look(0))
            shift = 0.5 * ((names.index(name) + 0.5) / len(names) - 0.5) if names else 0
            x, y = positive(row["risk_mean"]), np.array([place + shift])
            axes.plot(np.append(np.maximum(x - margins(row), limits[0]), x + margins(row)),
                      np.append(y, y), color=marks["color"], linewidth=0.8)
            axes.plot(x, y, **marks)
            mark_unfinished(axes, x, y, row, marks)
    axes.set_yticks(range(len(lines)), labels)
    axes.set_ylim(len(lines) - 0.4, -0.6)
    sheet.label("mean risk", "")
    return sheet.figure
