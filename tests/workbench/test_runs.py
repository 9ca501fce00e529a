"""The workbench's runs are those of `hoyle run`, and a world that is looked at is as the run had it."""

from pathlib import Path

import pytest

from hoyle.numbers import SECOND, show_number
from hoyle.program import load
from hoyle.timeline.runs import record
from hoyle.workbench.balancing import simulate
from hoyle.workbench.knobs import Knobs
from hoyle.workbench.runs import play, world_at
from hoyle.workbench.tuning import Tuning

EXAMPLES = Path(__file__).parents[2] / "examples"


def carry_on():
    pass


@pytest.mark.parametrize("name", ["injuries", "sparring", "deck-builder", "bestiary", "bakery", "orchard"])
def test_a_run_is_that_of_the_command(name):
    loaded = load(EXAMPLES / name)
    model, knobs = loaded.model(), Knobs(loaded)
    for scenario in loaded.scenarios[:2]:
        run, told = play(model, scenario, 3, carry_on), record(model, scenario, 3)
        assert (run.moments, run.series, run.end) == (told.moments, told.series, told.end)
        assert (run.measures, run.problems) == (told.result.shown_measures(), told.result.errors)
        for series in (each for each in run.series[:3] if run.end and not each.spans):
            for time, value in list(dict(series.points).items())[:-1][:4]:
                world, _ = world_at(model, scenario, 3, carry_on, time, None)
                assert (world.now, world.peek(world.objects[series.subject], series.prop)) == (time, value)
        for count in range(1, len(run.moments), len(run.moments) // 5 + 1):
            world, noted = world_at(model, scenario, 3, carry_on, None, count)
            assert (world.now, noted) == (run.moments[count - 1].time, count)
    # Each value that is offered can be set to what is shown of it.
    offered = {knob["name"]: knob["value"] for knob in knobs.find("", [], None, 1_000)["found"]}
    assert offered and loaded.with_settings(offered).ok


def test_a_look_cuts_a_wait_anywhere(load):
    loaded = load("""
        clock 2s
        type pot { prop heat = 0; heat += 1 per second; interaction stir takes 4s { heat += 100 } }
        scenario "s" { let p = spawn pot; wait until now > 2s within 1h; do p.stir; wait 1s; p.heat = 0 }
    """)
    worlds = [
        world_at(loaded.model(), loaded.scenarios[0], 0, carry_on, n * SECOND, None)[0] for n in range(11)
    ]
    assert [world.now // SECOND for world in worlds] == [*range(10), 9]
    heats = [int(show_number(world.peek(world.objects[1], "heat"))) for world in worlds]
    assert heats == [0, 0, 2, 2, 4, 4, 6, 6, 108, 0, 0]


def test_a_run_goes_on_past_a_failed_expectation_but_not_past_a_refusal(opened):
    rules = """
        const fee = 1
        type purse { prop coins = 3; interaction pay { require coins >= fee else poor; coins -= fee } }
        scenario "s" {
          let p = spawn purse
          do p.pay
          expect p.coins == 2
          expect p.coins < 3
          do p.pay
          expect p.coins == 1
        }
    """
    tuning = Tuning(opened({"a.hoyle": rules}))
    run = tuning.tune(carry_on, "s", "0", {"fee": "2"})
    assert [(c["held"], c["seen"], c["was"]["seen"]) for c in run["checks"]] == [
        (False, "1", "2"),
        (True, "1", "2"),
        (None, "", "1"),
    ]
    assert "refused with `poor`" in run["problems"][0]["message"]
    (chart,) = run["charts"]  # No time passes, so it goes by steps.
    assert [(each["by"], each["points"][-1]) for each in (chart, chart["ghost"])] == [
        ("step", ["2", "1"]),
        ("step", ["3", "1"]),
    ]
    assert tuning.tune(carry_on, "s", "0", {"fee": "0"})["charts"][0]["points"] == [["0", None]]
    coins = [
        tuning.look(carry_on, "s", "0", {}, step)["sheet"]["props"][0]["figure"] for step in ("1", "3", "")
    ]
    assert coins == ["3", "1", "1"]


def test_a_ghost_is_of_the_same_object_whatever_its_number(opened):
    rules = """
        const rocks = 1
        type rock {}
        type pot { prop heat = 0; heat += rocks per second }
        scenario "s" { repeat rocks { spawn rock }; spawn pot; wait 2s }
    """
    (chart,) = Tuning(opened({"a.hoyle": rules})).tune(carry_on, "s", "0", {"rocks": "3"})["charts"]
    assert [(each["title"], each["points"][-1][1]) for each in (chart, chart["ghost"])] == [
        ("pot #4.heat", "6"),
        ("pot #2.heat", "2"),
    ]


def test_a_simulation_of_one_of_two_namesakes_names_it_by_its_place(opened):
    project = opened({"a.hoyle": 'scenario "twin" { measure n = 1 }\nscenario "twin" { measure n = 2 }'})
    found = simulate(project, carry_on, lambda _: None, "twin (2)", "0", {}, 1, {})
    assert found["command"] == "hoyle sim . -k a.hoyle:2 --runs 1 --seed 0"
