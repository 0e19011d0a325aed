"""Shares the curves of a sweep among panels, so that no panel holds more than can be read."""
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .style import COLOURS, MARKERS, SUBSCRIPTS, SYMBOLS, TIE

MOST_SERIES = len(COLOURS)
FEW_PANELS = 12
# What a reader wants side by side in one panel, most of all first. Other keys rank as "".
RANKS = ("estimator", "network.effort", "n", "beta", "", "t", "d", "q", "target")
SHORT = {"network.sparsity": "s", "network.depth": "L", "network.width": "N",
         "network.clip": "F", "network.effort": "effort"}
LINES = ("-", (0, (4, 1, 1, 1)), (0, (1, 1)), (0, (6, 1)))


@dataclass
class Series:
    label: str
    rows: pd.DataFrame
    look: dict[str, Any]  # Properties of its line.


@dataclass
class Panel:
    title: str
    series: list[Series]


@dataclass
class Arrangement:
    heading: str  # What all curves share.
    panels: list[Panel]
    shared: bool  # A label has one look in all panels, so one legend serves them.
    period: int  # With this many panels to a row, each column keeps one value of the last key.


def symbol(key: str) -> str:
    *path, last = SHORT.get(key, key).split(".")
    if path[:1] == ["layers"]:
        return SYMBOLS.get(last, last) + path[1].translate(str.maketrans(SUBSCRIPTS))
    return TIE.join([*path, SYMBOLS.get(last, last)])


def describe(settings: Any) -> str:
    """Names settings as a paper would. The text is for `literal`."""
    return ", ".join(value if key in ("target", "estimator") else f"{symbol(key)}{TIE}={TIE}{value}"
                     for key, value in settings.items() if value != "")


def group(table: pd.DataFrame, keys: list[str]) -> list[pd.DataFrame]:
    """In order of first appearance."""
    if not keys:
        return [table]
    return [rows for _, rows in table.groupby(keys if len(keys) > 1 else keys[0], sort=False)]


def method_keys(settings: pd.DataFrame) -> list[str]:
    """The keys that choose the estimator; the others choose the data."""
    return [key for key in settings if key.startswith(("estimator", "network."))]


def inner_keys(curves: pd.DataFrame) -> list[str]:
    """The keys that vary within a panel. `curves` has a row per curve, and no constant column."""
    keys = sorted(curves, key=lambda key: RANKS.index(key if key in RANKS else ""))
    methods = method_keys(curves)

    def sizes(inner: list[str]) -> list[int]:
        return [len(rows) for rows in group(curves, [key for key in keys if key not in inner])]

    if len(curves) <= MOST_SERIES and len(methods) in (0, len(keys)):
        halves = sizes(keys[:1])
        return keys[:1] if len(halves) == 2 and min(halves) > 1 else keys

    inner = methods if methods and max(sizes(methods)) <= MOST_SERIES else keys[:1]
    for key in [key for key in keys if key not in inner]:
        now = sizes(inner)
        mostly_lone = len(curves) < 1.5 * len(now)
        if len(now) > FEW_PANELS and (mostly_lone or max(sizes([*inner, key])) <= MOST_SERIES):
            inner.append(key)
    return inner


def look(colour: int, shape: int | None = None) -> dict[str, Any]:
    return {"color": COLOURS[colour], "marker": MARKERS[colour if shape is None else shape],
            "linestyle": LINES[(shape or 0) % len(LINES)]}


def shared_looks(labels: pd.DataFrame, crossed: bool) -> dict[str, dict[str, Any]]:
    """Crossed, one key sets the colour and the other the marker. Empty if there are too many."""
    names = [describe(row) for row in labels.to_dict("records")] or [""]
    if crossed and labels.shape[1] == 2 and len(labels) <= 2 * MOST_SERIES:
        shapes, colours = sorted((pd.factorize(labels[key])[0] for key in labels), key=max)
        if colours.max() < MOST_SERIES:
            return {name: look(*codes) for name, *codes in zip(names, colours, shapes)}
    return {name: look(i) for i, name in enumerate(names)} if len(names) <= MOST_SERIES else {}


def arrange(points: pd.DataFrame, settings: pd.DataFrame) -> Arrangement:
    """The two tables share their index; points with the same settings form a series."""
    varies = settings.nunique() > 1
    heading = describe(settings.loc[:, ~varies].iloc[0])
    settings = settings.loc[:, varies]
    chosen = inner_keys(settings.drop_duplicates()) if varies.any() else []
    inner = [key for key in settings if key in chosen]
    outer = [key for key in settings if key not in chosen]
    groups = group(settings, outer)
    looks = shared_looks(settings[inner].drop_duplicates(), crossed=len(groups) > 1)

    panels = []
    for members in groups:
        lines = group(members, inner)
        for first in range(0, len(lines), MOST_SERIES):
            series = []
            for place, rows in enumerate(lines[first:first + MOST_SERIES]):
                label = describe(rows[inner].iloc[0])
                series.append(Series(label, points.loc[rows.index], looks.get(label, look(place))))
            panels.append(Panel(describe(members[outer].iloc[0]), series))
    last = [members[outer[-1]].iloc[0] for members in groups] if len(outer) > 1 else []
    period = len(set(last))
    regular = len(panels) == len(last) and last == last[:period] * (len(last) // period)
    return Arrangement(heading, panels, bool(looks), period if regular else 0)
