"""A stored sparse ReLU network, in its own coordinates."""
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import Error

Floats = NDArray[np.float64]
Integers = NDArray[Any]

BIAS = -1
BLOCK_VALUES = 1 << 20  # Held at once by one layer, whatever the number of points.


@dataclass(frozen=True)
class Layer:
    """An affine map between the neurons that matter, renumbered. Weights are sorted by row."""

    inputs: int
    row: Integers
    column: Integers
    weight: Floats
    bias: Floats

    @property
    def prefers_dense(self) -> bool:
        """A matrix product does some 50 multiplications in the time of one gathered one."""
        return self.inputs * len(self.bias) <= 50 * len(self.weight)

    @cached_property
    def matrix(self) -> Floats:
        matrix = np.zeros((len(self.bias), self.inputs))
        matrix[self.row, self.column] = self.weight
        return matrix

    def __call__(self, values: Floats) -> Floats:
        """From [inputs, points] to [outputs, points]."""
        out: Floats
        if self.prefers_dense:
            out = self.matrix @ values
        else:
            out = np.zeros((len(self.bias), values.shape[1]))
            first = np.flatnonzero(np.diff(self.row, prepend=-1))
            terms = values[self.column] * self.weight[:, None]
            out[self.row[first]] = np.add.reduceat(terms, first)
        out += self.bias[:, None]
        return out


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """A_layer[row, column] = value, with column -1 for the bias, sorted in that order.

    ReLU follows every map but the last, whose output is clipped to [-clip, clip].
    """

    inputs: int
    depth: int
    clip: float
    layer: Integers
    row: Integers
    column: Integers
    value: Floats

    def __repr__(self) -> str:
        return f"<Network: {self.inputs} inputs, depth {self.depth}, {len(self.value)} non-zeros>"

    @cached_property
    def _entries(self) -> list[tuple[Integers, Integers, Floats]]:
        ends = np.searchsorted(self.layer, np.arange(self.depth + 1))
        return [(self.row[a:b], self.column[a:b], self.value[a:b]) for a, b in zip(ends, ends[1:])]

    @cached_property
    def widths(self) -> list[int]:
        """The inputs first and the outputs last."""
        written = [row.max(initial=0) for row, _, _ in self._entries]
        read = [column.max(initial=0) for _, column, _ in self._entries[1:]] + [0]
        return [self.inputs] + [int(max(pair)) + 1 for pair in zip(written, read)]

    @cached_property
    def inputs_used(self) -> Integers:
        """The inputs with an outgoing weight, from 0."""
        column = self._entries[0][1]
        used: Integers = np.unique(column[column != BIAS])
        return used

    @cached_property
    def layers(self) -> list[Layer]:
        """The maps without the neurons that have no entry. The first reads `inputs_used`."""
        layers = []
        sources = self.inputs_used
        for index, (row, column, value) in enumerate(self._entries):
            neurons = np.arange(self.widths[-1]) if index == self.depth - 1 else np.unique(row)
            row = np.searchsorted(neurons, row)
            bias = np.zeros(len(neurons))
            bias[row[column == BIAS]] = value[column == BIAS]
            live = np.isin(column, sources)
            layers.append(Layer(len(sources), row[live], np.searchsorted(sources, column[live]),
                                value[live], bias))
            sources = neurons
        return layers

    def __call__(self, x: ArrayLike) -> Floats:
        """From [points, inputs] to [points], or to [points, outputs] if there are several."""
        points = as_points(x, self.inputs)
        widest = max(len(layer.bias if layer.prefers_dense else layer.weight)
                     for layer in self.layers)
        block = int(np.clip(BLOCK_VALUES // max(widest, 1), 1, 2048))
        out = np.empty((len(points), self.widths[-1]))
        for first in range(0, len(points), block):
            values = points[first:first + block, self.inputs_used].T
            for layer in self.layers[:-1]:
                values = layer(values)
                np.maximum(values, 0, out=values)
            out[first:first + block] = self.layers[-1](values).T
        np.clip(out, -self.clip, self.clip, out=out)
        return out[:, 0] if out.shape[1] == 1 else out

    def to_scipy(self) -> list[tuple[Any, Floats]]:
        """For each map, its weights as a scipy.sparse CSR array and its biases, as stored."""
        from scipy.sparse import csr_array

        maps = []
        for (row, column, value), inputs, outputs in zip(self._entries, self.widths,
                                                         self.widths[1:]):
            weight = column != BIAS
            bias = np.zeros(outputs)
            bias[row[~weight]] = value[~weight]
            maps.append((csr_array((value[weight], (row[weight], column[weight])),
                                   shape=(outputs, inputs)), bias))
        return maps


def as_points(x: ArrayLike, columns: int) -> Floats:
    """A vector is one point or, where there is one column, many."""
    points = np.asarray(x, dtype=float)
    if points.ndim < 2 and columns in (1, points.size):
        points = points.reshape(-1, columns)
    if points.ndim != 2 or points.shape[1] != columns:
        raise Error(f"expected points with {columns} columns, not an array of shape {points.shape}")
    return points
