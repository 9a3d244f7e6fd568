"""The Python package's tables, against the C program's."""

import io

import driver
import h5py
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import cross_val_score

import cevo
from cevo import plots


def test_every_table_equals_the_export(run):
    opened = cevo.open(run)
    assert {"forecast", "features", "embeddings", "scores"} < set(opened.tables)
    for name in opened.tables:
        table = getattr(opened, name)
        text = driver.cevo("export", run, name, "--raw").stdout
        exported = pd.read_csv(io.StringIO(text), dtype=str, na_filter=False)
        assert list(table) == list(exported)
        for column, values in table.items():
            cells = exported[column]
            if values.dtype.kind == "f":
                cells = np.array([cell or "nan" for cell in cells], values.dtype)
                np.testing.assert_array_equal(values, cells, column)
            else:
                assert ["" if pd.isna(value) else str(value) for value in values] == list(cells)


@pytest.mark.parametrize("name", ["members", "predictions", "features"])
@pytest.mark.parametrize("snapshot", [0, 7, 99])
def test_one_snapshot_is_those_rows_of_the_whole(run, name, snapshot):
    whole = cevo.open(run).table(name)
    expected = whole[whole.snapshot == snapshot].reset_index(drop=True)
    pd.testing.assert_frame_equal(cevo.open(run).table(name, snapshot), expected, check_dtype=False)


def test_a_track_and_a_node_have_their_histories(run):
    opened, events = cevo.open(run), driver.table(run, "events")
    history = opened.track(3)
    assert list(history["size"]) == [int(row["size"]) for row in events if row["track"] == "3"]
    assert abs(history.start.iloc[0] - pd.Timestamp("2020-01-01")) < pd.Timedelta("1h")

    tracks = {(row["snapshot"], row["community"]): int(row["track"]) for row in events}
    members = [row for row in driver.table(run, "members") if row["node"] == "<script>"]
    expected = [tracks[row["snapshot"], row["community"]] for row in members]
    assert list(opened.communities_of("<script>").track) == expected != []
    assert opened.communities_of("nobody").empty


@pytest.mark.parametrize("gap, blocks", [(0, 3), (1, 9)])
def test_the_folds_test_the_rows_that_cevo_tests(edges, tmp_path, gap, blocks):
    options = ("--method", "mcep", "--chain", 1, "--gap", gap, "--blocks", blocks, *driver.QUICK)
    driver.cevo("run", edges, "--window", "30d", *options, "-o", tmp_path / "run.h5")
    run = cevo.open(tmp_path / "run.h5")
    x, y = run.xy("continue")
    folds = run.forward_folds()
    tested = run.predictions.query("event == 'continue'").set_index(["snapshot", "community"])
    assert y.iloc[np.concatenate([test for _, test in folds])].to_dict() == tested.actual.to_dict()
    assert len(y) == run.fits["rows"][0]

    snapshot = x.index.get_level_values("snapshot")
    assert len(folds) == min(blocks, tested.index.get_level_values("snapshot").nunique())
    for train, test in folds:
        assert list(train) == list(np.flatnonzero(snapshot + gap < snapshot[test].min()))
    # Scikit-learn takes them as they are, and a row's features are its own community's.
    sizes = run.events.set_index(["snapshot", "community"])["size"][x.index]
    fits = cross_val_score(LinearRegression(), x[["overall.size"]], sizes, cv=folds)
    assert list(fits) == pytest.approx([1] * len(folds))


def test_the_curves_agree_with_the_scores_and_scikit_learn(run):
    opened = cevo.open(run)
    scores = opened.forward_scores().set_index(["method", "event"])
    assert len(opened.predictions)
    for key, tested in opened.predictions.groupby(["method", "event"]):
        recall, precision = plots.precision_recall_curve(tested)
        assert np.diff(recall, prepend=0) @ precision == pytest.approx(scores.ap[key])
        wanted = precision_recall_curve(tested.actual, tested.probability)[0][-2::-1]
        assert precision[: len(wanted)] == pytest.approx(wanted)

    by_hand = pd.DataFrame(
        {"probability": [0.02, 0.04, 0.3, 0.5, 0.9, 1], "actual": [0, 0, 0, 1, 1, 1]}
    )
    said, seen = plots.calibration_curve(by_hand, least=2)
    assert (list(said), list(seen)) == (pytest.approx([0.03, 0.4, 0.95]), [0, 0.5, 1])


def test_a_file_that_is_not_a_run_is_refused(run, tmp_path):
    (tmp_path / "cut.h5").write_bytes(run.read_bytes()[:5000])
    (tmp_path / "later.h5").write_bytes(run.read_bytes())
    h5py.File(tmp_path / "foreign.h5", "w").close()
    with h5py.File(tmp_path / "later.h5", "r+") as file:
        file.attrs["format_version"] = 2
    causes = {
        "missing.h5": "No such file",
        "cut.h5": "not a whole HDF5 file",
        "foreign.h5": "not one that cevo wrote",
        "later.h5": "format version 2",
    }
    for name, cause in causes.items():
        with pytest.raises(cevo.BadRun, match=f"{name}.*{cause}"):
            cevo.open(tmp_path / name)
    with pytest.raises(KeyError, match="it has .*events"):
        cevo.open(run).table("event")
