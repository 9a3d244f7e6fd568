"""What the report holds for each kind of run, and its figures as files."""

import itertools
import re
from xml.etree import ElementTree

import driver
import pytest
from reporter import launch, report

import cevo
from cevo import page
from cevo.report import draw

PLAIN = {"forecast", "history", "alluvial", "events", "run", "timings"}
SCORED = {"trust", "precision-recall", "calibration"}


def render(path, communities=100):
    run = cevo.open(path)
    return page.render(run, draw(run), communities)


def parts(html):
    return set(re.findall(r'<(?:section|figure) id="([^"]+)"', html))


def test_a_full_run_has_every_part_and_names_are_text_in_its_figures(run, tmp_path):
    html = report(run, "--figures", tmp_path).read_text(encoding="utf-8")
    figures = {path.stem for path in tmp_path.glob("*.svg")}
    assert parts(html) == PLAIN | SCORED | {"causes", "roles"} | figures
    assert {"importance-mcep", "importance-mfpsf"} < figures
    texts = list(ElementTree.parse(tmp_path / "alluvial.svg").getroot().itertext())
    for start in ("$\\frac{$", "</script><img", "北京\ufffd<!--"):
        assert any(text.startswith(start) for text in texts), start


def test_figures_can_be_pdf(run, tmp_path):
    assert launch(
        run, "-o", tmp_path / "a.html", "--figures", tmp_path / "f", "--format", "pdf"
    ).stdout
    assert (tmp_path / "f" / "alluvial.pdf").read_bytes().startswith(b"%PDF")


def test_a_run_without_models_lists_its_communities(edges, tmp_path):
    driver.cevo("run", edges, "--window", "30d", "--method", "none", "-o", tmp_path / "run.h5")
    html = render(tmp_path / "run.h5", communities=7)
    assert parts(html) == PLAIN
    assert "trained no model" in html and "Only the largest 7 of" in html


@pytest.mark.parametrize(
    "times, least, notice, expected",
    [
        (3, 3, "no event happened often enough", PLAIN),
        (1, 3, "no event happened often enough", {"forecast", "run", "timings"}),
        (3, 9, "has no communities", {"forecast", "run", "timings"}),
    ],
)
def test_a_tiny_run_says_why_it_has_no_forecast(tmp_path, times, least, notice, expected):
    pairs = list(itertools.combinations("abcd", 2))
    edges = driver.write_edges(tmp_path / "e", [(*p, t) for t in range(times) for p in pairs])
    options = ("--window", 1, "--start", 0, "--end", times, "--min-size", least)
    driver.cevo("run", edges, *options, "-o", tmp_path / "run.h5")
    html = render(tmp_path / "run.h5")
    assert parts(html) == expected and notice in html


def test_a_prediction_has_a_forecast_but_no_scores(run, edges, tmp_path):
    driver.cevo("predict", run, edges, "--start", "2020-07-01", "-o", tmp_path / "new.h5")
    html = render(tmp_path / "new.h5")
    assert "What will happen next" in html and not parts(html) & SCORED


def test_nothing_is_overwritten_unasked_and_bad_input_gets_one_line(run, tmp_path):
    (tmp_path / "old.html").write_text("mine")
    for arguments, cause in [
        ((run, "-o", tmp_path / "old.html"), "--force"),
        ((run, "-o", run, "--force"), "the run itself"),
        ((tmp_path / "old.html", "-o", tmp_path / "new.html"), "not a whole HDF5 file"),
    ]:
        result = launch(*arguments)
        assert result.returncode == 2 and cause in result.stderr and result.stderr.count("\n") == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_leaky_protocols_are_never_the_headline(run, tmp_path):
    options = ("--method", "mcep", "--chain", 1, "--protocol", "paper", "--repeats", 1)
    driver.cevo("evaluate", run, *options, "-o", tmp_path / "paper.h5")
    shown, folded = render(tmp_path / "paper.h5").split("<details>")
    assert "No event was scored under" in shown and not re.search(r"skill\D{0,30}\d\.\d", shown)
    assert "<h3>paper</h3>" in folded and "<h3>control</h3>" in folded
