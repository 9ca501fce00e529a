"""Times battles of 8 operators against 40 enemies, as a multiple of game time on one core.

    python benchmarks/battle.py [--runs N] [--profile]

The baseline, measured in the same run, is plain Python that only walks 40 points in floats for as many ticks.
"""

import argparse
import cProfile
import math
import pstats
import time

from hoyle.numbers import SECOND
from hoyle.program import load_texts
from hoyle.runtime.state.world import World

RULES = """
use battle

action fight(plan: stage_plan, toughness: number) {
  let field = spawn battlefield(plan: plan, difficulty: scaling(health: toughness))
  let me = spawn player into field
  me.place(oak, tile(9, 3))
  me.place(orca, tile(9, 5))
  me.place(mistral, tile(12, 4))
  me.place(kestrel, tile(11, 4))
  me.place(osprey, tile(10, 4))
  me.place(cinnabar, tile(10, 5))
  me.place(viol, tile(11, 5))
  me.place(yarrow, tile(10, 2))
  field.start()
  wait until field.finished within 5min
  expect field.result.total == 40
}

scenario "the causeway, wave by wave" { fight(causeway, 1) }

## The worst case: all come within a second, none dies, and they are too slow to get out of the way.
scenario "all 40 alive throughout" {
  let waves = [
    wave(w.kind, route: w.route, count: w.count, interval: 100ms, scaling: scaling(attack: 10%, speed: 25%))
    for w in causeway.waves
  ]
  fight(stage_plan(causeway.map, causeway.routes, waves, time_limit: 35s, first_row: 9), 1000)
}
"""


def play(model, scenario) -> World:
    """As a game would: with no invariants checked and no journal kept."""
    world = World(model, invariants=False)
    model.block(scenario.body, settles=True)(world, None)
    assert not world.errors, world.errors
    return world


def walk_in_floats(ticks: int) -> None:
    points = [(float(n), 0.0) for n in range(40)]
    for _ in range(ticks):
        for n, (row, col) in enumerate(points):
            step = 0.01 / math.hypot(1000 - row, 1000 - col)
            points[n] = row + (1000 - row) * step, col + (1000 - col) * step


def best_time(runs: int, work, *arguments) -> float:
    times = []
    for _ in range(runs):
        began = time.process_time()
        work(*arguments)
        times.append(time.process_time() - began)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=5, help="the best of so many counts")
    parser.add_argument("--profile", action="store_true", help="also print where the time goes")
    options = parser.parse_args()

    loaded = load_texts({"benchmark.hoyle": RULES})
    assert loaded.ok, loaded.diagnostics
    model = loaded.model()
    for scenario in loaded.scenarios:
        world = play(model, scenario)
        spent = best_time(options.runs, play, model, scenario)
        baseline = best_time(options.runs, walk_in_floats, world.tick)
        print(
            f"{scenario.name}: {world.now / SECOND / spent:.0f} times game time, "
            f"{1000 * spent / world.tick:.2f} ms a tick, {spent / baseline:.0f} times the baseline"
        )
        if options.profile:
            with cProfile.Profile() as profile:
                play(model, scenario)
            pstats.Stats(profile).strip_dirs().sort_stats("tottime").print_stats(25)


if __name__ == "__main__":
    main()
