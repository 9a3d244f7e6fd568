#!/usr/bin/env python3
"""Runs the experiments of the MCEP and MF-PSF papers, and writes their tables and figures as CSV.

doc/reproduction.md describes the files. What an earlier call finished is not run again.
"""

import argparse
import configparser
import csv
import io
import os
import shlex
import shutil
import subprocess
import sys
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

ROOT = Path(__file__).resolve().parents[1]
Row = dict[str, str]

# In the order of each paper's tables and figures.
MCEP_SETS = ("dblp", "ia-reality-call", "sx-askubuntu")
MFPSF_SETS = ("hepth", "enron", "bitcoin-otc")
SWEPT_SETS = MCEP_SETS[:2]
STAND_INS = {"sx-askubuntu": ["sx-askubuntu-a2q.txt.gz"]}

MCEP_METHODS = ("mcep", "sgci", "cfcr", "patoc", "cnode2vec", "cline")
ABLATIONS = ("mcep-gl", "mcep-gb", "mcep-g")
MFPSF_METHODS = ("pan", "pavlopoulou", "takaffoli", "mfpsf")
MULTIVARIATE = "core,structural,sequential,behaviour"
SWEEP = [(roles, factors) for roles in (3, 5, 7) for factors in (5, 10, 15, 20)]
DETECTORS = ("lfm", "cpm", "greedy", "louvain")
WIDTHS = (5, 10, 15, 20, 25)
MEASURES = ("accuracy", "f1", "auc", "skill")


@dataclass(frozen=True)
class Step:
    """One call of cevo. It runs on the edges or, given a `source`, on that step's features."""

    data_set: str
    name: str
    options: str
    source: str = ""


def steps_for(data_set: str) -> Iterator[Step]:
    if data_set in MFPSF_SETS:
        yield Step(data_set, "methods", "--method " + ",".join(MFPSF_METHODS))
        options = f"--method mfpsf --families {MULTIVARIATE} --protocol none"
        yield Step(data_set, "multivariate", options, "methods")
        return
    yield Step(data_set, "methods", "--method " + ",".join(MCEP_METHODS + ABLATIONS))
    if data_set in SWEPT_SETS:
        for width in WIDTHS:
            options = f"--method {','.join(MCEP_METHODS)} --pca {width}"
            yield Step(data_set, f"pca{width}", options, "methods")
        for roles, factors in SWEEP:
            options = f"--method mcep --roles {roles} --mesoscopic {factors}"
            yield Step(data_set, f"k{roles}-l{factors}", options)
    if data_set == "dblp":
        for detector in DETECTORS[1:]:
            yield Step(data_set, detector, f"--method mcep --detector {detector}")


def deck_of(data_set: str) -> Path:
    return ROOT / "inputs" / f"{data_set}.ini"


def find_edges(data_set: str, folder: Path) -> Path | None:
    deck = configparser.ConfigParser()
    deck.read(deck_of(data_set), encoding="utf-8")
    names = [deck["Input"]["input"], *STAND_INS.get(data_set, [])]
    found = next((folder / name for name in names if (folder / name).exists()), None)
    if not found:
        say(f"{data_set} is left out: {folder} has no {' or '.join(names)}")
    return found


def say(message: str) -> None:
    print(f"reproduce: {message}", file=sys.stderr, flush=True)


def publish(path: Path, text: str) -> None:
    """Other parts of a job array never see half a file."""
    partial = path.with_name(f".{uuid.uuid4().hex}")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)


@dataclass(frozen=True)
class Workspace:
    """Each step leaves its run, its log, two exported tables and, last, its command in `.done`."""

    output: Path
    cevo: str
    launcher: list[str]
    options: list[str]

    def path(self, data_set: str, name: str, suffix: str) -> Path:
        return self.output / "runs" / f"{data_set}.{name}.{suffix}"

    def arguments(self, step: Step, edges: Path) -> list[str]:
        if step.source:
            start = ["evaluate", str(self.path(step.data_set, step.source, "h5"))]
        else:
            start = ["run", str(edges), "--deck", str(deck_of(step.data_set))]
            start += ["--protocol", "forward,paper", *self.options]
        return start + step.options.split()

    def take(self, step: Step, edges: Path) -> bool:
        run, log, done = (self.path(step.data_set, step.name, s) for s in ("h5", "log", "done"))
        arguments = self.arguments(step, edges)
        record = shlex.join(arguments) + "\n"
        if step.source:
            record += self.path(step.data_set, step.source, "done").read_text(encoding="utf-8")
        if done.exists() and done.read_text(encoding="utf-8") == record:
            return True
        done.unlink(missing_ok=True)
        say(f"{step.data_set}: {step.name}")
        with log.open("wb") as file:
            command = [*self.launcher, self.cevo, *arguments, "-o", str(run), "--force"]
            status = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file)
            for table in ("scores", "importance"):
                command = [self.cevo, "export", str(run), table]
                with self.path(step.data_set, step.name, f"{table}.csv").open("wb") as export:
                    status = status or subprocess.call(command, stdout=export, stderr=file)
        if status:
            say(f"{step.data_set}: {step.name} failed; see {log}")
        else:
            publish(done, record)
        return status == 0

    def finished(self) -> set[Path]:
        return set((self.output / "runs").glob("*.done"))

    def table(self, data_set: str, name: str, table: str) -> list[Row]:
        if not self.path(data_set, name, "done").exists():
            return []
        with self.path(data_set, name, f"{table}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def scores(
        self, data_set: str, name: str, methods: Iterable[str], **labels: object
    ) -> Iterator[Row]:
        """Each event's scores under each protocol, and then their mean."""
        groups: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in self.table(data_set, name, "scores"):
            if row["method"] in methods:
                groups[row["method"], row["protocol"]].append(row)
        for (method, protocol), rows in groups.items():
            head = {"data_set": data_set, **{key: str(value) for key, value in labels.items()}}
            head |= {"method": method, "protocol": protocol}
            for row in [*rows, mean_of(rows)]:
                columns = ("event", *MEASURES, "all_rows", "all_cases", "note")
                yield head | {column: row.get(column, "") for column in columns}

    def importance(self, data_set: str, name: str, by: str) -> Iterator[Row]:
        totals: dict[tuple[str, str], float] = defaultdict(float)
        for row in self.table(data_set, name, "importance"):
            if row["method"] == "mfpsf":
                totals[row["event"], row[by]] += float(row["importance"])
        for (event, key), total in totals.items():
            yield {"data_set": data_set, "event": event, by: key, "importance": f"{total:.6g}"}


def mean_of(rows: list[Row]) -> Row:
    scored = [row for row in rows if not row["note"]]
    means = {m: f"{fmean(float(row[m]) for row in scored):.6g}" for m in MEASURES if scored}
    return means | {"event": "mean", "note": f"of {len(scored)} events"}


def exhibits(work: Workspace) -> Iterator[tuple[str, Iterable[Row]]]:
    """Each table or figure's file name, and its rows."""
    for i, name in enumerate(SWEPT_SETS):
        sweep = (work.scores(name, f"k{k}-l{n}", ["mcep"], roles=k, mesoscopic=n) for k, n in SWEEP)
        yield f"mcep-table-{4 + i}", [row for rows in sweep for row in rows]
        widths = (work.scores(name, f"pca{width}", MCEP_METHODS, pca=width) for width in WIDTHS)
        yield f"mcep-figure-{9 + i}", [row for rows in widths for row in rows]
    for i, name in enumerate(MCEP_SETS):
        yield f"mcep-table-{6 + i}", work.scores(name, "methods", ("mcep", *ABLATIONS))
    compared = (work.scores(name, "methods", MCEP_METHODS) for name in MCEP_SETS)
    yield "mcep-figures-3-to-8", [row for rows in compared for row in rows]
    detected = (
        work.scores("dblp", name, ["mcep"], detector=detector)
        for name, detector in zip(("methods", *DETECTORS[1:]), DETECTORS, strict=True)
    )
    yield "mcep-table-9", [row for rows in detected for row in rows]
    for i, name in enumerate(MFPSF_SETS):
        yield f"mfpsf-figure-{2 + i}", work.importance(name, "multivariate", "feature")
        yield f"mfpsf-figure-{5 + i}", work.importance(name, "methods", "family")
        yield f"mfpsf-figure-{8 + i}", work.scores(name, "methods", MFPSF_METHODS)


def write_exhibits(work: Workspace) -> None:
    """Again if another part finished meanwhile, so that the last writer has seen everything."""
    seen = None
    while seen != work.finished():
        seen = work.finished()
        for name, content in exhibits(work):
            path, rows = work.output / f"{name}.csv", list(content)
            if not rows:
                path.unlink(missing_ok=True)
                continue
            text = io.StringIO()
            writer = csv.DictWriter(text, rows[0], lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
            publish(path, text.getvalue())


def parse_arguments() -> argparse.Namespace:
    names, built = MCEP_SETS + MFPSF_SETS, ROOT / "build" / "cevo"
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder with the files that the decks in inputs/ name")
    add("-o", "--output", type=Path, required=True, help="the folder for the results")
    add("--only", action="append", choices=names, help="this data set alone; may be repeated")
    add("--options", default="", help="more for each 'cevo run', as in --options='--repeats 1'")
    add("--launcher", default="", help="what starts cevo, as in --launcher='mpirun -n 8'")
    add("--cevo", default=os.environ.get("CEVO", str(built) if built.exists() else "cevo"))
    add("--part", type=int, default=0, help="this call's share of the runs, from 0")
    add("--parts", type=int, default=1, help="the calls that share the runs")
    arguments = parser.parse_args()
    arguments.only = [name for name in names if name in (arguments.only or names)]
    if not 0 <= arguments.part < arguments.parts:
        parser.error("--part must be at least 0, and less than --parts")
    for program in (arguments.cevo, *shlex.split(arguments.launcher)[:1]):
        if not shutil.which(program):
            parser.error(f"cannot run {program}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    present = {name: path for name in arguments.only if (path := find_edges(name, arguments.data))}
    if not present:
        return 2
    launcher, options = shlex.split(arguments.launcher), shlex.split(arguments.options)
    work = Workspace(arguments.output.resolve(), arguments.cevo, launcher, options)
    try:
        (work.output / "runs").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        say(str(error))
        return 2

    steps = [step for name in present for step in steps_for(name)]
    succeeded = []
    for run in [step for step in steps if not step.source][arguments.part :: arguments.parts]:
        edges = present[run.data_set].resolve()
        succeeded.append(work.take(run, edges))
        if succeeded[-1]:
            later = [s for s in steps if (s.data_set, s.source) == (run.data_set, run.name)]
            succeeded += [work.take(step, edges) for step in later]
    write_exhibits(work)
    say(f"the tables are in {arguments.output}")
    return 0 if all(succeeded) else 1


if __name__ == "__main__":
    sys.exit(main())
