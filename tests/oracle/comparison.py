"""Plays one history in every way that must give the same result, and finds the first difference."""

import json
import random
from collections import Counter
from dataclasses import dataclass

from hoyle.check import ir
from hoyle.check.checker import check
from hoyle.program import load_texts
from hoyle.runtime.engine import Engine
from hoyle.runtime.errors import FAULTS, LimitPassed, Unmet
from hoyle.runtime.journal import Journal
from hoyle.runtime.objects import Object
from hoyle.runtime.reading import read_base, read_max, read_min
from hoyle.runtime.saves import restore, save
from hoyle.runtime.world import World
from tests.oracle.generator import RISKY
from tests.oracle.naive import NaiveWorld
from tests.oracle.naive.state import Runaway, Thing

WAYS = ("jumping", "stepping", "with a journal", "saved and restored", "files shuffled")
BUDGET = 400_000
STOPS = 4


class IllTyped(Exception):
    """The program has errors, so there is nothing to compare."""


@dataclass
class Result:
    """`difference` is None if all agree. `saved` is the last save of the engine."""

    reached: Counter
    difference: str | None = None
    saved: str = ""


def gather(living, describe):
    """Facts by name about the objects, and about those that are gone but can still be reached from them."""
    facts, pending = {}, list(living)

    def plain(value):
        if isinstance(value, Object | Thing):
            if value not in pending:
                pending.append(value)
            return repr(value)
        return [plain(item) for item in value] if isinstance(value, tuple) else value

    for thing in pending:
        facts.update({f"{thing}: {name}": plain(value) for name, value in describe(thing)})
    return facts


def naive_state(world):
    def describe(thing):
        home = thing.parent and not thing.gone and thing.parent.type.slots.get(thing.slot)
        cell = thing.cell if home and world.cells(home, ()) is not None else None
        yield "place", (thing.parent, thing.parent and thing.slot, cell, thing.gone, thing.awake)
        for name in thing.type.props:
            yield name, tuple(world.read(thing, name, facet) for facet in ("base", "value", "min", "max"))

    timers = [(timer.source.key, repr(timer.frame.me)) for timer in world.timers]
    rest = {"now": world.now, "chance": world.chance.state, "signals": dict(world.signals), "timers": timers}
    return gather(world.things, describe) | rest


def engine_state(world):
    def describe(thing):
        slot = thing.slot and thing.slot.spec and thing.slot.spec.name
        yield "place", (thing.parent, slot, thing.seat, thing.gone, thing.active)
        for name in thing.kind.props:
            ends = read_min(thing, name, None), read_max(thing, name, None)
            yield name, (read_base(thing, name, None), thing.values[name], *ends)

    timers = [(timer.node.key, repr(timer.owner)) for timer in sorted(world.timers, key=lambda t: t.id)]
    rest = {"now": world.now, "chance": world.chance.state, "signals": dict(world.counts), "timers": timers}
    with world.quietly():
        return gather([world.objects[id] for id in sorted(world.objects)], describe) | rest


class Onlooker(Journal):
    """Reads values at awkward moments, which must change nothing."""

    def __init__(self, reached):
        self.reached, self.tick = reached, 0

    def look(self, world):
        if world.tick > self.tick + 1:
            self.reached["tick: jumped over by the engine"] += world.tick - self.tick
        self.tick = world.tick
        for thing in list(world.objects.values())[world.tick % 2 :: 2]:
            self.spawned(thing)

    def spawned(self, thing):
        for name in thing.kind.props:
            thing.world.peek(thing, name)

    def wrote(self, thing, prop, old, new):
        thing.world.peek(thing, prop)

    moved = destroyed = spawned


class Trial:
    """A program, and its history cut into parts. After each part the world is saved, or read, or left be."""

    def __init__(self, files, seed):
        self.loaded = load_texts(files)
        if not self.loaded.ok or not self.loaded.scenarios:
            raise IllTyped("\n".join(str(d) for d in self.loaded.diagnostics if d.severity == "error"))
        self.seed = seed
        self.random = random.Random(seed)
        self.engine = Engine(self.loaded.program)
        self.risky = {
            (file, number)
            for file, text in files.items()
            for number, line in enumerate(text.split("\n"), 1)
            if line == RISKY
        }
        length = len(self.loaded.scenarios[0].body.statements)
        self.stops = sorted({length, *(1 + int(self.random.random() * length) for _ in range(STOPS))})
        self.parts = {}
        self.reached = Counter()

    def pieces(self, program):
        if program not in self.parts:
            statements = program.scenarios[0].body.statements
            spans = zip([0, *self.stops], self.stops, strict=False)
            self.parts[program] = [ir.Block(statements[start:stop]) for start, stop in spans]
        return self.parts[program]

    def report(self, places, measures, going):
        lines = {(place.file, place.line) for place in places}
        return {"errors": sorted(lines - self.risky), "measures": dict(measures), "goes on": going}

    def naive(self):
        """What must be seen after each part, as far as the naive evaluator can follow."""
        world, expected = NaiveWorld(self.loaded.program, self.seed, BUDGET), []
        try:
            for piece in self.pieces(self.loaded.program):
                going = world.play(piece.statements)
                expected.append(naive_state(world) | self.report(world.errors, world.measures, going))
                self.reached.update(+world.reached)
                world.reached = Counter()
                if not going:
                    self.reached["history: ended by a failure"] += 1
                    break
        except Runaway:
            self.reached["history: cut short as a runaway"] += 1
        return expected

    def play(self, way, count):
        """Yields the number of a part, what is seen after it, and the world."""
        engine = self.engine
        if way == "files shuffled":
            modules = sorted(self.loaded.modules, key=lambda _: self.random.random())
            engine = Engine(check(modules).program)
        journal = Onlooker(self.reached) if way == "with a journal" else None
        world, errors, measures = World(engine, self.seed, way == "stepping", journal), set(), {}
        for index, piece in enumerate(self.pieces(engine.program)[:count]):
            going = True
            try:
                engine.compiler.block(piece, settles=True)(world, None)
            except (Unmet, LimitPassed, *FAULTS):
                going = False
            errors |= {place for place, _ in world.errors}
            measures |= world.measures
            last = index == count - 1 or not going
            # Reading fills caches and so can hide a stale one, which is why most ways read seldom.
            if last or way == "stepping" or (way != "files shuffled" and self.random.random() < 0.3):
                yield index, engine_state(world) | self.report(errors, measures, going), world
            if last:
                return
            if way == "saved and restored":
                world = restore(engine, save(world))


def differences(expected, seen):
    missing = "(missing)"
    return [
        f"  {key}: expected {expected.get(key, missing)}, got {seen.get(key, missing)}"
        for key in {**expected, **seen}
        if expected.get(key, missing) != seen.get(key, missing)
    ]


def save_lines(text):
    return {
        f"{key} {item['id']}" if isinstance(item, dict) and "id" in item else key: item
        for key, value in json.loads(text).items()
        for item in (value if key in ("objects", "timers") else [value])
    }


def compare(files, seed, ways=WAYS):
    trial = Trial(files, seed)
    expected, result = trial.naive(), Result(trial.reached)
    for way in ways if expected else ():
        for index, seen, world in trial.play(way, len(expected)):
            result.reached["states compared"] += 1
            result.reached["facts compared"] += len(seen)
            if found := differences(expected[index], seen):
                where = f"after statement {trial.stops[index]}"
                result.difference = "\n".join([f"{way} differs from the naive evaluator {where}", *found[:8]])
                return result
            last = world
        saved = save(last)
        result.saved = result.saved or saved
        if saved != result.saved:
            found = differences(save_lines(result.saved), save_lines(saved))
            result.difference = "\n".join([f"{way} saves other text than {ways[0]}", *found[:4]])
            return result
    return result
