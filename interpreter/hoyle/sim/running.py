"""Shares runs out in batches and puts them back in order, so that who ran what makes no difference."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple

from hoyle.numbers import ONE, rounded
from hoyle.sim.intervals import Estimate
from hoyle.sim.jobs import Batch
from hoyle.sim.quantities import Quantity
from hoyle.sim.samples import Sample
from hoyle.sim.workers import Pool

Progress = Callable[[int, int], None]

FEWEST_VALUES = 100  # Of a measure, before its interval is trusted.
_BATCH_SECONDS = 0.15
_LARGEST_BATCH = 2_000
_POLL_SECONDS = 1


def is_trusted(found: Estimate) -> bool:
    """Few values, or values that are all alike, say nothing of what a rare run may bring."""
    return found.runs >= FEWEST_VALUES and found.low != found.high


class Goal(NamedTuple):
    """So many runs; or with `error`, fewer if they do for the `measures`, which are all unless given."""

    runs: int
    error: Quantity | None = None
    measures: Sequence[str] = ()

    def next_stop(self, sample: Sample) -> int:
        """The number of runs at which to look again. It follows from the runs so far, and nothing else."""
        if self.error is None:
            return self.runs
        if not sample.runs:
            return min(self.runs, FEWEST_VALUES)
        needed = self.needed(sample)
        if needed is None or needed <= sample.runs:
            return sample.runs
        return min(self.runs, 2 * sample.runs, max(needed, sample.runs + sample.runs // 20))

    def awaited(self, sample: Sample) -> list[str]:
        """Among them are those that no run has reached yet."""
        return [name for name in sample.job.measures if name in self.measures or not self.measures]

    def needed(self, sample: Sample) -> int | None:
        """About how many runs would make every interval tight enough. None if no more runs can help."""
        if sum(failure.runs for failure in sample.failures()) == sample.runs:
            return None
        return max((self._needed_for(sample, name) for name in self.awaited(sample)), default=None)

    def _needed_for(self, sample: Sample, name: str) -> int:
        assert self.error is not None
        found = sample.estimate(name)
        if found is None or found.low is None or found.high is None or not is_trusted(found):
            return 2 * sample.runs
        allowed = self.error.value
        if self.error.is_percentage and sample.units[name] != "bool":
            allowed = rounded(allowed * abs(found.mean), ONE)
        return -(-sample.runs * (found.high - found.low) ** 2 // max(1, 2 * allowed) ** 2)

    def is_met(self, sample: Sample) -> bool | None:
        """Whether the error is as small as was asked, if it was."""
        if self.error is None:
            return None
        needed = self.needed(sample)
        return needed is not None and needed <= sample.runs


@dataclass
class _Task:
    """`early` has the batches that came back before their turn, by their first run."""

    sample: Sample
    stop: int
    sent: int
    size: int = 1
    early: dict[int, Batch] = field(default_factory=dict)

    def take(self, start: int, batch: Batch, goal: Goal) -> None:
        fitting = _BATCH_SECONDS * len(batch.rows) / (batch.seconds or 1e-9)
        self.size = max(1, min(int(fitting), 8 * len(batch.rows), _LARGEST_BATCH))
        self.early[start] = batch
        while self.sample.runs in self.early:
            self.sample.add(self.early.pop(self.sample.runs))
        if self.sample.runs == self.stop:
            self.stop = goal.next_stop(self.sample)


def fill(samples: Sequence[Sample], goal: Goal, pool: Pool, progress: Progress | None = None) -> None:
    """Runs until each sample has met the goal. If an exception ends it, each keeps what it had by then."""
    tasks = [_Task(sample, goal.next_stop(sample), sample.runs) for sample in samples]
    with pool.reporting_losses():
        _fill(tasks, goal, pool, progress)


def _fill(tasks: list[_Task], goal: Goal, pool: Pool, progress: Progress | None) -> None:
    out: dict[Future[Batch], tuple[_Task, int]] = {}
    poll_due = 0.0
    while True:
        if monotonic() >= poll_due:
            pool.poll()
            poll_due = monotonic() + _POLL_SECONDS
        for task in tasks:
            while task.sent < task.stop and len(out) < pool.room:
                # Batches shrink towards the end, so that the workers finish together.
                share = -(-sum(t.stop - t.sent for t in tasks) // pool.room)
                stop = min(task.stop, task.sent + min(task.size, share))
                if not (task.sent or pool.is_worth_sharing(task.sample.job, task.stop)):
                    stop = task.stop
                out[pool.submit(task.sample.job, task.sent, stop)] = task, task.sent
                task.sent = stop
        if not out:
            return
        for future in wait(out, _POLL_SECONDS, FIRST_COMPLETED).done:
            task, start = out.pop(future)
            if future.exception():
                pool.poll()  # A worker that has just come may be the cause.
            pool.time(task.sample.job, future.result())
            task.take(start, future.result(), goal)
        if progress:
            progress(sum(task.sample.runs for task in tasks), sum(task.stop for task in tasks))
