"""The alluvial diagram: tracks as bands through time, with their merges and splits."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from cevo.run import EVENTS, KEY, Run
from cevo.style import COLOURS, INK, WIDTH, NothingToDraw, label, moment, styled

SUCCESSOR = ["successor_snapshot", "successor"]
HALF_BAR = 0.03  # in snapshots
LEAST_TRADE = 0.1  # of a track's greatest size, for a partner to be worth showing
NAME_INCHES = 0.2
STAYING = "#c3ccd6"


@styled
def alluvial(run: Run, tracks: int = 14, snapshots: int = 16, last: int | None = None) -> Figure:
    """The largest tracks and their partners, over the `snapshots` that end with `last`.

    A bar is a community, as tall as it has members, and a ribbon is the members that it passes on.
    """
    times = run.times()
    last = len(times) - 1 if last is None else last
    shown = range(max(last + 1 - snapshots, 0), last + 1)
    bars = run.events
    bars = bars[bars["snapshot"].isin(shown)].set_index(KEY)
    links = run.links.join(bars["track"], on=KEY, how="inner")
    links = links.join(bars["track"].rename("heir"), on=SUCCESSOR, how="inner")
    if links.empty:
        raise NothingToDraw("no community in these snapshots leads to another")

    # The members passed on count for less in a busy period, or it would crowd out the others.
    passed = links.groupby(["track", "snapshot"])["shared"].max()
    passed = passed / passed.groupby("snapshot").transform("max") ** 0.5
    latest = bars[bars.index.get_level_values("snapshot") == last]["track"].head(tracks // 4)
    ranked = passed.groupby("track").sum().nlargest(tracks - len(latest)).index
    largest = list(dict.fromkeys([*ranked, *latest]))
    order = _add_partners(largest, bars, links)
    bars = bars[bars["track"].isin(order)].reset_index()
    links = links[links["track"].isin(order) & links["heir"].isin(order)]
    height = 2.5 + 0.17 * len(order)
    bars["centre"] = bars["track"].map(_place(bars, order, NAME_INCHES / height))

    figure = Figure((WIDTH, height))
    axes = figure.subplots()
    _draw_ribbons(axes, bars.set_index(KEY), links)
    _draw_bars(axes, bars)
    _draw_names(axes, bars[bars["track"].isin(largest)], run)
    _draw_forecast(axes, bars, run)
    _draw_frame(axes, times["end"], shown)
    return figure


def _add_partners(largest: list[int], bars: pd.DataFrame, links: pd.DataFrame) -> list[int]:
    """From top to bottom: each track, and then the two with which it trades most members."""
    traded: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for track, heir, shared in zip(links["track"], links["heir"], links["shared"], strict=True):
        if track != heir:
            traded[track][heir] += shared
            traded[heir][track] += shared
    peaks = bars.groupby("track")["size"].max().to_dict()
    lives = Counter(bars["track"])
    order: list[int] = []
    for track in largest:
        least = LEAST_TRADE * peaks[track]
        partners = [other for other, shared in traded[track].most_common(2) if shared >= least]
        partners.sort(key=lambda other: lives[other])  # a ribbon then passes beside the brief one
        known = [other for other in [track, *partners] if other in order]
        at = order.index(known[0]) + 1 if known else len(order)
        order[at:at] = [other for other in [track, *partners] if other not in order]
    return order


def _place(bars: pd.DataFrame, order: list[int], name_share: float) -> dict[int, float]:
    """Each track runs level, as high as those before it leave room for it and its name. A name
    takes a share of the whole height, which is found in a few passes."""
    tracks = bars.groupby("track").agg({"snapshot": ["min", "max"], "size": "max"}).loc[order]
    centres, gap = {}, 0.0
    for _ in range(5):
        filled = np.zeros(bars["snapshot"].max() + 2)  # from snapshot s - 1 to s
        for track, first, last, peak in tracks.itertuples():
            centres[track] = filled[first : last + 2].max() + gap + peak / 2
            filled[first : last + 2] = centres[track] + peak / 2
        gap = name_share * filled.max()
    return centres


def _ends(
    bars: pd.DataFrame, links: pd.DataFrame, here: list[str], there: list[str]
) -> pd.DataFrame:
    """Where each ribbon meets a bar. They stack in the order of their far ends, so as not to cross,
    and are squeezed where overlapping communities share more members than the bar has."""
    ends = links.join(bars[["centre", "size"]], on=here)
    ends = ends.join(bars["centre"].rename("far"), on=there).sort_values("far")
    shared = ends.groupby(here)["shared"]
    total = shared.transform("sum")
    scale = (ends["size"] / total).clip(upper=1)
    bottom = ends["centre"] + (shared.cumsum() - total / 2) * scale
    return pd.DataFrame({"top": bottom - ends["shared"] * scale, "bottom": bottom}).loc[links.index]


def _draw_ribbons(axes: Axes, bars: pd.DataFrame, links: pd.DataFrame) -> None:
    # Those that stay on their track are drawn first, so the others pass over them.
    links = links.iloc[np.argsort((links["track"] != links["heir"]).to_numpy(), kind="stable")]
    starts = _ends(bars, links, KEY, SUCCESSOR).to_numpy(float)
    stops = _ends(bars, links, SUCCESSOR, KEY).to_numpy(float)
    eased = (1 - np.cos(np.linspace(0, np.pi, 20))) / 2
    outlines = []
    for left, right, start, stop in zip(
        links["snapshot"], links["successor_snapshot"], starts, stops, strict=True
    ):
        x = np.linspace(left + HALF_BAR, right - HALF_BAR, len(eased))
        top, bottom = (start + np.outer(eased, stop - start)).T
        outlines.append(np.column_stack([[*x, *x[::-1]], [*top, *bottom[::-1]]]))
    colours = [
        COLOURS[event] if event in ("merge", "split") else STAYING for event in links["event"]
    ]
    axes.add_collection(
        PolyCollection(outlines, facecolors=colours, edgecolors=colours, linewidths=0.3, alpha=0.7)
    )


def _draw_bars(axes: Axes, bars: pd.DataFrame) -> None:
    top = bars["centre"] - bars["size"] / 2
    axes.vlines(bars["snapshot"], top, top + bars["size"], color=INK, linewidth=3.5)
    ending = bars[bars["dissolve"].fillna(0) == 1]
    axes.scatter(ending["snapshot"] + 0.2, ending["centre"], 22, COLOURS["dissolve"], marker="x")


def _draw_names(axes: Axes, bars: pd.DataFrame, run: Run) -> None:
    """Over each track's tallest bar: that community's leading member, and its size."""
    peaks = bars.loc[bars.groupby("track")["size"].idxmax()]
    for snapshot, community, size, centre in peaks[[*KEY, "size", "centre"]].itertuples(False):
        members = run.table("members", snapshot, ["community", "node", "importance"])
        leader = members[members["community"] == community].nlargest(1, "importance")["node"]
        axes.annotate(
            f"{label(leader.iloc[0])} ({size})",
            (snapshot, centre - size / 2),
            xytext=(0, 1.5),
            textcoords="offset points",
            fontsize=8,
            ha="center",
            va="bottom",
            bbox={"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.3},
        )


def _draw_forecast(axes: Axes, bars: pd.DataFrame, run: Run) -> None:
    """After the last snapshot's bars: the best method's likeliest event, where it had a model."""
    forecast = run.forecast
    forecast = forecast[forecast["method"].isin(run.methods()[:1])].dropna(subset=list(EVENTS))
    for row in forecast.merge(bars[[*KEY, "centre"]]).to_dict("records"):
        event = max(EVENTS, key=row.__getitem__)
        if event not in row["base_rate_only"]:
            axes.annotate(
                f"→ {event} {row[event]:.0%}",
                (row["snapshot"], row["centre"]),
                xytext=(6, 0),
                textcoords="offset points",
                color=COLOURS[event],
                fontsize=8.5,
                fontweight="bold",
                va="center",
            )


def _draw_frame(axes: Axes, ends: "pd.Series[float]", shown: range) -> None:
    ticks = shown[::-1][:: 1 + (len(shown) - 1) // 9]
    axes.set_xticks(ticks, [moment(ends, snapshot).replace(" ", "\n") for snapshot in ticks])
    axes.set_xlim(shown[0] - 0.6, shown[-1] + 0.6)
    axes.set_xlabel("end of the window")
    axes.margins(y=0.05)
    axes.invert_yaxis()
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    legend = [
        Patch(color=STAYING, label="continues, grows or shrinks"),
        Patch(color=COLOURS["merge"], alpha=0.7, label="merges"),
        Patch(color=COLOURS["split"], alpha=0.7, label="splits"),
        Line2D([], [], color=COLOURS["dissolve"], marker="x", linestyle="", label="dissolves"),
    ]
    axes.legend(handles=legend, loc="lower left", bbox_to_anchor=(0, 1), ncols=len(legend))
