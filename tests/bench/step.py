"""One training step (forward, backward, Adam; float32): `relurate bench` beside JAX."""
import os
from typing import NamedTuple

import harness
import jax
import jax.numpy as jnp
import numpy as np
import optax

ROWS, FITS = 4096, 8


class Shape(NamedTuple):
    inputs: int
    hidden: int
    width: int
    sparsity: int | str
    batch: int


SHAPES = {"small": Shape(10, 3, 32, 300, 128), "medium": Shape(10, 4, 128, 3000, 256),
          "wide": Shape(20, 6, 512, 10000, 256), "dense": Shape(10, 3, 64, "dense", 256)}


def random_masks(shape, rng):
    """[to, from] per layer, drawn as `relurate bench` does: chains, then any other places."""
    sizes = [shape.inputs, *[shape.width] * shape.hidden, 1]
    masks = [np.zeros((after, before), bool) for before, after in zip(sizes, sizes[1:])]
    for mask in masks:
        chain = np.arange(shape.width)
        mask[chain % mask.shape[0], chain % mask.shape[1]] = True
    flat = np.concatenate([mask.ravel() for mask in masks])
    wanted = len(flat) if shape.sparsity == "dense" else shape.sparsity
    flat[rng.choice(np.flatnonzero(~flat), wanted - flat.sum(), replace=False)] = True
    parts = np.split(flat, np.cumsum([mask.size for mask in masks])[:-1])
    return [part.reshape(mask.shape) for part, mask in zip(parts, masks)]


# A layout gives a layer's parameters and its product, and says which axis holds the samples.
def masked(mask, weights):
    if mask.all():
        return weights.T, lambda w, values: values @ w
    return weights.T, lambda w, values: values @ (w * mask.T)


def edge_list(mask, weights):
    if mask.mean() > 0.2:
        return weights, lambda w, values: (w * mask) @ values
    to, source = np.nonzero(mask)
    return weights[mask], lambda w, values: jax.ops.segment_sum(
        w[:, None] * values[source], to, len(mask), indices_are_sorted=True)


VARIANTS = {"masks": (masked, 0, 1), "vmap": (masked, 0, FITS), "edges": (edge_list, 1, 1),
            "edge vmap": (edge_list, 1, FITS)}


def trainer(shape, layout, axis, fits):
    """Returns the loss after a given number of steps, the whole loop compiled as one."""
    rng = np.random.default_rng(1)
    parameters, products = [], []
    for mask in random_masks(shape, rng):
        weights = rng.normal(size=mask.shape) * mask * np.sqrt(2 * len(mask) / mask.sum())
        weights, product = layout(mask, weights.astype(np.float32))
        parameters.append((weights, np.expand_dims(np.full(len(mask), 0.1, np.float32), axis)))
        products.append(product)
    x = rng.normal(size=(ROWS // shape.batch, shape.batch, shape.inputs)).astype(np.float32)
    x, y = jnp.asarray(np.moveaxis(x, 1, 1 + axis)), jnp.sin(2 * x[:, :, 0])
    adam = optax.adam(1e-4)

    def loss(parameters, batch):
        values = x[batch]
        for depth, ((weights, bias), product) in enumerate(zip(parameters, products)):
            values = product(weights, jax.nn.relu(values) if depth else values) + bias
        return jnp.mean((values.ravel() - y[batch]) ** 2)

    def step(index, state):
        parameters, moments = state
        updates, moments = adam.update(jax.grad(loss)(parameters, index % len(y)), moments)
        return optax.apply_updates(parameters, updates), moments

    def train(parameters, steps):
        return loss(jax.lax.fori_loop(0, steps, step, (parameters, adam.init(parameters)))[0], 0)

    if fits > 1:
        parameters = jax.tree.map(lambda array: np.stack([array] * fits), parameters)
        train = jax.vmap(train, (0, None))
    compiled = jax.jit(train)
    return lambda steps: np.mean(np.asarray(compiled(parameters, steps)))


def jax_rates(shape, seconds):
    """Samples per second by variant, without compile time and the cost of a call."""
    rates, losses = {}, {}
    for name, (layout, axis, fits) in VARIANTS.items():
        train = trainer(shape, layout, axis, fits)
        losses[name] = train(2)
        idle, steps, spent = harness.timed(train, 0)[1], 1, 0
        while spent < seconds / 2:
            steps *= 2
            spent = harness.timed(train, steps)[1] - idle
        spent = min(spent, harness.timed(train, steps)[1] - idle)
        rates[name] = steps * shape.batch * fits / spent
    np.testing.assert_allclose(list(losses.values()), losses["masks"], rtol=1e-3,
                               err_msg="the variants do not train the same network")
    return rates


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--avx2", action="store_true", help="limit both sides to AVX2")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--seconds", type=float, default=0.4, help="of one timing (default: 0.4)")
    options = parser.parse_args()
    if options.avx2:
        os.environ["RELURATE_KERNELS"] = "avx2"
        os.environ["XLA_FLAGS"] += " --xla_cpu_max_isa=AVX2"

    peak = harness.figures(options.build / "tests/bench_peak")
    print(f"JAX {jax.__version__}; kernels {peak['kernels']}; peak {peak['gflops']} GFLOP/s")
    print("million samples per second")
    columns = (*VARIANTS, "relurate", "ratio", "of peak")
    print("shape  " + "".join(f"{name:>10}" for name in columns))
    for name in options.shapes:
        shape = SHAPES[name]
        rates = jax_rates(shape, options.seconds)
        words = [word for key, value in shape._asdict().items() for word in (f"--{key}", value)]
        ours = max((harness.figures(options.build / "relurate", "bench", *words, "--seconds",
                                    options.seconds) for _ in range(2)),
                   key=lambda figures: float(figures["samples_per_second"]))
        rate = float(ours["samples_per_second"])
        print(f"{name:7}" + "".join(f"{value / 1e6:10.3g}" for value in (*rates.values(), rate))
              + f"{rate / max(rates.values()):10.2f}"
              + f"{float(ours['gflops']) / float(peak['gflops']):10.0%}", flush=True)


if __name__ == "__main__":
    main()
