"""The look that the figures and the page share."""

import functools
import os
import warnings
from collections.abc import Callable
from typing import IO, Any, ParamSpec

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = {
    "continue": "#8793a1",
    "dissolve": "#d55e00",
    "grow": "#009e73",
    "merge": "#0072b2",
    "shrink": "#e69f00",
    "split": "#cc79a7",
    "form": "#56b4e9",
    "alive": "#8e6bbf",
}
INK, MUTED, FAINT = "#1f2933", "#66717e", "#e4e8ec"
METHOD_COLOURS = ["#1f3a5f", "#2a9d8f", "#c8553d", "#8e6bbf", "#b08900", "#7d8793"]
WIDTH = 11.0  # inches

SETTINGS: Any = {
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9.5,
    "text.color": INK,
    "text.usetex": False,
    "text.parse_math": False,  # a name may hold dollar signs
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": MUTED,
    "axes.edgecolor": "#b8c0c9",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "svg.fonttype": "none",  # text stays text, in any script
    "svg.hashsalt": "cevo",
    "pdf.fonttype": 42,
}

Arguments = ParamSpec("Arguments")


class NothingToDraw(LookupError):
    """The run lacks the data of a figure."""


def styled(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """Applies SETTINGS while a figure is made, and leaves the caller's own alone."""

    @functools.wraps(draw)
    def wrapper(*arguments: Arguments.args, **options: Arguments.kwargs) -> Figure:
        with matplotlib.rc_context(SETTINGS):
            return draw(*arguments, **options)

    return wrapper


def save(figure: Figure, to: str | os.PathLike[str] | IO[bytes], format: str | None = None) -> None:
    """Like `figure.savefig`, with text that can still be edited."""
    with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        if format == "svg":  # whose viewer has fonts of its own
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(to, format=format, dpi=150)


def label(name: str, longest: int = 24) -> str:
    """A user's name, short enough for a figure and free of control characters."""
    printable = "".join(letter if letter.isprintable() else "\ufffd" for letter in name)
    return printable if len(printable) <= longest else printable[: longest - 1] + "…"


def moment(times: "pd.Series[Any]", snapshot: int) -> str:
    """One of a column of `Run.times`, no finer than it takes to tell the snapshots apart."""
    time = times.iloc[snapshot]
    if not isinstance(time, pd.Timestamp):
        return f"{time:.12g}"
    days_differ = times.dt.normalize().is_unique
    return time.strftime("%Y-%m-%d" if days_differ else "%Y-%m-%d %H:%M:%S").removesuffix(":00")
