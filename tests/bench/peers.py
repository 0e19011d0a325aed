"""The peers of accuracy.py. Each is tuned on the last fifth of the training sample.

A peer takes standardised x, y and test inputs, and returns a function that fits and predicts. What
happens before that function is called, such as compiling, is not timed.
"""
import functools

import jax
import jax.numpy as jnp
import lightgbm
import numpy as np
import optax
from scipy import linalg

HIDDEN, STEPS, BATCH, CHECKS, RATE = (64, 64, 64), 6000, 128, 20, 1e-2
# In units of 1 / sqrt(n). Each range brackets the best values found on trial draws.
DECAYS, L1 = (15, 45, 135), (0.01, 0.05, 0.25)


def hold_out(array):
    return np.split(array, [len(array) * 4 // 5])


def forward(layers, x):
    for weights, bias in layers[:-1]:
        x = jax.nn.relu(x @ weights + bias)
    return (x @ layers[-1][0] + layers[-1][1])[:, 0]


def squared_error(layers, x, y):
    return jnp.mean((forward(layers, x) - y) ** 2)


@functools.partial(jax.jit, static_argnames="lasso")
def train_mlp(layers, batches, x, y, x_held, y_held, test, strength, lasso):
    """AdamW on a cosine schedule. The state with the least held-out error predicts."""
    adam = optax.adamw(optax.warmup_cosine_decay_schedule(0, RATE, STEPS // 20, STEPS), b2=0.99,
                       weight_decay=0 if lasso else strength, mask=[(True, False)] * len(layers))

    def loss(layers, rows):
        error = squared_error(layers, x[rows], y[rows])
        return error + strength * sum(jnp.abs(w).sum() for w, _ in layers) if lasso else error

    def step(state, rows):
        layers, moments = state
        updates, moments = adam.update(jax.grad(loss)(layers, rows), moments, layers)
        return (optax.apply_updates(layers, updates), moments), None

    def stretch(state, rows):
        state = jax.lax.scan(step, state, rows)[0]
        return state, (squared_error(state[0], x_held, y_held), state[0])

    errors, states = jax.lax.scan(stretch, (layers, adam.init(layers)), batches)[1]
    best = jnp.nanargmin(errors)
    return errors[best], forward(jax.tree.map(lambda array: array[best], states), test)


def mlp(x, y, test, lasso=False):
    """3 x 64 ReLUs, with the best of three weight decays or L1 penalties."""
    rng = np.random.default_rng(0)
    (x, x_held), (y, y_held) = hold_out(np.float32(x)), hold_out(np.float32(y))
    sizes = (x.shape[1], *HIDDEN, 1)
    layers = [(np.float32(rng.normal(0, before ** -0.5, (before, after))),
               np.float32(rng.normal(0, 0.1, after))) for before, after in zip(sizes, sizes[1:])]
    epochs = [rng.permutation(len(y)) for _ in range(STEPS * BATCH // len(y) + 1)]
    batches = np.int32(np.concatenate(epochs)[:STEPS * BATCH]).reshape(CHECKS, -1, BATCH)
    strengths = np.float32(np.array(L1 if lasso else DECAYS) / np.sqrt(len(y)))
    data = layers, batches, x, y, x_held, y_held, np.float32(test)
    train = train_mlp.lower(*data, strengths[0], lasso=lasso).compile()
    return lambda: np.asarray(min((train(*data, strength) for strength in strengths),
                                  key=lambda result: float(result[0]))[1])


def boosting(x, y, test):
    """LightGBM with early stopping: small and large trees, with best and random thresholds."""
    def fit():
        (x_kept, x_held), (y_kept, y_held) = hold_out(x), hold_out(y)
        common = {"learning_rate": 0.1, "min_data_in_leaf": 10, "max_bin": 127, "num_threads": 1,
                  "force_col_wise": True, "verbose": -1}
        kept = lightgbm.Dataset(x_kept, y_kept, params=common)
        models = [lightgbm.train({**common, "num_leaves": leaves, "extra_trees": extra}, kept, 1500,
                                 [kept.create_valid(x_held, y_held)],
                                 callbacks=[lightgbm.early_stopping(40, verbose=False)])
                  for leaves in (4, 16) for extra in (False, True)]
        return min(models, key=lambda model: model.best_score["valid_0"]["l2"]).predict(test)
    return fit


def kernel_ridge(x, y, test):
    """Gaussian kernel on 1000 centres: 7 bandwidths by 10 penalties, then refitted on every row."""
    centres = x[:1000]

    def distances(points):
        squares = (points ** 2).sum(axis=1)[:, None] + (centres ** 2).sum(axis=1)
        return (squares - 2 * points @ centres.T) / x.shape[1]

    def gaussian(squares, sharpness):
        return np.exp(-np.minimum(sharpness * squares, 40))

    def solve(gram, cross, penalty):
        return linalg.cho_solve(linalg.cho_factor(gram + penalty * np.eye(len(gram))), cross)

    def fit():
        squares, (y_kept, y_held), least = distances(x), hold_out(y), np.inf
        for sharpness in 4.0 ** np.arange(-3, 4):
            kernel = gaussian(squares, sharpness)
            root = linalg.cholesky(kernel[:len(centres)] + 1e-9 * np.eye(len(centres)))
            features = linalg.solve_triangular(root, kernel.T, trans="T").T
            kept, held = hold_out(features)
            gram, cross = kept.T @ kept, kept.T @ y_kept
            for penalty in 10.0 ** np.arange(-8, 2):
                error = np.mean((held @ solve(gram, cross, penalty) - y_held) ** 2)
                if error < least:
                    least, best = error, (sharpness, root, features, penalty)
        sharpness, root, features, penalty = best
        weights = solve(features.T @ features, features.T @ y, penalty)
        return gaussian(distances(test), sharpness) @ linalg.solve_triangular(root, weights)
    return fit


PEERS = {"mlp": mlp, "mlp_l1": functools.partial(mlp, lasso=True), "lightgbm": boosting,
         "kernel": kernel_ridge}
