"""A search finds what a player could break, and writes it as a short scenario that fails in that way."""

import multiprocessing
from pathlib import Path

import pytest

from hoyle.explore.search import Search
from hoyle.program import load_texts
from hoyle.sim.workers import Pool, WorkersLost, local_pool
from hoyle.testing.scenarios import run_scenario

SHOP = """\
type trader {
  prop gold = 20
  slot bag
  interaction buy { require gold >= 10 else too_poor; gold -= 10; spawn vase into self }
  interaction rest takes 1s {}
  interaction bribe { require gold > 1000 else too_poor; gold -= 1000 }
  invariant gold <= 20
}
type vase {
  prop polished = false
  interaction polish { polished = true }
  interaction sell { parent.gold += 11 if polished else 8; destroy self }
}
scenario "a trader" { let ann = spawn trader; expect ann.gold == 20 }
"""


def explored(text, runs=100, seed=0, pool=None):
    loaded = load_texts({"rules.hoyle": text})
    assert loaded.ok, loaded.diagnostics
    search = Search([(loaded, scenario) for scenario in loaded.scenarios], seed)
    search.run(runs, pool or Pool(), None)
    for finding in search.findings:
        assert finding.error.place in failures(text, finding.scenario), finding.scenario
    return search


def failures(text, scenario):
    loaded = load_texts({"rules.hoyle": text, "z.hoyle": scenario})
    assert loaded.ok, (scenario, loaded.diagnostics)
    return [error.place for error in run_scenario(loaded.model(), loaded.scenarios[-1]).errors]


def test_an_exploit_is_found_and_made_short():
    search = explored(SHOP)
    [finding] = search.findings
    assert finding.scenario == (
        'scenario "broken invariant at rules.hoyle:7" {\n'
        "  let ann = spawn trader\n"
        "  do ann.buy\n"
        "  let vase_1 = first(instances(vase))\n"
        "  do vase_1.polish\n"
        "  do vase_1.sell\n"
        "}\n"
    )
    assert [part.name for part in search.coverage.missed] == ["interaction bribe"]


def test_a_sound_game_has_no_findings():
    assert explored(SHOP.replace("11 if", "10 if")).findings == []


def test_the_workers_change_nothing():
    with local_pool(2) as pool:
        shared = explored(SHOP, seed=3, pool=pool)
    alone = explored(SHOP, seed=3)
    assert (shared.findings, shared.tried, shared.leads) == (alone.findings, alone.tried, alone.leads)


def test_a_worker_that_dies_is_reported():
    others = set(multiprocessing.active_children())

    def kill_one(done, total):
        for process in list(set(multiprocessing.active_children()) - others)[:1]:
            process.kill()

    loaded = load_texts({"rules.hoyle": SHOP})
    with pytest.raises(WorkersLost), local_pool(2) as pool:
        Search([(loaded, loaded.scenarios[0])], 0).run(100_000, pool, kill_one)


@pytest.mark.parametrize(
    ("rules", "steps"),
    [
        ("type t { prop n = 3; every 1h { n -= 1; signal s; n += 0 / n } }", ["wait 3h"]),
        ("clock 30 per second\ntype t { prop n = 0; n += 1 per tick; invariant n < 7 }", ["wait 7 ticks"]),
        (
            "type t { dormant slot box; slot hand; on spawn { spawn key into box }\n"
            "  invariant not hand has key }\ntype key {}",
            ["let key_1 = first(it.box)", "put key_1 into it.hand"],
        ),
        (
            "type t { slot kit accepts skill; prop n = 0; on spawn { spawn dash into self }\n"
            "  invariant n < 1 }\ntoggle skill dash { on end { parent.n += 1 } }",
            ["let dash_1 = first(instances(dash))", "activate dash_1", "deactivate dash_1"],
        ),
        (
            "type t { prop n = 0; on spawn { spawn axe }; invariant n == 0\n"
            "  interaction fell with axe { if agent is axe { n = 1 } } }\ntype axe {}",
            ["let axe_1 = first(instances(axe))", "do it.fell with axe_1 by axe_1"],
        ),
        (
            "decision size(who: t) from [1, 2, 3] = 1\n"
            "type t { prop n = 0; interaction grow { n = size(self) }; invariant n < 3 }",
            ["answer size with 3", "do it.grow"],
        ),
        (
            "action pay() { require false else broke }\n"
            "type t { prop n = 0; interaction steal { n += 1; pay() }; invariant n < 1 }",
            ["try do it.steal"],
        ),
        ("type t { interaction spin { repeat 1e12 { signal s } } }", ["do it.spin"]),
    ],
)
def test_each_sort_of_step(rules, steps):
    [finding] = explored(f'{rules}\nscenario "s" {{\n  let it = spawn t\n}}', runs=50).findings
    assert [line.strip() for line in finding.scenario.splitlines()[2:-1]] == steps


def test_answers_inside_the_scenario_are_varied():
    [finding] = explored("""
        type hero { slot hand; prop cursed = false; invariant not cursed }
        type ring {}
        type skull {}
        decision keep(who: hero) from who.hand = first(options)
        scenario "s" {
          let ann = spawn hero
          spawn ring into ann
          spawn skull into ann
          ann.cursed = keep(ann) is skull
        }
    """).findings
    assert (
        "let skull_1 = first(instances(skull))\n  answer keep with skull_1\n  ann.cursed" in finding.scenario
    )


def test_a_scenario_that_expects_in_vain_is_no_finding():
    assert explored('scenario "s" { expect (spawn t) == none }\ntype t {}', runs=3).findings == []


def test_a_bond_that_can_be_robbed_is_found_unaided():
    [finding] = explored((Path(__file__).parent / "bonds.hoyle").read_text("utf-8"), runs=200).findings
    assert (finding.error.code, finding.steps) == ("broken-invariant", 2)
