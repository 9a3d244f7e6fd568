"""The report in headless Chromium."""

import json
import shutil

import pytest
from driver import table
from reporter import report

webdriver = pytest.importorskip("selenium.webdriver")
if not shutil.which("chromedriver") or not shutil.which("chromium"):
    pytest.skip("chromium or chromedriver is not installed", allow_module_level=True)

CSS = "css selector"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for flag in (
        "--headless=new",
        "--no-sandbox",  # which root cannot have
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--window-size=1200,2400",
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(service=service, options=options) as chromium:
        chromium.get("about:blank")
        yield chromium


@pytest.fixture(scope="module")
def address(run):
    return report(run).as_uri()


@pytest.fixture
def page(browser, address):
    """Freshly loaded. Whatever a test does, it must log nothing and ask for nothing else."""
    browser.get_log("performance")
    browser.get(address)
    yield browser
    assert browser.get_log("browser") == []
    messages = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    sent = [each["params"] for each in messages if each["method"] == "Network.requestWillBeSent"]
    asked = {each["request"]["url"] for each in sent if each["documentURL"] == address}
    assert {url for url in asked if not url.startswith("data:")} == {address}


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)"
    return page.execute_script(script, selector)


def listed(page):
    return texts(page, "#communities tr[id] td:first-child")


def forecast(run, method):
    return [row for row in table(run, "forecast", "--raw") if row["method"] == method]


def test_every_figure_loads_and_the_best_method_is_shown(page, run):
    assert (
        page.execute_script("return [...document.images].filter(i => i.naturalWidth).length") == 8
    )
    skill = {"mcep": [], "mfpsf": []}
    for row in table(run, "scores"):
        skill[row["method"]] += [float(row["skill"])] if row["skill"] else []
    best = max(skill, key=lambda method: sum(skill[method]))
    assert page.find_element(CSS, "[aria-pressed=true]").get_attribute("value") == best
    assert f"skill of {best} is" in page.find_element(CSS, "#trust").text


@pytest.mark.parametrize("method", ["mcep", "mfpsf"])
def test_the_table_is_the_forecast_and_sorts_both_ways(page, run, method):
    page.find_element(CSS, f"button[value={method}]").click()
    rows = forecast(run, method)
    assert "; ".join(texts(page, "#community-0 .name")) == rows[0]["leaders"]
    assert listed(page) == [str(community) for community in range(12)]
    chances = sorted(100 * float(row["continue"]) for row in rows)
    for expected in (chances[::-1], chances):
        page.find_element(CSS, "#by-continue").click()
        shown = [int(text[:-1]) for text in texts(page, "#communities td:nth-child(4)")]
        assert shown == pytest.approx(expected[:12], abs=0.51)
    page.find_element(CSS, "#more").click()
    assert len(listed(page)) == min(len(rows), 62)


def test_search_finds_any_member_and_shows_its_name_as_text(page, run):
    last = forecast(run, "mcep")[0]["snapshot"]
    members = [row for row in table(run, "members", "--raw") if row["snapshot"] == last]
    search = page.find_element(CSS, "#search")
    search.send_keys("<SCRIPT>")
    assert listed(page) == [row["community"] for row in members if row["node"] == "<script>"] != []
    assert page.find_element(CSS, "mark").text == "<script>"

    community = listed(page)[0]
    page.find_element(CSS, f"#community-{community}").click()
    names = [row["node"] for row in members if row["community"] == community]
    assert sorted(texts(page, ".detail .name")) == sorted(names)
    assert page.find_elements(CSS, "#communities img, #communities script") == []
    assert texts(page, "h1") == ["<b>edges.csv"]

    search.send_keys("nobody")
    assert listed(page) == [] and texts(page, "#status") == ["No community has such a member."]


def test_a_row_opens_to_its_reasons(page, run):
    page.find_element(CSS, "button[value=mcep]").click()
    page.find_element(CSS, "#community-1").click()
    expected = [
        ("▲ " if float(row["contribution"]) > 0 else "▼ ") + row["reason"]
        for row in table(run, "reasons", "--raw")
        if (row["method"], row["community"]) == ("mcep", "1")
    ]
    assert sorted(texts(page, ".detail .why")) == sorted(expected) != []
