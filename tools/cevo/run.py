"""A run's tables as data frames."""

import configparser
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from numpy.typing import NDArray

FORMAT_VERSION = 1
EVENTS = ("continue", "dissolve", "grow", "merge", "shrink", "split")
KEY = ["snapshot", "community"]

Rows = NDArray[np.intp]


class BadRun(Exception):
    """The file cannot be read as a run."""


class Run:
    """One HDF5 file. Each table is also an attribute, such as `run.forecast`, read on each use."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        with self._open() as file:
            self.attributes: dict[str, Any] = dict(file.attrs)
            self.tables = [name for name in file if name not in ("models", "checkpoints")]
        if self.attributes.get("format") != "cevo":
            raise BadRun(f"{self.path} is an HDF5 file, but not one that cevo wrote")
        if (version := self.attributes["format_version"]) > FORMAT_VERSION:
            raise BadRun(
                f"{self.path} has format version {version:g}, and this package reads up to "
                f"{FORMAT_VERSION}; use a later version"
            )
        deck = configparser.ConfigParser(interpolation=None)
        deck.read_string(self.attributes["settings"])
        self.settings = {key: value for part in deck.values() for key, value in part.items()}

    def __repr__(self) -> str:
        return f"<cevo run {self.path.name}: {', '.join(self.tables)}>"

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in vars(self).get("tables", ()):
            raise AttributeError(f"a run has no table or attribute {name!r}")
        return self.table(name)

    def table(
        self, name: str, snapshot: int | None = None, columns: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """What `cevo export --raw` prints, or only one snapshot's rows, or only some datasets.

        Nodes are their names, and unknown values are missing. A matrix, such as the features'
        `structural`, becomes a column for each of its own.
        """
        if name not in self.tables:
            raise KeyError(f"{self.path} has no {name!r}; it has {', '.join(self.tables)}")
        with self._open() as file:
            group, rows = file[name], slice(None)
            chosen: slice | Rows = rows
            if snapshot is not None:
                chosen = np.flatnonzero(group["snapshot"][:] == snapshot)
                rows = slice(chosen[0], chosen[-1] + 1) if len(chosen) else slice(0)
                chosen -= rows.start or 0
            frame: dict[str, Any] = {}
            for key in columns or group:
                for title, values in self._columns(key, group[key], rows):
                    frame[title] = values[chosen]
        return pd.DataFrame(frame)

    def times(self) -> pd.DataFrame:
        """Each snapshot's `start` and `end`, as dates in UTC where the input had dates."""
        times = self.table("snapshots", columns=["start", "end"])
        if ticks := self.attributes["ticks_a_second"]:
            for side in ("start", "end"):
                times[side] = pd.to_datetime(times[side] / ticks, unit="s")
        return times

    def track(self, track: int) -> pd.DataFrame:
        """One track's rows of `events`, oldest first, with their windows' times."""
        events = self.table("events")
        return events[events["track"] == track].join(self.times(), on="snapshot")

    def communities_of(self, node: str) -> pd.DataFrame:
        """A node's rows of `members`, each with its community's row of `events`."""
        members = self.table("members")
        return members[members["node"] == str(node)].merge(self.table("events"), on=KEY)

    def xy(self, event: str) -> tuple[pd.DataFrame, "pd.Series[int]"]:
        """The stored features of each labelled community, and whether `event` came next."""
        labelled = self._labelled()
        x = self.table("features").set_index(KEY).loc[labelled.index]
        return x, labelled[event].astype(int)

    def forward_folds(self) -> list[tuple[Rows, Rows]]:
        """The forward protocol's training and test rows of `xy`, for scikit-learn's `cv`."""
        snapshot = self._labelled().index.get_level_values("snapshot").to_numpy()
        labelled = self._labelled_snapshots()
        delay = 1 + int(self.settings["gap"])
        first = max(int((1 - float(self.settings["test-share"])) * labelled + 1e-9), delay)
        blocks = np.array_split(np.arange(first, labelled), int(self.settings["blocks"]))
        return [
            (np.flatnonzero(snapshot <= block[0] - delay), np.flatnonzero(np.isin(snapshot, block)))
            for block in blocks
            if len(block)
        ]

    def methods(self) -> list[str]:
        """The methods with a forecast or scores, best first by mean skill under `forward`."""
        named = [*self.table("fits")["method"], *self.table("scores")["method"]]
        skill = self.forward_scores().groupby("method")["skill"].mean().dropna()
        return sorted(dict.fromkeys(named), key=lambda method: -skill.get(method, -np.inf))

    def forward_scores(self) -> pd.DataFrame:
        """The rows of `scores` that say how well the future is predicted."""
        scores = self.table("scores")
        return scores[scores["protocol"] == "forward"]

    def _labelled_snapshots(self) -> int:
        return len(self.times()) - 1 - int(self.settings["gap"])

    def _labelled(self) -> pd.DataFrame:
        events = self.table("events")
        known = events["continue"].notna() & (events["snapshot"] < self._labelled_snapshots())
        return events[known].set_index(KEY)

    def _open(self) -> h5py.File:
        try:
            return h5py.File(self.path, locking=False)  # cluster file systems often lack locks
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else "it is not a whole HDF5 file"
            raise BadRun(f"cannot read {self.path}: {cause}") from error

    @cached_property
    def _names(self) -> Any:
        with self._open() as file:
            return file["nodes/name"].asstr("utf-8")[:]

    def _columns(self, key: str, dataset: h5py.Dataset, rows: slice) -> Iterator[tuple[str, Any]]:
        if h5py.check_string_dtype(dataset.dtype):
            yield key, np.array([text.decode() for text in dataset[rows]], dtype=object)
        elif "rows_of" in dataset.attrs:
            yield key, self._names[dataset[rows]]
        elif "columns" in dataset.attrs:
            parts = dataset.attrs["columns"]
            matrix = dataset[rows].reshape(-1, len(parts))
            for part, values in zip(parts, matrix.T, strict=True):
                yield f"{key}.{part}", _mask_unknown(values)
        else:
            yield key, _mask_unknown(dataset[rows])


def _mask_unknown(values: NDArray[Any]) -> Any:
    """Whole numbers are also widened, so that sums of the one-byte flags do not overflow."""
    if values.dtype.kind != "i":
        return values
    whole = values.astype(np.int64)
    return pd.arrays.IntegerArray(whole, whole < 0) if (whole < 0).any() else whole
