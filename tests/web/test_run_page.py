"""The report of one run: its charts, its replay and its timeline."""

import re
from itertools import pairwise

from playwright.sync_api import expect

from tests.web.helpers import FIRE, MARKUP, chart, drag, marks, point

BOX = 'type box {{ prop n = 0; {} }}\nscenario "s" {{ let b = spawn box; {} }}'


def test_any_moment_can_be_read_and_the_axis_follows_a_zoom(visit, example):
    figure = chart(visit(example("injuries")), "bobs_wound.infection over time")
    assert "100" in marks(figure, "y")
    drag(figure, 24 / 153.75, 48 / 153.75)
    assert (marks(figure, "x")[0], marks(figure, "x")[-1]) == ("1d", "2d")
    assert all(22 <= int(mark) <= 50 for mark in marks(figure, "y"))
    expect(point(figure, 0.5)).to_have_text("36 at 1d 12h · clean")
    figure.get_by_role("button", name="Show all").click()
    assert "100" in marks(figure, "y")


def test_a_corner_has_its_exact_value_and_the_timelines_time(write, report):
    steps = "wait 86h; b.n = 1 / 27; wait 1d; b.n = 123456789012.123456789; wait 58h; b.n = 25e100"
    write({"a.hoyle": BOX.format("", steps)})
    figure = chart(report("run"), "b.n over time")
    expect(point(figure, 86 / 168)).to_have_text("0 → 0.03703703704 at 3d 14h")
    expect(point(figure, 1)).to_have_text("123456789012.123456789 → 25e100 at 7d")


def test_a_value_holds_between_ticks_and_is_drawn_so(write, report):
    write({"a.hoyle": "clock 1h\n" + BOX.format("n += 1 per hour", "wait 270min")})
    figure = chart(report("run"), "b.n over time")
    expect(point(figure, 2.2 / 4.5)).to_have_text("2 at 2h")
    corners = re.findall(r"([\d.]+),([\d.]+)", figure.locator(".line").get_attribute("d"))
    assert len({y for _, y in corners}) == 5
    assert all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(corners))


def test_a_busy_time_is_a_band_with_no_made_up_value(write, report, monkeypatch):
    monkeypatch.setattr("hoyle.limits.CHART_CORNERS", 0)
    write({"a.hoyle": BOX.format("", "for t in 1..3000 { b.n = t mod 7; wait 1s }")})
    figure = chart(report("run"), "b.n over time")
    expect(point(figure, 0.3)).to_have_text(re.compile(r"^(between 0 and 6|\d( → \d)?) at 1[45]min"))
    figure.page.goto(figure.page.url + "#times=904_906")
    expect(point(figure, 0.5)).to_have_text("between 0 and 6 at 15min 5s")
    assert figure.locator(".line").get_attribute("d") == "" != figure.locator("path.span").get_attribute("d")


def test_the_keyboard_reads_and_zooms_a_chart(visit, example):
    plot = visit(example("injuries")).get_by_role("slider", name="bobs_wound.infection over time")
    for key, said in [
        ("Home", "0 at 0s · clean"),
        ("PageUp", "10 at 10h · clean"),
        ("+", "10 at 10h · clean"),
    ]:
        plot.press(key)
        expect(plot).to_have_attribute("aria-valuetext", said)
    plot.press("ArrowRight")
    expect(plot).to_have_attribute("aria-valuetext", "10.5 at 10h 30min · clean")


def test_every_stage_is_named_however_long_or_narrow(write, report):
    long = "a_stage_whose_name_is_far_too_long_to_stand_beside_any_chart"
    stages = f"stage low; stage thin from 50; stage thinner from 50.1; stage {long} from 50.2"
    rules = BOX.format("n += 10 per second", "wait 10s").replace("n = 0", f"n = 0 {{ {stages} }}")
    write({"a.hoyle": rules})
    figure = chart(report("run", viewport={"width": 600, "height": 600}), "b.n over time")
    key = ["low", "thin ≥ 50", "thinner ≥ 50.1", f"{long} ≥ 50.2"]
    assert figure.locator(".key li").all_inner_texts() == key
    assert figure.locator(".band text").all_text_contents() == ["low"]
    expect(point(figure, 0.8)).to_have_text(f"80 at 8s · {long}")


def test_the_replay_has_each_second_a_key_its_events_and_a_table(visit, example):
    page = visit(example("battle"))
    slider = page.get_by_label("Time of the replay")
    slider.fill("44")
    expect(page.locator(".clock")).to_have_text("45s")
    assert page.inner_text(".frame").startswith("killed 25 of 40")
    assert {"c mistral", "^ flyers", "G goal"} < set(page.locator(".field li").all_inner_texts())
    slider.fill("49")
    expect(page.get_by_label("Since the frame before").get_by_text("death(unit: mistral")).to_be_visible()

    table = page.get_by_label("Beside the replay")
    table.get_by_role("button", name="damage").click()
    assert table.locator("tbody tr").first.inner_text().split()[:2] == ["f", "cinnabar"]

    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.get_by_label("Speed").select_option("0.5")
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(1_900)
    assert page.inner_text(".clock") == "50s"
    page.clock.run_for(500)
    expect(page.locator(".clock")).to_have_text("51s")

    page.get_by_role("button", name="Pause").click()
    point(chart(page, "me.deploy_points over time"), 20.5 / 81.8)
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".clock")).to_have_text("20s")


def test_the_search_finds_cells_and_times_and_says_when_there_is_none(visit, example):
    page = visit(example("battle"))
    search, rows = page.get_by_label("Search the timeline"), page.locator(".timeline > li")
    search.fill("per_second cinnabar")
    expect(rows).to_have_count(1)
    search.fill("49.5s")
    expect(rows.first).to_contain_text("49.5s")
    assert set(page.locator(".timeline .time").all_text_contents()) == {"49.5s"}
    search.fill("dragon")
    expect(page.get_by_role("status")).to_have_text("No line has “dragon”")


def test_back_returns_to_the_same_state(write, report):
    write({"a.hoyle": FIRE})
    page = report("run")
    drag(chart(page, "hearth.fuel over time"), 1 / 3, 2 / 3)
    page.get_by_label("Search the timeline").fill("show")
    page.get_by_label("Go to the frame at 3h").click()
    page.goto("about:blank")
    page.go_back()
    expect(page.locator(".clock")).to_have_text("3h")
    assert page.get_by_label("Time of the replay").input_value() == "1"
    assert page.text_content(".frame") == ". a .\n# # #\n"
    assert page.get_by_label("Search the timeline").input_value() == "show"
    assert (page.locator(".timeline > li").count(), page.inner_text(".reading")) == (4, "3h to 6h")


def test_an_authors_text_stays_text(write, report):
    write({"a.hoyle": FIRE})
    page = report("run")
    assert page.title() == page.inner_text("h1") == MARKUP
    assert "expected `hearth.fuel > 0`" in page.inner_text(".failure")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".frame")).to_contain_text(MARKUP)
    rows = page.locator(".timeline > li")
    assert rows.count() == 200
    page.get_by_role("button", name="Show more").click()
    expect(rows.last).to_contain_text(MARKUP)


def test_a_run_with_no_result_says_why(write, report):
    write({"a.hoyle": f'const a = "{MARKUP}" + missing'})
    page = report("run")
    assert page.inner_text("h1") == "This run gave no result"
    assert MARKUP in page.locator(".failure").first.inner_text()


def test_a_run_with_no_time_is_read_by_step_or_by_an_event(write, report):
    write({"a.hoyle": "event turn()\n" + BOX.format("on turn { n += 5 }", "repeat 12 { emit turn() }")})
    expect(point(chart(report("run"), "b.n by step"), 1)).to_have_text("60 at step 13")
    page = report("run", "--by", "turn")
    expect(point(chart(page, "b.n by turn"), 0.5)).to_have_text("30 at turn 6")
    page.get_by_label("Search the timeline").fill("turn 1")
    expect(page.get_by_role("list", name="Timeline").get_by_role("listitem")).to_have_count(1)
