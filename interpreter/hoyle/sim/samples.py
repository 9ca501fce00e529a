"""The measures of a job's runs, kept in the order of the runs, at nine bytes each."""

from array import array
from collections.abc import Iterator, MutableSequence
from itertools import compress, islice, repeat
from typing import NamedTuple

from hoyle.diagnostics import Diagnostic, Place
from hoyle.sim.intervals import Estimate, estimate
from hoyle.sim.jobs import Batch, Job, Unit, seed_of

_SEEDS_KEPT = 1_000


class _Column:
    """One measure. `given` says which runs have it."""

    def __init__(self) -> None:
        self.values: MutableSequence[int] = array("q")
        self.given = bytearray()

    def put(self, index: int, value: int) -> None:
        if gap := index - len(self.given):
            self.values.extend(repeat(0, gap))
            self.given.extend(bytes(gap))
        try:
            self.values.append(value)
        except OverflowError:
            self.values = [*self.values, value]
        self.given.append(1)


class Failure(NamedTuple):
    """The runs that failed in one way: the error of the first, their number, and the first seeds."""

    error: Diagnostic
    runs: int
    seeds: list[int]


class Sample:
    """Only the first `runs` count, so it stays whole if Ctrl-C comes while a batch is being added."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.runs = 0
        self.units: dict[str, Unit] = {}
        self.warnings: tuple[Diagnostic, ...] = ()
        self._columns: dict[str, _Column] = {}
        self._failed: dict[tuple[Place, str], tuple[Diagnostic, array[int]]] = {}

    def add(self, batch: Batch) -> None:
        self.warnings += batch.warnings
        for name, unit in batch.units.items():
            self._columns.setdefault(name, _Column())
            self.units[name] = unit if self.units.get(name, unit) == unit else "number"
        for row in batch.rows:
            if isinstance(row, Diagnostic):
                self._failed.setdefault((row.place, row.code), (row, array("I")))[1].append(self.runs)
            else:
                for name, value in row.items():
                    self._columns[name].put(self.runs, value)
            self.runs += 1

    def values(self, name: str) -> Iterator[int]:
        """Of the runs that passed and have the measure."""
        column = self._columns.get(name) or _Column()
        return compress(islice(column.values, self.runs), column.given)

    def estimate(self, name: str) -> Estimate | None:
        return estimate(self.values(name), self.units.get(name, "number"))

    def pairs(self, other: "Sample", name: str) -> Iterator[tuple[int, int]]:
        """This sample's value and the other's, for each seed on which both have the measure."""
        ours, theirs = self._columns[name], other._columns[name]
        both = islice(map(min, ours.given, theirs.given), min(self.runs, other.runs))
        return compress(zip(ours.values, theirs.values, strict=False), both)

    def seed_giving(self, name: str, value: int) -> int:
        """That of the first run with this value."""
        column = self._columns[name]
        index = column.values.index(value)
        while not column.given[index]:
            index = column.values.index(value, index + 1)
        return seed_of(self.job.seed, index)

    def failures(self) -> list[Failure]:
        found = []
        for error, indexes in self._failed.values():
            if count := sum(index < self.runs for index in indexes):
                seeds = [seed_of(self.job.seed, index) for index in indexes[: min(count, _SEEDS_KEPT)]]
                found.append(Failure(error, count, seeds))
        return found
