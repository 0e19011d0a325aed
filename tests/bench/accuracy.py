"""Risk and CPU time per fit: relurate beside tuned peers, on the very same draws.

The peers' results are kept per fit in a cache, so that a second run fits only relurate.
"""
import hashlib
import io
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import harness
import h5py
import numpy as np
import pandas as pd
import yaml
from peers import PEERS

EFFORTS = ("fast", "default", "thorough")
CASE = ["target", "noise", "n"]
FIT = [*CASE, "replicate"]
ROUNDS = 3


class Draw(NamedTuple):
    target: str
    noise: float
    n: int
    replicate: int


class Study:
    def __init__(self, options, scratch):
        self.program, self.cache, self.scratch = options.build / "relurate", options.cache, scratch
        self.sweep = yaml.safe_load(options.sweep.read_text())
        self.sweep["replicates"] = options.replicates or self.sweep["replicates"]
        self.sizes, self.levels = options.n or self.sweep["n"], sorted(self.sweep["noise"]["sd"])
        targets = {target["name"]: target for target in self.sweep["targets"]}
        if unknown := set(options.targets or ()) - set(targets):
            sys.exit(f"{options.sweep} has no target {', '.join(unknown)}")
        self.targets = {name: targets[name] for name in options.targets or targets}
        self.draws = [Draw(target, noise, n, replicate) for replicate, n, target, noise
                      in itertools.product(range(self.sweep["replicates"]), self.sizes,
                                           self.targets, self.levels)]

    def part(self, targets, levels, n):
        """A part of the sweep as a file. Draws do not depend on the rest of the grid."""
        path = self.scratch / "part.yaml"
        path.write_text(yaml.safe_dump({
            **self.sweep, "targets": [self.targets[name] for name in targets], "n": n,
            "noise": {**self.sweep["noise"], "sd": levels}}))
        return path

    def sample_commands(self, draw):
        command = [self.program, "sample", self.part([draw.target], draw.noise, draw.n),
                   "--fit", str(draw.replicate)]
        return command, [*command, "--test"]

    def cache_file(self, draw):
        """Named by the sizes and first rows of both samples; to print all would take too long."""
        digest = hashlib.sha256(f"{draw.n} {self.sweep['test_points']}".encode())
        for command in self.sample_commands(draw):
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                head = process.stdout.read(1 << 15)
                process.kill()
            if not head:
                sys.exit(f"`relurate sample` printed nothing for {draw}")
            digest.update(head)
        return self.cache / f"{digest.hexdigest()[:32]}.json"

    def samples(self, draw):
        return [pd.read_csv(io.StringIO(harness.run(*command)[0])).to_numpy()
                for command in self.sample_commands(draw)]

    def peer_results(self, draw):
        path = self.cache_file(draw)
        results = json.loads(path.read_text()) if path.exists() else {}
        if missing := [peer for peer in PEERS if peer not in results]:
            print(f"fitting {', '.join(missing)} to {draw}", file=sys.stderr)
            train, test = self.samples(draw)
            results.update({peer: fit_peer(peer, train, test) for peer in missing})
            self.cache.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".tmp").write_text(json.dumps(results))
            path.with_suffix(".tmp").replace(path)
        return [{**draw._asdict(), "method": peer, **results[peer]} for peer in PEERS]

    def relurate_results(self, effort, n):
        """Each fit is charged an equal share of the whole process, from start to closed file."""
        output = self.scratch / "fits.h5"
        output.unlink(missing_ok=True)
        seconds = harness.run(self.program, "run", self.part(self.targets, self.levels, n),
                              "-o", output, "--set", f"network.effort={effort}")[1]
        with h5py.File(output) as file:
            if (file["fits/status"][:] != 1).any():
                sys.exit(f"a fit failed at effort {effort}, n = {n}")
            curve = file["configs/curve"][:][file["fits/config"][:]]
            fits = pd.DataFrame({"target": file["curves/target"].asstr()[:][curve],
                                 "noise": file["curves/noise_sd"][:][curve],
                                 "replicate": file["fits/replicate"][:],
                                 "risk": file["fits/risk"][:]})
        level = fits.groupby("target")["noise"].rank(method="dense").astype(int) - 1
        return fits.assign(noise=np.take(self.levels, level), n=n, method=effort,
                           seconds=seconds / len(fits))

    def retimed_mlp(self, peers):
        """The MLP's work depends on n and d alone, so one fit of each shape times them all."""
        mlp = peers[peers["method"] == "mlp"].copy()
        for _, fits in mlp.groupby(["n", "d"]):
            draw = next(draw for draw in self.draws if list(draw) == list(fits.iloc[0][FIT]))
            mlp.loc[fits.index, "seconds"] = fit_peer("mlp", *self.samples(draw))["seconds"]
        return mlp


def fit_peer(peer, train, test):
    x, y = train[:, :-2], train[:, -2]
    centre, spread = x.mean(axis=0), x.std(axis=0)
    fit = PEERS[peer]((x - centre) / spread, (y - y.mean()) / y.std(),
                      (test[:, :-2] - centre) / spread)
    predicted, seconds = harness.timed(fit)
    risk = np.mean((y.mean() + y.std() * np.float64(predicted) - test[:, -1]) ** 2)
    return {"d": x.shape[1], "risk": risk, "seconds": seconds}


def report(fits, efforts, retimed):
    methods = [*PEERS, *efforts]
    risks = fits.pivot_table("risk", CASE, "method", sort=False)[methods].sort_index()
    ratios = risks.div(risks[list(PEERS)].min(axis=1), axis=0)
    shown = risks.join(ratios[efforts], rsuffix=" / best")
    print(f"Mean risk over {fits['replicate'].nunique()} replicates")
    print(shown.to_string(float_format="{:.3g}".format))

    print(f"\nRisk against the best peer of each of {len(ratios)} cases")
    print(pd.DataFrame({
        "geometric mean": np.exp(np.log(ratios).mean()), "lost by 10%": (ratios > 1.1).sum(),
        "worst": ratios.max(), "at": ratios.idxmax().map("{0[0]}, noise {0[1]}, n {0[2]}".format),
    }).to_string(float_format="{:.3g}".format))

    seconds = fits.pivot_table("seconds", "method", "n").loc[methods]
    source = "timed in this run" if retimed else "from the cache; --retime times the MLP anew"
    print(f"\nCPU seconds per fit by n, and how many times faster than the MLP ({source})")
    print(pd.concat({"seconds": seconds, "times faster": seconds.loc["mlp"] / seconds}, axis=1)
          .to_string(float_format="{:.3g}".format))


def parser():
    options = harness.parser(__doc__)
    options.add_argument("--cache", type=Path, default=Path.home() / ".cache/relurate-peers",
                         metavar="DIR", help="default: ~/.cache/relurate-peers")
    options.add_argument("--sweep", type=Path, default=harness.HERE / "accuracy.yaml")
    options.add_argument("--efforts", nargs="*", choices=EFFORTS, default=list(EFFORTS),
                         help="default: all; none fits only the peers")
    options.add_argument("--targets", nargs="+", metavar="NAME", help="default: the sweep's")
    options.add_argument("--n", nargs="+", type=int, help="default: the sweep's")
    options.add_argument("--replicates", type=int, help="default: the sweep's")
    options.add_argument("--retime", action="store_true",
                         help=f"time the JAX MLP and relurate in turns, the best of {ROUNDS} each")
    return options


def main():
    options = parser().parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        study = Study(options, Path(scratch))
        peers = pd.DataFrame([row for draw in study.draws for row in study.peer_results(draw)])
        timings = [peers[peers["method"] != "mlp"] if options.retime else peers]
        for _ in range(ROUNDS if options.retime else 1):
            if options.retime:
                timings.append(study.retimed_mlp(peers))
            timings += [study.relurate_results(effort, n)
                        for effort in options.efforts for n in study.sizes]
    fits = pd.concat(timings).groupby([*FIT, "method"], as_index=False, sort=False).min()
    report(fits, options.efforts, options.retime)


if __name__ == "__main__":
    main()
