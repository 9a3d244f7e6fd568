"""Graphs as GraphML, read back with Python's own XML parser."""

import itertools
from collections import defaultdict
from xml.etree import ElementTree

import pytest
from driver import cevo, refusal, table


@pytest.fixture(scope="module")
def run(network, tmp_path_factory):
    path = tmp_path_factory.mktemp("graphml") / "run.h5"
    cevo("run", network, "--window", "30d", "--gap", 1, "--method", "none", "-o", path)
    return path


def graph(*arguments, **options):
    """Each vertex's attributes by its label, and each edge's by its ends' labels."""
    root = ElementTree.fromstring(cevo("export", *arguments, **options).stdout)

    def attributes(element):
        return {data.get("key"): data.text or "" for data in element}

    nodes = {node.get("id"): attributes(node) for node in root.findall(".//{*}node")}
    edges = {
        tuple(nodes[edge.get(end)]["label"] for end in ("source", "target")): attributes(edge)
        for edge in root.findall(".//{*}edge")
    }
    return {node.pop("label"): node for node in nodes.values()}, edges


def test_the_evolution_graph_is_the_events_and_the_links(run):
    nodes, edges = graph(run, "evolution-graph", ranks=2)
    assert nodes == {
        "{snapshot}:{community}".format(**row): {key: cell for key, cell in row.items() if cell}
        for row in table(run, "events")
    }
    links = table(run, "links")
    assert len(edges) == len(links) > 100
    for row in links:
        edge = edges[
            "{snapshot}:{community}".format(**row), "{successor_snapshot}:{successor}".format(**row)
        ]
        assert (edge["event"], edge["weight"]) == (row["event"], row["shared"])
        for side in ("forward", "backward"):
            assert float(edge[side]) == pytest.approx(float(row[side]))


@pytest.mark.parametrize("options, snapshot", [([], "11"), (["--snapshot", 0], "0")])
def test_a_snapshot_graph_is_its_edges_and_members(run, options, snapshot):
    nodes, edges = graph(run, "snapshot-graph", *options)
    assert {frozenset(ends): edge["weight"] for ends, edge in edges.items()} == {
        frozenset((row["source"], row["target"])): row["count"]
        for row in table(run, "edges")
        if row["snapshot"] == snapshot
    }
    communities = defaultdict(list)
    for row in table(run, "members"):
        if row["snapshot"] == snapshot:
            communities[row["node"]].append(row["community"])
    assert set(nodes) == set(itertools.chain(*edges))
    for name, node in nodes.items():
        assert node["communities"].split() == communities[name]
        assert node.get("community") == next(iter(communities[name]), None)


def test_any_name_gives_well_formed_xml_and_an_empty_graph_does_too(tmp_path):
    names = ["<script>", "a&amp;b", "Zoë北京", "bell\a", "]]>"]
    rows = [f"{u},{v},{t}\n" for t in (0, 2) for u, v in itertools.combinations(names, 2)]
    (tmp_path / "edges.csv").write_text("source,target,time\n" + "".join(rows), encoding="utf-8")
    run = tmp_path / "run.h5"
    options = ("--window", 1, "--start", 0, "--end", 3, "--min-size", 9, "--method", "none")
    cevo("run", tmp_path / "edges.csv", *options, "-o", run)
    assert set(graph(run, "snapshot-graph")[0]) == {name.replace("\a", "\ufffd") for name in names}
    assert graph(run, "snapshot-graph", "--snapshot", 1) == ({}, {})
    assert graph(run, "evolution-graph") == ({}, {})


def test_a_snapshot_must_exist_and_be_of_use(run):
    assert "snapshots 0 to 11" in refusal("export", run, "snapshot-graph", "--snapshot", 12)
    assert "only for snapshot-graph" in refusal("export", run, "edges", "--snapshot", 1)
    assert "did you mean 'evolution-graph'" in refusal("export", run, "evolution_graph")
