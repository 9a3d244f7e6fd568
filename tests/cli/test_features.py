"""The stored tables against their definitions, worked again in Python on igraph."""

from collections import defaultdict

import igraph
import numpy as np
import pytest
from driver import QUICK, arrays, cevo, read_edges, rows_where, table, write_edges

EVENTS = ["continue", "dissolve", "grow", "merge", "shrink", "split"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Noisy and with overlapping windows, so that communities overlap and links are one-sided."""
    folder = tmp_path_factory.mktemp("features")
    cevo("generate", "-o", folder / "edges.txt", "--edges", 5000, "--steps", 3, "--mixing", 0.2)
    options = ("--window", "20d", "--step", "10d", "--method", "mcep,mfpsf", "--keep-embeddings")
    cevo("run", folder / "edges.txt", "-o", folder / "run.h5", *options, *QUICK, ranks=2)
    return folder / "run.h5"


@pytest.fixture(scope="module")
def graphs(run):
    edges = defaultdict(list)
    for row in table(run, "edges"):
        edges[int(row["snapshot"])].append((row["source"], row["target"]))
    return {t: igraph.Graph.TupleList(pairs) for t, pairs in edges.items()}


def by_community(rows):
    groups = defaultdict(list)
    for row in rows:
        groups[int(row["snapshot"]), int(row["community"])].append(row)
    return groups


@pytest.fixture(scope="module")
def members(run):
    groups = by_community(table(run, "members"))
    return {key: {row["node"]: row for row in rows} for key, rows in groups.items()}


def node_features(graph):
    n, features = graph.vcount(), {}
    parts = graph.decompose()
    spectra = [np.linalg.eigh(np.array(part.get_adjacency().data, float)) for part in parts]
    largest = max(values[-1] for values, _ in spectra)
    for part, (values, vectors) in zip(parts, spectra, strict=True):
        leading = np.abs(vectors[:, -1])
        columns = {
            "degree": part.degree(),
            "clustering": part.transitivity_local_undirected(mode="zero"),
            "betweenness": part.betweenness(),
            "closeness": np.nan_to_num(part.closeness()) * (part.vcount() - 1) / (n - 1),
            "eigenvector": leading / leading.max() * values[-1] / largest,
        }
        for i, name in enumerate(part.vs["name"]):
            features[name] = {key: column[i] for key, column in columns.items()}
    return features


def assert_row(row, expected):
    for key, value in expected.items():
        assert float(row[key]) == pytest.approx(float(value), rel=1e-5, abs=1e-5), key


def test_edges_are_the_contacts_in_each_window(run):
    contacts, expected = read_edges(run.parent / "edges.txt"), defaultdict(int)
    for window in table(run, "snapshots"):
        for u, v, t in contacts:
            if float(window["start"]) <= t < float(window["end"]):
                expected[window["snapshot"], frozenset((u, v))] += 1
    rows = table(run, "edges")
    found = {(r["snapshot"], frozenset((r["source"], r["target"]))): int(r["count"]) for r in rows}
    assert found == expected
    assert len(rows) == len(expected)


def test_members_carry_their_importance_and_node_features(graphs, members):
    whole = {t: node_features(graph) for t, graph in graphs.items()}
    for (t, _), rows in members.items():
        inside = graphs[t].induced_subgraph(list(rows))
        local = node_features(inside)
        for name, rank in zip(inside.vs["name"], inside.pagerank(), strict=True):
            assert_row(rows[name], {"importance": rank})
            assert_row(rows[name], {f"local.{k}": v for k, v in local[name].items()})
            assert_row(rows[name], {f"global.{k}": v for k, v in whole[t][name].items()})


def inclusion(a, b):
    shared = a.keys() & b.keys()
    return len(shared) / len(a) * sum(float(a[node]["importance"]) for node in shared)


def brute_force_links(members):
    pairs = [(a, b) for a in members for b in members if b[0] == a[0] + 1]
    same = [(a, b) for a, b in pairs if members[a].keys() == members[b].keys()]
    taken_before, taken_after = {a for a, _ in same}, {b for _, b in same}
    passes = {
        (a, b): [inclusion(members[x], members[y]) >= 0.5 - 1e-9 for x, y in ((a, b), (b, a))]
        for a, b in pairs
        if (a, b) in same or (a not in taken_before and b not in taken_after)
    }
    linked = [pair for pair, passed in passes.items() if any(passed)]
    links = {}
    for a, b in linked:
        change = len(members[b]) - len(members[a])
        if all(passes[a, b]):
            links[a, b] = ["shrink", "continue", "grow"][np.sign(change) + 1]
        elif change < 0 or (change == 0 and passes[a, b][1]):
            links[a, b] = "split" if sum(x == a for x, _ in linked) > 1 else "shrink"
        else:
            links[a, b] = "merge" if sum(y == b for _, y in linked) > 1 else "grow"
    return links


def test_links_and_events_equal_a_brute_force_ged(run, members):
    expected = brute_force_links(members)
    assert len(set(expected.values())) == 5
    found = {
        (a, (a[0] + 1, int(row["successor"]))): row["event"]
        for a, rows in by_community(table(run, "links")).items()
        for row in rows
    }
    assert found == expected
    last = max(t for t, _ in members)
    for key, (row,) in by_community(table(run, "events")).items():
        happened = {event for (a, _), event in expected.items() if a == key} or {"dissolve"}
        for event in EVENTS:
            assert row[event] == ("" if key[0] == last else str(int(event in happened)))


def mean(rows, column):
    return np.mean([float(row[column]) for row in rows]) if rows else 0


def test_features_of_one_snapshot(run, graphs, members):
    for (t, c), (row,) in by_community(table(run, "features")).items():
        rows, graph = list(members[t, c].values()), graphs[t]
        n, inner = len(rows), graph.induced_subgraph(list(members[t, c])).ecount()
        outer = sum(graph.degree(list(members[t, c]))) - 2 * inner
        density = inner / (n * (n - 1) / 2)
        cohesion = density / (max(outer, 1) / (n * (graph.vcount() - n)))
        core = [r for r in rows if float(r["local.eigenvector"]) >= 0.8 - 1e-7]
        expected = {
            "overall.size": n,
            "overall.density": density,
            "overall.cohesion": cohesion,
            "overall.local_closeness": mean(rows, "local.closeness"),
            "overall.global_betweenness": mean(rows, "global.betweenness"),
            "core.count": len(core),
            "core.degree": mean(core, "local.degree"),
            "core.ratio": len(core) / n,
            "core.closeness": mean(core, "local.closeness"),
            "structural.size_ratio": n / graph.vcount(),
            "structural.edge_ratio": inner / graph.ecount(),
            "structural.cohesion": cohesion,
            "structural.clustering": mean(rows, "local.clustering"),
            "structural.inner_degree": 2 * inner / n,
            "structural.outer_degree": outer / n,
            "structural.degree_mean": density,
            "structural.betweenness_mean": mean(rows, "local.betweenness") * 2 / (n - 1) / (n - 2),
        }
        for role in range(5):
            players = [r for r in rows if r["role"] == str(role)]
            expected[f"roles.r{role}_share"] = len(players) / n
            expected[f"roles.r{role}_local_degree"] = mean(players, "local.degree")
            expected[f"roles.r{role}_global_closeness"] = mean(players, "global.closeness")
        assert_row(row, expected)
        degrees = [float(row[f"roles.r{role}_local_degree"]) for role in range(5)]
        assert degrees == sorted(degrees, reverse=True)


def test_features_of_history(run, members):
    features, links = by_community(table(run, "features")), brute_force_links(members)
    for (t, c), (event,) in by_community(table(run, "events")).items():
        (row,), now = features[t, c], members[t, c]
        arrivals = {a: kind for (a, b), kind in links.items() if b == (t, c)}
        expected = {f"behaviour.pre_{e}": e in arrivals.values() for e in EVENTS if e != "dissolve"}
        expected |= {"behaviour.pre_form": not arrivals}
        if arrivals:
            parent = (t - 1, int(event["parent"]))
            strength = {
                a: inclusion(members[a], now) + inclusion(now, members[a]) for a in arrivals
            }
            assert strength[parent] == pytest.approx(max(strength.values()))
            (past,), before = features[parent], members[parent].keys()
            expected |= {
                "sequential.size_change": len(now) - len(before),
                "sequential.density_change": float(row["structural.density"])
                - float(past["structural.density"]),
                "sequential.join_ratio": len(now.keys() - before) / len(now),
                "sequential.left_ratio": len(before - now.keys()) / len(before),
                "sequential.jaccard": len(before & now.keys()) / len(before | now.keys()),
                "sequential.lifespan": float(past["sequential.lifespan"]) + 1,
            }
        else:
            expected |= {"sequential.size_change": 0, "sequential.lifespan": 1}
        assert_row(row, expected)


def test_potential_features_pool_aligned_unit_vectors(run, members):
    stored = arrays(run, "embeddings")
    np.testing.assert_allclose(np.linalg.norm(stored["potential"], axis=1), 1, atol=1e-5)
    vectors = defaultdict(dict)
    for t, node, vector in zip(*stored.values(), strict=True):
        vectors[t][node.decode()] = vector
    for (t, c), row in zip(members, arrays(run, "features")["potential"], strict=True):
        x = np.array([vectors[t][node] for node in members[t, c]])
        spread = np.linalg.norm(x - x.mean(axis=0), axis=1).mean()
        np.testing.assert_allclose(row, [*x.mean(axis=0), spread], atol=1e-5)

    # After the best rotation, the cross-covariance is symmetric with no negative eigenvalue.
    for t in range(1, len(vectors)):
        shared = vectors[t].keys() & vectors[t - 1].keys()
        cross = sum(np.outer(vectors[t][node], vectors[t - 1][node]) for node in shared)
        np.testing.assert_allclose(cross, cross.T, atol=3e-3)
        assert np.linalg.eigvalsh(cross).min() > -3e-3


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_hub_in_many_communities_still_counts_in_their_links(tmp_path, ranks):
    """Sixty cliques through one hub, which grow, shrink or keep nothing but the hub."""
    edges = []
    for t in range(2):
        for c in range(60):
            own = range(3) if t == 0 else [range(4), range(2), range(5, 8)][c % 3]
            nodes = ["hub", *(f"{c}-{i}" for i in own)]
            edges += [(u, v, t) for u in nodes for v in nodes if u < v]
    source, output = write_edges(tmp_path / "edges.txt", edges), tmp_path / "run.h5"
    cevo(
        "run",
        source,
        "-o",
        output,
        "--window",
        1,
        "--detector",
        "cpm",
        "--method",
        "none",
        ranks=ranks,
    )
    links = sorted((r["event"], r["shared"], float(r["forward"])) for r in table(output, "links"))
    assert links == [("grow", "4", 1)] * 20 + [("shrink", "3", pytest.approx(9 / 16))] * 20


def test_mesoscopic_features_span_the_similarity_of_many_communities(tmp_path):
    source, output = tmp_path / "edges.txt", tmp_path / "run.h5"
    cevo("generate", "-o", source, "--edges", 80000, "--steps", 2)
    cevo("run", source, "-o", output, "--window", "30d", "--method", "mcep", ranks=3)
    features = arrays(output, "features")
    first = rows_where(features, features["snapshot"] == 0)
    assert len(first["roles"]) > 300
    u = np.log1p(first["roles"].astype(float))
    u /= np.linalg.norm(u, axis=1, keepdims=True)
    similarity, f = u @ u.T, first["mesoscopic"].astype(float)
    residual = similarity - f @ np.linalg.lstsq(f, similarity, rcond=None)[0]
    assert np.linalg.norm(residual) < 0.01 * np.linalg.norm(similarity)
