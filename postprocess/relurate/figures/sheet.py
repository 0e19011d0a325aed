"""A page of panels with a heading, legends and notes. It is laid out in inches, not by a solver,
which would take seconds over twenty panels."""
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .style import CHARACTERS_PER_INCH, GREY, literal

Entry = tuple[str, dict[str, Any]]  # Of a legend: a label, and the properties of its line.

FULL_WIDTH, SINGLE_WIDTH = 7.0, 4.8
MOST_PANELS = 20
LEFT, RIGHT, TICKS, BELOW, LINE, GAP, HANDLE = 0.68, 0.16, 0.42, 0.46, 0.16, 0.08, 0.5


class Sheet:
    """`legends` go one below each panel and `legend` below all. Only `note` may hold mathtext."""

    def __init__(self, titles: list[str], heading: str, legend: list[Entry], note: str,
                 legends: list[list[Entry]] | None = None, aspect: float = 0.8,
                 same_y: bool = False, period: int = 0, full_width: bool = False) -> None:
        count = len(titles)
        self.columns = min(count, 2 if legends or count == 4 else 3 if count <= 9 else 4)
        if not legends and self.columns <= period <= 5:
            self.columns = period
        rows = -(-count // self.columns)
        self.width = SINGLE_WIDTH if count == 1 and not full_width else FULL_WIDTH
        between = 2 * GAP if same_y else TICKS
        wide = (self.width - LEFT - RIGHT + between) / self.columns - between
        high = max(wide * aspect, 1.15 if count > 1 else 0)
        titles = [literal(title, 1.1 * wide + between - GAP, 3) for title in titles]
        heading = literal(heading, self.width - LEFT - RIGHT, 2)
        above = GAP + LINE * max(map(line_count, titles))
        under = LINE * max(map(len, legends)) + GAP if legends else 0
        pitch = above + high + (BELOW + under if legends else 0.24)
        legend_columns = self._legend_columns(legend)

        top = GAP + LINE * line_count(heading)
        legend_top = top + (rows - 1) * pitch + above + high + BELOW + under
        note_top = legend_top + LINE * -(-len(legend) // legend_columns) + GAP * bool(legend)
        self.height = note_top + LINE * line_count(note) + GAP
        self.figure = Figure(figsize=(self.width, self.height))
        middle = (LEFT + self.width - RIGHT) / 2
        self.figure.text(*self._at(middle, GAP), heading, ha="center", va="top", size=10)
        self.figure.text(*self._at(LEFT, note_top), note, va="top", size=8, color=GREY)
        self._add_legend(legend, LEFT, legend_top, self.width - LEFT - RIGHT, legend_columns)

        self.axes = []
        for index, title in enumerate(titles):
            row, column = divmod(index, self.columns)
            left, bottom = LEFT + column * (wide + between), top + row * pitch + above + high
            axes = self.figure.add_axes((*self._at(left, bottom), wide / self.width,
                                         high / self.height))
            axes.set_title(title, y=1)
            axes.grid()
            axes.tick_params(labelleft=not (same_y and column))
            self.axes.append(axes)
            if legends:
                self._add_legend(legends[index], left, bottom + BELOW, wide + between - GAP, 1)
        self.ticks = 8 if count == 1 else 5 if self.columns < 4 else 3

    def label(self, x: str, y: str) -> None:
        for axes in self.axes[-self.columns:]:
            axes.set_xlabel(x, labelpad=2)
        for axes in self.axes[::self.columns]:
            axes.set_ylabel(y, labelpad=3)

    def _at(self, left: float, top: float) -> tuple[float, float]:
        return left / self.width, 1 - top / self.height

    def _legend_columns(self, entries: list[Entry]) -> int:
        widths = [len(label) / CHARACTERS_PER_INCH + HANDLE for label, _ in entries]
        for rows in range(1, len(entries)):
            columns = np.array_split(widths, -(-len(entries) // rows))
            if sum(map(max, columns)) <= self.width - LEFT:
                return len(columns)
        return 1

    def _add_legend(self, entries: list[Entry], left: float, top: float, width: float,
                    columns: int) -> None:
        if not entries:
            return
        legend = self.figure.legend([Line2D([], [], **look) for _, look in entries],
                                    ["-"] * len(entries), ncol=columns, loc="upper left",
                                    bbox_to_anchor=self._at(left, top))
        # Set afterwards, since matplotlib drops a label that starts with an underscore.
        for text, (label, _) in zip(legend.get_texts(), entries):
            text.set_text(literal(label, 1.1 * (width - 0.3)))


def line_count(text: str) -> int:
    return len(text.splitlines())


def pages(panels: list[Any], most: int = MOST_PANELS) -> list[list[Any]]:
    """As few pages as will do, evenly filled."""
    size = -(-len(panels) // -(-len(panels) // most))
    return [panels[first:first + size] for first in range(0, len(panels), size)]
