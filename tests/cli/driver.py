"""Runs the cevo binary as a user would. CTest names it in $CEVO."""

import csv
import io
import os
import subprocess
from pathlib import Path

import h5py
import numpy as np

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


# The generator's clock.
FIRST_SECOND = 1577836800
STEP = 30 * 86400

# Less work in every stage, for tests that are not about skill.
QUICK = (
    "--walks",
    2,
    "--walk-length",
    10,
    "--nmf-iterations",
    30,
    "--trees",
    10,
    "--rehearsals",
    4,
)


def read_edges(path):
    return [(u, v, int(t)) for u, v, t in map(str.split, path.read_text().splitlines())]


def write_edges(path, edges):
    path.write_text("".join(f"{u} {v} {t}\n" for u, v, t in edges))
    return path


def arrays(run, name):
    """A table's columns, read with h5py alone, and with nodes by name."""
    with h5py.File(run) as file:
        return {
            key: file[column.attrs["rows_of"]][:][column[:]]
            if "rows_of" in column.attrs
            else column[:]
            for key, column in file[name].items()
        }


def rows_where(columns, chosen):
    return {key: values[chosen] for key, values in columns.items()}


def assert_same(actual, expected, tolerance=0.0):
    """Floats may differ by a share of their column's largest magnitude."""
    assert list(actual) == list(expected)
    for key, wanted in expected.items():
        if wanted.dtype.kind == "f" and wanted.size and tolerance:
            assert actual[key].shape == wanted.shape, key
            allowed = np.maximum(tolerance * np.nan_to_num(np.abs(wanted)).max(axis=0), 1e-7)
            assert np.isclose(actual[key], wanted, 0, allowed, equal_nan=True).all(), key
        else:
            np.testing.assert_array_equal(actual[key], wanted, err_msg=key)
