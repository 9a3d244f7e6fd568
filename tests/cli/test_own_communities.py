"""--communities and --weight."""

import itertools
import random
from collections import defaultdict

import pytest
from driver import arrays, assert_same, cevo, refusal, table

NAMES = ["=1+1", "Lee, A", "007", "7", "Zoë", "f", "g"]


def run(edges, name, *options, ranks=None):
    path = edges.parent / name
    return path, cevo("run", edges, "-o", path, "--method", "none", *options, ranks=ranks).stderr


def communities(path):
    found = defaultdict(set)
    for row in table(path, "members", "--raw"):
        found[int(row["snapshot"]), row["community"]].add(row["node"])
    return {(snapshot, frozenset(members)) for (snapshot, _), members in found.items()}


@pytest.fixture
def edges(tmp_path):
    """Two cliques in turn; the second lacks g."""
    path = tmp_path / "edges.tsv"
    pairs = [(*pair, t) for t in (0, 1) for pair in itertools.combinations(NAMES[: 7 - t], 2)]
    path.write_text("from\tto\tstep\n" + "".join(f"{u}\t{v}\t{t}\n" for u, v, t in pairs), "utf-8")
    return path


LISTED = [[NAMES[:4], NAMES[3:]], [NAMES[:3] + ["g", "nobody", "007"], NAMES[4:]]]
KEPT = {(0, frozenset(NAMES[:4])), (0, frozenset(NAMES[3:])), (1, frozenset(NAMES[:3]))}


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_folder_and_its_export_give_the_same_communities(edges, ranks):
    folder = edges.parent / "own"
    folder.mkdir()
    for name, groups in zip(("t9", "t10"), LISTED, strict=True):
        (folder / name).write_text("".join("\t".join(group) + "\n" for group in groups), "utf-8")
    first, log = run(edges, "first.h5", "--communities", folder, ranks=ranks)
    assert communities(first) == KEPT
    assert "in no row of the edge list: 1\n" in log
    assert "no edge in their window: 3\n" in log
    assert "below --min-size: 1\n" in log

    exported = edges.parent / "members.csv"
    exported.write_text(cevo("export", first, "members").stdout, "utf-8")
    assert communities(run(edges, "second.h5", "--communities", exported, ranks=ranks)[0]) == KEPT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,a,f\n2,a,g\n", ":2: the snapshot is '2', but the windows count from 0 to 1"),
        ("node;snapshot;community\nf;0;a\ng;0\n", ":3: the row has 2 fields"),
        ("f,a\ng,a\n", "expected the columns snapshot,community,node"),
        ("0,a,x\n0,a,y\n", "names no node"),
    ],
)
def test_faulty_communities_are_refused(edges, text, cause):
    path = edges.parent / "own.csv"
    path.write_text(text)
    assert cause in refusal(
        "run", edges, "-o", path.with_suffix(".h5"), "--communities", path, ranks=2
    )


def test_weights_decide_the_communities(tmp_path):
    """In a clique, only the weights can tell the halves apart."""
    pairs = list(itertools.combinations(range(8), 2))
    summed, repeated = tmp_path / "summed.csv", tmp_path / "repeated.txt"
    weight = {(u, v): 20 if u // 4 == v // 4 else 1 for u, v in pairs}
    summed.write_text("u,v,t,calls\n" + "".join(f"{u},{v},0,{weight[u, v]}\n" for u, v in pairs))
    repeated.write_text("u v t\n" + "".join(f"{u} {v} 0\n" * weight[u, v] for u, v in pairs))
    halves = {(0, frozenset("0123")), (0, frozenset("4567"))}
    assert communities(run(summed, "a.h5", "--weight", "calls")[0]) == halves
    assert (
        communities(run(repeated, "b.h5", "--weight", "count", "--detector", "leiden")[0]) == halves
    )
    assert communities(run(repeated, "c.h5")[0]) == {(0, frozenset("01234567"))}


def test_importance_is_the_share_of_the_weight(tmp_path):
    path, own = tmp_path / "edges.csv", tmp_path / "own.csv"
    path.write_text("from;to;time;w\na;b;0;1,5\nb;a;0;1,5\nb;c;0;1\na;c;0;0\n")
    own.write_text("0,x,a\n0,x,b\n0,x,c\n")
    result, _ = run(path, "run.h5", "--weight", "w", "--communities", own, "--importance", "degree")
    importance = {row["node"]: float(row["importance"]) for row in table(result, "members")}
    assert importance == pytest.approx({"a": 3 / 8, "b": 4 / 8, "c": 1 / 8})


def test_sums_depend_on_neither_ranks_nor_line_order(tmp_path):
    draw = random.Random(3)
    rows = [
        f"{u} {u // 6 * 6 + draw.randrange(7)} {draw.randrange(3)} {draw.lognormvariate(0, 2)}\n"
        for u in draw.choices(range(120), k=30000)
    ]
    members = []
    for ranks in (1, 4):
        draw.shuffle(rows)
        path = tmp_path / "edges.txt"
        path.write_text("u v t w\n" + "".join(rows))
        members.append(arrays(run(path, f"{ranks}.h5", "--weight", "w", ranks=ranks)[0], "members"))
    assert members[0]["node"].size
    assert_same(*members)
