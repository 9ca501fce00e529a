"""The scenarios that flip, and the measures that move, when both versions play the same seeds."""

from collections import Counter
from typing import NamedTuple

from hoyle import ir
from hoyle.program import Loaded, WrongCall
from hoyle.sim.intervals import Estimate, difference, estimate
from hoyle.sim.jobs import Job, Unit
from hoyle.sim.samples import Sample
from hoyle.testing.results import matches
from hoyle.testing.scenarios import run_scenario


class Side(NamedTuple):
    """A scenario in one version. `status` is what `hoyle test` gives with that seed."""

    status: str
    sample: Sample

    @property
    def failed(self) -> int:
        return sum(failure.runs for failure in self.sample.failures())


class Move(NamedTuple):
    """A measure that only one version gives has no `gap`."""

    unit: Unit
    old: Estimate | None
    new: Estimate | None
    gap: Estimate | None


class Pair(NamedTuple):
    name: str
    old: Side | None
    new: Side | None
    moves: dict[str, Move]

    @property
    def statuses(self) -> tuple[str | None, str | None]:
        return self.old and self.old.status, self.new and self.new.status

    @property
    def failed(self) -> tuple[int, int]:
        return self.old.failed if self.old else 0, self.new.failed if self.new else 0


def paired(old: Loaded, new: Loaded, words: str | None, seed: int) -> list[Pair]:
    """By title, and of namesakes by their order. Each has been played once, and its samples are empty."""

    def sides(loaded: Loaded) -> dict[tuple[str, int], Side]:
        model, seen, found = loaded.model(), Counter[str](), {}
        chosen: list[ir.Scenario] = [each for each in loaded.scenarios if matches(each.name, words)]
        for scenario in chosen:
            seen[scenario.name] += 1
            status = "passed" if run_scenario(model, scenario, seed).passed else "failed"
            found[scenario.name, seen[scenario.name]] = Side(status, Sample(Job.of(loaded, scenario, seed)))
        return found

    was, now = sides(old), sides(new)
    if words and not (was or now):
        raise WrongCall(f"no scenario of either version has `{words}` in its title")
    return [Pair(key[0], was.get(key), now.get(key), {}) for key in now | was]


def to_run(pairs: list[Pair]) -> list[Sample]:
    both = (side.sample for pair in pairs if pair.old and pair.new for side in (pair.old, pair.new))
    return [sample for sample in both if sample.job.measures]


def conclude(pairs: list[Pair]) -> tuple[list[Pair], int]:
    """The pairs that differ, and how many measures differ on some seed by no more than chance could explain.

    Each interval is widened for the number of measures that differ at all, by Bonferroni's rule.
    """
    stirred, doubtful = [], 0
    for pair in pairs:
        if pair.old and pair.new:
            was, now = pair.old.sample, pair.new.sample
            for name in (now.units | was.units) if was.runs and now.runs else ():
                if (
                    name not in was.units
                    or name not in now.units
                    or any(a != b for a, b in now.pairs(was, name))
                ):
                    stirred.append((pair, name, was, now))
    for pair, name, was, now in stirred:
        units = {sample.units[name] for sample in (was, now) if name in sample.units}
        unit = units.pop() if len(units) == 1 else "number"
        has_both = name in was.units and name in now.units
        gap = difference(now.pairs(was, name), unit, among=len(stirred)) if has_both else None
        if gap is None or gap.side_of(0):
            pair.moves[name] = Move(
                unit, estimate(was.values(name), unit), estimate(now.values(name), unit), gap
            )
        else:
            doubtful += 1
    return [p for p in pairs if p.moves or len(set(p.statuses)) > 1 or len(set(p.failed)) > 1], doubtful
