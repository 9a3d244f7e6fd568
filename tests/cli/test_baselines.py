"""The baselines' features, on communities small enough to work by hand."""

import itertools
import math

import h5py
import igraph
import numpy as np
import pytest
from driver import QUICK, arrays, assert_same, cevo, refusal, table, write_edges

BASELINES = "sgci,cfcr,patoc,cnode2vec,cline,pan,pavlopoulou,takaffoli,mcep-gb,mcep-gl,mcep-g"


def run_on(folder, snapshots, method, *options):
    """A snapshot is its edges and its communities."""
    edges = [(u, v, t) for t, (pairs, _) in enumerate(snapshots) for u, v in pairs]
    listed = [
        f"{t},{c},{node}\n"
        for t, (_, groups) in enumerate(snapshots)
        for c, group in enumerate(groups)
        for node in group
    ]
    own, output = folder / "own.csv", folder / "run.h5"
    own.write_text("snapshot,community,node\n" + "".join(listed))
    settings = ("--window", 1, "--communities", own, "--method", method, *options)
    cevo("run", write_edges(folder / "edges.txt", edges), "-o", output, *settings)
    return output


# A clique of six with a pendant; a star of six; a triangle with a pendant; and a path of three
# beside a lone member. Largest first, with one edge between the last two.
SHAPES = (
    [*itertools.combinations("ABCDEF", 2), "AG", "st", "su", "sv", "sw", "sx"]
    + ["ab", "bc", "ca", "cd", "de", "ij", "jk", "le"],
    ["ABCDEFG", "stuvwx", "abcde", "ijkl"],
)
BY_HAND = {
    "hierarchy.leadership": [10 / 30, 1, 5 / 12, 4 / 6],
    "hierarchy.assortativity": [-1206 / 2821, -1, -10 / 63, -1],
    "extremes.degree_variance": [110 / 49, 20 / 9, 2 / 5, 1 / 2],
    "extremes.closeness_variance": [
        np.var([1, *[6 / 7] * 5, 6 / 11]),
        np.var([1, *[5 / 9] * 5]),
        np.var([4 / 7, 4 / 7, 4 / 5, 4 / 6, 4 / 9]),
        np.var([4 / 9, 4 / 6, 4 / 9, 0]),
    ],
    "extremes.outermost_ratio": [1 / 7, 0, 0, 0],
    "extremes.leader_ratio": [0, 1 / 6, 0, 0],
    "extremes.leader_degree": [0, 5, 0, 0],
    "extremes.leader_closeness": [0, 1, 0, 0],
    "extent.normalised_cut": [0, 0, 1 / 11, 1 / 5],
    "extent.path_length": [26 / 21, 25 / 15, 17 / 10, 4 / 3],
    "extent.diameter": [2, 2, 3, 2],
}


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shapes")
    method = "sgci,takaffoli,pavlopoulou"
    return table(run_on(folder, [SHAPES] * 2, method, "--core-threshold", 0.7), "features")[:4]


@pytest.mark.parametrize("feature", BY_HAND)
def test_a_feature_equals_its_value_by_hand(shapes, feature):
    assert [float(row[feature]) for row in shapes] == pytest.approx(BY_HAND[feature], abs=1e-6)


def test_the_cores_eigenvector_by_hand(shapes):
    """A star's leaves have 1 / sqrt(5) and are no core; a path's ends have 1 / sqrt(2) and are."""
    found = [float(row["hierarchy.core_eigenvector"]) for row in shapes]
    assert found[1::2] == pytest.approx([1, (1 + math.sqrt(2)) / 3])


def test_a_rate_and_a_change_by_hand(tmp_path):
    """Paths of four, of which half become triangles with a tail and half stay, for two steps.

    A logistic model stores each column's mean of log1p. Only one row in four has changed.
    """

    def snapshot(closed):
        groups = [[f"{name}{g}" for name in "abcd"] for g in range(60)]
        pairs = [pair for group in groups for pair in itertools.pairwise(group)]
        return pairs + [(a, c) for a, _, c, _ in groups[:closed]], groups

    pairs, groups = snapshot(30)
    snapshots = [snapshot(0), (pairs, groups), (pairs, groups[::2])]
    chosen = "structural.density:rate,structural.clustering:rate,structural.clustering:change"
    output = run_on(tmp_path, snapshots, "cfcr", "--families", chosen, "--chain", 1)
    with h5py.File(output) as file:
        means = file["models/cfcr/dissolve"][:-3:3]
    assert means == pytest.approx(np.log1p([1 / 3, 0, 7 / 12]) / 4)


def everything(network, output, ranks=None):
    options = ("--window", "30d", "--dimensions", 8, "--keep-embeddings", *QUICK)
    cevo("run", network, "-o", output, "--method", f"mcep,{BASELINES}", *options, ranks=ranks)
    return output


@pytest.fixture(scope="module")
def run(network, tmp_path_factory):
    return everything(network, tmp_path_factory.mktemp("baselines") / "run.h5")


def test_distances_and_assortativity_equal_igraphs(run):
    pairs = [
        (row["source"], row["target"]) for row in table(run, "edges") if row["snapshot"] == "0"
    ]
    graph, members = igraph.Graph.TupleList(pairs), table(run, "members")
    rows = [row for row in table(run, "features") if row["snapshot"] == "0"]
    assert len(rows) > 20
    for row in rows:
        key = ("0", row["community"])
        inside = graph.induced_subgraph(
            [
                member["node"]
                for member in members
                if (member["snapshot"], member["community"]) == key
            ]
        )
        degrees = np.array(inside.degree())
        ranks = [degrees[degrees < d].sum() + degrees[degrees == d].sum() / 2 for d in degrees]
        spearman = np.nan_to_num(inside.assortativity(ranks, directed=False))
        assert float(row["hierarchy.assortativity"]) == pytest.approx(spearman, abs=1e-6)
        assert float(row["extent.diameter"]) == inside.diameter()
        assert float(row["extent.path_length"]) == pytest.approx(inside.average_path_length())


def test_each_method_has_its_width(run):
    importance = arrays(run, "importance")
    methods = importance["method"][importance["event"] == b"continue"]
    widths = {name.decode(): int((methods == name).sum()) for name in set(methods)}
    chained = {"sgci": 4, "cfcr": 10, "cnode2vec": 9, "cline": 9, "pavlopoulou": 24}
    chained |= {"mcep": 83, "mcep-gb": 58, "mcep-gl": 68, "mcep-g": 43}
    expected = {name: 3 * width + 2 for name, width in chained.items()}
    assert widths == expected | {"patoc": 25, "pan": 20, "takaffoli": 28}


def test_global_roles_ignore_what_is_local(tmp_path):
    """On a ring all nodes are alike, but in an arc of it the ends differ from the middle."""
    ring = ([(v, (v + 1) % 12) for v in range(12)], [range(5)])
    row = table(run_on(tmp_path, [ring] * 2, "mcep,mcep-gb"), "features")[0]
    assert float(row["roles.r0_share"]) < 1
    assert float(row["global_roles.r0_share"]) == 1
    assert float(row["global_roles.r0_global_degree"]) == 2
    assert float(row["global_roles.r0_global_closeness"]) == pytest.approx(11 / 36)
    assert float(row["global_mesoscopic.f0"]) == pytest.approx(1)


@pytest.mark.parametrize("family", ["deepwalk", "node2vec", "line"])
def test_an_embedding_family_is_the_mean_of_the_members(run, family):
    stored, members = arrays(run, "embeddings"), arrays(run, "members")
    chosen = members["node"][(members["snapshot"] == 5) & (members["community"] == 0)]
    vectors = stored[family][(stored["snapshot"] == 5) & np.isin(stored["node"], chosen)]
    features = arrays(run, "features")
    row = features[family][features["snapshot"] == 5][0]
    assert np.abs(row[:-1]).max() > 0
    np.testing.assert_allclose(row[:-1], vectors.mean(axis=0), atol=1e-5)


def test_the_rank_count_changes_nothing(network, run, tmp_path):
    shared = everything(network, tmp_path / "shared.h5", ranks=3)
    for name in ["features", "embeddings", "scores"]:
        assert_same(arrays(shared, name), arrays(run, name), 1e-5)


@pytest.mark.parametrize("detector", ["cpm", "greedy"])
def test_a_team_gives_the_features_of_one_rank(network, tmp_path, detector):
    options = ("--window", "180d", "--detector", detector, "--tracker", "jaccard", *QUICK)
    for ranks in (1, 4):
        output = tmp_path / f"{ranks}.h5"
        cevo("run", network, "-o", output, "--method", BASELINES, *options, ranks=ranks)
    for name in ["events", "features"]:
        assert_same(*(arrays(tmp_path / f"{ranks}.h5", name) for ranks in (4, 1)), 1e-5)


@pytest.mark.parametrize("ranks", [1, 3])
def test_greedy_refuses_a_hub_past_its_limit(tmp_path, ranks):
    edges = [("hub", leaf, t) for t, leaves in enumerate([5, 10_001, 5]) for leaf in range(leaves)]
    path = write_edges(tmp_path / "star.txt", edges)
    options = ("--window", 1, "--detector", "greedy", "-o", tmp_path / "run.h5")
    message = refusal("run", path, *options, ranks=ranks)
    assert "10001 partners in snapshot 1, past greedy's limit of 10000" in message
    assert list(tmp_path.iterdir()) == [path]
