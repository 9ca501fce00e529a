"""Work for any release of Hoyle, through its Python API. For each play named on a line of its input, this
prints the processor time and the result, as JSON.

    echo fight | python -m cProfile -s tottime benchmarks/plays.py
"""

import gc
import json
import sys
import time
from functools import cache
from pathlib import Path

import hoyle

WORLDS = Path(__file__).parent / "worlds"


@cache
def rules(name):
    return hoyle.load(WORLDS / f"{name}.hoyle")


def battle(action):
    """Gives the seconds of game time."""
    world = rules("causeway").world()
    world.call(action)
    [field] = world.objects("battlefield")
    while not field["finished"] and world.now < 300:
        world.advance("1s")
    assert not world.errors, world.errors
    assert field["result"]["total"] == 40
    return world.now


def fights():
    """Gives the number of actions in each of five."""
    lengths = []
    for seed in range(5):
        world = rules("fight").world(seed)
        world.call("muster")
        while world.call("play"):
            world.advance("1s")
        assert not world.errors, world.errors
        lengths.append(world.now + 1)
    return lengths


@cache
def under_auras():
    world = rules("auras").world()
    creatures = [world.spawn("creature", x=n) for n in range(200)]
    for n in range(5):
        world.spawn("totem", x=n * 50)
    return world, creatures


def why():
    """Of three creatures."""
    world, creatures = under_auras()
    return [world.why(creature, "attack").headline for creature in creatures[90:93]]


@cache
def herd(count):
    world = rules("frame").world()
    return world, [world.spawn("unit", x=n * 4.5, hp=20 + n % 60) for n in range(count)]


def frames():
    """Sixty, each of 400 writes and 800 reads."""
    world, units = herd(200)
    for _ in range(60):
        now = world.now
        for n, unit in enumerate(units):
            unit["x"], unit["y"] = n * 4.5 + now * 7.1, 300 - now * 1.3
        world.advance("1 tick")
        seen = [(unit["hp"], unit["mana"], unit["speed"], unit["alert"]) for unit in units]
    return [round(sum(column), 3) for column in zip(*seen, strict=True)]


PLAYS = {
    "waves": lambda: battle("waves"),
    "crowd": lambda: battle("crowd"),
    "fight": fights,
    "why": why,
    "frames": frames,
}

if __name__ == "__main__":
    for line in sys.stdin:
        gc.collect()
        start = time.process_time()
        result = PLAYS[line.strip()]()
        print(json.dumps([time.process_time() - start, result]), flush=True)
