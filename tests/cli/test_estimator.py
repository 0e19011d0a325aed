"""The estimators of the class, through `relurate run`."""
import h5py
import numpy as np
import pytest

FRIEDMAN = "10*sin(pi*x1*x2) + 20*(x3-0.5)^2 + 10*x4 + 5*x5"


@pytest.fixture
def run(relurate, tmp_path):
    """Runs a sweep and returns the columns of /fits, shaped [configuration, replicate]."""
    def run_sweep(text):
        sweep, out = tmp_path / "sweep.yaml", tmp_path / "out.h5"
        sweep.write_text(text)
        out.unlink(missing_ok=True)
        relurate("run", sweep, "-o", out)
        relurate("verify", out)
        with h5py.File(out) as file:
            configs = len(file["configs/n"])
            fits = {name: column[:].reshape(configs, -1) for name, column in file["fits"].items()}
        assert (fits["status"] == 1).all()
        return fits
    return run_sweep


def planted(depth, width, inputs, seed):
    """A random network of the class as a formula, with every neuron's kink inside the cube."""
    rng = np.random.default_rng(seed)
    values, names = rng.random((500, inputs)), [f"x{j + 1}" for j in range(inputs)]
    lets, nonzeros = {}, 0
    for layer in range(depth):
        rows = width if layer < depth - 1 else 1
        weights = rng.uniform(0.4, 1, (len(names), rows)) * rng.choice([-1, 1], (len(names), rows))
        biases = np.clip(-np.quantile(values @ weights, 0.4, axis=0), -1, 1)
        sums = [f"{b:.17g}" + "".join(f"{w:+.17g}*{name}" for w, name in zip(column, names))
                for b, column in zip(biases, weights.T)]
        nonzeros += weights.size + rows
        values = np.maximum(values @ weights + biases, 0)
        names = [f"h{layer}_{i}" for i in range(rows)]
        if layer < depth - 1:
            lets.update({name: f"max(0, {text})" for name, text in zip(names, sums)})
    return sums[0], lets, nonzeros


@pytest.mark.parametrize("depth, width, inputs", [
    (1, 1, 3), (2, 1, 2), (2, 3, 4), (3, 2, 3), (4, 3, 3), (6, 3, 2)])
def test_a_planted_network_of_a_tight_class_is_recovered(run, depth, width, inputs):
    formula, lets, nonzeros = planted(depth, width, inputs, seed=depth + width)
    fits = run(f"""
        n: 500
        replicates: 2
        estimator: [sparse, erm]
        targets: [{{formula: "{formula}", d: {inputs + 2}, let: {lets}}}]
        noise: {{sd: 0.1, relative_to: sd}}
        network: {{depth: {depth}, width: {width}, sparsity: {nonzeros}, effort: fast}}""")
    assert fits["relative_risk"].max() < 0.1
    assert fits["nonzeros"].max() <= nonzeros and fits["depth"].max() <= depth


@pytest.mark.parametrize("limits", [
    "depth: 60, width: 10",  # Lemma 4.18
    "depth: 9, width: 500",  # Corollary 4.4
    "depth: 2, width: 500",
    "sparsity: 90"])
def test_a_large_response_is_fitted_in_every_shape_of_class(run, limits):
    fits = run(f"""
        n: 500
        replicates: 2
        targets: [{{formula: {FRIEDMAN}, d: 8}}]
        network: {{{limits}, effort: fast}}""")
    assert fits["relative_risk"].max() < 0.1


def test_erm_spends_its_budget_on_the_training_error(run):
    fits = run("""
        n: 400
        replicates: 2
        estimator: [sparse, erm]
        targets: [{family: rough, t: 2, beta: 1}]
        network: {sparsity: 150, effort: fast, measure_gap: true}""")
    assert (fits["train_mse"][1] < fits["train_mse"][0]).all()
    assert (fits["nonzeros"][1] > 135).all()
    assert (fits["gap"][0] > fits["gap"][1]).all() and (fits["gap"] >= 0).all()


def test_erm_fills_a_budget_beyond_the_reach_of_growth(run):
    fits = run(f"""
        n: 1000
        replicates: 1
        estimator: erm
        targets: [{{formula: {FRIEDMAN}, d: 10}}]
        network: {{sparsity: 3500, effort: fast}}""")
    assert fits["nonzeros"].min() > 3000 and fits["train_mse"].max() < 0.2


@pytest.mark.parametrize("effort", ["fast", "default", "thorough"])
@pytest.mark.parametrize("n, formula, d, sd, most_risk", [
    (50, "7.5", 3, 0, 1e-20),
    (200, "0", 3, 1, 0.06),
    (1, "x1", 2, 0.1, 1),
    (5, "x1", 2, 0.1, 0.2),
    (60, "4*x1 - 3*x2", 300, 0.1, 0.05),
    (300, "sin(4*x1) * x2", 4, 0, 1e-4),
    (300, "1e9 * (1 + x1^2)", 2, 1e6, 1e12),
    (300, "1e-9 * (1 + x1^2)", 2, 1e-12, 1e-24)])
def test_awkward_samples_get_a_sensible_fit(run, effort, n, formula, d, sd, most_risk):
    fits = run(f"""
        n: {n}
        replicates: 2
        targets: [{{formula: "{formula}", d: {d}}}]
        noise: {{sd: {sd}}}
        network: {{effort: {effort}}}""")
    assert fits["risk"].mean() < most_risk


def test_structure_pays_against_the_dense_network(run):
    fits = run(f"""
        n: 500
        replicates: 2
        estimator: [sparse, oracle, dense, constant]
        targets: [{{formula: {FRIEDMAN}, d: 40}}]
        network: {{effort: fast}}""")
    sparse, oracle, dense, constant = fits["risk"].mean(axis=1)
    assert max(sparse, oracle) < 0.6 and 2 * sparse < dense < 0.5 * constant
    assert (fits["inputs_used"][1] == 5).all()


@pytest.mark.parametrize("sparsity, weights", [("300", 300), ("20", 20), ("dense", 2400)])
def test_bench_trains_the_network_that_was_asked_for(relurate, sparsity, weights):
    lines = relurate("bench", "--sparsity", sparsity, "--seconds", 0).stdout.splitlines()
    assert f"weights {weights}" in lines
    assert lines[-1].split()[0] == "samples_per_second"


def test_unknown_kernels_are_refused(relurate):
    assert "baseline" in relurate("bench", env={"RELURATE_KERNELS": "neon"}, status=2).stderr
