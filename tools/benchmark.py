#!/usr/bin/env python3
"""Times cevo, and measures its peak memory. Prints Markdown tables.

tools/benchmark.py [--baseline COMMAND] [-- INPUT OPTIONS...]
    Whole runs and their stages, beside the baseline's if there is one. {method} in COMMAND
    stands for the method. If it prints JSON with "seconds" by stage, stages are compared too.
    Without an input, it runs on a generated network.

tools/benchmark.py --survey [--options='OPTION...'] [FILE...]
    Every command, detector, method and export on each file, with default windows. Without
    files, it uses generated networks of awkward shapes, at each of --edges.
"""

import argparse
import csv
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

# cevo's stages, under the names that a baseline gives them.
STAGES = {
    "read": ["read", "windows"],
    "detect": ["detect"],
    "track": ["track"],
    "structure": ["local centrality", "core", "structural", "overall"],
    "centrality": ["global centrality"],
    "roles": ["roles"],
    "mesoscopic": ["mesoscopic"],
    "deepwalk": ["deepwalk"],
    "propagate": ["propagation"],
    "forward": ["validation", "training"],
}
EXPORTS = """snapshots edges members links events features predictions scores forecast reasons
    importance timings evolution-graph snapshot-graph"""
Word = str | int | Path
Edge = tuple[int, int, int]


@dataclass
class Measurement:
    seconds: float
    mebibytes: float  # of the largest process
    output: str  # its start
    failure: str

    def __str__(self) -> str:
        return self.failure or f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


def measure(command: Sequence[Word]) -> Measurement:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        words = [str(word) for word in command]
        process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=out, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        errors.seek(0)
        causes = re.findall(r"error.*", errors.read()) or [f"exit {process.returncode}"]
        failure = causes[0][:80] if process.returncode else ""
        return Measurement(seconds, usage.ru_maxrss / 1024, out.read(1 << 20), failure)


@dataclass
class Bench:
    binary: Path
    ranks: int
    folder: Path

    @property
    def run_file(self) -> Path:
        return self.folder / "run.h5"

    def bare(self, *arguments: Word) -> Measurement:
        return measure([self.binary, *arguments])

    def parallel(self, *arguments: Word) -> Measurement:
        return measure(["mpirun", "-n", self.ranks, self.binary, *arguments])

    def run(self, *arguments: Word) -> Measurement:
        return self.parallel("run", *arguments, "-o", self.run_file, "--force")

    def table(self, name: str) -> list[dict[str, str]]:
        return list(csv.DictReader(self.bare("export", self.run_file, name).output.splitlines()))

    def choices(self, setting: str) -> list[str]:
        entry = self.bare("run", "--help").output.split(f"\n  --{setting} ")[1].split("\n  --")[0]
        return re.findall(r"^ {6}(\S+)", entry, re.MULTILINE)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def baseline_stages(output: str) -> dict[str, float]:
    try:
        return dict(json.loads(output)["seconds"])
    except (ValueError, KeyError, TypeError):
        return {}


def compare(bench: Bench, method: str, options: Sequence[Word], baseline: str | None) -> None:
    ours = bench.run(*options, "--method", method)
    theirs = measure(shlex.split(baseline.replace("{method}", method))) if baseline else None
    if ours.failure or (theirs and theirs.failure):
        sys.exit(f"benchmark: {method} failed: {ours.failure or theirs}")
    skills = [float(row["skill"]) for row in bench.table("scores") if row["skill"]]
    print_header(
        f"{method}, skill {sum(skills) / max(len(skills), 1):.3f}", "cevo", "baseline", "ratio"
    )
    print_row(
        "whole", ours, theirs or "", f"{theirs.seconds / ours.seconds:.1f}x" if theirs else ""
    )
    stages = {row["stage"]: float(row["mean"]) for row in bench.table("timings")}
    for name, seconds in baseline_stages(theirs.output if theirs else "").items():
        own = sum(stages.pop(stage, 0) for stage in STAGES.get(name, []))
        print_row(name, f"{own:.2f} s", f"{seconds:.2f} s", f"{seconds / own:.0f}x" if own else "")
    for name, seconds in stages.items():
        if seconds >= 0.005 and name != "total":
            print_row(name, f"{seconds:.2f} s", "", "")


def hub(edges: int, rng: random.Random) -> Iterator[Edge]:
    """Half the edges go to one node, of degree 100,000 at most; the rest join small groups."""
    degree = min(edges // 4, 100_000)
    for row in range(edges // 2):
        step, leaf = divmod(row, degree)
        yield 0, leaf + 1, step
        yield leaf + 1, leaf - leaf % 6 + rng.randrange(6) + 1, step


def giant(edges: int, rng: random.Random) -> Iterator[Edge]:
    """Ten snapshots, each a star with a few edges among its leaves: one community."""
    for row in range(edges):
        leaves = edges // 10
        yield rng.randrange(leaves) if row % 20 == 0 else 0, rng.randrange(leaves), row // leaves


def tiny(edges: int, rng: random.Random) -> Iterator[Edge]:
    """5,000 snapshots."""
    for row in range(edges):
        group = 5 * rng.randrange(edges // 25_000 + 1)
        yield group + rng.randrange(5), group + rng.randrange(5), row * 5000 // edges


def dense(edges: int, rng: random.Random) -> Iterator[Edge]:
    """Twenty snapshots of 500 people in classes of 25, who meet again and again."""
    for row in range(edges):
        u = rng.randrange(500)
        v = rng.randrange(500) if rng.random() < 0.1 else u - u % 25 + rng.randrange(25)
        yield u, v, row * 20 // edges


SHAPES: list[Callable[[int, random.Random], Iterator[Edge]]] = [hub, giant, tiny, dense]


def generated(bench: Bench, sizes: Sequence[int]) -> Iterator[tuple[str, list[Word]]]:
    path = bench.folder / "edges.txt"
    for edges in sizes:
        made = bench.bare("generate", "--edges", edges, "-o", path, "--force")
        yield f"planted, {edges:,} edges (generated in {made})", [path, "--window", "30d"]
        for shape in SHAPES:
            with path.open("w") as file:
                file.writelines(f"{u} {v} {t}\n" for u, v, t in shape(edges, random.Random(1)))
            yield f"{shape.__name__}, {edges:,} edges", [path, "--window", 1]


def survey(
    bench: Bench, title: str, options: Sequence[Word], methods: Sequence[str], extra: Sequence[str]
) -> None:
    print_header(title, "time and memory", "longest stage")

    def run(name: str, *more: Word) -> None:
        result = bench.run(*options, *extra, *more)
        stages = [] if result.failure else bench.table("timings")[:-1]
        longest = max(stages, key=lambda row: float(row["mean"]), default={"stage": ""})
        print_row(name, result, longest["stage"])

    print_row("inspect", bench.parallel("inspect", *options), "")
    for detector in bench.choices("detector"):
        run(f"--detector {detector}", "--detector", detector, "--method", "none")
    for method in reversed(methods):
        run(f"--method {method}", "--method", method)
    print_row("evaluate", bench.parallel("evaluate", bench.run_file), "")
    again = (options[0], "-o", bench.folder / "new.h5", "--force")
    print_row("predict", bench.parallel("predict", bench.run_file, *again), "")
    for name in EXPORTS.split():
        print_row(f"export {name}", bench.bare("export", bench.run_file, name), "")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*", help="cevo run's arguments, or the files to survey")
    parser.add_argument("--cevo", type=Path, default=Path(__file__).parents[1] / "build" / "cevo")
    parser.add_argument("--ranks", type=int, default=2)
    parser.add_argument("--methods", default="fused,mcep,mfpsf", help="a comma list, or all")
    parser.add_argument("--baseline", metavar="COMMAND")
    parser.add_argument("--survey", action="store_true")
    parser.add_argument("--edges", type=int, nargs="+", default=[100_000])
    parser.add_argument("--options", type=shlex.split, default=[], help="for the survey's runs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.cevo, args.ranks, Path(folder))
        methods = bench.choices("method") if args.methods == "all" else args.methods.split(",")
        if args.survey:
            files = [(Path(word).name, [word]) for word in args.words]
            for title, options in files or generated(bench, args.edges):
                survey(bench, title, options, methods, args.options)
            return
        options = args.words or next(generated(bench, args.edges))[1]
        for method in methods:
            compare(bench, method, options, args.baseline)


if __name__ == "__main__":
    main()
