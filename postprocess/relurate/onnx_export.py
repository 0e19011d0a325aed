"""Writes a model as an ONNX graph, in the form that a runtime evaluates fastest."""
import json
from typing import Any

import numpy as np
from onnx import helper, numpy_helper

from .errors import Error
from .model import INPUT_COLUMNS, Model
from .network import Layer

OPSET, IR_VERSION = 13, 7
MOST_UNGATHERED = 64  # Up to this many columns, a product selects faster than Gather does.
MAX_ENTRIES = 50_000_000  # Padded and indexed, more would pass the 2 GB of a protocol buffer.


class Graph:
    """Nodes in order. An operand is the name of a value, or an array to store."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.element = numpy_helper.from_array(np.zeros(1, dtype)).data_type
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def name(self, operand: Any) -> str:
        if isinstance(operand, str):
            return operand
        array = np.asarray(operand)
        array = array.astype({"f": self.dtype, "b": bool}.get(array.dtype.kind, np.int64))
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def add(self, operator: str, *operands: Any, **attributes: Any) -> str:
        out = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, [self.name(operand) for operand in operands],
                                           [out], **attributes))
        return out


def composed(after: Layer, before: Layer) -> Layer:
    """With its zeros listed, so that it stays a dense product."""
    product = after.matrix @ before.matrix
    row, column = np.indices(product.shape).reshape(2, -1)
    return Layer(before.inputs, row, column, product.ravel(),
                 after.matrix @ before.bias + after.bias)


def folded(layers: list[Layer]) -> list[Layer]:
    """Multiplies out the hidden maps whose ReLU cannot act, such as a fit's gain chain."""
    kept = layers[-1:]
    for layer in reversed(layers[1:-1]):
        after = kept[-1]
        linear = (layer.weight >= 0).all() and (layer.bias >= 0).all()
        cheaper = (layer.inputs * len(after.bias)
                   <= len(layer.bias) * (layer.inputs + len(after.bias)))
        if linear and cheaper and layer.prefers_dense and after.prefers_dense:
            kept[-1] = composed(after, layer)
        else:
            kept.append(layer)
    return layers[:1] + kept[::-1] if len(layers) > 1 else layers


def add_sparse(graph: Graph, values: str, layer: Layer) -> str:
    """On [neurons, points]. ONNX has no sparse product, so like rows are gathered together."""
    counts = np.bincount(layer.row, minlength=len(layer.bias))
    slots = 2 ** np.ceil(np.log2(np.maximum(counts, 1))).astype(int)
    slot = np.arange(len(layer.row)) - (np.cumsum(counts) - counts)[layer.row]
    parts = []
    for size in np.unique(slots):
        rows = np.flatnonzero(slots == size)
        mine = slots[layer.row] == size
        place = np.searchsorted(rows, layer.row[mine]), slot[mine]
        column, weight = np.zeros((len(rows), size), int), np.zeros((len(rows), size))
        column[place], weight[place] = layer.column[mine], layer.weight[mine]
        terms = graph.add("Mul", graph.add("Gather", values, column, axis=0), weight[:, :, None])
        parts.append(graph.add("ReduceSum", terms, [1], keepdims=0))
    order = np.argsort(np.argsort(slots, kind="stable"))
    sums = graph.add("Gather", graph.add("Concat", *parts, axis=0), order, axis=0)
    return graph.add("Add", sums, layer.bias[:, None])


def add_layers(graph: Graph, values: str, layers: list[Layer]) -> str:
    by_neuron = False
    for index, layer in enumerate(layers):
        if index:
            values = graph.add("Relu", values)
        if by_neuron == layer.prefers_dense:
            values, by_neuron = graph.add("Transpose", values), not by_neuron
        values = (add_sparse(graph, values, layer) if by_neuron
                  else graph.add("Gemm", values, layer.matrix.T, layer.bias))
    return graph.add("Transpose", values) if by_neuron else values


def add_inputs(graph: Graph, model: Model, used: Any, first: Layer) -> tuple[str, Layer]:
    """Selects and maps the inputs in use. Returns them, and the layer that is to read them."""
    variable, level, low, high, offset, scale = (
        model.inputs[name].to_numpy()[used] for name in INPUT_COLUMNS)
    values, width = "x", len(model.variables)
    if width > MOST_UNGATHERED or (level >= 0).any():
        values = graph.add("Gather", values, variable, axis=1)
        variable, width = np.arange(len(used)), len(used)
    if (level >= 0).any():
        matches = graph.add("Cast", graph.add("Equal", values, level * 1.0), to=graph.element)
        values = graph.add("Where", level >= 0, matches, values)
    affine = Layer(width, np.arange(len(used)), variable, scale, -offset * scale)
    if np.isinf([low, high]).all() and first.prefers_dense and width <= MOST_UNGATHERED:
        return values, composed(first, affine)

    values = (graph.add("Gemm", values, affine.matrix.T, affine.bias) if width <= MOST_UNGATHERED
              else graph.add("Add", graph.add("Mul", values, scale), affine.bias))
    low, high = (low - offset) * scale, (high - offset) * scale
    if np.allclose([low, high], [low[:1], high[:1]], rtol=1e-15, atol=0):
        return graph.add("Clip", values, low[0], high[0]), first
    return graph.add("Min", graph.add("Max", values, low), high), first


def export(model: Model, dtype: Any) -> Any:
    network = model.network
    if dtype not in (np.float32, np.float64):
        raise Error(f"an ONNX graph is in float32 or float64, not {dtype}")
    if len(network.value) > MAX_ENTRIES:
        raise Error(f"an ONNX file holds up to {MAX_ENTRIES} non-zeros, not {len(network.value)}")
    used, layers = network.inputs_used, network.layers
    if any(len(layer.weight) == 0 for layer in layers):
        # Runtimes reject empty matrices, so a constant is written as 0 x + c.
        constant = np.atleast_1d(network(np.zeros(network.inputs))[0])
        origin = np.zeros(1, int)
        used, layers = origin, [Layer(1, origin, origin, np.zeros(1), constant)]

    graph = Graph(dtype)
    first, *rest = folded(layers)
    values, first = add_inputs(graph, model, used, first)
    values = add_layers(graph, values, [first, *rest])
    if np.isfinite(network.clip):
        values = graph.add("Clip", values, -network.clip, network.clip)
    if (model.offset, model.scale) != (0, 1):
        values = graph.add("Add", graph.add("Mul", values, model.scale), model.offset)
    graph.nodes[-1].output[0] = "y"

    x, y = (helper.make_tensor_value_info(name, graph.element, ["points", size])
            for name, size in (("x", len(model.variables)), ("y", network.widths[-1])))
    proto = helper.make_model(helper.make_graph(graph.nodes, "relurate", [x], [y], graph.constants),
                              producer_name="relurate", ir_version=IR_VERSION,
                              opset_imports=[helper.make_opsetid("", OPSET)])
    helper.set_model_props(proto, {name: json.dumps(getattr(model, name))
                                   for name in ("variables", "levels", "response")})
    return proto
