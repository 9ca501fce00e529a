"""Reports, opened in the Chromium on the PATH with no network."""

import os
import shlex
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.sim.helpers import DICE, RISKY

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(
    not (CHROMIUM or os.environ.get("CI")), reason="there is no Chromium on the PATH"
)

MARKUP = "</script><!--<img src=x onerror=alert(1)>&amp;"
FIRE = f"""
record log(note: text, hours: number)
type fire {{
  prop fuel = 90 in 0..100 {{ stage embers alert danger; stage burning from 30; stage roaring from 95 }}
  fuel -= 10 per hour
}}
scenario "{MARKUP}" {{
  let hearth = spawn fire
  for frame in [["a . .", "# # #"], [". a .", "# # #"], [". . a", "{MARKUP}"]] {{ show frame; wait 3h }}
  repeat 300 {{ signal crackle }}
  show [log("{MARKUP}", 9)]
  expect hearth.fuel > 0
}}
"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        quiet = ["--disable-quic", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
        yield driver.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture
def report(browser, cli, tmp_path):
    """Runs a command and opens its page, which must ask for nothing else and meet no error."""
    page, trouble = browser.new_page(offline=True), []
    address = (tmp_path / "report.html").as_uri()
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda request: request.url != address and trouble.append(request.url))

    def report(*arguments):
        assert "Wrote report.html" in cli(*arguments, "--html", "report.html").out
        page.goto(address)
        return page

    yield report
    assert (trouble, page.locator("img").count()) == ([], 0)
    page.close()


def test_a_run_has_bands_a_replay_and_a_timeline(write, report):
    write({"a.hoyle": FIRE})
    page = report("run")
    assert page.title() == MARKUP
    assert "expected `hearth.fuel > 0`" in page.inner_text(".failure")

    chart = page.get_by_label("hearth.fuel over time")
    assert chart.locator(".annotation-text").all_text_contents() == ["embers", "burning", "roaring"]
    assert chart.evaluate("c => c.layout.shapes.map(s => s.y1).slice(0, 2)") == [30, 95]
    assert chart.evaluate("c => [c.data[0].x.at(-1), c.data[0].y[0], c.data[0].y.at(-1)]") == [9, 90, 0]

    assert (page.inner_text("#clock"), page.text_content("#frame")) == ("0s", "a . .\n# # #\n")
    page.press("#slider", "ArrowRight")
    assert (page.inner_text("#clock"), page.text_content("#frame")) == ("3h", ". a .\n# # #\n")
    page.click("#play")
    expect(page.locator("#frame")).to_contain_text(MARKUP, timeout=60_000)

    rows = page.locator("#timeline > tr")
    assert rows.count() == 200
    page.click("#more")
    assert MARKUP in rows.last.inner_text()
    page.fill("#search", "stage embers")
    assert [text.split("\t")[-1] for text in rows.all_inner_texts()] == ["hearth.fuel: burning → embers"]


def test_a_busy_run_has_a_band_and_marks_what_its_replay_leaves_out(write, report, monkeypatch):
    monkeypatch.setattr("hoyle.limits.CHART_CORNERS", 0)
    rules = """
        type box { prop n = 0 }
        scenario "s" {
          let b = spawn box
          for t in 1..3000 { b.n = t mod 7; signal ping; if t == 1500 { signal rare }; wait 1s }
          show ["#"]
          measure took = now
        }
    """
    write({"a.hoyle": rules})
    page = report("run")
    band = page.get_by_label("b.n over time").evaluate("c => c.data[1]")
    assert (band["fill"], band["y"][:3]) == ("toself", [0, 6, 6])
    assert "50min" in page.inner_text(".measures")
    *_, before, rare, after = page.locator("#lately li").all_text_contents()
    assert (before, rare, after) == ("…1492 more", "signalrare", "…1500 more")


def test_a_sweep_has_curves_distributions_and_its_command(write, report, cli):
    write({"a.hoyle": DICE + 'const note = "a"'})
    call = ["sim", "--sweep", "luck=10%,30%", "--sweep", f"note=x,{MARKUP}", "--measure", "hit", "--runs", 50]
    call += ["--set", "delay=1 tick", "--seed", 3]
    page, results = report(*call, "--jobs", 1), cli(*call, "--format=json", "--jobs", 1).json["results"]

    chart = page.get_by_label("hit against luck")
    assert chart.locator(".legendtext").all_text_contents() == ["note = x", f"note = {MARKUP}"]
    assert chart.locator(".errorbar").count() == 4
    curve, hit = chart.evaluate("c => c.data[0]"), results[1]["measures"]["hit"]
    mean, error = curve["y"][1], curve["error_y"]
    drawn = [mean - error["arrayminus"][1], mean, mean + error["array"][1]]
    assert (curve["x"], drawn) == (
        [10, 30],
        pytest.approx([100 * hit[key] for key in ("low", "mean", "high")]),
    )

    page.select_option("select", index=0)
    bars = page.locator(".chosen:not([hidden]) .chart:has(.bars)")
    bars.scroll_into_view_if_needed()
    assert bars.evaluate("c => c.data[0].y") == [
        b["runs"] for b in results[0]["measures"]["hit"]["histogram"]
    ]

    _, *again = shlex.split(page.inner_text("#command"))
    assert cli(*again, "--format=json", "--jobs", 1).json["results"] == results


def test_a_solve_has_its_answer_and_its_failed_runs(write, report):
    write({"a.hoyle": RISKY})
    page = report("solve", "--vary", "risk=0..0.8:0.4", "--target", "roll=0.7", "--runs", 40, "--jobs", 1)
    assert page.inner_text(".answer").startswith("roll is 0.7 at risk = 0.4")
    assert "runs failed" in page.inner_text("p.caution")
    assert "expected `roll >= risk`" in page.inner_text(".failure")
