"""Tables as CSV."""

import itertools
import re

import h5py
import numpy as np
import pytest
from driver import QUICK, arrays, cevo, refusal, table

HEADERS = {
    "snapshots": "snapshot,start,end,nodes,edges,communities,covered,overlap",
    "edges": "snapshot,source,target,count",
    "members": "snapshot,community,node,importance",
    "links": "snapshot,community,successor,shared,forward,backward,event",
    "events": "snapshot,community,track,size,continue,dissolve,grow,merge,shrink,split,form,parent",
    "features": "snapshot,community",
    "predictions": "method,event,snapshot,community,probability,actual",
    "scores": "method,protocol,event,rows,rate,accuracy,f1,auc,ap,skill,brier",
    "forecast": "method,snapshot,community,track,size,continue,dissolve,grow,merge,shrink,split,"
    "leaders,partner",
    "reasons": "method,snapshot,community,event,feature,contribution",
    "importance": "method,event,family,feature,importance",
    "timings": "stage,min,mean,max",
}
NAMES = ["=1+1", "'=1+1", "-7", "@home", "007", "7", 'a "b", c', "x;=y", "Zoë 北京", "'plain"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """One clique of awkward names, twice."""
    folder = tmp_path_factory.mktemp("export")
    quoted = ['"' + name.replace('"', '""') + '"' for name in NAMES]
    rows = [f"{u},{v},{t}\n" for t in (0, 1) for u, v in itertools.combinations(quoted, 2)]
    (folder / "edges.csv").write_text("source,target,time\n" + "".join(rows), encoding="utf-8")
    cevo("run", folder / "edges.csv", "--window", 1, "-o", folder / "run.h5", *QUICK)
    return folder / "run.h5"


@pytest.mark.parametrize("name", HEADERS)
def test_every_table_has_its_header(run, name):
    header = cevo("export", run, name).stdout.splitlines()[0]
    assert (header + ",").startswith(HEADERS[name] + ",")


def test_names_come_back_unchanged_and_never_as_formulas(run):
    raw = [row["node"] for row in table(run, "members", "--raw")]
    assert set(raw) == set(NAMES)
    safe = [row["node"] for row in table(run, "members")]
    assert not any(name.startswith(("=", "+", "-", "@")) for name in safe)
    assert [re.sub(r"^'(?=[' ]*[=+\-@\t\r])", "", name) for name in safe] == raw
    assert '"x;=y"' in cevo("export", run, "members").stdout


def test_numbers_read_back_exactly(run):
    rows, stored = table(run, "members"), arrays(run, "members")
    assert [float(row["importance"]) for row in rows] == list(stored["importance"])
    exported = [np.float32(row["structural.cohesion"]) for row in table(run, "features")]
    assert exported == list(arrays(run, "features")["structural"][:, 3])
    assert [float(row["max"]) for row in table(run, "timings")] == list(
        arrays(run, "timings")["max"]
    )


def test_several_ranks_print_once(run):
    assert cevo("export", run, "events", ranks=3).stdout == cevo("export", run, "events").stdout


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_file_that_is_not_a_whole_run_is_refused(run, tmp_path, ranks):
    (tmp_path / "text.h5").write_text("1 2 3\n")
    (tmp_path / "cut.h5").write_bytes(run.read_bytes()[: run.stat().st_size // 2])
    h5py.File(tmp_path / "foreign.h5", "w").close()
    for name in ("later.h5", "orphan.h5"):
        (tmp_path / name).write_bytes(run.read_bytes())
    with h5py.File(tmp_path / "later.h5", "r+") as file:
        file.attrs["format_version"] = 2
    with h5py.File(tmp_path / "orphan.h5", "r+") as file:
        file["events/parent"][1] = 1000

    causes = {
        "missing.h5": "No such file",
        "text.h5": "not an HDF5 file",
        "cut.h5": "cut off",
        "foreign.h5": "not one that cevo wrote",
        "later.h5": "format version 2",
    }
    for name, cause in causes.items():
        message = refusal("export", tmp_path / name, "events", ranks=ranks)
        assert name in message and cause in message
    assert "cut off" in refusal("evaluate", tmp_path / "cut.h5", ranks=ranks)
    assert "damaged" in refusal("evaluate", tmp_path / "orphan.h5", ranks=ranks)
    assert "did you mean 'events'" in refusal("export", run, "event", ranks=ranks)
