"""Runs the built program as a user would. RELURATE names it; the default is build/relurate."""
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",  # Else mpirun lingers after any status but 0.
}


class Program:
    root = ROOT
    path = Path(os.environ.get("RELURATE", ROOT / "build" / "relurate")).resolve()

    def command(self, *arguments, ranks=None):
        launcher = ["mpirun", "-n", str(ranks)] if ranks else []
        return [*launcher, str(self.path), *map(str, arguments)]

    def environment(self, extra=None):
        return {**os.environ, **MPI_ENVIRONMENT, **(extra or {})}

    def __call__(self, *arguments, ranks=None, status=0, env=None, timeout=240, **options):
        """Runs to the end and checks the exit status, unless status is None."""
        done = subprocess.run(
            self.command(*arguments, ranks=ranks), env=self.environment(env), timeout=timeout,
            capture_output=True, text=True, **options)
        assert status is None or done.returncode == status, done.stderr
        return done


@pytest.fixture(scope="session")
def relurate():
    return Program()
