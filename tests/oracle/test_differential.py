"""Generated programs give one result, however they are run, and a broken engine is caught."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.oracle.breakages import BREAKAGES
from tests.oracle.comparison import compare
from tests.oracle.generator import generate
from tests.oracle.shrinking import smallest

LONG_RUN = Path(__file__).parents[2] / "benchmarks" / "differential.py"

# From `benchmarks/differential.py --break`, which must be run again after a change to the generator.
CAUGHT_ON = {
    "a_slot_tells_nobody_who_left": 33,
    "a_modifier_stays_on_its_first_target": 15,
    "a_gate_is_predicted_a_tick_late": 1,
    "a_range_end_is_predicted_a_tick_late": 8,
    "now_stands_still_between_ticks": 14,
    "the_newest_object_hears_first": 0,
    "timers_run_on_while_dormant": 40,
    "keeps_ratio_forgets_its_exact_ratio": 30,
    "a_save_loses_its_timers": 3,
    "a_save_forgets_what_has_run": 1,
}


# A smaller seed is no smaller a program, so the shrinking is left to the long run's `--shrink`.
@pytest.mark.filterwarnings("ignore:The recursion limit will not be reset")  # Loading rules raises it.
@settings(
    max_examples=20,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(st.integers(0, 9_999))
def test_every_way_agrees_with_the_naive_evaluator(seed):
    difference = compare(generate(seed), seed).difference
    assert difference is None, f"{difference}\nsee `benchmarks/differential.py 1 --first {seed} --shrink`"


@pytest.mark.parametrize("name", BREAKAGES)
def test_a_broken_engine_is_caught(name):
    seed = CAUGHT_ON[name]
    assert compare(generate(seed), seed).difference is None
    with BREAKAGES[name]():
        assert compare(generate(seed), seed).difference is not None


def test_a_difference_is_cut_down_to_the_lines_that_it_needs():
    rules = """\
type lamp {
  prop oil = 9
  prop soot = 0
  oil -= 1 per tick
  soot += 1 per tick
  when oil < 5 {
    signal dim
  }
}
scenario "a night" {
  spawn lamp
  wait 5s
}
"""
    with BREAKAGES["a_gate_is_predicted_a_tick_late"]():
        found = smallest({"lamp.hoyle": rules}, 0)
    assert "signals: expected {'dim': 1}, got {}" in found
    assert "oil -= 1 per tick" in found
    assert "soot" not in found


def test_results_and_saves_do_not_depend_on_the_seed_of_hashes():
    runs = [
        subprocess.Popen(
            [sys.executable, LONG_RUN, "3"],
            env=os.environ | {"PYTHONHASHSEED": seed},
            stdout=subprocess.PIPE,
            text=True,
        )
        for seed in ("0", "1", "4242")
    ]
    reports = {run.communicate()[0] for run in runs}
    assert [run.returncode for run in runs] == [0, 0, 0]
    assert len(reports) == 1
    assert "digest of their saves" in reports.pop()
