"""One fit over its target."""
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..errors import Error
from ..model import Model
from ..results import Results
from .panels import describe
from .sheet import FULL_WIDTH, Entry, Sheet
from .style import COLOURS, literal, power, styled

MOST_CELLS = 2_000_000  # Read from the sample: bounds the time at large d.
TARGET: Any = {"color": "black", "linewidth": 0.7, "zorder": 3}
FIT: Any = {"color": COLOURS[1], "linewidth": 1.5}
DOTS: Any = {"marker": "o", "linestyle": "none", "markersize": 1.6, "markeredgewidth": 0}


def caption(results: Results, fit: int) -> str:
    """Names a fit by its curve and its n."""
    if fit not in results.fits.index:
        raise Error(f"fit {fit} is not among those selected")
    config = results.configs.loc[int(results.fits["config"][fit])]
    settings = dict(results.settings.loc[int(config["curve"])])
    if config["n"] > 0:
        settings["n"] = str(int(config["n"]))
    return describe(settings) + (f" (fit {fit})" if results.kind != "table" else "")


def leading_inputs(model: Model, x: Any) -> list[int]:
    """The inputs that visibly move the fit when they are shuffled."""
    used = model.network.inputs_used
    if x.shape[1] <= 2:
        return list(range(x.shape[1]))
    if not 0 < len(used) <= 50:
        return list(used)
    x = x[:1000]
    fitted, effects = model(x), []
    for j in used:
        shuffled = x.copy()
        shuffled[:, j] = np.roll(x[:, j], 1)
        effects.append(np.mean((model(shuffled) - fitted) ** 2))
    return list(used[np.array(effects) >= 0.02 * sum(effects)])


def along_line(test: pd.DataFrame, train: pd.DataFrame | None, name: str, heading: str,
               note: str) -> Figure:
    test = test.sort_values(name)
    legend: list[Entry] = [("target", TARGET), ("fit", FIT)]
    sample = {**DOTS, "color": "0.7", "markersize": 2}
    if train is not None:
        legend.append((f"{len(train):,} training points", {**sample, "markersize": 3}))
    sheet = Sheet([""], heading, legend, note, aspect=0.65)
    axes = sheet.axes[0]
    if train is not None:
        axes.plot(train[name], train["y"], **sample)
    for column, look in (("f0", TARGET), ("fit", FIT)):
        values = test[column].to_numpy()
        # What depends on other inputs too is a cloud, which a line would scribble over.
        smooth = np.abs(np.diff(values)).mean() <= 0.01 * np.ptp(values)
        axes.plot(test[name], values, **look, **({} if smooth else {**DOTS, "rasterized": True}))
    axes.grid(False)
    axes.margins(x=0.01)
    sheet.label(f"$x_{{{name[1:]}}}$", "$y$")
    return sheet.figure


def over_plane(test: pd.DataFrame, names: list[str], heading: str, note: str,
               filled: bool) -> Figure:
    figure = Figure(figsize=(FULL_WIDTH, 3.15), layout="constrained")
    panels: Any = figure.subplots(1, 3, sharex=True, sharey=True)
    error = test["fit"] - test["f0"]
    both = test[["f0", "fit"]].to_numpy()
    heights = MaxNLocator(20).tick_values(both.min(), both.max())
    errors = MaxNLocator(20, symmetric=True).tick_values(0, max(error.abs().max(), 1e-13))
    images = []
    for axes, title, values, levels, colours in zip(
            panels, ("target", "fit", "fit − target"), (test["f0"], test["fit"], error),
            (heights, heights, errors), ("viridis", "viridis", "RdBu_r")):
        x, y = test[names[0]], test[names[1]]
        axes.set_rasterization_zorder(0)
        images.append(axes.tricontourf(x, y, values, levels, cmap=colours, zorder=-1) if filled else
                      axes.scatter(x, y, 3, values, cmap=colours, vmin=levels[0], vmax=levels[-1],
                                   linewidths=0, zorder=-1))
        axes.set(title=title, xlabel=f"$x_{{{names[0][1:]}}}$")
    panels[0].set_ylabel(f"$x_{{{names[1][1:]}}}$")
    for image, below, span in ((images[0], panels[:2], 2), (images[2], panels[2], 1)):
        figure.colorbar(image, ax=below, location="bottom", aspect=24 * span, pad=0.03,
                        ticks=MaxNLocator(5 * span, steps=[1, 2, 5]))
    figure.suptitle(f"{literal(heading, 5)}. {note}", size=10)
    return figure


def against_target(test: pd.DataFrame, heading: str, note: str) -> Figure:
    sheet = Sheet([""], heading, [], note, aspect=0.85)
    axes = sheet.axes[0]
    axes.plot(test["f0"], test["fit"], **DOTS, color=COLOURS[0], alpha=0.5, rasterized=True)
    axes.axline((test["f0"].mean(),) * 2, slope=1, **TARGET)
    sheet.label("target at the test points", "fit")
    return sheet.figure


@styled
def fit(results: Results, fit: int | None = None, inputs: list[int] | None = None) -> list[Figure]:
    """A fit and its target over one or two inputs (numbered from 1), or one against the other."""
    fit = results.typical_fit() if fit is None else fit
    model = results.model(fit)
    heading, d = caption(results, fit), len(model.variables)
    if inputs and not len(set(inputs) & set(range(1, d + 1))) == len(inputs) <= 2:
        raise Error(f"give one or two different inputs from 1 to {d}")
    test = results.sample(fit, test=True, rows=min(20_000, max(100, MOST_CELLS // d)))
    x = test[model.variables].to_numpy()
    test = test.assign(fit=model(x))
    names = [f"x{j}" for j in inputs or [j + 1 for j in leading_inputs(model, x)]]
    row = results.fits.loc[fit]
    note = f"Risk {power(row['risk'])} with {int(row['nonzeros']):,} non-zeros."

    if len(names) == 1:
        train = results.sample(fit, rows=min(2000, len(test))) if results.kind == "sweep" else None
        return [along_line(test, train, names[0], heading, note)]
    if len(names) == 2:
        design = results.curves["design"][results.configs["curve"][row["config"]]]
        return [over_plane(test, names, heading, note, design != "manifold" and len(test) > 100)]
    return [against_target(test, heading, note)]
