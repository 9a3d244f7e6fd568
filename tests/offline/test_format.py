"""A run of each released file format, which every later version must still read.

Never remake one. format-1.h5.xz was made from format-1-edges.txt.xz, on HDF5 2 and XGBoost 3, by
`cevo run` with the settings that it stores.
"""

import lzma
from pathlib import Path

import driver
import pytest
from reporter import report

import cevo

HERE = Path(__file__).parent
EDGES = HERE / "format-1-edges.txt.xz"
KINDS = {"fused": "boosted", "mcep": "logistic", "mfpsf": "forest"}


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    path = tmp_path_factory.mktemp("format") / "format-1.h5"
    path.write_bytes(lzma.decompress((HERE / "format-1.h5.xz").read_bytes()))
    return path


def test_python_opens_and_reports_it_and_export_agrees(old):
    run = cevo.open(old)
    assert run.attributes["format_version"] == 1
    assert set(KINDS.items()) <= set(zip(run.fits.method, run.fits.classifier, strict=True))
    for name in run.tables:
        rows, table = driver.table(old, name), run.table(name)
        assert len(rows) == len(table) > 0 and list(rows[0]) == list(table)
    assert run.events["size"].sum() == len(run.members)
    assert "</graphml>" in driver.cevo("export", old, "evolution-graph").stdout
    assert "What will happen next" in report(old).read_text(encoding="utf-8")


def test_evaluate_scores_its_features_again(old, tmp_path):
    driver.cevo("evaluate", old, "-o", tmp_path / "new.h5")
    then, now = cevo.open(old).scores, cevo.open(tmp_path / "new.h5").scores
    counts = ["method", "event", "rows", "cases", "all_rows", "all_cases"]
    assert now[counts].equals(then[counts])
    logistic = then.method == "mcep"  # trees draw differently in each version of XGBoost
    assert list(now.auc[logistic]) == pytest.approx(list(then.auc[logistic]), abs=0.02, nan_ok=True)


def test_predict_applies_each_kind_of_model(old, tmp_path):
    """Embeddings and rehearsals differ a little between CPUs and libraries."""
    driver.cevo("predict", old, EDGES, "-o", tmp_path / "new.h5")
    then, now = cevo.open(old).forecast, cevo.open(tmp_path / "new.h5").forecast
    assert now[["method", "size", "leaders"]].equals(then[["method", "size", "leaders"]])
    gaps = (now[list(cevo.EVENTS)] - then[list(cevo.EVENTS)]).abs().groupby(then.method).mean()
    assert len(gaps) == len(KINDS) and (gaps < 0.1).all(axis=None)
