"""Generated programs give one result, however they are run, and a broken engine is caught."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.oracle.breakages import BREAKAGES
from tests.oracle.comparison import Rules, compare
from tests.oracle.features import every_feature, features_of
from tests.oracle.generator import generate
from tests.oracle.pinned import PINNED, rules_of_pack
from tests.oracle.shrinking import shrink, smallest

LONG_RUN = Path(__file__).parents[2] / "benchmarks" / "differential.py"
SEEDS, CAUGHT_ON = json.loads(PINNED.read_text()).values()
PIN_AGAIN = "after a change to the generator, run `benchmarks/differential.py --pin`"


@cache
def played(seed):
    rules = Rules.of(generate(seed), seed)
    return rules.loaded, compare(rules)


def test_every_way_agrees_with_the_naive_evaluator_on_every_feature():
    unused = every_feature()
    for seed in SEEDS:
        loaded, result = played(seed)
        assert result.difference is None, f"see `benchmarks/differential.py 1 --first {seed} --shrink`"
        unused -= features_of(loaded, result.ran)
    assert sorted(unused) == [], PIN_AGAIN


def test_features_come_from_both_trees_the_library_and_the_schema():
    assert {
        "checked ExpectRefused",
        "checked Builtin.name grid.pieces_on",
        "checked Status.policy keep",
        "checked Skill.kind next",
        "written Named.override True",
        "YAML key linked_add",
    } < every_feature()


def test_what_never_runs_is_not_used():
    rules = Rules.of({"a.hoyle": 'scenario "s" { let n = abs(now); if n > 1s { show sqrt(4) } }'}, 0)
    used = features_of(rules.loaded, compare(rules).ran)
    assert "checked Builtin.name abs" in used
    assert "checked Builtin.name sqrt" not in used


@pytest.mark.parametrize("name", BREAKAGES)
def test_a_broken_engine_is_caught(name):
    loaded, sound = played(CAUGHT_ON[name])
    assert sound.difference is None
    with BREAKAGES[name]():
        assert compare(Rules(loaded, CAUGHT_ON[name])).difference is not None, PIN_AGAIN


def test_a_scenario_with_locals_is_compared_whole():
    rules = rules_of_pack("injuries")
    result = compare(rules, rules.loaded.scenarios[0])
    assert result.difference is None
    assert result.reached["rate"] > 0
    assert not any(name.startswith("history") for name in result.reached)


def test_yaml_is_cut_down_by_its_indentation():
    text = (
        "t:\n  passives:\n  - add: 1\n    per: day\n  - modify: 2\n  slots:\n    bag: {}\nu:\n  tags: [x]\n"
    )
    least = shrink({"a.yaml": text}, lambda files: "modify" in files["a.yaml"])
    assert least == {"a.yaml": "t:\n  passives:\n  - modify: 2\n"}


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
    first = next(seed for seed in SEEDS if "base.yaml" in generate(seed))
    runs = [
        subprocess.Popen(
            [sys.executable, LONG_RUN, "3", "--first", str(first)],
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
