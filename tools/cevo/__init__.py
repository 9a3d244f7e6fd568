"""Reads the HDF5 file of a cevo run. `cevo.plots` draws it, and `cevo.report` makes a page."""

import os

from cevo.run import EVENTS, BadRun, Run

__all__ = ["EVENTS", "BadRun", "Run", "open"]


def open(path: str | os.PathLike[str]) -> Run:
    """Raises BadRun unless `path` is a run in a format that this version knows."""
    return Run(path)
