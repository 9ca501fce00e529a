"""The scenarios in the folder beside this file, which state what the language means."""

import gc
from pathlib import Path

import pytest

import hoyle
from hoyle import limits
from hoyle.testing.scenarios import run_scenario


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).parent.glob("rules/*.hoyle")), ids=lambda file: file.stem
)
def test_scenarios_pass(file, passes):
    passes(file.read_text("utf-8"))


def test_a_passive_that_holds_only_within_one_block_counts_as_reached(load):
    loaded = load("""
        type t {
          prop on = false
          prop n = 0
          passive brief when on { modify n += 1 }
          action blink() { self.on = true; n += n; self.on = false }
        }
        scenario "s" { let x = spawn t; x.blink(); expect x.n == 1 }
    """)
    outcome = run_scenario(loaded.model(coverage=True), loaded.scenarios[0])
    assert outcome.passed
    assert set(loaded.program.types["t"].passives) <= outcome.world.reached


@pytest.mark.parametrize(
    ("line", "starts", "points"),
    [("modify s.stored -= 1", 0, 2), ("modify s.charges -= 1", 0, 2), ("s.stored += 1 per second", 3, 0)],
)
def test_a_skill_follows_lines_that_aim_at_its_charges(passes, line, starts, points):
    passes(f"""
        instant skill jab {{ cost = 2; gain 1 per second; trigger when ready }}
        type meddler {{ for s in instances(jab) {{ {line} }} }}
        scenario "s" {{
          let s = spawn jab
          let m = spawn meddler
          wait 3s
          expect [s.activations, s.points] == [{starts}, {points}]
          destroy m
          wait 2s
          expect s.activations == {starts} + 1
        }}
    """)


def test_a_gain_rate_that_moves_does_not_make_ticks_busy(outcomes, monkeypatch):
    monkeypatch.setattr(limits, "BUSY_TICKS", 10)
    (outcome,) = outcomes("""
        event hit()
        instant skill jab { cost = 5; gain 1 on hit; boost gain_rate by now / 1d }
        scenario "s" { let s = spawn jab; wait 1d; emit hit(); expect s.points == 2 }
    """)
    assert outcome.passed


def test_a_status_that_has_ended_leaves_nothing_for_the_garbage_collector():
    world = hoyle.load_texts(
        {
            "a.hoyle": """
                event hit(target: unit)
                type unit { prop n = 0; on tick { apply hex to self for 1s } }
                status hex { parent.n += 1 per tick; modify parent.n += 1; on hit(target: parent) { stop } }
            """
        }
    ).world()
    unit = world.spawn("unit")
    world.advance("5s")
    gc.collect()
    world.advance("100s")
    assert gc.collect() == 0
    assert unit["n"] == 105


def test_an_override_replaces_a_bot_and_may_keep_the_options():
    texts = {
        "a.hoyle": "decision door(n: number) from 1..n = 2\ndecision side() from [1, 2] = 1\n"
        "action walk() -> [number] { return [door(5), side()] }",
        "b.hoyle": "override decision door(m: number) = last(options) - super(m)\n"
        "override decision side() from [7] ",
    }
    assert hoyle.load_texts(texts).world().call("walk") == [3, 7]
