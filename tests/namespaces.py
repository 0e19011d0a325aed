"""Private Linux namespaces, so that a test's daemons, networks and disks touch nothing else."""
import contextlib
import subprocess

import pytest


class Namespace:
    def __init__(self, pid, kinds):
        self.pid = pid
        self.prefix = ["nsenter", "--target", str(pid), *kinds]

    def run(self, *command, check=True, **options):
        done = subprocess.run([*self.prefix, *map(str, command)], capture_output=True, text=True,
                              timeout=120, **options)
        assert not check or done.returncode == 0, done.stderr
        return done


@contextlib.contextmanager
def namespace(*kinds):
    """The kinds are options of unshare. It lasts until the holder's stdin closes."""
    trial = subprocess.run(["unshare", *kinds, "true"], capture_output=True, text=True)
    if trial.returncode:
        pytest.skip(f"needs root, to make private namespaces ({trial.stderr.strip()})")
    with subprocess.Popen(["unshare", *kinds, "sh", "-c", "echo; exec cat"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        yield Namespace(holder.pid, kinds)


@contextlib.contextmanager
def host(name):
    """A name and a network of its own, with only the loopback."""
    with namespace("--net", "--uts") as space:
        space.run("hostname", name)
        space.run("ip", "link", "set", "lo", "up")
        yield space
