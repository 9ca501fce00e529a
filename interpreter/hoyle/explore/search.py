"""Many plays, in rounds. Each round builds on the plays that reached something new in those before it.

A play is a function of its task alone, and rounds are summed up in order, so the number of workers changes
nothing.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from random import Random
from typing import NamedTuple

from hoyle import ir
from hoyle.diagnostics import Diagnostic, Place
from hoyle.explore.findings import Finding, shrunk, written
from hoyle.explore.moves import Move, Player
from hoyle.explore.playing import Play, Step, set_up
from hoyle.model.model import Model
from hoyle.program import Loaded
from hoyle.sim.jobs import RUNNING, packed, seed_of, unpacked
from hoyle.sim.running import Progress
from hoyle.sim.workers import Pool
from hoyle.testing.coverage import Coverage, Part, part_of
from hoyle.testing.programs import Chosen

ROUND = 50  # Plays.
STEPS = 20  # In one play, beyond those that it starts from.


class Start(NamedTuple):
    """A scenario of some packed rules, and the steps taken in it. With none, it is played anew."""

    rules: bytes
    scenario: Place
    steps: tuple[Step, ...] = ()


class Report(NamedTuple):
    """Of one play. Each error, and each part of the rules, comes with the number of steps that reached it."""

    steps: tuple[Step, ...]
    errors: list[tuple[Diagnostic, int]]
    reached: dict[Part, int]
    moves: Counter[Move]


@lru_cache(maxsize=8)
def _compiled(rules: bytes) -> tuple[Loaded, Model]:
    loaded = unpacked(rules)
    return loaded, loaded.model(coverage=True)


def _opened(start: Start) -> tuple[Model, ir.Scenario]:
    _, model = _compiled(start.rules)
    return model, next(each for each in model.program.scenarios if each.place == start.scenario)


def _play(start: Start, seed: int, tried: Counter[Move]) -> Report:
    with RUNNING:
        (model, scenario), draw = _opened(start), Random(seed)
        play = Play.of(model, scenario, start.steps or set_up(scenario, model.program))
        report = Report((), [], {}, Counter())
        _note(play, report)
        if not start.steps and play.asked and draw.random() < 0.7:
            play = Play(model, scenario)
            for step in set_up(scenario, model.program):
                play.take(step, draw.choice)
            # What went wrong in the scenario as it is written is found by another play.
            report = Report((), [], dict.fromkeys(report.reached, 0), Counter())
            _note(play, report)
        player = Player(play, draw, Counter(tried))
        while not play.over and report.moves.total() < STEPS and (move := player.move()):
            report.moves[move] += 1
            _note(play, report)
        return report._replace(steps=tuple(play.steps))


def _note(play: Play, report: Report) -> None:
    report.errors.extend((error, len(play.played)) for error in play.errors[len(report.errors) :])
    for node in play.world.reached:
        report.reached.setdefault(part_of(node), 0 if play.over else len(play.played))


def _conclude(start: Start, place: Place) -> Finding:
    with RUNNING:
        return written(
            shrunk(*_opened(start), list(start.steps), place), place, _compiled(start.rules)[0].texts
        )


class Search:
    """`findings` and `coverage` are true of the `runs` done so far, also after Ctrl-C."""

    def __init__(self, chosen: Sequence[Chosen], seed: int) -> None:
        self.programs = {loaded: packed(loaded) for loaded, _ in chosen}
        self.scenarios = [Start(self.programs[loaded], scenario.place) for loaded, scenario in chosen]
        self.seed, self.runs = seed, 0
        self.found: dict[Place, Finding] = {}
        self.reached: set[Part] = set()
        self.tried = Counter[Move]()
        self.leads: list[Start] = []

    @property
    def findings(self) -> list[Finding]:
        return [self.found[place] for place in sorted(self.found)]

    @property
    def coverage(self) -> Coverage:
        coverage = Coverage()
        for loaded in self.programs:
            coverage.add(loaded, self.reached)
        return coverage

    def run(self, runs: int, pool: Pool, progress: Progress | None) -> None:
        """Each scenario gets a play, even if that makes more than `runs`."""
        total, draw = max(runs, len(self.scenarios)), Random(self.seed)
        while self.runs < total:
            numbers = range(self.runs, min(self.runs + ROUND, total))
            starts = [self._start(number, draw) for number in numbers]
            seeds, tried = (seed_of(self.seed, n) for n in numbers), self.tried.copy()
            new: dict[Place, Start] = {}
            for start, report in zip(starts, pool.map(_play, starts, seeds, repeat(tried)), strict=True):
                self._take_in(start, report, new)
                if progress:
                    progress(self.runs, total)
            self.found |= zip(new, pool.map(_conclude, new.values(), new), strict=True)

    def _start(self, number: int, draw: Random) -> Start:
        if number < len(self.scenarios):
            return self.scenarios[number]
        return draw.choice(self.leads if self.leads and draw.random() < 0.5 else self.scenarios)

    def _take_in(self, start: Start, report: Report, new: dict[Place, Start]) -> None:
        self.runs += 1
        self.tried += report.moves
        for error, steps in report.errors:
            if error.place not in self.found and (
                error.place not in new or steps < len(new[error.place].steps)
            ):
                new[error.place] = start._replace(steps=report.steps[:steps])
        if steps := max((at for part, at in report.reached.items() if part not in self.reached), default=0):
            self.leads.append(start._replace(steps=report.steps[:steps]))
        self.reached.update(report.reached)
