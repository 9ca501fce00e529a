"""Plays a scenario to its end or to a moment, going on past a failed expectation, so as to show them all."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from hoyle import ir
from hoyle.api import driver
from hoyle.diagnostics import Diagnostic, Place
from hoyle.explain.evidence import Scene
from hoyle.model.analysis import contains
from hoyle.model.model import Model
from hoyle.numbers import ONE
from hoyle.output.rounding import brief_duration
from hoyle.runtime.builtins.decisions import left_over
from hoyle.runtime.state.journal import Halted
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.world import World
from hoyle.session.survey import Survey
from hoyle.testing.results import Result
from hoyle.timeline.recorder import Recorder
from hoyle.timeline.recording import STEP, Moment, Series
from hoyle.timeline.runs import BySteps

CheckStop = Callable[[], None]  # Raises KeyboardInterrupt once the page has asked for the work to stop.


class Check(NamedTuple):
    """A statement that expects something. `held` is None if it was not reached."""

    place: Place
    held: bool | None = None
    seen: str = ""
    failure: Diagnostic | None = None


class Run(NamedTuple):
    """`problems` are all that went wrong, but for the failures of `checks`. `length` is of its charts."""

    end: int
    checks: list[Check]
    problems: list[Diagnostic]
    measures: dict[str, str]
    series: list[Series]
    moments: list[Moment]
    names: dict[int, str]
    length: int


def play(model: Model, scenario: ir.Scenario, seed: int, check_stop: CheckStop) -> Run:
    """As in `hoyle run`, one that takes no time is played again, to be charted by steps."""
    for recorder in (Recorder(model.program), BySteps(model.program)):
        recorder.check_stop = check_stop
        world = driver.start(model, seed, history=True, journal=recorder)
        checks, last = _through(world, scenario, check_stop)
        if world.now:
            break
    recorder.look(world)
    names, problems = recorder.names(), [*world.errors.values(), *last] or list(left_over(world))
    result = Result("", scenario.place, True, None, None, world.measures, [], 0, world.measure_types)
    series = [each._replace(by=None if world.now else STEP) for each in recorder.tracks.series(names)]
    moments, length = recorder.with_names(names), world.now or recorder.step * ONE
    return Run(world.now, checks, problems, result.shown_measures(), series, moments, names, length)


class _Halting(Recorder):
    """It follows no prop, and halts at its `horizon`, or once it has noted `most` moments."""

    most: int | None = None

    def look(self, world: World) -> None:
        self.check_stop()

    def note(self, kind: str, topic: str, text: str, thing: Object | None, **more: Any) -> None:
        super().note(kind, topic, text, thing, **more)
        if len(self.moments) == self.most and self.world:
            self.stop(self.world)


def world_at(
    model: Model,
    scenario: ir.Scenario,
    seed: int,
    check_stop: CheckStop,
    time: int | None,
    moments: int | None,
) -> tuple[World, int]:
    """After all that happens at a time, or just after so many moments; and how many there have been."""
    journal = _Halting(model.program, check_stop)
    world = journal.world = driver.start(model, seed, history=True, journal=journal)
    journal.horizon, journal.most = time, moments
    with suppress(Halted):
        _through(world, scenario, check_stop)
    world.journal = None
    return world, len(journal.moments)


def _is_check(part: object) -> bool:
    return isinstance(part, ir.Expect | ir.ExpectRefused) or (isinstance(part, ir.Wait) and bool(part.until))


@lru_cache(maxsize=4)
def _blocks(scenario: ir.Scenario) -> list[tuple[ir.Block, bool]]:
    """Each statement that expects something is a block by itself, with True."""
    body = scenario.body

    def parted() -> Iterator[tuple[list[ir.Statement], bool]]:
        for expects, group in groupby(body.statements, lambda s: _is_check(s) or contains(s, ir.Expect)):
            part = list(group)
            yield from (([each], True) for each in part) if expects else [(part, False)]

    if contains(body, ir.Return):
        return [(body, False)]
    return [(ir.Block(tuple(part), body.label, place=part[0].place), expects) for part, expects in parted()]


def _through(
    world: World, scenario: ir.Scenario, check_stop: CheckStop
) -> tuple[list[Check], list[Diagnostic]]:
    """Its checks, and what ended it early."""
    values: dict[ir.Local, Any] = {s.local: None for s in scenario.body.statements if isinstance(s, ir.Let)}
    checks, blocks = [], iter(_blocks(scenario))
    for block, expects in blocks:
        check_stop()
        failure = None
        try:
            driver.run(world, block, scenario.place, values)
        except driver.Stopped as stop:
            failure = stop.diagnose()
            if not (failure.code == "failed-expectation" and failure.place == block.place):
                checks += [Check(block.place, False)] * expects
                return checks + [Check(rest.place) for rest, expects in blocks if expects], [failure]
        if expects:
            seen = _seen(Scene(world, None, values), block.statements[0])
            checks.append(Check(block.place, failure is None, seen, failure))
    return checks, []


def _seen(scene: Scene, statement: ir.Statement) -> str:
    """The figure that a designer would watch."""
    match statement:
        case ir.Wait():
            return f"at {brief_duration(scene.world.now)}"
        case ir.Expect(ir.Binary(op, left)) if op not in ("and", "or") and scene.can_evaluate(left):
            return Survey(scene.world, {}).brief(scene.value(left), left.type)
    return ""
