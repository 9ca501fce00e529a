"""One call of `hoyle sim`: some scenarios, each at every point of a sweep."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from hoyle.sim.jobs import Job, Unit
from hoyle.sim.running import Goal, is_trusted
from hoyle.sim.samples import Failure, Sample
from hoyle.sim.summaries import Finding, change, summarise
from hoyle.sim.sweeps import Axis, grid


class Study(NamedTuple):
    """What was found for one scenario, at the points that have any runs, in the order of the grid."""

    axes: Sequence[Axis]
    findings: list[Finding]

    @property
    def job(self) -> Job:
        return self.findings[0].job

    @property
    def units(self) -> dict[str, Unit]:
        """Of each measure that any point has."""
        return {name: s.unit for finding in self.findings for name, s in finding.measures.items()}

    @property
    def runs(self) -> int:
        return sum(finding.runs for finding in self.findings)

    @property
    def failed(self) -> int:
        return sum(finding.failed for finding in self.findings)

    def at(self, value: str) -> Finding:
        """The first point at which the first const has this value."""
        return next(finding for finding in self.findings if finding.position == value)

    def ways_of_failing(self) -> list[list[tuple[Finding, Failure]]]:
        """The failures of all points, with those of one error together."""
        ways: dict[object, list[tuple[Finding, Failure]]] = {}
        for finding in self.findings:
            for failure in finding.failures:
                ways.setdefault((failure.error.place, failure.error.code), []).append((finding, failure))
        return list(ways.values())

    def curves(self) -> list[list[Finding]]:
        """The points that differ only in the first const."""
        return [list(curve) for _, curve in groupby(self.findings, lambda finding: finding.other_consts)]


def samples_for(jobs: Sequence[Job], axes: Sequence[Axis]) -> list[Sample]:
    return [Sample(job._replace(values=values)) for job in jobs for values in grid(axes)]


def conclude(samples: Sequence[Sample], axes: Sequence[Axis], goal: Goal) -> list[Study]:
    """A point is compared with the one before it, or with the baseline, along each axis."""
    begun = {sample.job: sample for sample in samples if sample.runs}

    def finding(sample: Sample) -> Finding:
        found, changes = summarise(sample, goal.measures), []
        for axis, (_, value) in zip(axes, sample.job.values, strict=True):
            if before := axis.before(value):
                values = dict(sample.job.values) | {axis.const: before}
                if earlier := begun.get(sample.job._replace(values=tuple(values.items()))):
                    changes.append(change(sample, earlier, axis.const, list(found.measures)))
        known = {name for name, summary in found.measures.items() if is_trusted(summary.estimate)}
        unproven = [name for name in goal.awaited(sample) if name not in known]
        return found._replace(changes=changes, tight=goal.is_met(sample), unproven=unproven)

    scenarios = groupby(begun.values(), lambda sample: sample.job._replace(values=()))
    return [Study(axes, [finding(sample) for sample in points]) for _, points in scenarios]
