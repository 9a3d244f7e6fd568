"""The report's page: report.html is a template, and report.js draws the forecast's table."""

import base64
import io
from pathlib import PurePath
from typing import Any

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from cevo import style
from cevo.run import EVENTS, Run


def render(run: Run, figures: dict[str, Figure], communities: int) -> str:
    """The whole page, whose table holds only the largest `communities`."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cevo", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    times, snapshots, scores = run.times(), run.snapshots, run.scores
    skill = run.forward_scores().groupby("method")["skill"].mean().dropna()
    return environment.get_template("report.html").render(
        title=PurePath(run.attributes["input"]).name,
        run=run,
        start=style.moment(times["start"], 0),
        end=style.moment(times["end"], -1),
        snapshots=_records(snapshots),
        nodes=len(run.nodes),
        methods=run.methods(),
        skill=skill.to_dict(),
        scores=_records(scores),
        baselines=[column for column in scores if str(column).endswith("_skill")],
        forecast=_forecast(run, len(times) - 1, communities),
        figures={name: _address(figure) for name, figure in figures.items()},
        colours=style.COLOURS,
    )


def _records(rows: pd.DataFrame) -> list[Any]:
    """With None for what is unknown."""
    return rows.astype(object).where(rows.notna(), None).to_dict("records")


def _address(figure: Figure) -> str:
    """A picture is a document of its own, in which no script can run."""
    svg = io.BytesIO()
    style.save(figure, svg, "svg")
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def _forecast(run: Run, last: int, most: int) -> dict[str, Any]:
    """What report.js needs. A community's number is its place in each list."""
    members = run.table("members", last, ["community", "node", "importance"])
    members = members[members["community"] < most]
    members = members.sort_values("importance", ascending=False, kind="stable")
    forecast, reasons, fits = run.forecast, run.reasons, run.fits
    reasons = reasons[reasons["community"] < most].copy()
    # A reason is its phrase's number from 1, negated if it lowers the probability.
    numbers, phrases = pd.factorize(reasons["reason"])
    reasons["code"] = (numbers + 1) * (2 * (reasons["contribution"] > 0) - 1)
    methods = {
        method: _outlook(
            forecast[forecast["method"] == method],
            reasons[reasons["method"] == method],
            fits[fits["method"] == method],
            most,
        )
        for method in run.methods()
    }
    return {
        "members": members.groupby("community")["node"].agg(list).tolist(),
        "tracks": run.table("events", last, ["track"])["track"].tolist()[:most],
        "phrases": phrases.tolist(),
        "methods": {name: outlook for name, outlook in methods.items() if outlook["events"]},
    }


def _outlook(
    forecast: pd.DataFrame, reasons: pd.DataFrame, fits: pd.DataFrame, most: int
) -> dict[str, Any]:
    """One method's. It has no events unless at least one of them has a model."""
    modelled = set(fits.loc[fits["classifier"] != "base rate", "event"])
    if forecast.empty or not modelled:
        return {"events": []}
    names = [name for name in (*EVENTS, "alive") if forecast[name].notna().all()]
    shown = forecast.head(most)
    codes: dict[str, list[list[int]]] = {name: [[] for _ in range(len(shown))] for name in names}
    for event, community, code in reasons[["event", "community", "code"]].to_numpy().tolist():
        codes[event][community].append(code)
    rates = dict(zip(fits["event"], fits["rate"], strict=True))
    return {
        "partners": shown["partner"].fillna(-1).astype(int).tolist(),
        "events": [
            {
                "name": name,
                "modelled": name in modelled,
                "rate": rates[name],
                "expected": float(forecast[name].sum()),
                "chances": shown[name].astype(float).round(4).tolist(),
                "reasons": codes[name],
            }
            for name in names
        ],
    }
