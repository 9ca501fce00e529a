"""What a sample says of each measure: its mean, its spread and its shape, and how it differs from another."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from hoyle.numbers import ONE
from hoyle.sim.intervals import Estimate, difference, estimate
from hoyle.sim.jobs import Job, Unit, where
from hoyle.sim.quantities import round_size
from hoyle.sim.samples import Failure, Sample

PERCENTILES = (5, 25, 50, 75, 95)
_BINS = 16


class Bin(NamedTuple):
    """The runs from `start` up to but not including `end`; or if those are equal, with just that value."""

    start: int
    end: int
    runs: int


class Run(NamedTuple):
    value: int
    seed: int


class Summary(NamedTuple):
    """A percentile is the value of a run: the least that has that share of the runs at or below it."""

    unit: Unit
    estimate: Estimate
    percentiles: dict[int, int]
    lowest: Run
    median: Run
    highest: Run
    histogram: list[Bin]


class Change(NamedTuple):
    """Each measure less what it was, seed by seed, when `const` was `before`."""

    const: str
    before: str
    measures: dict[str, Estimate]


class Finding(NamedTuple):
    """All that is told of one job. `tight` is whether it reached the error asked for, if one was.

    `unproven` are the measures that kept it from that by having too few values, or no spread.
    """

    job: Job
    runs: int
    failures: list[Failure]
    measures: dict[str, Summary]
    changes: Sequence[Change] = ()
    tight: bool | None = None
    unproven: Sequence[str] = ()

    @property
    def position(self) -> str:
        """In a sweep: the value of the first const, along which a curve runs."""
        return self.job.values[0][1]

    @property
    def other_consts(self) -> str:
        """In a sweep: the values of the other consts, in words."""
        return where(self.job.values[1:])

    @property
    def failed(self) -> int:
        return sum(failure.runs for failure in self.failures)


def summarise(sample: Sample, only: Sequence[str] = ()) -> Finding:
    found = {name: _summary(sample, name) for name in sample.units if name in (only or sample.units)}
    return Finding(sample.job, sample.runs, sample.failures(), {n: s for n, s in found.items() if s})


def change(sample: Sample, earlier: Sample, const: str, names: Sequence[str]) -> Change:
    found = {
        name: difference(sample.pairs(earlier, name), unit if earlier.units[name] == unit else "number")
        for name, unit in sample.units.items()
        if name in names and name in earlier.units
    }
    return Change(const, dict(earlier.job.values)[const], {name: e for name, e in found.items() if e})


def _summary(sample: Sample, name: str) -> Summary | None:
    unit, ordered = sample.units[name], sorted(sample.values(name))
    found = estimate(ordered, unit)
    if found is None:
        return None
    percentiles = {p: ordered[(p * len(ordered) - 1) // 100] for p in PERCENTILES}
    lowest, median, highest = (
        Run(value, sample.seed_giving(name, value)) for value in (ordered[0], percentiles[50], ordered[-1])
    )
    return Summary(unit, found, percentiles, lowest, median, highest, histogram(ordered, unit))


def histogram(ordered: Sequence[int], unit: Unit) -> list[Bin]:
    """Where values lie on a lattice, as dice and ticks do, each bin spans as many of its points."""
    least, most = (0, ONE) if unit == "bool" else (ordered[0], ordered[-1])
    grain = most - least
    for value in ordered:
        grain = gcd(grain, value - least)
    if most - least <= grain * (_BINS + 4):
        edges = range(least, most + 1, grain or 1)
        return [Bin(at, at, bisect_left(ordered, at + 1) - bisect_left(ordered, at)) for at in edges]
    width = round_size(-(-(most - least) // _BINS), unit == "duration")
    if width < 50 * grain:
        width = -(-width // grain) * grain
    edges = range(least - least % width, most + width + 1, width)
    return [Bin(a, b, bisect_left(ordered, b) - bisect_left(ordered, a)) for a, b in pairwise(edges)]
