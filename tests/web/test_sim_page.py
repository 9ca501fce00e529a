"""The reports of `sim` and `solve`, and pages made of blocks."""

import shlex
from pathlib import Path

import pytest
from playwright.sync_api import expect

from hoyle.numbers import ONE
from hoyle.timeline.recording import Series
from hoyle.web import blocks, charts
from hoyle.web.page import page as make_page
from tests.sim.helpers import DICE, RISKY
from tests.web.helpers import FIRE, MARKUP, chart, marks, point

SOLVE = ["solve", "--vary", "risk=0..0.8:0.2", "--target", "roll=0.9", "--runs", 40, "--jobs", 1]


def test_a_sweep_has_curves_distributions_and_runs_to_replay(write, report, cli):
    write({"a.hoyle": DICE + 'const note = "a"'})
    call = ["sim", "--sweep", "luck=10%,30%", "--sweep", f"note=x,{MARKUP}", "--measure", "hit", "--runs", 50]
    page, results = report(*call, "--jobs", 1), cli(*call, "--format=json", "--jobs", 1).json["results"]
    figure, hit = chart(page, "hit against luck"), results[1]["measures"]["hit"]
    assert figure.locator(".key li").all_inner_texts() == ["note = x", f"note = {MARKUP}"]
    mean, low, high = (f"{round(100 * hit[key], 1):g}%" for key in ("mean", "low", "high"))
    expect(point(figure, 1)).to_have_text(f"note = x, luck = 30%: {mean} (95%: {low} to {high})")

    page.get_by_label("The runs at").select_option(index=0)
    bars = chart(page, "the distribution of hit")
    misses = results[0]["measures"]["hit"]["histogram"][0]["runs"]
    expect(point(bars, 0.3)).to_have_text(f"false: {misses} of 50 runs")
    bars.get_by_role("button", name="highest").click()
    _, *replay = shlex.split(page.inner_text(".card .command"))
    assert cli(*replay, "--format=json").json["scenarios"][0]["measures"]["hit"] == 1
    page.reload()
    assert page.get_by_label("The runs at").input_value() == "luck = 10%, note = x"


def test_nine_curves_differ_and_each_can_be_seen_alone(write, report):
    write({"a.hoyle": 'const a = "x"\nconst b = 1\nscenario "s" { measure m = b }'})
    names = [f"a_rather_long_name_for_value_{n}" for n in range(8)]
    page = report("sim", "--sweep", f"a={','.join(names)}", "--sweep", "b=1..9", "--runs", 2, "--jobs", 1)
    figure = chart(page, "m against a")
    colours = figure.locator(".series").evaluate_all("all => all.map(one => getComputedStyle(one).color)")
    assert len(set(colours)) == 9
    assert marks(figure, "x") == [*names, "a"]
    boxes = figure.locator(".x.axis g text").evaluate_all("all => all.map(t => t.getBoundingClientRect())")
    assert all(boxes[n]["right"] < boxes[n + 1]["left"] for n in range(7))
    figure.get_by_role("button", name="b = 7").click()
    expect(point(figure, 0)).to_contain_text(f"b = 7, a = {names[0]}: 7")


def test_a_solve_opens_on_its_answer_and_has_its_failed_runs(write, report):
    write({"a.hoyle": RISKY})
    page = report(*SOLVE)
    assert page.inner_text(".answer").startswith("roll is 0.9 at risk = 0.8")
    assert page.get_by_label("The runs at").input_value() == "risk = 0.8"
    assert "runs failed" in page.inner_text(".notice")
    assert "expected `roll >= risk`" in page.inner_text(".failure")


@pytest.mark.parametrize(
    ("rules", "call"),
    [
        (FIRE, ["run", "--chart", "fuel", "--seed", 2]),
        (DICE, ["sim", "--sweep", "luck=10%,30%", "--set", "delay=1 tick", "--runs", 5, "--seed", 3]),
        (RISKY, SOLVE),
    ],
    ids=["run", "sim", "solve"],
)
def test_the_command_at_the_foot_makes_the_same_page(write, report, cli, rules, call):
    write({"a.hoyle": rules})
    _, *again = shlex.split(report(*call).inner_text("main > .command"))
    first = Path("report.html").rename("first.html")
    cli(*again)
    assert Path("report.html").read_bytes() == first.read_bytes()


def test_a_page_of_blocks_has_a_table_that_sorts_and_a_chart_with_a_ghost(visit, tmp_path):
    now, before = (
        charts.over_time(Series(1, "a", "n", False, (), ((0, 0), (4 * ONE, top * ONE)), tick=ONE), 4 * ONE)
        for top in (8, 40)
    )
    table = blocks.table([["who", "took"], ["a", "50s"], ["b", "1h 1s"], ["c", "2min"]], "times")
    path = tmp_path / "page.html"
    path.write_text(make_page("t", [table, blocks.card(now | {"ghost": before})]), "utf-8")
    page = visit(path)
    page.get_by_role("button", name="took").click()
    expect(page.locator("td:first-child")).to_have_text(["b", "c", "a"])
    figure = chart(page, "a.n over time")
    expect(point(figure, 0.5)).to_have_text("4 at 2s · was 20")
    assert ("40" in marks(figure, "y"), figure.locator(".ghost .line").count()) == (True, 1)
