"""Draws means against one quantity on log-log axes, with bands and lines of reference."""
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .panels import Arrangement, Panel, Series, arrange
from .sheet import MOST_PANELS, Entry, Sheet, pages
from .style import GREY, log_axis, log_range, positive, power, shortened

FAILED: Any = {"color": "black", "marker": "x", "markersize": 7, "linestyle": "none", "zorder": 4}
PENDING: Any = {"markerfacecolor": "white", "linestyle": "none", "zorder": 3}
LEGEND_CHARACTERS = {1: 68, 2: 51}  # On one line of a legend, by the number of panels.
NEAR = 12  # A bound that is more than this factor from the data would flatten the curves.


@dataclass(frozen=True)
class Reference:
    """A column drawn in its series' colour, or in grey where series share it."""

    column: str
    name: str
    dashes: tuple[float, ...]
    only_near: bool = False  # Left out, with a note, where it would hide the data.

    @property
    def look(self) -> dict[str, Any]:
        return {"linestyle": (0, self.dashes), "linewidth": 0.8}


@dataclass(frozen=True)
class Chart:
    x: str
    x_label: str
    y: str = "risk_mean"
    y_label: str = "mean risk"
    references: tuple[Reference, ...] = ()
    remark: Callable[[pd.DataFrame], str] | None = None  # Follows a series' label, given room.

    def draw(self, points: pd.DataFrame, settings: pd.DataFrame) -> list[Figure]:
        plan = arrange(points, settings)
        remarks = self._add_remarks(plan)
        own_legends = remarks or not plan.shared
        return [self._page(plan, panels, own_legends, remarks)
                for panels in pages(plan.panels, 6 if own_legends else MOST_PANELS)]

    def _add_remarks(self, plan: Arrangement) -> bool:
        """Appends them to the labels, unless the legends have no room."""
        if self.remark is None or len(plan.panels) not in LEGEND_CHARACTERS:
            return False
        every = [series for panel in plan.panels for series in panel.series]
        remarks = [self.remark(series.rows) for series in every]
        room = LEGEND_CHARACTERS[len(plan.panels)] - max(map(len, remarks)) - len(":  ")
        if room < min(20, max(len(series.label) for series in every)):
            return False
        for series, remark in zip(every, remarks):
            series.label = ":  ".join(filter(None, [shortened(series.label, room), remark]))
        return True

    def _page(self, plan: Arrangement, panels: list[Panel], own_legends: bool,
              remarks: bool) -> Figure:
        tables = [pd.concat([series.rows for series in panel.series]) for panel in panels]
        points = pd.concat(tables)
        crowded = max(len(panel.series) for panel in panels) > 4
        shown = [line for line in self.references if self._shows(line, points, crowded)]
        ranges = [self._range(table, shown) for table in tables]
        whole = self._range(points, shown)
        same_y = bool(np.log(whole[1]) - np.log(whole[0])
                      <= 1.6 * np.median(np.diff(np.log(ranges))))

        legends = [[(series.label or self.y_label, series.look) for series in panel.series]
                   for panel in panels]
        legend = [] if own_legends else list(dict(sum(legends, [])).items())
        legend += [(line.name, {"color": GREY, **line.look}) for line in shown]
        sheet = Sheet([panel.title for panel in panels], plan.heading,
                      legend + unfinished(points), self._note(points, shown, remarks),
                      legends if own_legends else None, 0.72 if len(panels) == 1 else 0.8, same_y,
                      plan.period)
        for axes, panel, limits in zip(sheet.axes, panels, ranges):
            log_axis(axes, "x", log_range(points[self.x]), sheet.ticks)
            log_axis(axes, "y", whole if same_y else limits, sheet.ticks + 1)
            for series in panel.series:
                self._draw_series(axes, series, 3.6 if sheet.columns < 4 else 2.6)
            for line in shown:
                self._draw_reference(axes, line, panel)
        sheet.label(self.x_label, self.y_label)
        return sheet.figure

    def _shows(self, line: Reference, points: pd.DataFrame, crowded: bool) -> bool:
        gaps = np.abs(np.log(positive(points[line.column])) - np.log(positive(points[self.y])))
        if np.isnan(gaps).all():
            return False
        return not line.only_near or (not crowded and np.nanmedian(gaps) < np.log(NEAR))

    def _range(self, points: pd.DataFrame, shown: list[Reference]) -> tuple[float, float]:
        mean, margin = points[self.y].to_numpy(), margins(points)
        low, high = log_range(mean)
        lines = [points[line.column].clip(low / NEAR, high * NEAR) if line.only_near
                 else points[line.column] for line in shown]
        return log_range(np.concatenate(
            [mean, mean + margin, np.maximum(mean - margin, mean / 2), *lines]))

    def _note(self, points: pd.DataFrame, shown: list[Reference], with_remarks: bool) -> str:
        far = []
        for line in self.references:
            values = pd.Series(positive(points[line.column])).dropna()
            if line not in shown and len(values):
                ends = dict.fromkeys([power(values.min()), power(values.max())])
                far.append(f"Not drawn: {line.name}, {' to '.join(ends)}.")
        brackets = with_remarks and points["slope_se"].notna().any()
        return notes(errors("Bands", points) + " Brackets: 95% intervals." * bool(brackets), *far,
                     missing(points))

    def _draw_series(self, axes: Any, series: Series, size: float) -> None:
        rows = series.rows.sort_values(self.x)
        x, y, margin = positive(rows[self.x]), positive(rows[self.y]), margins(rows)
        colour = series.look["color"]
        floor = np.maximum(y - margin, axes.get_ylim()[0])
        axes.fill_between(x, floor, y + margin, color=colour, alpha=0.17, linewidth=0)
        # A band needs two neighbours, so a lone error becomes a bar.
        known = np.pad(~np.isnan(floor), 1)
        lone = known[1:-1] & ~known[:-2] & ~known[2:]
        axes.vlines(x[lone], floor[lone], (y + margin)[lone], color=colour, alpha=0.4)
        axes.plot(x, y, **series.look, markersize=size, zorder=3)
        mark_unfinished(axes, x, y, rows, {**series.look, "markersize": size})

    def _draw_reference(self, axes: Any, line: Reference, panel: Panel) -> None:
        owners: dict[tuple[Any, ...], list[str]] = {}
        for series in panel.series:
            rows = series.rows[[self.x, line.column]].dropna().sort_values(self.x)
            owners.setdefault(tuple(rows.to_numpy().ravel()), []).append(series.look["color"])
        for path, colours in owners.items():
            axes.plot(path[::2], positive(path[1::2]), **line.look, marker="_" * (len(path) == 2),
                      color=colours[0] if len(colours) == 1 else GREY)


def margins(points: pd.DataFrame) -> Any:
    return 2 * points["risk_se"].to_numpy()


def notes(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def errors(drawn_as: str, points: pd.DataFrame) -> str:
    if not (margins(points) > 0).any():
        return ""
    done = points["done"][points["done"] > 0]
    return (f"{drawn_as}: ± 2 standard errors over {'up to ' * (done.nunique() > 1)}{done.max()} "
            "replicates.")


def missing(points: pd.DataFrame) -> str:
    """Nothing drops out of a figure silently."""
    counts = [f"{points[word].sum():,} {word}" for word in ("failed", "pending")
              if points[word].any()]
    total = points[["done", "failed", "pending"]].to_numpy().sum()
    zeros = (points["risk_mean"] == 0).sum()
    return notes(f"Not drawn: a risk of exactly 0, at {zeros:,} of the points." if zeros else "",
                 f"Left out of the means: {' and '.join(counts)} of {total:,} fits." * bool(counts))


def unfinished(points: pd.DataFrame) -> list[Entry]:
    drawn = points[points["done"] > 0]
    looks = {"failed": FAILED, "pending": {"color": GREY, "marker": "o", **PENDING}}
    return [(f"some fits {word}", look) for word, look in looks.items() if drawn[word].any()]


def mark_unfinished(axes: Any, x: Any, y: Any, rows: pd.DataFrame, look: dict[str, Any]) -> None:
    for word, marks in (("pending", {**look, **PENDING}), ("failed", FAILED)):
        some = rows[word].to_numpy() > 0
        if some.any():
            axes.plot(x[some], y[some], **marks)
