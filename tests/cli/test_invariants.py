"""No look-ahead, keyed randomness, and the same answer at any rank count."""

import random

import numpy as np
import pytest
from driver import (
    STEP,
    arrays,
    assert_same,
    read_edges,
)
from leaks import assert_past_unmoved, probabilities_before, run_fixed, scramble_from, step_of

RANKS = [1, 2, 3, 4]
EXACT = ["snapshots", "edges", "links", "events"]
CLOSE = ["members", "features", "embeddings", "predictions", "scores", "forecast"]


def assert_same_run(actual, expected):
    for name in EXACT + CLOSE:
        assert_same(arrays(actual, name), arrays(expected, name), 1e-5 if name in CLOSE else 0)


@pytest.fixture(scope="module")
def edges(network):
    """With nothing in window 3."""
    return [edge for edge in read_edges(network) if step_of(edge) != 3]


@pytest.fixture(scope="module")
def reference(edges, tmp_path_factory):
    output = run_fixed(tmp_path_factory.mktemp("reference"), "whole", edges)
    assert arrays(output, "snapshots")["nodes"][3] == 0
    assert len(arrays(output, "predictions")["probability"]) > 1000
    return output


@pytest.mark.parametrize("ranks", RANKS)
def test_rank_count_and_line_order_change_nothing(edges, reference, tmp_path, ranks):
    shuffled = [(v, u, t) for u, v, t in random.Random(ranks).sample(edges, len(edges))]
    assert_same_run(run_fixed(tmp_path, "shuffled", shuffled, ranks=ranks), reference)


@pytest.mark.parametrize("steps, detector", [(1, "lfm"), (2, "leiden"), (3, "louvain")])
def test_more_ranks_than_snapshots(edges, tmp_path, steps, detector):
    options = ("--detector", detector)
    expected = run_fixed(tmp_path, "alone", edges, *options, steps=steps)
    for ranks in range(steps + 1, 5):
        shared = run_fixed(tmp_path, f"on{ranks}", edges, *options, ranks=ranks, steps=steps)
        assert_same_run(shared, expected)


def test_batches_and_gaps_do_not_depend_on_ranks(edges, tmp_path):
    """34 overlapping snapshots are three batches on one rank, and one on three."""
    options = ("--step", "10d", "--gap", 2, "--dimensions", 8)
    expected = run_fixed(tmp_path, "alone", edges, *options)
    links = arrays(expected, "links")
    assert (links["successor_snapshot"] > links["snapshot"] + 1).any()
    assert_same_run(run_fixed(tmp_path, "shared", edges, *options, ranks=3), expected)


def test_the_same_command_twice_gives_identical_tables(edges, tmp_path):
    first, second = (run_fixed(tmp_path, name, edges, ranks=3) for name in ("first", "second"))
    for name in EXACT + CLOSE + ["reasons", "importance"]:
        assert_same(arrays(second, name), arrays(first, name))


@pytest.mark.parametrize("ranks", RANKS)
def test_scrambling_the_future_moves_nothing_in_the_past(edges, reference, tmp_path, ranks):
    cut = 7 + ranks % 3
    scrambled = run_fixed(tmp_path, "scrambled", scramble_from(edges, cut, ranks), ranks=ranks)
    assert_past_unmoved(scrambled, reference, cut)
    with pytest.raises(AssertionError):
        assert_past_unmoved(scrambled, reference, cut + 1)


def test_a_test_block_gets_the_forecast_of_a_run_that_ended_there(edges, reference, tmp_path):
    """Snapshot 10 is a block of its own, so all that came before trains its models."""
    forecast = arrays(run_fixed(tmp_path, "short", edges, steps=11), "forecast")
    compared = 0
    for (method, event, snapshot, community), p in probabilities_before(reference, 11).items():
        row = (forecast["method"] == method) & (forecast["community"] == community)
        if snapshot == 10 and event not in forecast["base_rate_only"][row][0]:
            assert forecast[event.decode()][row] == pytest.approx(p, abs=1e-6)
            compared += 1
    assert compared > 100


@pytest.mark.parametrize("ranks, detector", [(1, "lfm"), (2, "leiden"), (3, "louvain"), (4, "lfm")])
def test_a_frozen_network_only_continues(edges, tmp_path, ranks, detector):
    once = [edge for edge in edges if step_of(edge) == 5]
    frozen = [(u, v, t + (step - 5) * STEP) for step in range(3) for u, v, t in once]
    output = run_fixed(tmp_path, "frozen", frozen, "--detector", detector, ranks=ranks, steps=3)
    events = arrays(output, "events")
    labelled = events["snapshot"] < 2
    assert labelled.sum() > 20
    assert (events["continue"][labelled] == 1).all()
    for other in ["dissolve", "grow", "merge", "shrink", "split"]:
        assert (events[other][labelled] == 0).all()

    features = arrays(output, "features")
    for family in ["roles", "mesoscopic", "structural", "potential"]:
        first, last = (features[family][features["snapshot"] == t] for t in (0, 2))
        np.testing.assert_allclose(last, first, rtol=1e-5, atol=1e-5)
