"""Records a scenario: along time, along the count of one event, or by step if no time passes in it."""

from typing import Any

from hoyle import ir
from hoyle.model.model import Model
from hoyle.numbers import ONE
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.world import World
from hoyle.testing.results import Result
from hoyle.testing.scenarios import run_scenario
from hoyle.timeline.recorder import Recorder
from hoyle.timeline.recording import STEP, Recording
from hoyle.timeline.tracks import Tracks
from hoyle.values import short_name


def record(
    model: Model, scenario: ir.Scenario, seed: int = 0, step: bool = False, by: str | None = None
) -> Recording:
    """`by` is the full name of an event or a signal."""
    recorder = ByEvent(model.program, by) if by else Recorder(model.program)
    outcome = run_scenario(model, scenario, seed, step, recorder)
    if not (by or outcome.world.now):
        by, recorder = STEP, BySteps(model.program)
        outcome = run_scenario(model, scenario, seed, step, recorder)
    names, by = recorder.names(), by and str(short_name(by))
    series = [series._replace(by=by) for series in recorder.tracks.series(names)]
    objects = {number: names.get(number, label) for label, number in recorder.labels.items()}
    moments, end = recorder.with_names(names), outcome.world.now
    return Recording(
        Result.of(outcome), seed, end, objects, moments, series, recorder.unrecorded, by, recorder.step
    )


class ByEvent(Recorder):
    """A value at `n` is the one that it had when the event was about to come for the next time."""

    def __init__(self, program: ir.Program, name: str) -> None:
        super().__init__(program)
        self.name = name
        self.tracks = Tracks(lambda: self.step * ONE)

    def announcing(self, world: World, name: str) -> None:
        if name == self.name:
            self.look(world)
            self.step += 1


class BySteps(Recorder):
    """A step is a statement of the scenario that does something.

    Within one, another begins whenever a prop is written again, so that every value is on the chart.
    """

    def __init__(self, program: ir.Program) -> None:
        super().__init__(program)
        self.is_over = True
        self.written: set[tuple[int, str]] = set()
        self.tracks = Tracks(lambda: self.step * ONE)

    def _go_on(self) -> None:
        if self.is_over:
            self.step, self.is_over = self.step + 1, False
            self.written.clear()

    def note(self, kind: str, topic: str, text: str, thing: Object | None, **more: Any) -> None:
        if kind != "show":
            self._go_on()
        super().note(kind, topic, text, thing, **more)

    def wrote(self, thing: Object, prop: str, old: object, new: object) -> None:
        if old != new and thing.born and type(new) is int:
            self.is_over |= (thing.id, prop) in self.written
            self._go_on()
            self.written.add((thing.id, prop))
            self.tracks.follow(thing)

    def announcing(self, world: World, name: str) -> None:
        if not self.unrecorded:
            self.look(world)

    def paused(self, world: World) -> None:
        if not self.is_over:
            self.look(world)
        self.is_over = True
