"""The runs of a scaling study as a table and a plot of speed-up and efficiency by stage."""

import argparse
import sys
from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from cevo import style
from cevo.run import BadRun, Run

FEATURES, TOTAL = "to features", "total"
SHOWN_STAGES = 6


def measured(run: Run) -> "pd.Series[float]":
    """Seconds by the clock, on each stage's slowest rank."""
    return run.table("timings").set_index("stage")["max"]


def projected(run: Run, bandwidth: float) -> "pd.Series[float]":
    """Seconds with a core a rank, from CPU time and bytes sent, however few cores it had."""
    usage = run.table("usage")
    usage = usage[usage["stage"] != "wait"].assign(sending=usage["sent"] / bandwidth)
    seconds = (usage["cpu"] + usage["sending"]).groupby(usage["stage"], sort=False).max()
    written = usage.loc[usage["stage"] == "write", "path"].max()
    for name, part in ((FEATURES, usage[usage["path"] <= written]), (TOTAL, usage)):
        seconds[name] = part["path"].max() + part.groupby("stage")["sending"].max().sum()
    return seconds


def compare(runs: Sequence[Run], bandwidth: float | None = None) -> pd.DataFrame:
    """A row for each stage and rank count, against the run with the fewest ranks.

    Speed-up is in rows of input a second, so it serves strong and weak scaling alike. With a
    `bandwidth`, in bytes a second a rank, the seconds are projected.
    """
    runs = sorted(runs, key=lambda run: run.attributes["ranks"])
    if len({run.attributes["ranks"] for run in runs}) < len(runs):
        raise BadRun("two of the runs have the same number of ranks")
    times = [measured(run) if bandwidth is None else projected(run, bandwidth) for run in runs]
    base, parts = runs[0].attributes, []
    for run, seconds in zip(runs, times, strict=True):
        ranks = int(run.attributes["ranks"])
        work = run.attributes["input_rows"] / base["input_rows"]
        speedup = work * times[0].drop("wait", errors="ignore").reindex(seconds.index) / seconds
        part = {"ranks": ranks, "seconds": seconds, "speed-up": speedup}
        parts.append(pd.DataFrame(part).assign(efficiency=speedup * base["ranks"] / ranks))
    return pd.concat(parts).rename_axis("stage").reset_index()


@style.styled
def plot(table: pd.DataFrame, title: str = "") -> Figure:
    """The whole run, and the stages that take longest on the most ranks."""
    figure = Figure(figsize=(style.WIDTH, 4.2))
    figure.suptitle(title)
    counts = sorted(set(table["ranks"]))
    stages = table[(table["ranks"] == counts[-1]) & ~table["stage"].isin([FEATURES, TOTAL, "wait"])]
    longest = stages.nlargest(SHOWN_STAGES, "seconds")["stage"]
    looks = [(TOTAL, style.INK, 2.5), (FEATURES, style.MUTED, 2.5)]
    looks += [(stage, c, 1.2) for stage, c in zip(longest, style.METHOD_COLOURS, strict=False)]
    ideals = {
        "speed-up": [ranks / counts[0] for ranks in counts],
        "efficiency": [1.0] * len(counts),
    }
    for place, (column, ideal) in enumerate(ideals.items(), 1):
        axes = figure.add_subplot(1, 2, place, title=column.capitalize(), xlabel="ranks")
        axes.plot(counts, ideal, ":", color=style.MUTED, label="ideal")
        for stage, colour, width in looks:
            if len(rows := table[table["stage"] == stage]):
                axes.plot(rows["ranks"], rows[column], ".-", color=colour, lw=width, label=stage)
        axes.set_xscale("log")
        axes.set_xticks(counts, [str(ranks) for ranks in counts])
        if column == "speed-up":
            axes.set_yscale("log")
            axes.set_yticks(ideal, [f"{value:g}" for value in ideal])
            axes.legend()
        else:
            axes.set_ylim(bottom=0)
        axes.minorticks_off()
        axes.grid()
    return figure


def main() -> int:
    parser = argparse.ArgumentParser(prog="cevo-scaling", description=__doc__)
    parser.add_argument("runs", nargs="+", metavar="RUN.h5", help="one for each rank count")
    parser.add_argument("-o", "--output", metavar="PLOT", help="a .png, .svg or .pdf to write")
    parser.add_argument(
        "--project",
        type=float,
        metavar="GB/S",
        help="for oversubscribed runs: use the critical path, and this bandwidth a rank",
    )
    options = parser.parse_args()
    if options.project is not None and not options.project > 0:
        parser.error("the bandwidth must be positive")
    try:
        bandwidth = options.project and options.project * 1e9
        table = compare([Run(path) for path in options.runs], bandwidth)
        if options.output:
            title = "Projected from CPU time" if bandwidth else "Measured"
            style.save(plot(table, title), options.output)
    except (BadRun, OSError, ValueError) as error:
        print(f"cevo-scaling: error: {error}", file=sys.stderr)
        return 2
    order = {stage: place for place, stage in enumerate(table["stage"][::-1].unique()[::-1])}
    table = table.sort_values("stage", key=lambda stages: stages.map(order), kind="stable")
    print(table.to_string(index=False, float_format="{:.2f}".format, na_rep=""))
    return 0


if __name__ == "__main__":
    sys.exit(main())
