"""Network namespaces with no way out, because SLURM and mpirun listen on every interface."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest


def require(*programs):
    """Skips the whole file, which CTest reports, without these or the right to a namespace."""
    missing = [name for name in ("ip", "unshare", *programs) if not shutil.which(name)]
    if missing:
        pytest.skip(f"not on PATH: {', '.join(missing)}", allow_module_level=True)
    if subprocess.run(["unshare", "--net", "true"], capture_output=True).returncode != 0:
        pytest.skip("a network namespace needs root", allow_module_level=True)


def call(*command, **options):
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True, timeout=120, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


@contextmanager
def namespace(label):
    """Gives its name. It has only a loopback interface."""
    name = f"cevo-{os.getpid()}-{label}"
    call("ip", "netns", "add", name)
    try:
        call("ip", "-n", name, "link", "set", "lo", "up")
        yield name
    finally:
        call("ip", "netns", "delete", name)
