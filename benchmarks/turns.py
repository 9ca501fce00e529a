"""Prints what a question costs in a world of 1,000 objects, and how fast the deck-builder example plays.

python benchmarks/turns.py [ROUNDS]
"""

import sys
from contextlib import suppress
from pathlib import Path

from speed import race, timed

import hoyle

OBJECTS, WRITES, VOYAGES = 1000, 20_000, 100
EXAMPLE = Path(__file__).parents[1] / "examples" / "deck-builder"
TOWN = """
type citizen { prop coins = 0; prop hunger = 0 in 0..100; hunger += 1 per hour }
decision alms(who: citizen) from 1..3 = 1
action beg(who: citizen) { who.coins += alms(who) }
"""


def town(rules, asks):
    world = rules.world()
    first, *_ = [world.spawn("citizen", coins=n) for n in range(OBJECTS)]
    if asks:
        world.take_over("alms")
    return world, first


def main(rounds=5):
    rules = hoyle.load_texts({"town.hoyle": TOWN})
    (world, ann), (plain, bob) = town(rules, True), town(rules, False)

    def question():
        with suppress(hoyle.Question):
            world.call("beg", ann)
        world.answer(2)

    def writes(thing):
        return lambda: [thing.add("coins", 1) for _ in range(WRITES)]

    ratio, times = race(question, lambda: rules.restore(plain.save()), rounds, same=False)
    print(f"a question and its answer: {ratio:.2f}× a save and a restore ({times})")
    ratio, times = race(writes(ann), writes(bob), rounds)
    print(f"{WRITES:,} writes with a decision taken over: {ratio:.2f}× those with none ({times})")

    game = hoyle.load(EXAMPLE)

    def voyages():
        for seed in range(VOYAGES):
            world = game.world(seed)
            hero = world.call("set_sail")
            while hero["fate"] == "sailing":
                world.call("go_on", hero)

    best = min(timed(voyages)[0] for _ in range(rounds))
    print(f"the deck-builder's bot plays {VOYAGES / best:.0f} voyages a second")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
