"""kill -9 at random moments. RELURATE_KILLS=200 runs the whole campaign; -s shows its tally."""
import collections
import os
import random
import time

import h5py

from sweeps import PENDING, assert_same_results, finished_fits, start, wait_until, write_sweep

KILLS = int(os.environ.get("RELURATE_KILLS", 10))


def stamp(path):
    try:
        return path.stat().st_ctime_ns
    except FileNotFoundError:
        return None


def stage_reached(out):
    if not out.exists():
        return "creating" if out.with_suffix(".h5.tmp").exists() else "starting"
    with h5py.File(out) as file:
        if file.attrs["finished"]:
            return "finished"
        return "fitting" if PENDING in file["fits/status"][()] else "finishing"


def kill_once(relurate, sweep, out, chance, seconds, env):
    """False if the run ended first."""
    ranks = chance.choice([None, 1, 2, 3, 4])
    draft = out.with_suffix(".h5.tmp")
    stale = stamp(draft)
    with start(relurate, "run", sweep, "-o", out, "--checkpoint-every", chance.choice([0.002, 60]),
               ranks=ranks, env=env) as run:
        def ended():
            return run.poll() is not None

        wait_until(lambda: len(run.members()) > (ranks or 0) or ended())
        victims = run.members()
        chance.shuffle(victims)
        if chance.random() < 0.45:
            # Creating and finishing take milliseconds, so aim at the draft that both write.
            wait_until(lambda: stamp(draft) not in (stale, None) or ended(), pause=0.0002)
            time.sleep(chance.uniform(0, 0.008))
        else:
            time.sleep(chance.uniform(0, seconds))
        if not ended():
            run.kill_all(victims)
        status, stderr = run.finish()
    assert status in (0, -9, 137), stderr
    return status != 0


def test_no_kill_loses_or_changes_a_fit(relurate, tmp_path):
    sweep, whole = write_sweep(tmp_path / "sweep.yaml", replicates=12), tmp_path / "whole.h5"
    began = time.monotonic()
    relurate("run", sweep, "-o", whole, ranks=1)
    seconds = time.monotonic() - began
    # A killed Open MPI leaves its files behind.
    env = {"OMPI_MCA_orte_tmpdir_base": str(tmp_path),
           "OMPI_MCA_btl_vader_backing_directory": str(tmp_path)}
    chance, stages, sweeps = random.Random(1), collections.Counter(), 0
    while stages.total() < KILLS:
        out, kept = tmp_path / f"{sweeps}.h5", {}
        while stages.total() < KILLS and kill_once(relurate, sweep, out, chance, seconds, env):
            stage = stage_reached(out)
            stages[stage] += 1
            found = finished_fits(out) if out.exists() else {}
            assert kept.items() <= found.items()
            kept = found
            for segment in tmp_path.glob("vader_segment.*"):
                segment.unlink()
            if stage == "finished":
                break
        assert "damaged" not in relurate("run", sweep, "-o", out).stderr
        assert kept.items() <= finished_fits(out).items()
        assert_same_results(out, whole)
        assert list(tmp_path.glob(f"{sweeps}.h5*")) == [out]
        sweeps += 1
    print(f"\n{stages.total()} kills over {sweeps} sweeps: {dict(stages)}")
