"""A network as a graph."""
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..errors import Error
from ..network import Layer
from ..results import Results
from .sheet import FULL_WIDTH
from .style import COLOURS, GREY, literal, styled
from .surface import caption

MOST_EDGES, MOST_NAMES = 50_000, 50


def centred(order: Any, tallest: int) -> Any:
    """Heights within [-1/2, 1/2] by rank. A narrow layer spreads less than the widest."""
    rank = np.argsort(np.argsort(order, kind="stable"))
    return ((rank + 0.5) / max(len(order), 1) - 0.5) * np.sqrt(len(order) / tallest)


def untangled(layers: list[Layer], tallest: int) -> list[Any]:
    """Puts each neuron near the mean height of its neighbours, in sweeps forth and back."""
    sizes = [layers[0].inputs] + [len(layer.bias) for layer in layers]
    heights = [centred(np.arange(size), tallest) for size in sizes]

    def settle(index: int, own: Any, neighbours: Any, weight: Any) -> None:
        pull = np.sqrt(np.abs(weight))
        heights[index] = centred(np.bincount(own, pull * neighbours, sizes[index])
                                 / (np.bincount(own, pull, sizes[index]) + 1e-300), tallest)

    for backwards in (False, True, False, True, False):
        for i, layer in list(enumerate(layers))[::-1 if backwards else 1]:
            if not backwards:
                settle(i + 1, layer.row, heights[i][layer.column], layer.weight)
            elif i:
                settle(i, layer.column, heights[i + 1][layer.row], layer.weight)
    return heights


def by_name(layer: Layer, names: Any) -> tuple[Layer, list[str]]:
    """Joins the inputs that are pieces of one variable, adding up their weights."""
    codes, distinct = pd.factorize(names)
    edges, edge = np.unique(layer.row * len(distinct) + codes[layer.column], return_inverse=True)
    row, column = np.divmod(edges, max(len(distinct), 1))
    weight = np.clip(np.bincount(edge, layer.weight).astype(float), -1, 1)
    return Layer(len(distinct), row, column, weight, layer.bias), list(distinct)


def draw_edges(axes: Any, layer: Layer, left: float, right: float, heights: list[Any]) -> None:
    size = np.abs(layer.weight)
    ends = np.stack([np.full(len(size), left), heights[0][layer.column],
                     np.full(len(size), right), heights[1][layer.row]], axis=1)
    thinning = min(1, 12 / np.sqrt(len(size) + 1))
    axes.add_collection(LineCollection(
        list(ends.reshape(-1, 2, 2)), colors=np.where(layer.weight > 0, COLOURS[0], COLOURS[1]),
        linewidths=thinning * (0.15 + 1.1 * size), alpha=0.7, rasterized=len(size) > 2000))


@styled
def network(results: Results, fit: int | None = None) -> list[Figure]:
    """The stored network, layer by layer: only its non-zeros, and the inputs that they read."""
    fit = results.typical_fit() if fit is None else fit
    model = results.model(fit)
    net = model.network
    if len(net.value) > MOST_EDGES:
        raise Error(f"a graph shows up to {MOST_EDGES:,} non-zeros, not {len(net.value):,}")
    first, names = by_name(net.layers[0], np.array(model.input_names, object)[net.inputs_used])
    layers = [first, *net.layers[1:]]
    tallest = max(layers[0].inputs, *(len(layer.bias) for layer in layers))
    heights = untangled(layers, tallest)
    # A busy map gets more room than a link of the gain chain.
    places = np.cumsum([0] + [np.sqrt(len(layer.weight) + 2) for layer in layers])
    places /= places[-1]

    inches = float(np.clip(0.13 * tallest, 1.6, 5.5))
    figure = Figure(figsize=(FULL_WIDTH, inches + 0.9), layout="constrained")
    axes = figure.add_subplot()
    area = float(np.clip(min(40 * inches / tallest, 120 / net.depth), 0.6, 5.5)) ** 2
    for i, layer in enumerate(layers):
        draw_edges(axes, layer, places[i], places[i + 1], heights[i:i + 2])
        axes.scatter(np.full(len(layer.bias), places[i + 1]), heights[i + 1], area,
                     np.where(layer.bias != 0, GREY, "white"), edgecolors=GREY,
                     linewidths=min(0.6, area / 12), zorder=3)
    axes.scatter(np.zeros(len(heights[0])), heights[0], area, "black", marker="s", linewidths=0,
                 zorder=3)
    stride = -(-len(heights[0]) // MOST_NAMES) or 1
    for name, height in zip(names[::stride], heights[0][::stride]):
        axes.annotate(literal(name, 1.8), (0, height), (-6, 0), textcoords="offset points",
                      ha="right", va="center", size=8.5)
    if len(heights[-1]) == 1:
        axes.annotate(literal(model.response, 1.0, 4), (1, 0), (6, 0), textcoords="offset points",
                      va="center", size=8.5)
    axes.set(xlim=(-0.01, 1.01), ylim=(0.52, -0.52))
    axes.set_axis_off()
    used = len(model.variables_used)
    axes.set_title(f"{literal(caption(results, fit), 6)}\n{len(net.value):,} non-zeros, depth "
                   f"{net.depth}, {used:,} of {len(model.variables):,} inputs", size=10)
    neuron: Any = {"marker": "o", "linestyle": "none", "color": GREY, "markersize": 5}
    axes.legend([Line2D([], [], color=COLOURS[0]), Line2D([], [], color=COLOURS[1]),
                 Line2D([], [], **neuron), Line2D([], [], **neuron, markerfacecolor="white")],
                ["positive weight", "negative weight", "neuron with a bias", "neuron without"],
                ncol=4, loc="upper center", bbox_to_anchor=(0.5, -0.02))
    return [figure]
