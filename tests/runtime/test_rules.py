"""The scenarios in the folder beside this file, which state what the language means."""

from pathlib import Path

import pytest

from hoyle.lab.scenarios import run_scenario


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
    outcome = run_scenario(loaded.engine(coverage=True), loaded.scenarios[0])
    assert outcome.passed
    assert set(loaded.program.types["t"].passives) <= outcome.world.reached
