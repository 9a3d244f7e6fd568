"""From a generated network to scores and a forecast, and what is stored about them."""

import csv
import shutil
import subprocess
from collections import Counter, defaultdict

import h5py
import numpy as np
import pytest
from driver import (
    QUICK,
    ROOT,
    arrays,
    assert_same,
    cevo,
    read_edges,
    refusal,
    rows_where,
    table,
    write_edges,
)

EVENTS = ["continue", "dissolve", "grow", "merge", "shrink", "split"]


@pytest.fixture(scope="module")
def finished(network, tmp_path_factory):
    output = tmp_path_factory.mktemp("forecast") / "run.h5"
    options = ("--window", "30d", "--method", "mcep,mfpsf", *QUICK)
    return output, cevo("run", network, "-o", output, *options, ranks=2)


@pytest.fixture
def run(finished):
    return finished[0]


def communities(rows):
    groups = defaultdict(set)
    for row in rows:
        groups[row["snapshot"], row["community"]].add(row["node"])
    return groups


# At resolution 1, modularity joins two communities as soon as they begin to meet.
@pytest.mark.parametrize("detector, resolution", [("lfm", 1), ("leiden", 4), ("louvain", 4)])
def test_planted_events_are_recovered(network, tmp_path, detector, resolution):
    output = tmp_path / "run.h5"
    options = ("--window", "30d", "--detector", detector, "--resolution", resolution)
    cevo("run", network, "-o", output, "--method", "none", *options)
    with open(f"{network}.truth.csv") as file:
        truth = list(csv.DictReader(file))
    fates = {(row["snapshot"], row["community"]): row["event"] for row in truth if row["event"]}
    found = communities(table(output, "members"))
    events = {(row["snapshot"], row["community"]): row for row in table(output, "events")}
    hits = Counter()
    for key, planted in communities(truth).items():
        if key in fates:
            candidates = (other for other in found if other[0] == key[0])
            best = max(candidates, key=lambda o: len(found[o] & planted) / len(found[o] | planted))
            hits[fates[key]] += events[best][fates[key]] == "1"
    planted = Counter(fates.values())
    for event in EVENTS:
        assert planted[event] >= 10
        assert hits[event] / planted[event] > 0.6, event
    assert hits.total() / planted.total() > 0.8


def test_generated_degrees_are_heavy_tailed_and_the_file_is_reproducible(tmp_path):
    paths = [tmp_path / name for name in ("a.txt", "b.txt")]
    for path, ranks in zip(paths, (None, 2), strict=True):
        cevo("generate", "-o", path, "--edges", 100000, "--steps", 1, ranks=ranks)
    assert paths[0].read_bytes() == paths[1].read_bytes()
    edges = read_edges(paths[0])
    assert len(edges) == pytest.approx(100000, rel=0.05)
    degrees = Counter(node for pair in {frozenset(e[:2]) for e in edges} for node in pair)
    assert max(degrees.values()) > 10 * np.median(list(degrees.values()))


def test_scores_are_those_of_the_stored_predictions(run):
    predictions, events = arrays(run, "predictions"), arrays(run, "events")
    assert set(predictions["snapshot"]) == {6, 7, 8, 9, 10}  # the later 40% of 11
    scored = [row for row in table(run, "scores") if row["skill"]]
    assert len(scored) >= 8
    for row in scored:
        chosen = (predictions["method"] == row["method"].encode()) & (
            predictions["event"] == row["event"].encode()
        )
        p, y = (rows_where(predictions, chosen)[key] for key in ("probability", "actual"))
        tested = (events["snapshot"] >= 6) & (events["snapshot"] <= 10)
        np.testing.assert_array_equal(y, events[row["event"]][tested])
        ap = np.mean([y[p >= threshold].mean() for threshold in p[y == 1]])
        assert float(row["ap"]) == pytest.approx(ap)
        assert float(row["skill"]) == pytest.approx((ap - y.mean()) / (1 - y.mean()))
        assert float(row["brier"]) == pytest.approx(np.mean((p - y) ** 2), rel=1e-5)
        assert float(row["skill_low"]) < float(row["skill_high"])


def test_both_methods_learn_from_the_sample_that_large_communities_split(tmp_path):
    cevo(
        "run",
        "--deck",
        ROOT / "inputs" / "sample.ini",
        "-o",
        tmp_path / "run.h5",
        *QUICK,
        "--method",
        "mcep,mfpsf",
    )
    scores = [row for row in table(tmp_path / "run.h5", "scores") if row["event"] == "split"]
    assert [float(row["auc"]) > 0.65 for row in scores] == [True, True]


def test_the_forecast_covers_the_last_snapshot(finished):
    run, result = finished
    last = [row for row in table(run, "events") if row["snapshot"] == "11"]
    members = [row for row in table(run, "members") if row["snapshot"] == "11"]
    forecast = [row for row in table(run, "forecast") if row["method"] == "mfpsf"]
    assert [(r["track"], r["size"]) for r in forecast] == [(r["track"], r["size"]) for r in last]
    for row in forecast:
        assert all(0 <= float(row[event]) <= 1 for event in EVENTS)
        own = {
            m["node"]: float(m["importance"]) for m in members if m["community"] == row["community"]
        }
        leading = [own[name] for name in row["leaders"].split("; ")]
        assert leading == pytest.approx(sorted(own.values(), reverse=True)[:3])
    assert forecast[0]["leaders"] in result.stdout
    assert "mean skill" in result.stdout


def test_rare_events_are_reported_and_forecast_at_their_base_rate(network, tmp_path):
    output = tmp_path / "run.h5"
    result = cevo("run", network, "-o", output, "--window", "120d", *QUICK)
    assert "No model" in result.stdout or "not scored" in result.stdout
    unscored = [row for row in table(output, "scores") if not row["skill"]]
    assert unscored
    for score in unscored:
        assert f"{score['all_cases']} of {score['all_rows']}" in score["note"]
        for row in table(output, "forecast"):
            assert score["event"] in row["base_rate_only"]
            rate = int(score["all_cases"]) / int(score["all_rows"])
            assert float(row[score["event"]]) == pytest.approx(rate)


def test_evaluate_repeats_the_run_from_its_features(run, tmp_path):
    before = run.read_bytes()
    again = tmp_path / "again.h5"
    cevo("evaluate", run, "-o", again, ranks=3)
    for name in ["members", "features", "predictions", "scores", "forecast", "reasons"]:
        assert_same(arrays(again, name), arrays(run, name))
    printed = cevo("evaluate", run, "--method", "mcep", "--chain", 2, "--full-chains").stdout
    assert "Scores: mcep" in printed and "mfpsf" not in printed
    assert run.read_bytes() == before


def test_evaluate_names_the_features_that_a_run_lacks(network, tmp_path):
    cevo("run", network, "-o", tmp_path / "run.h5", "--window", "90d", "--method", "mcep", *QUICK)
    assert list(arrays(tmp_path / "run.h5", "features"))[2:] == ["overall", "roles", "mesoscopic"]
    assert "lacks the core features" in refusal(
        "evaluate", tmp_path / "run.h5", "--method", "mfpsf"
    )


def test_predict_on_the_same_edges_gives_the_same_forecast(network, run, tmp_path):
    cevo("predict", run, network, "-o", tmp_path / "new.h5", ranks=3)
    for name in ["forecast", "reasons"]:
        assert_same(arrays(tmp_path / "new.h5", name), arrays(run, name), 1e-6)


def test_predict_on_appended_edges_keeps_the_embeddings_axes(network, run, tmp_path):
    edges = read_edges(network)
    last = max(when for _, _, when in edges)
    later = [(u, v, when + 40 * 86400) for u, v, when in edges if when > last - 40 * 86400]
    cevo(
        "predict", run, write_edges(tmp_path / "more.txt", edges + later), "-o", tmp_path / "new.h5"
    )
    features = arrays(tmp_path / "new.h5", "features")
    assert features["snapshot"].max() == 12
    assert_same(rows_where(features, features["snapshot"] < 12), arrays(run, "features"), 1e-5)


def test_the_stored_logistic_model_is_as_its_description_says(run):
    with h5py.File(run) as file:
        mean, scale, weight = file["models/mcep/split"][:].reshape(-1, 3).T
    events, features = arrays(run, "events"), arrays(run, "features")
    x = np.hstack([features[family] for family in ("overall", "roles", "mesoscopic")])
    x = np.vstack([np.log1p(x), np.zeros(x.shape[1])])  # row -1 pads short chains
    starts = np.searchsorted(events["snapshot"], events["parent_snapshot"])
    parents = np.append(np.where(events["parent"] >= 0, starts + events["parent"], -1), -1)
    now = np.flatnonzero(events["snapshot"] == 11)
    chain = [now, parents[now], parents[parents[now]]]
    flags = [np.append(events["split"], 0)[rows, None] for rows in chain[1:]]
    rows = np.hstack([x[rows] for rows in chain] + flags)
    margin = ((rows - mean[:-1]) * scale[:-1]) @ weight[:-1] + weight[-1]
    forecast = arrays(run, "forecast")
    expected = forecast["split"][forecast["method"] == b"mcep"]
    np.testing.assert_allclose(1 / (1 + np.exp(-margin)), expected, atol=1e-4)


def test_the_file_describes_itself(run):
    with h5py.File(run) as file:
        assert file.attrs["format_version"] == 1
        assert "window=30d" in file.attrs["settings"]
        assert "PETSc" in file.attrs["libraries"]
        for name, group in file.items():
            if name not in ("models", "checkpoints"):
                assert len({len(column) for column in group.values()}) == 1
                assert all(column.attrs["description"] for column in group.values())
        assert np.isfinite(file["features/roles"][:]).all()
        assert file["features/structural"].attrs["columns"][7] == "size"
    h5ls = shutil.which("h5ls")
    listing = subprocess.run([h5ls, "-r", run], capture_output=True, text=True, check=True).stdout
    assert "/forecast/merge" in listing
