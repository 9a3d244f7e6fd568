"""cevo-report: a run as one web page that works offline."""

import argparse
import contextlib
import functools
from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from cevo import page, plots
from cevo.run import BadRun, Run

COMMUNITIES = 5000


def draw(run: Run) -> dict[str, Figure]:
    """Every figure for which the run has data, by name."""
    drawers: dict[str, Callable[[Run], Figure]] = {
        "precision-recall": plots.precision_recall,
        "calibration": plots.calibration,
        "alluvial": plots.alluvial,
        "events": plots.events,
        "roles": plots.roles,
        "timings": plots.timings,
    }
    for method in run.methods():
        drawers[f"importance-{method}"] = functools.partial(plots.importance, method=method)
    figures = {}
    for name, drawer in drawers.items():
        with contextlib.suppress(plots.NothingToDraw):
            figures[name] = drawer(run)
    return figures


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("cevo-report", description=__doc__)
    add = parser.add_argument
    add("run", type=Path, metavar="RUN.h5", help="what cevo run, evaluate or predict wrote")
    add("-o", "--output", type=Path, metavar="FILE", help="the page [RUN.html]")
    add("--force", action="store_true", help="replace the outputs if they exist")
    add("--figures", type=Path, metavar="FOLDER", help="also save each figure there")
    add("--format", choices=["svg", "pdf", "png"], default="svg", help="of those figures [svg]")
    add(
        "--communities",
        type=int,
        default=COMMUNITIES,
        metavar="N",
        help=f"how many of the largest the forecast lists [{COMMUNITIES}]",
    )
    return parser


def _write(options: argparse.Namespace) -> list[Path]:
    run = Run(options.run)
    output = options.output or options.run.with_suffix(".html")
    if output.exists() and output.samefile(options.run):
        raise FileExistsError(f"{output} is the run itself")
    outputs = [output, options.figures] if options.figures else [output]
    for path in outputs:
        if path.exists() and not options.force:
            raise FileExistsError(f"{path} exists; --force would replace it")
    figures = draw(run)
    output.write_text(page.render(run, figures, options.communities), encoding="utf-8")
    if options.figures:
        options.figures.mkdir(parents=True, exist_ok=True)
        for name, figure in figures.items():
            plots.save(figure, options.figures / f"{name}.{options.format}", options.format)
    return outputs


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if options.communities < 1:
        parser.error("--communities must be at least 1")
    try:
        print("wrote", " and ".join(map(str, _write(options))))
    except (BadRun, OSError) as error:
        bad_input = isinstance(error, BadRun | FileExistsError | FileNotFoundError)
        parser.exit(2 if bad_input else 1, f"cevo-report: error: {error}\n")


if __name__ == "__main__":
    main()
