"""The fused method: its features, its skill, and that it cannot see the future."""

import random
import shutil
from collections import Counter, defaultdict

import h5py
import numpy as np
import pytest
from driver import (
    FIRST_SECOND,
    QUICK,
    ROOT,
    STEP,
    arrays,
    cevo,
    read_edges,
    refusal,
    table,
    write_edges,
)
from leaks import assert_past_unmoved, run_fixed, scramble_from

EVENTS = ["continue", "dissolve", "grow", "merge", "shrink", "split"]


def mean_skill(run, method="fused"):
    rows = [row for row in table(run, "scores") if row["method"] == method and row["skill"]]
    return np.mean([float(row["skill"]) for row in rows])


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    output = tmp_path_factory.mktemp("fused") / "run.h5"
    options = (*QUICK, "--rehearsals", 32, "--method", "fused,mfpsf", "--step", "15d")
    cevo("run", "--deck", ROOT / "inputs" / "sample.ini", "-o", output, *options, ranks=2)
    return output


def test_it_beats_mfpsf_and_both_baselines_and_is_calibrated(sample):
    assert mean_skill(sample) > 1.25 * mean_skill(sample, "mfpsf")
    for row in table(sample, "scores"):
        if row["method"] == "fused" and row["skill"]:
            assert float(row["skill"]) > float(row["size_skill"])
            assert float(row["brier"]) < float(row["base_brier"])
            assert float(row["ece"]) < 0.06


def test_shuffled_labels_leave_no_skill(sample, tmp_path):
    shuffled = shutil.copy(sample, tmp_path / "shuffled.h5")
    with h5py.File(shuffled, "r+") as file:
        labelled = int((file["events/grow"][:] >= 0).sum())
        order = np.random.default_rng(1).permutation(labelled)
        for event in EVENTS:
            file["events"][event][:labelled] = file["events"][event][:labelled][order]
    cevo("evaluate", shuffled, "--method", "fused", "-o", tmp_path / "again.h5")
    assert mean_skill(tmp_path / "again.h5") == pytest.approx(0, abs=0.02)


def test_reasons_are_the_largest_contributions_in_words(sample):
    reasons = defaultdict(list)
    for row in table(sample, "reasons"):
        if row["method"] == "fused":
            reasons[row["community"], row["event"]].append(abs(float(row["contribution"])))
            assert " " in row["reason"] and row["feature"] not in row["reason"]
    assert len(reasons) == 6 * sum(row["method"] == "fused" for row in table(sample, "forecast"))
    assert all(len(r) <= 3 and r == sorted(r, reverse=True) for r in reasons.values())


@pytest.mark.parametrize("options", [("--horizon", 2), ("--gap", 1), ("--horizon", 2, "--gap", 1)])
def test_the_future_moves_nothing_and_a_planted_leak_is_caught(network, tmp_path, options):
    cut, edges = 8, read_edges(network)
    options = ("--method", "fused", "--step", "10d", "--rounds", 6, *options)
    scrambled = scramble_from(edges, cut, 1)
    whole = run_fixed(tmp_path, "whole", edges, *options)
    other = run_fixed(tmp_path, "scrambled", scrambled, *options, ranks=2)
    past = 3 * cut - 2  # the windows that end by the cut
    assert_past_unmoved(other, whole, past)

    # The same check fails once features are given a glimpse of the next snapshot.
    for run in (whole, other):
        with h5py.File(run, "r+") as file:
            file["features/activity"][:, 0] = np.maximum(file["events/continue"][:], 0)
        cevo("evaluate", run, "-o", run.with_suffix(".leaky.h5"))
    with pytest.raises(AssertionError):
        assert_past_unmoved(other.with_suffix(".leaky.h5"), whole.with_suffix(".leaky.h5"), past)


def test_a_horizon_follows_the_track(network, tmp_path):
    output = tmp_path / "run.h5"
    cevo("run", network, "-o", output, "--window", "30d", "--horizon", 3, *QUICK)
    events = table(output, "events")
    by_number = {(row["snapshot"], row["community"]): row for row in events}
    by_track = {(int(row["snapshot"]), row["track"]): row for row in events}
    predictions = table(output, "predictions")
    assert {"alive", "continue"} <= {row["event"] for row in predictions}
    assert max(int(row["snapshot"]) for row in predictions) == 8
    for row in predictions:
        t, track = int(row["snapshot"]), by_number[row["snapshot"], row["community"]]["track"]
        if row["event"] == "alive":
            assert row["actual"] == str(int((t + 3, track) in by_track))
        else:
            assert row["actual"] == by_track.get((t + 2, track), {}).get(row["event"], "0")
    assert all(0 < float(row["alive"]) < 1 for row in table(output, "forecast"))


def test_activity_equals_its_definition(network, tmp_path):
    output = tmp_path / "run.h5"
    options = ("--window", "30d", "--step", "12d", "--lookback", 3, "--protocol", "none")
    cevo("run", network, "-o", output, *options, *QUICK)
    t = 9
    windows = table(output, "snapshots")
    end, day = float(windows[t]["end"]), 86400
    since = float(windows[t - 5]["start"])  # two windows back, on a window's start
    spans = {
        "window": (end - 30 * day, end),
        "staying": (end - 18 * day, end),
        "before": (end - 60 * day, end - 30 * day),
        "earlier": (since, end - 30 * day),
        "step": (end - 12 * day, end),
        "half": (end - 15 * day, end),
        "third": (end - 4 * day, end),
    }
    members = defaultdict(dict)
    for row in table(output, "members"):
        if row["snapshot"] == str(t):
            members[row["community"]][row["node"]] = float(row["importance"])
    rows = [row for row in table(output, "features") if row["snapshot"] == str(t)]
    edges = read_edges(network)
    for span, (first, last) in spans.items():
        met = defaultdict(Counter)
        for u, v in ((u, v) for u, v, when in edges if first <= when < last):
            met[u][v] += 1
            met[v][u] += 1
        for row in rows:
            own = members[row["community"]]
            n, connected = len(own), [u for u in own if met[u].keys() & own.keys()]
            expected = {
                "active": sum(bool(met[u]) for u in own) / n,
                "active_importance": sum(own[u] for u in own if met[u]),
                "contacts": sum(met[u].total() for u in own) / n,
                "partners": sum(len(met[u]) for u in own) / n,
                "inner_contacts": sum(met[u][v] for u in own for v in own) / n,
                "inner_pairs": sum(len(met[u].keys() & own.keys()) for u in own) / n,
                "inclusion": len(connected) / n * sum(own[u] for u in connected),
            }
            for name, value in expected.items():
                assert float(row[f"activity.{span}_{name}"]) == pytest.approx(value, abs=1e-5)


def clique(names, when):
    return [(u, v, when) for u in names for v in names if u < v]


def test_rehearsals_know_what_stays_what_recurs_and_what_does_not(tmp_path):
    """Each step, one clique meets again, and a new one meets once and never again."""
    rng, edges = random.Random(1), []
    for step in range(12):
        when = FIRST_SECOND + step * STEP + rng.randrange(STEP)
        edges += clique([f"regular{i}" for i in range(9)], when)
        edges += clique([f"once{step}-{i}" for i in range(8)], when)
    source = write_edges(tmp_path / "edges.txt", edges)
    bounds = ("--start", FIRST_SECOND, "--end", FIRST_SECOND + 12 * STEP)
    cevo("run", source, "-o", tmp_path / "run.h5", "--window", "60d", "--step", "30d", *bounds)
    members = arrays(tmp_path / "run.h5", "members")
    last = members["snapshot"] == 10
    kind = {
        c: n[:6] for c, n in zip(members["community"][last], members["node"][last], strict=True)
    }
    rows = [row for row in table(tmp_path / "run.h5", "features") if row["snapshot"] == "10"]
    fates = {kind[int(row["community"])]: row for row in rows}
    assert float(fates[b"regula"]["rehearsal.continue"]) > 0.9
    assert float(fates[b"once11"]["rehearsal.continue"]) > 0.9  # the next window shares it
    assert float(fates[b"once10"]["rehearsal.dissolve"]) > 0.9


def test_features_that_the_input_does_not_allow_are_left_out(network, tmp_path):
    output = tmp_path / "run.h5"
    truth = ("--communities", f"{network}.truth.csv")
    assert "left out" in cevo("run", network, "-o", output, "--window", "30d", *truth).stderr
    assert "rehearsal" not in arrays(output, "features")
    assert "give --communities" in refusal("predict", output, network, "-o", tmp_path / "new.h5")
    cevo("predict", output, network, "-o", tmp_path / "new.h5", *truth)
    assert table(tmp_path / "new.h5", "forecast") == table(output, "forecast")
    assert mean_skill(output) > 0.1  # from the timing alone, which foreshadows planted events

    (tmp_path / "folder").mkdir()
    steps = defaultdict(list)
    for u, v, when in read_edges(network):
        steps[(when - FIRST_SECOND) // STEP].append(f"{u} {v}\n")
    for step, lines in steps.items():
        (tmp_path / "folder" / f"{step}.txt").write_text("".join(lines))
    assert "left out" in cevo("run", tmp_path / "folder", "-o", output, "--force", *QUICK).stderr
    columns = table(output, "features")[0]
    assert "activity.before_active" in columns and "activity.half_active" not in columns
