"""tools/reproduce.py, with a generated network under the data sets' names."""

import csv
import os
import subprocess
import sys
from collections import defaultdict

import pytest
from driver import BINARY, FIRST_SECOND, QUICK, ROOT, STEP, cevo, read_edges, table, write_edges

JOB = "jobs/reproduce.sbatch"
WINDOWS = ("--window", "30d", "--step", "30d", "--start", FIRST_SECOND)
LITTLE = ("--end", FIRST_SECOND + 8 * STEP, "--repeats", 1, "--folds", 2, "--blocks", 1)
OPTIONS = " ".join(map(str, (*WINDOWS, *LITTLE, *QUICK, "--dimensions", 4, "--chain", 1)))


def reproduce(folder, *arguments, task=None):
    """Bare, or as one of the job array's tasks 3 and 5."""
    program = [sys.executable, "tools/reproduce.py"] if task is None else ["bash", JOB]
    array = {"ID": task, "MIN": 3, "STEP": 2, "COUNT": 2}
    environment = os.environ | {f"SLURM_ARRAY_TASK_{k}": str(v) for k, v in array.items()}
    command = [*program, folder, "-o", folder / "out", "--cevo", BINARY, "--launcher="]
    command += [f"--options={OPTIONS}", *arguments]
    return subprocess.run(
        command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False
    )


def rows_of(folder, name):
    with (folder / "out" / f"{name}.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def folder(network, tmp_path_factory):
    """DBLP and Enron are there, HepTh cannot be read, and the rest are absent."""
    folder = tmp_path_factory.mktemp("data")
    for name in ["dblp-coauthor-htne.txt.gz", "enron-konect-firstcontact.txt.gz"]:
        write_edges(folder / name, read_edges(network))
    (folder / "cit-HepTh-dated-subset.csv.gz").write_text("no edges here\n")
    parts = [reproduce(folder, task=task) for task in (3, 5)]
    assert sorted(part.returncode for part in parts) == [0, 1]
    log = "".join(part.stderr for part in parts)
    assert "bitcoin-otc is left out" in log
    assert log.count("failed") == log.count("hepth: methods failed") == 1
    return folder


def test_the_parts_together_make_every_table_that_the_data_allow(folder):
    expected = ["mcep-table-4", "mcep-table-6", "mcep-table-9", "mcep-figures-3-to-8"]
    expected += ["mcep-figure-9", "mfpsf-figure-3", "mfpsf-figure-6", "mfpsf-figure-9"]
    assert {path.stem for path in (folder / "out").glob("*.csv")} == set(expected)
    for name, settings in zip(expected, [12, 4, 4, 6, 30, 0, 0, 4], strict=True):
        rows = rows_of(folder, name)
        if settings:
            assert len(rows) == settings * 3 * 7
            assert {row["protocol"] for row in rows} == {"forward", "paper", "control"}


def test_a_table_holds_its_runs_scores_with_their_mean_and_the_counts(folder):
    scores = table(folder / "out" / "runs" / "dblp.k3-l10.h5", "scores")[:6]
    rows = rows_of(folder, "mcep-table-4")
    *events, mean = [row for row in rows if (row["roles"], row["mesoscopic"]) == ("3", "10")][:7]
    assert [row["accuracy"] for row in events] == [row["accuracy"] for row in scores]
    scored = [float(row["accuracy"]) for row in scores if row["accuracy"]]
    assert 0 < len(scored) < 6
    assert float(mean["accuracy"]) == pytest.approx(sum(scored) / len(scored), rel=1e-5)
    assert all(f"{r['all_cases']} of {r['all_rows']}" in r["note"] for r in events if r["note"])


def test_importance_sums_to_one_by_feature_and_by_family(folder):
    for name, count in [("mfpsf-figure-3", 36), ("mfpsf-figure-6", 5)]:
        shares = defaultdict(list)
        for row in rows_of(folder, name):
            shares[row["event"]].append(float(row["importance"]))
        assert {len(values) for values in shares.values()} == {count}
        assert all(sum(values) == pytest.approx(1, abs=1e-4) for values in shares.values())


def test_finished_steps_run_again_only_with_other_options(folder):
    assert "enron:" not in reproduce(folder, "--only", "enron").stderr
    again = reproduce(folder, "--only", "enron", f"--options={OPTIONS} --seed 2")
    assert again.returncode == 0
    assert "enron: methods" in again.stderr
    assert "enron: multivariate" in again.stderr


def test_a_folder_without_any_data_set_is_refused(tmp_path):
    result = reproduce(tmp_path)
    assert result.returncode == 2
    assert result.stderr.count("is left out") == 6


@pytest.mark.parametrize("deck", ["ia-reality-call", "sx-askubuntu", "bitcoin-otc"])
def test_the_other_decks_are_read(network, deck):
    path = ROOT / "inputs" / f"{deck}.ini"
    cevo("inspect", network, "--deck", path, "--columns", "1,2,3", *WINDOWS, *LITTLE[:2])
