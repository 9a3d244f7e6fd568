"""Each function gives a matplotlib figure of a run, or raises NothingToDraw."""

from collections.abc import Iterator
from typing import Any

import matplotlib.dates
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from cevo.alluvial import alluvial
from cevo.run import EVENTS, Run
from cevo.style import (
    COLOURS,
    INK,
    METHOD_COLOURS,
    MUTED,
    WIDTH,
    NothingToDraw,
    save,
    styled,
)

__all__ = [
    "NothingToDraw",
    "alluvial",
    "calibration",
    "events",
    "importance",
    "precision_recall",
    "roles",
    "save",
    "timings",
]

Curve = tuple[NDArray[np.float64], NDArray[np.float64]]


def _some(rows: pd.DataFrame, what: str) -> pd.DataFrame:
    if rows.empty:
        raise NothingToDraw(f"the run has no {what}")
    return rows


def precision_recall_curve(tested: pd.DataFrame) -> Curve:
    """Recall and precision at each distinct probability, from the highest down."""
    counts = tested.groupby("probability")["actual"].agg(["sum", "size"]).iloc[::-1].cumsum()
    found, called = counts.to_numpy(float).T
    return found / max(found[-1], 1), found / called


def calibration_curve(tested: pd.DataFrame, least: int = 10) -> Curve:
    """The mean probability and the rate in each tenth of the scale. From the top down, a tenth
    with fewer than `least` rows joins the next."""
    tenths = (tested["probability"] * 10).astype(int).clip(upper=9)
    points, point, rows = {}, 0, 0
    for tenth, count in tenths.value_counts().sort_index(ascending=False).items():
        points[tenth] = point
        point, rows = (point - 1, 0) if rows + count >= least else (point, rows + count)
    means = tested.groupby(tenths.map(points))[["probability", "actual"]].mean()
    said, seen = means.to_numpy(float).T
    return said, seen


def _panels(
    run: Run, x: str, y: str, reference: str
) -> tuple[Figure, Iterator[tuple[Axes, pd.DataFrame, str]]]:
    """A square for each event, and then each method's predictions with their square and colour."""
    predictions = _some(run.predictions, "predictions")
    names = list(predictions["event"].unique())
    names.sort(key=[*EVENTS, *names].index)
    methods = [name for name in run.methods() if name in set(predictions["method"].unique())]
    colours = dict(zip(methods, METHOD_COLOURS, strict=False))  # so only the best few are drawn

    figure = Figure((WIDTH, 2.65))
    grid = figure.add_gridspec(1, max(len(names), len(EVENTS)))
    squares = {name: figure.add_subplot(grid[0, at]) for at, name in enumerate(names)}
    for name, axes in squares.items():
        axes.set(title=name, xlim=(0, 1), ylim=(0, 1.02), xlabel=x, box_aspect=1)
        axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        axes.set_yticks([0, 0.5, 1], ["0", "0.5", "1"] if name == names[0] else [""] * 3)
        axes.grid()
    squares[names[0]].set_ylabel(y)
    legend = [Line2D([], [], color=colour, label=name) for name, colour in colours.items()]
    legend.append(Line2D([], [], color=MUTED, linestyle=":", label=reference))
    figure.legend(handles=legend, loc="upper left", ncols=len(legend), borderaxespad=0)
    groups = dict(iter(predictions.groupby(["method", "event"])))
    return figure, (
        (squares[name], groups[method, name], colours[method])
        for method in reversed(colours)
        for name in names
        if (method, name) in groups
    )


@styled
def precision_recall(run: Run) -> Figure:
    """Under the forward protocol, for each event and method."""
    figure, panels = _panels(run, "recall", "precision", "guessing")
    for axes, tested, colour in panels:
        recall, precision = precision_recall_curve(tested)
        steps = np.linspace(0.005, 1, 200)
        reached = np.searchsorted(recall, steps).clip(max=len(recall) - 1)
        axes.plot(steps, precision[reached], color=colour, linewidth=1.4)
        axes.axhline(tested["actual"].mean(), color=MUTED, linestyle=":", linewidth=1)
    return figure


@styled
def calibration(run: Run) -> Figure:
    """How often an event happened, against the probability that it was given."""
    figure, panels = _panels(run, "forecast", "observed", "perfect")
    for axes, tested, colour in panels:
        axes.plot([0, 1], [0, 1], color=MUTED, linestyle=":", linewidth=1)
        axes.plot(*calibration_curve(tested), "o-", color=colour, linewidth=1.2, markersize=3)
    return figure


@styled
def events(run: Run) -> Figure:
    """The number of communities, and the share of them to which each event happened next."""
    rows = _some(run.events, "communities")
    ends = run.times()["end"]
    counts = run.snapshots["communities"]
    shares = rows[list(EVENTS)].astype(float).groupby(rows["snapshot"]).mean().reindex(ends.index)
    shares[counts < min(10, counts.median() / 2)] = np.nan  # or a handful would set the scale
    _some(shares.dropna(), "events")
    figure = Figure((WIDTH, 4.8))
    mosaic: Any = [["communities"] * 3, EVENTS[:3], EVENTS[3:]]
    for name, axes in figure.subplot_mosaic(mosaic).items():
        x, y = ends.to_numpy(), (shares[name] if name in EVENTS else counts).to_numpy(float)
        colour = COLOURS.get(name, INK)
        axes.fill_between(x, y, color=colour, alpha=0.15, linewidth=0)
        axes.plot(x, y, color=colour, linewidth=1.3, marker="." if len(x) < 20 else "")
        axes.set(title=name, xlim=(x[0], x[-1]), ylim=(0, 1.1 * np.nanmax(y) or 1))
        axes.grid(axis="y")
        axes.yaxis.set_major_locator(MaxNLocator(3, integer=name not in EVENTS))
        if name in EVENTS:
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        if x.dtype.kind == "M":
            dates: Any = matplotlib.dates  # which has no types
            axes.xaxis.set_major_locator(locator := dates.AutoDateLocator(minticks=3, maxticks=8))
            axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))
    return figure


def _heat_map(axes: Axes, shades: pd.DataFrame, texts: NDArray[Any]) -> None:
    """`shades` run from 0 to 1."""
    values = shades.to_numpy(float)
    axes.pcolormesh(values, cmap="Blues", vmin=0, vmax=1.15, edgecolors="white", linewidth=1)
    for (row, column), text in np.ndenumerate(texts):
        colour = "white" if values[row, column] > 0.65 else INK
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=8, color=colour)
    axes.set_xticks(np.arange(shades.shape[1]) + 0.5, shades.columns)
    axes.set_yticks(np.arange(shades.shape[0]) + 0.5, shades.index)
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.tick_params(length=0, labelcolor=INK)
    axes.spines[:].set_visible(False)


@styled
def importance(run: Run, method: str | None = None, features: int = 16) -> Figure:
    """The share of each model's importance, for the leading features and by family."""
    rows = _some(run.importance, "models")
    method = method or run.methods()[0]
    rows = _some(rows[rows["method"] == method], f"models of {method}")
    figure = Figure((WIDTH, 0.9 + 0.24 * features))
    grid = figure.add_gridspec(features, 2, width_ratios=[1.1, 1])
    for column, level in enumerate(["feature", "family"]):
        shares = rows.pivot_table("importance", level, "event", "sum", fill_value=0)
        leading = shares.mean(axis=1).nlargest(features).index
        shares = shares.loc[leading, rows["event"].unique()]
        axes = figure.add_subplot(grid[: len(shares) * (1 + column), column])
        percents = np.char.mod(
            "%.1f%%" if level == "feature" else "%.0f%%", 100 * shares.to_numpy()
        )
        _heat_map(axes, shares / (shares.to_numpy().max() or 1), percents)
        axes.set_title(f"by {level}")
    return figure


@styled
def roles(run: Run) -> Figure:
    """The mean node features of each of MCEP's roles, shaded within each column."""
    if "role" not in run.table("members", snapshot=-1):
        raise NothingToDraw("the run has no roles")
    members = _some(run.table("members", columns=["role", "local", "global"]), "communities")
    means = members.groupby("role").mean()
    share = members["role"].value_counts(normalize=True)
    means.index = pd.Index([f"role {role} ({share[role]:.0%} of members)" for role in means.index])
    figure = Figure((WIDTH, 0.8 + 0.3 * len(means)))
    scopes = {"local": "within the community", "global": "in the whole snapshot"}
    for axes, (scope, title) in zip(figure.subplots(1, 2), scopes.items(), strict=True):
        part = means.filter(like=scope)
        part.columns = part.columns.str.removeprefix(f"{scope}.")
        values = part.to_numpy(float)
        texts = np.where(values < 100, np.char.mod("%.3g", values), np.char.mod("%.0f", values))
        _heat_map(axes, (part / part.max()).fillna(0), texts)
        axes.set_title(title)
        axes.tick_params(labelleft=scope == "local")
    return figure


@styled
def timings(run: Run, longest: int = 12) -> Figure:
    """The longest stages' mean seconds, with a line from the quickest rank to the slowest."""
    stages = run.timings
    stages = _some(stages[stages["stage"] != "total"], "timings").nlargest(longest, "mean")[::-1]
    figure = Figure((WIDTH, 0.6 + 0.19 * len(stages)))
    axes = figure.subplots()
    places = np.arange(len(stages))
    axes.barh(places, stages["mean"], 0.7, color="#9db4cc", tick_label=stages["stage"])
    axes.hlines(places, stages["min"], stages["max"], color=INK, linewidth=1)
    for place, mean, most in zip(places, stages["mean"], stages["max"], strict=True):
        axes.annotate(f"{mean:.2f}", (most, place), (4, 0), textcoords="offset points", va="center")
    axes.set(xlabel="seconds", ylim=(-0.6, len(stages) - 0.4))
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    return figure
