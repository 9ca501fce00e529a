"""A scenario and a player's steps after it, played just as the scenario that is written from them will be.

So every play has the seed 0, which is that of `hoyle test`. What varies is what the player does.
"""

from collections.abc import Callable, Iterable
from copy import copy
from functools import lru_cache
from typing import Literal, NamedTuple

from hoyle import ir
from hoyle.api import driver
from hoyle.diagnostics import Diagnostic
from hoyle.explain.questions import refusal_of
from hoyle.explore.naming import can_be_written
from hoyle.model.analysis import is_pure
from hoyle.model.model import Model
from hoyle.model.specs import OMITTED
from hoyle.runtime.features import interactions, scripting, skills
from hoyle.runtime.state.asking import Asked
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.refusals import Refusal, Unmet
from hoyle.runtime.state.world import World
from hoyle.runtime.time.clock import next_busy_tick
from hoyle.runtime.time.settling import catch_up

Verb = Literal["statement", "do", "put", "activate", "deactivate", "wait"]


class Origin(NamedTuple):
    """An object, as the `nth` of its type that a step made. It stays true when other steps are left out."""

    step: int
    type: str
    nth: int


class Step(NamedTuple):
    """`name` is an interaction's or a slot's, and a statement's `id` is its position.

    `things` are the subject, then the instrument and the agent, or what it is put into. `answers` are the
    positions of the options chosen. A wait lasts its `ticks`, or else over so many `busy` ones.
    """

    id: int
    verb: Verb
    things: tuple[Origin | None, ...] = ()
    name: str = ""
    ticks: int = 0
    busy: int = 0
    answers: tuple[int, ...] = ()


class Played(NamedTuple):
    """A step that changed the world. `given` has each decision that it answered, with the option."""

    step: Step
    things: list[Object | None]
    given: list[tuple[Asked, object]]
    refused: bool


def set_up(scenario: ir.Scenario, program: ir.Program) -> list[Step]:
    """Its statements, less those that only look at the world."""
    return [
        Step(position, "statement")
        for position, statement in enumerate(scenario.body.statements)
        if not (isinstance(statement, ir.Expect | ir.Show | ir.Measure) and is_pure(statement, program))
    ]


class Play:
    """It is `over` once a statement has failed or a limit is passed. `asked` counts the decisions met."""

    def __init__(self, model: Model, scenario: ir.Scenario) -> None:
        self.scenario = scenario
        self.world = driver.start(model, 0)
        lets = (each.local for each in scenario.body.statements if isinstance(each, ir.Let))
        self.locals: dict[ir.Local, object] = dict.fromkeys(lets)
        self.origins: dict[int, Origin] = {}
        self.ids: dict[Origin, int] = {}
        self.played: list[Played] = []
        self.errors: list[Diagnostic] = []
        self.over, self.asked, self._seen = False, 0, 0

    @classmethod
    def of(cls, model: Model, scenario: ir.Scenario, steps: Iterable[Step]) -> "Play":
        steps = list(steps)
        start, text = _started(model, scenario)
        if steps[: len(start.played)] == start.steps and not start.over:
            play, steps = start._restored(text), steps[len(start.played) :]
        else:
            play = cls(model, scenario)
        for step in steps:
            play.take(step)
        return play

    def _restored(self, text: str) -> "Play":
        twin = copy(self)
        twin.world = driver.restore(self.world.model, text)
        twin.world.reached |= self.world.reached
        twin.world.errors |= self.world.errors
        twin.origins, twin.ids, twin.played = dict(self.origins), dict(self.ids), list(self.played)
        twin.errors = list(self.errors)
        return twin

    @property
    def steps(self) -> list[Step]:
        return [each.step for each in self.played]

    def find(self, origin: Origin | None) -> Object | None:
        """If what made it has been left out, the newest of its type stands in."""
        objects = self.world.objects
        if origin is None or origin in self.ids:
            return objects.get(self.ids[origin]) if origin else None
        return next((each for each in reversed(objects.values()) if each.kind.name == origin.type), None)

    def take(self, step: Step, choose: Callable[[list[int]], int] | None = None) -> bool:
        """Says whether it changed the world. `choose` picks among options, after the step's own answers."""
        world, things = self.world, [self.find(origin) for origin in step.things]
        if self.over or things.count(None) != step.things.count(None) or not self._is_allowed(step, things):
            return False
        given: list[tuple[Asked, object]] = []
        positions: list[int] = []
        left_to_bot: set[str] = set()  # A scenario cannot pass over one question and answer the next.

        def answer(_: World, asked: Asked) -> object:
            self.asked += 1
            known = [at for at, option in enumerate(asked.options) if can_be_written(option, self._seen)]
            if len(given) < len(step.answers) and step.answers[len(given)] in known:
                choice: int | None = step.answers[len(given)]
            else:
                choice = choose(known) if choose and known else None
            if choice is None or asked.node.name in left_to_bot:
                left_to_bot.add(asked.node.name)
                return OMITTED
            positions.append(choice)
            given.append((asked, asked.options[choice]))
            return asked.options[choice]

        world.chooser = answer
        began, refused = world.tick, self._run(step, things)
        if step.busy:
            step = step._replace(ticks=world.tick - began, busy=0)
        self.errors += [error for error in world.errors.values() if error not in self.errors]
        origins = tuple(self.origins[each.id] if each else None for each in things)
        self.played.append(
            Played(step._replace(things=origins, answers=(*positions,)), things, given, refused)
        )
        self._note_newcomers(step.id)
        return True

    def _is_allowed(self, step: Step, things: list[Object | None]) -> bool:
        subject, *others = things or [None]
        if subject is None:
            return True
        driver.begin(self.world)
        try:
            with driver.running(self.world), self.world.quietly():
                if step.verb == "do":
                    return step.name in subject.kind.interactions and not refusal_of(
                        subject, step.name, *others
                    )
                if step.verb == "put" and others[0] is not None:
                    return subject not in interactions.check_put(subject, others[0], step.name).members
                if step.verb == "deactivate":
                    return subject.kind.skill is not None and bool(subject.values["active"])
                return subject.kind.skill is not None and bool(skills.check(subject))
        except driver.Stopped as stop:
            return stop.refusal is None  # An error in a `require` is met again by the step itself.

    def _run(self, step: Step, things: list[Object | None]) -> bool:
        """Says whether it was refused after all, as when someone has gone while its time passed."""
        world = self.world
        driver.begin(world)
        try:
            if step.verb == "statement":
                driver.run(world, _one_statement(self.scenario, step.id), self.scenario.place, self.locals)
                return False
            with driver.running(world, self.scenario.place):
                try:
                    _act(world, step, things)
                except Refusal:
                    return True
                finally:
                    driver.settle(world)
        except driver.Stopped as stop:
            self.over = True
            if not isinstance(stop.cause, Unmet | Refusal):
                self.errors += [*(e for e in world.errors.values() if e not in self.errors), stop.diagnose()]
        return False

    def _note_newcomers(self, step: int) -> None:
        counts: dict[str, int] = {}
        for id in range(self._seen + 1, self.world.objects_made + 1):
            if thing := self.world.objects.get(id):
                name = str(thing.kind.name)
                counts[name] = counts.get(name, 0) + 1
                self.origins[id] = Origin(step, name, counts[name])
                self.ids[self.origins[id]] = id
        self._seen = self.world.objects_made


def _act(world: World, step: Step, things: list[Object | None]) -> None:
    if step.verb == "wait":
        scripting.wait(world, step.ticks * world.clock)
        for left in range(step.busy, 0, -1):
            ticks = next_busy_tick(world)
            scripting.wait(world, (ticks or left) * world.clock)
            if ticks is None:
                break
        return
    catch_up(world)
    if step.verb == "do":
        interactions.do(things[0], step.name, things[1], things[2], tried=True)
    elif step.verb == "put":
        interactions.put(things[0], things[1], step.name)
    else:
        (skills.activate if step.verb == "activate" else skills.deactivate)(things[0])


@lru_cache(maxsize=10_000)
def _one_statement(scenario: ir.Scenario, position: int) -> ir.Block:
    return ir.Block((scenario.body.statements[position],), place=scenario.place)


@lru_cache(maxsize=1_000)
def _started(model: Model, scenario: ir.Scenario) -> tuple[Play, str]:
    """The scenario as it is written, and a save of the world that it leaves."""
    play = Play(model, scenario)
    for step in set_up(scenario, model.program):
        play.take(step)
    return play, "" if play.over else driver.save(play.world)
