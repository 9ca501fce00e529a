"""Plays one history in every way that must give the same result, and finds the first difference."""

import json
import random
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from hoyle import ir
from hoyle.program import ParseCache, build, load_texts
from hoyle.runtime.errors import FAULTS, LimitPassed
from hoyle.runtime.objects.queries import items
from hoyle.runtime.props.reading import read_base, read_max, read_min
from hoyle.runtime.saves import restore, save
from hoyle.runtime.state.journal import Journal
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.refusals import Unmet
from hoyle.runtime.state.world import World
from tests.oracle.generator import RISKY
from tests.oracle.naive import NaiveWorld
from tests.oracle.naive.state import Runaway, Thing

WAYS = ("jumping", "stepping", "with a journal", "saved and restored", "files shuffled")
BUDGET = 400_000
STOPS = 4
PARSED = ParseCache()  # Many programs have files in common.


class IllTyped(Exception):
    """The program has errors, so there is nothing to compare."""


@dataclass
class Result:
    """`difference` is None if all agree. `saved` is the last save of the engine.

    `reached` counts what the history came upon, and `ran` has the nodes that the naive evaluator ran.
    """

    reached: Counter = field(default_factory=Counter)
    ran: set = field(default_factory=set)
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


def states(chance):
    return chance.state, {name: stream.state for name, stream in chance.streams.items()}


def naive_state(world):
    def describe(thing):
        home = thing.parent and not thing.gone and thing.parent.type.slots.get(thing.slot)
        cell = thing.cell if home and world.cells(home) is not None else None
        yield "place", (thing.parent, thing.parent and thing.slot, cell, thing.gone, thing.awake)
        yield from ((f"slot {name}", world.items(thing, name)) for name in thing.type.slots)
        for name in thing.type.props:
            yield name, tuple(world.read(thing, name, facet) for facet in ("base", "value", "min", "max"))

    timers = [(timer.source.key, repr(timer.frame.me)) for timer in world.timers]
    timers += [(task.interaction.name, repr(task.party), task.due) for task in world.tasks]
    rest = {
        "now": world.now,
        "chance": states(world.chance),
        "signals": dict(world.signals),
        "timers": timers,
    }
    return gather(world.things, describe) | rest


def engine_state(world):
    def describe(thing):
        slot = thing.slot and thing.slot.spec and thing.slot.spec.name
        yield "place", (thing.parent, slot, thing.seat, thing.gone, thing.active)
        yield from ((f"slot {name}", items(thing, name, None)) for name in thing.kind.slots)
        for name in thing.kind.props:
            ends = read_min(thing, name, None), read_max(thing, name, None)
            yield name, (read_base(thing, name, None), thing.values[name], *ends)

    timers = [(timer.spec.node.key, repr(timer.owner)) for timer in sorted(world.timers, key=lambda t: t.id)]
    timers += [(task.name, repr([*task.party]), task.due) for task in world.tasks.values()]
    rest = {"now": world.now, "chance": states(world.chance), "signals": dict(world.counts), "timers": timers}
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


class Rules:
    """A program with scenarios, as it was loaded and as it is built from its files in another order."""

    def __init__(self, loaded, seed):
        if not loaded.ok or not loaded.scenarios:
            raise IllTyped("\n".join(str(d) for d in loaded.diagnostics if d.severity == "error"))
        self.loaded, self.seed, self.model = loaded, seed, loaded.model()
        self.risky = {
            (file, number)
            for file, text in loaded.texts.items()
            for number, line in enumerate(text.split("\n"), 1)
            if line.endswith(RISKY)
        }

    @classmethod
    def of(cls, files, seed):
        return cls(load_texts(files, cache=PARSED), seed)

    @cached_property
    def shuffled(self):
        snapshot, draw = self.loaded.snapshot, random.Random(self.seed).random
        sources = tuple(sorted(snapshot.sources, key=lambda _: draw()))
        return build(snapshot._replace(sources=sources), cache=self.loaded.cache).model()


class Trial:
    """A scenario, cut into parts. After each part the world is saved, or read, or left be."""

    def __init__(self, rules, scenario):
        self.rules, self.scenario, self.result = rules, scenario, Result()
        self.random = random.Random(rules.seed)
        statements = scenario.body.statements
        # A save holds no locals, so there is no cut after the first.
        free = next((at for at, line in enumerate(statements) if isinstance(line, ir.Let)), len(statements))
        cuts = (1 + int(self.random.random() * free) for _ in range(STOPS if free else 0))
        self.stops = sorted({len(statements), *cuts})
        self.parts = {}

    def pieces(self, program):
        if program not in self.parts:
            [statements] = [s.body.statements for s in program.scenarios if s.place == self.scenario.place]
            spans = zip([0, *self.stops], self.stops, strict=False)
            self.parts[program] = [ir.Block(statements[start:stop]) for start, stop in spans]
        return self.parts[program]

    def report(self, places, measures, going):
        lines = {(place.file, place.line) for place in places}
        return {"errors": sorted(lines - self.rules.risky), "measures": dict(measures), "goes on": going}

    def naive(self):
        """What must be seen after each part, as far as the naive evaluator can follow."""
        program, reached, expected = self.rules.loaded.program, self.result.reached, []
        world = NaiveWorld(program, self.rules.seed, BUDGET)
        try:
            for piece in self.pieces(program):
                going = world.play(piece.statements)
                expected.append(naive_state(world) | self.report(world.errors, world.measures, going))
                reached.update(+world.reached)
                self.result.ran |= world.ran
                world.reached = Counter()
                if not going:
                    reached["history: ended by a failure"] += 1
                    break
        except Runaway:
            reached["history: cut short as a runaway"] += 1
        return expected

    def play(self, way, count):
        """Yields the number of a part, what is seen after it, and the world."""
        model = self.rules.shuffled if way == "files shuffled" else self.rules.model
        journal = Onlooker(self.result.reached) if way == "with a journal" else None
        world, errors, measures = World(model, self.rules.seed, way == "stepping", journal), set(), {}
        for index, piece in enumerate(self.pieces(model.program)[:count]):
            going = True
            try:
                model.block(piece, settles=True)(world, None)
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
                world = restore(model, save(world))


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


def compare(rules, scenario=None):
    """Of the first scenario, unless another is given."""
    trial = Trial(rules, scenario or rules.loaded.scenarios[0])
    expected, result = trial.naive(), trial.result
    for way in WAYS if expected else ():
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
            result.difference = "\n".join([f"{way} saves other text than {WAYS[0]}", *found[:4]])
            return result
    return result
