"""Prediction from a fitted network: relurate beside ONNX Runtime on the exported graph."""
import io
import tempfile
from pathlib import Path

import harness
import numpy as np
import onnxruntime
import pandas as pd
import relurate

BATCHES, TRIALS = (256, 1024, 4096, 16384), 3


def runtime(model, dtype):
    """Returns a function of the points and the size of the batches to feed them in."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.to_onnx(dtype).SerializeToString(), options,
                                           providers=["CPUExecutionProvider"])
    return lambda x, batch: np.concatenate([session.run(["y"], {"x": x[at:at + batch]})[0]
                                            for at in range(0, len(x), batch)]).ravel()


def best_batch(predict, x):
    """The least seconds, and the batch size that gave them."""
    return min((harness.timed(predict, x, batch)[1], batch)
               for batch in BATCHES for _ in range(TRIALS))


def compare(options, path, fit, model):
    x = np.random.default_rng(1).random((options.rows, len(model.variables))).round(6)
    single, double = runtime(model, np.float32), runtime(model, np.float64)
    single_seconds = best_batch(single, np.float32(x))[0]
    double_seconds, batch = best_batch(double, x)
    rate = float(harness.figures(options.build / "tests/bench_evaluate", path, fit,
                                 options.rows)["rows_per_second"])

    table = path.with_name("points.csv")
    np.savetxt(table, x, "%.6f", ",", header=",".join(model.variables), comments="")

    def script():
        points = np.ascontiguousarray(pd.read_csv(table, dtype=float))
        return pd.Series(double(points, batch), name="y").to_csv(index=False)

    theirs, script_seconds = harness.timed(script)
    ours, command_seconds = harness.run(options.build / "relurate", "predict", path, table,
                                        "--fit", fit)
    np.testing.assert_allclose(*(pd.read_csv(io.StringIO(text)).to_numpy()
                                 for text in (ours, theirs)), rtol=1e-6, atol=1e-6)
    return {"d": x.shape[1], "nonzeros": len(model.network.value),
            ("million rows/s", "relurate"): rate / 1e6,
            ("million rows/s", "ORT f64"): len(x) / double_seconds / 1e6,
            ("million rows/s", "ORT f32"): len(x) / single_seconds / 1e6,
            ("times faster", "f64"): rate * double_seconds / len(x),
            ("times faster", "f32"): rate * single_seconds / len(x),
            ("CSV to CSV, s", "predict"): command_seconds,
            ("CSV to CSV, s", "pandas+ORT"): script_seconds}


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--rows", type=int, default=100000, help="default: 100000")
    parser.add_argument("--file", type=Path, metavar="FILE.h5",
                        help="time this sweep's networks in place of those of predict.yaml")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "fits.h5"
        if options.file:
            path.symlink_to(options.file.resolve())
        else:
            harness.run(options.build / "relurate", "run", harness.HERE / "predict.yaml",
                        "-o", path)
        results = relurate.load(path)
        table = pd.DataFrame([compare(options, path, fit, results.model(fit))
                              for fit in range(len(results.fits))])
    table = table.set_index(["d", "nonzeros"])
    table.columns = pd.MultiIndex.from_tuples(table.columns)
    print(f"ONNX Runtime {onnxruntime.__version__}; {options.rows} rows")
    print(table.to_string(float_format="{:.3g}".format))


if __name__ == "__main__":
    main()
