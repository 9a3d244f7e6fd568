"""Runs the cevo binary as a user would. CTest names it in $CEVO."""

import csv
import io
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
BINARY = os.environ.get("CEVO", ROOT / "build" / "cevo")


def launch(*arguments, ranks=None, **options):
    """Bare, or under mpiexec when `ranks` is given."""
    launcher = [os.environ.get("MPIEXEC", "mpiexec"), "-n", ranks] if ranks else []
    command = [str(word) for word in (*launcher, BINARY, *arguments)]
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=300, check=False, **options
    )


def cevo(*arguments, **options):
    result = launch(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result


def refusal(*arguments, code=2, **options):
    """The one error message of a command that must fail."""
    result = launch(*arguments, **options)
    assert result.returncode == code, result.stderr
    assert result.stderr.count("cevo: error") == 1, result.stderr
    return result.stderr[result.stderr.index("cevo: error") :]


def table(run, name, *options):
    """An exported table, as a dictionary of strings a row."""
    return list(csv.DictReader(io.StringIO(cevo("export", run, name, *options).stdout)))
