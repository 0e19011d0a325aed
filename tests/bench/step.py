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


def jax_timers(shape, seconds):
    """By variant, a function that times it: samples per second, without the cost of a call."""
    def timer(train, fits):
        idle, steps = min(harness.timed(train, 0)[1] for _ in range(3)), 1
        while harness.timed(train, steps)[1] - idle < seconds / 2:
            steps *= 2
        return lambda: steps * shape.batch * fits / (harness.timed(train, steps)[1] - idle)

    timers, losses = {}, {}
    for name, (layout, axis, fits) in VARIANTS.items():
        train = trainer(shape, layout, axis, fits)
        losses[name] = train(2)
        timers[name] = timer(train, fits)
    np.testing.assert_allclose(list(losses.values()), losses["masks"], rtol=1e-3,
                               err_msg="the variants do not train the same network")
    return timers


def best_figures(shape, options):
    """All sides take turns, and each keeps its best: a shared machine's speed drifts."""
    timers = jax_timers(shape, options.seconds)
    words = [word for key, value in shape._asdict().items() for word in (f"--{key}", value)]
    rounds = []
    for _ in range(options.rounds):
        ours = harness.figures(options.build / "relurate", "bench", *words, "--seconds",
                               options.seconds)
        peak = harness.figures(options.build / "tests/bench_peak")
        rounds.append({**{name: timer() for name, timer in timers.items()},
                       "relurate": float(ours["samples_per_second"]),
                       "gflops": float(ours["gflops"]), "peak": float(peak["gflops"])})
    return {name: max(figures[name] for figures in rounds) for name in rounds[0]}


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--avx2", action="store_true", help="limit both sides to AVX2")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--seconds", type=float, default=0.1, help="of one timing (default: 0.1)")
    parser.add_argument("--rounds", type=int, default=15, help="timings of each (default: 15)")
    options = parser.parse_args()
    if options.avx2:
        os.environ["RELURATE_KERNELS"] = "avx2"
        os.environ["XLA_FLAGS"] += " --xla_cpu_max_isa=AVX2"

    kernels = harness.figures(options.build / "tests/bench_peak")["kernels"]
    print(f"JAX {jax.__version__}; kernels {kernels}")
    print("million samples per second; the peak is in GFLOP/s")
    sides = (*VARIANTS, "relurate")
    print("shape  " + "".join(f"{name:>10}" for name in (*sides, "ratio", "peak", "of peak")))
    for name in options.shapes:
        best = best_figures(SHAPES[name], options)
        print(f"{name:7}" + "".join(f"{best[side] / 1e6:10.3g}" for side in sides)
              + f"{best['relurate'] / max(best[variant] for variant in VARIANTS):10.2f}"
              + f"{best['peak']:10.0f}{best['gflops'] / best['peak']:10.0%}", flush=True)


if __name__ == "__main__":
    main()
