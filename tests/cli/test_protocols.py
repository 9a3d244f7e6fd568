"""The shuffled and paper protocols, and --classifier, --families and --pca."""

import h5py
import numpy as np
import pytest
from driver import QUICK, arrays, assert_same, cevo, refusal, table

FEW = ("--repeats", 2, "--folds", 4)


@pytest.fixture(scope="module")
def run(network, tmp_path_factory):
    output = tmp_path_factory.mktemp("protocols") / "run.h5"
    options = ("--window", "30d", "--method", "mcep,mfpsf", "--dimensions", 16, "--leaf", 1)
    cevo("run", network, "-o", output, *options, *QUICK, "--protocol", "none")
    return output


def evaluate(run, output, *options, ranks=None):
    return output, cevo("evaluate", run, "-o", output, *options, ranks=ranks).stdout


def scores_of(output, protocol):
    return [row for row in table(output, "scores") if row["protocol"] == protocol]


def mean(rows, score):
    return np.mean([float(row[score]) for row in rows if not row["note"]])


@pytest.fixture(scope="module")
def scored(run):
    return evaluate(run, run.with_name("scored.h5"), "--protocol", "paper,shuffled,forward", *FEW)


def test_paper_comes_with_its_control_and_after_the_headline(scored):
    output, summary = scored
    protocols = [row["protocol"] for row in table(output, "scores")[:24:6]]
    assert protocols == ["forward", "shuffled", "paper", "control"]
    assert summary.index("mcep, forward") < summary.index("mcep, paper")
    block = summary[summary.index("mcep, paper") :].split("\n\n")[0]
    assert "control" in block
    assert "mean skill" not in block


def test_shuffled_tests_each_real_row_and_paper_as_many_of_each_class(scored):
    for row in scores_of(scored[0], "shuffled"):
        assert (row["rows"], row["cases"]) == (row["all_rows"], row["all_cases"])
    for row in scores_of(scored[0], "paper") + scores_of(scored[0], "control"):
        if not row["note"]:
            common = max(int(row["all_cases"]), int(row["all_rows"]) - int(row["all_cases"]))
            assert (int(row["rows"]), float(row["rate"])) == (2 * common, 0.5)


def test_only_paper_finds_skill_in_labels_that_mean_nothing(run, tmp_path):
    """Each event's labels are permuted in the file, so whatever is learnt has leaked."""
    noise = tmp_path / "noise.h5"
    noise.write_bytes(run.read_bytes())
    with h5py.File(noise, "r+") as file:
        known = int((file["events/grow"][:] >= 0).sum())
        order = np.random.default_rng(1).permutation(known)
        for event in ["continue", "dissolve", "grow", "merge", "shrink", "split"]:
            file["events"][event][:known] = file["events"][event][:known][order]
    for options in [("--pca", 0), ("--pca", 20, "--classifier", "logistic")]:
        options += ("--method", "mfpsf", "--protocol", "shuffled,paper", "--force", *FEW)
        output, _ = evaluate(noise, tmp_path / "out.h5", *options)
        assert mean(scores_of(output, "shuffled"), "auc") == pytest.approx(0.5, abs=0.06)
        leaked = mean(scores_of(output, "paper"), "auc")
        assert leaked > 0.6
        assert mean(scores_of(output, "control"), "auc") == pytest.approx(leaked, abs=0.06)


def test_the_control_forgets_the_labels(run, tmp_path):
    """Without SMOTE nothing leaks, and only the true labels can be learnt."""
    options = ("--method", "mfpsf", "--protocol", "paper", "--smote-neighbours", 0, *FEW)
    output, _ = evaluate(run, tmp_path / "out.h5", *options)
    assert mean(scores_of(output, "control"), "auc") == pytest.approx(0.5, abs=0.06)
    assert (
        mean(scores_of(output, "paper"), "auc") > mean(scores_of(output, "control"), "auc") + 0.04
    )


def test_boosting_learns_under_paper_as_the_forest_does(run, scored, tmp_path):
    options = ("--method", "mfpsf", "--classifier", "boosted", "--protocol", "paper", *FEW)
    output, _ = evaluate(run, tmp_path / "out.h5", *options, "--repeats", 1)
    forest = [row for row in scores_of(scored[0], "paper") if row["method"] == "mfpsf"]
    assert mean(scores_of(output, "paper"), "f1") == pytest.approx(mean(forest, "f1"), abs=0.1)


def test_the_rank_count_changes_no_score(run, scored, tmp_path):
    options = ("--protocol", "forward,shuffled,paper", *FEW)
    shared, _ = evaluate(run, tmp_path / "shared.h5", *options, ranks=3)
    assert_same(arrays(shared, "scores"), arrays(scored[0], "scores"))


def test_too_few_cases_are_reported_with_the_counts(network, tmp_path):
    options = ("--window", "30d", "--start", "2020-08-28", "--method", "sgci", *FEW)
    cevo("run", network, "-o", tmp_path / "run.h5", *options, "--protocol", "shuffled,paper")
    rows = table(tmp_path / "run.h5", "scores")
    assert len(rows) == 18
    assert 0 < sum(row["note"] != "" for row in rows) < 18
    for row in rows:
        cases, count = int(row["all_cases"]), int(row["all_rows"])
        few = min(cases, count - cases) < 20
        assert row["note"] == (f"not scored: {cases} of {count} rows" if few else "")
        assert (row["accuracy"] == "") == few


@pytest.mark.parametrize("pca", [0, 3])
@pytest.mark.parametrize("classifier", ["logistic", "forest", "boosted"])
def test_predict_uses_the_chosen_classifier_families_and_pca(
    network, run, tmp_path, classifier, pca
):
    options = ("--classifier", classifier, "--families", "core,structural.size:rate", "--pca", pca)
    chosen, _ = evaluate(run, tmp_path / "chosen.h5", "--method", "mfpsf", *options)
    assert {row["classifier"] for row in table(chosen, "fits")} - {"base rate"} == {classifier}
    assert [row["feature"] for row in table(chosen, "importance")[3:6]] == [
        "core.closeness",
        "structural.size:rate",
        "core.count",
    ]
    cevo("predict", chosen, network, "-o", tmp_path / "new.h5", ranks=2)
    for name in ["forecast", "reasons", "importance"]:
        assert_same(arrays(tmp_path / "new.h5", name), arrays(chosen, name), 1e-6)


def test_the_stored_axes_are_numpys_and_give_the_forecast(run, tmp_path):
    options = ("--method", "mcep", "--chain", 1, "--families", "overall", "--pca", 4)
    output, _ = evaluate(run, tmp_path / "pca.h5", *options)
    x = np.log1p(arrays(output, "features")["overall"].astype(float))
    labelled = arrays(output, "events")["continue"] >= 0
    with h5py.File(output) as file:
        axes = file["models/mcep/continue_pca"][:].reshape(-1, 6)
        terms = file["models/mcep/continue"][:].reshape(-1, 3)
    np.testing.assert_allclose(axes[:, 0], x[labelled].mean(axis=0), rtol=1e-5)
    leading = np.linalg.eigh(np.corrcoef(x[labelled].T))[1][:, :-5:-1]
    np.testing.assert_allclose(np.abs(leading.T @ axes[:, 2:]), np.eye(4), atol=1e-4)

    components = (x[~labelled] - axes[:, 0]) * axes[:, 1] @ axes[:, 2:]
    odds = (components - terms[:-1, 0]) * terms[:-1, 1] @ terms[:-1, 2] + terms[-1, 2]
    np.testing.assert_allclose(
        arrays(output, "forecast")["continue"], 1 / (1 + np.exp(-odds)), atol=1e-5
    )


def test_pca_never_sees_the_rows_that_it_is_tested_on(run, tmp_path):
    """Changing half of the last test block's rows moves no other row's probability."""
    altered = tmp_path / "altered.h5"
    altered.write_bytes(run.read_bytes())
    with h5py.File(altered, "r+") as file:
        rows = np.flatnonzero(file["features/snapshot"][:] == 10)[::2]
        file["features/structural"][rows] = file["features/structural"][rows] ** 3
    options = ("--method", "mfpsf", "--pca", 5, "--protocol", "forward", "--force")
    before, after = (
        arrays(evaluate(source, tmp_path / "out.h5", *options)[0], "predictions")
        for source in (run, altered)
    )
    moved = before["probability"] != after["probability"]
    assert moved.any()
    assert not moved[(before["snapshot"] < 10) | (before["community"] % 2 == 1)].any()


@pytest.mark.parametrize(
    "option, value, message",
    [
        ("--classifier", "forst", "did you mean 'forest'"),
        ("--families", "cor", "did you mean 'core'"),
        ("--families", "core.ration", "did you mean 'ratio'"),
        ("--families", "core:rates", "did you mean 'rate'"),
        ("--families", "core,line", "lacks the line features"),
    ],
)
def test_a_wrong_choice_is_named(run, option, value, message):
    assert message in refusal("evaluate", run, option, value, ranks=2)


def test_predict_computes_families_from_outside_the_method(network, run, tmp_path):
    options = ("--method", "mfpsf", "--families", "mesoscopic,core.ratio:rate", "--pca", 4)
    chosen, _ = evaluate(run, tmp_path / "chosen.h5", *options)
    cevo("predict", chosen, network, "-o", tmp_path / "new.h5")
    assert_same(arrays(tmp_path / "new.h5", "forecast"), arrays(chosen, "forecast"), 1e-6)
    assert "potential" not in arrays(tmp_path / "new.h5", "features")


@pytest.mark.parametrize("option", ["--tracker", "--classifier", "--families"])
def test_a_wrong_choice_is_refused_before_the_edges_are_read(tmp_path, option):
    assert "did you mean" in refusal("run", "absent.txt", "-o", tmp_path / "run.h5", option, "gad")
