"""For tests that act on a job while it runs."""

import os
import subprocess
import time
from contextlib import contextmanager

import h5py
from driver import BINARY, QUICK, arrays, assert_same

LIGHT = ("--window", "30d", *QUICK)


@contextmanager
def started(*arguments, ranks=None):
    launcher = [os.environ.get("MPIEXEC", "mpiexec"), "-n", ranks] if ranks else []
    command = [str(word) for word in (*launcher, BINARY, *arguments)]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **streams) as job:
        try:
            yield job
        finally:
            job.terminate()


def wait_until(condition, job=None, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert job is None or job.poll() is None, job.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.002 if job else 0.03)


def checkpoints(output):
    return sorted(output.parent.glob(f"{output.name}.unfinished/checkpoint-[0-9]*"))


def assert_same_results(actual, expected):
    """Every table but those about the job itself. Teams of other sizes round differently."""
    with h5py.File(actual) as one, h5py.File(expected) as other:
        assert set(one) == set(other)
        names = set(one) - {"timings", "usage", "models", "checkpoints", "reasons"}
    for name in names:
        assert_same(arrays(actual, name), arrays(expected, name), 1e-5)
