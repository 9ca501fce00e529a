"""Finds the value of a const at which a measure's mean meets a target.

Every value is tried on the same seeds. The range is scanned, and then three gaps are halved: the one in which
the mean passes the target, and those in which its interval begins and ceases to hold the target. Where
the scan shows no crossing, the gaps beside the nearest value are halved, in case a peak lies in one.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from hoyle.numbers import rounded
from hoyle.sim.intervals import Estimate
from hoyle.sim.jobs import Job
from hoyle.sim.quantities import round_size
from hoyle.sim.running import Goal, Progress, fill
from hoyle.sim.samples import Sample
from hoyle.sim.studies import Study, conclude
from hoyle.sim.sweeps import Axis, Span
from hoyle.sim.workers import Pool

_SCANNED = 6  # Gaps.
_FINEST_STEPS = 2_000  # In a range that is given no step.
_CLIMBED = 50  # With no crossing, a peak is climbed until the gaps beside it are this part of the range.
_PARTS = 8  # A gap is small enough once the answer's uncertainty is so many times as wide.

Tried = dict[int, Estimate]


class Solution(NamedTuple):
    """`value` is the best that was tried, which is an answer only if `found`.

    Between `low` and `high` lie all the values at which the mean could be the target. One is None if that is
    still so at an end of the range. `again` is a later value by which the mean has surely turned back.
    """

    found: bool
    value: int
    low: int | None = None
    high: int | None = None
    again: int | None = None


class Question(NamedTuple):
    const: str
    span: Span
    measure: str
    target: int


class Search:
    """Answers a question with runs, and keeps them all."""

    def __init__(self, job: Job, question: Question, runs: int) -> None:
        self.job = job
        self.question = question
        self.goal = Goal(runs, measures=[question.measure])
        self.samples: dict[int, Sample] = {}

    def run(self, pool: Pool, progress: Progress | None = None) -> Solution | None:
        const, span, measure, target = self.question

        def attempt(values: Sequence[int]) -> Tried:
            for value in values:
                self.samples[value] = Sample(self.job._replace(values=((const, span.written(value)),)))
            fill(list(self.samples.values()), self.goal, pool, progress)
            return {value: found for value in values if (found := self.samples[value].estimate(measure))}

        return solve(span, target, attempt)

    def studies(self) -> list[Study]:
        """The values tried so far, as a sweep. There is none before the first run."""
        const, span, _, _ = self.question
        values = sorted(self.samples)
        quantities = {span.written(value): span.first._replace(value=value) for value in values}
        axis = Axis(const, tuple(quantities), quantities)
        studies = conclude([self.samples[value] for value in values], [axis], self.goal)
        # The values are unevenly spaced, so the change from one to the next would say nothing.
        return [s._replace(findings=[f._replace(changes=()) for f in s.findings]) for s in studies]


def solve(span: Span, target: int, attempt: Callable[[Sequence[int]], Tried]) -> Solution | None:
    """`attempt` gives the estimate at each value that has one. None if no value has."""
    first = span.first.value
    step = span.step or round_size((span.last - first) // _FINEST_STEPS, span.first.is_duration)

    origin = first if span.step else 0

    def between(a: int, b: int, part: int, whole: int, leeway: int = 0) -> int:
        """An end or one of the steps, so far from `a` to `b`; or a rounder one, within about `leeway`."""
        coarse = round_size(leeway, span.first.is_duration)
        size = step if coarse % step else coarse
        return min(b, max(a, origin + rounded((a - origin) * whole + (b - a) * part, size * whole) * size))

    last = span.last - (span.last - first) % step if span.step else span.last
    leeway = (last - first) // (4 * _SCANNED)
    wanted = {first, last, *(between(first, last, part, _SCANNED, leeway) for part in range(1, _SCANNED))}
    asked, tried, is_final = set[int](), Tried(), False
    while True:
        asked |= wanted
        tried |= attempt(sorted(wanted))
        solution, gaps = _read(tried, target)
        if solution and not solution.found:
            beside = [(a, b) for a, b in pairwise(sorted(tried)) if solution.value in (a, b)]
            # Close to an end, a rise is more likely chance than a peak.
            parts = _CLIMBED if len(beside) == 2 else _PARTS
            wide = [(a, b) for a, b in beside if (b - a) * parts > last - first]
            if wanted := {between(a, b, 1, 2, (b - a) // 6) for a, b in wide} - asked:
                continue
        if is_final or not gaps:
            return solution
        breadth = max(b for _, b in gaps) - min(a for a, _ in gaps)
        wanted = {between(a, b, 1, 2, (b - a) // 6) for a, b in gaps if (b - a) * _PARTS > breadth} - asked
        if not wanted:
            # Last comes the value at which a straight line across the gap meets the target.
            (a, b), is_final = gaps[0], True
            rise = abs(tried[b].mean - tried[a].mean)
            wanted = {between(a, b, abs(target - tried[a].mean), rise or 1)} - asked


def _read(tried: Tried, target: int) -> tuple[Solution | None, list[tuple[int, int]]]:
    """The answer so far, and the gaps that hold the mean's crossing and then the ends of its uncertainty."""
    values = sorted(tried)
    if not values:
        return None, []
    miss = {value: tried[value].mean - target for value in values}
    sure = {value: tried[value].side_of(target) for value in values}
    neighbours = [(values[0], values[0]), *pairwise(values)]
    crossing = next(((a, b) for a, b in neighbours if miss[a] * miss[b] <= 0), None)
    if crossing is None:
        return Solution(False, min(values, key=lambda value: abs(miss[value]))), []

    side = next((sure[value] for value in values if sure[value]), 0)
    if side * miss[values[0]] <= 0:
        side = -side
    passed = next((value for value in values if sure[value] == -side != 0), values[-1])
    again = next((value for value in values if value > passed and sure[value] == side), None)
    values = [value for value in values if again is None or value < again]

    before = list(takewhile(lambda value: sure[value] == sure[values[0]] != 0, values))
    after = list(takewhile(lambda value: sure[value] == sure[values[-1]] != 0, reversed(values)))
    low, high = (run[-1] if run else None for run in (before, after))
    gaps = [crossing]
    gaps += [(a, b) for a, b in pairwise(values) if a == low or b == high]
    best = min(crossing, key=lambda value: abs(miss[value]))
    return Solution(True, best, low, high, again), gaps
