"""Who does the runs: this process, or one for each core."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from threading import Thread

from hoyle.diagnostics import Place
from hoyle.lab.sim.jobs import Batch, Job, run_batch


class CrewLost(Exception):
    """The workers cannot go on; the text is for the user."""


class Crew:
    """With no executor, a batch is run here and at once. `losses` are what it raises if it breaks down."""

    losses: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, executor: Executor | None = None, workers: int = 1) -> None:
        self.executor = executor
        self.workers = workers
        # By scenario: the longest that it took to compile, and the latest time for one run.
        self._times: dict[Place, tuple[float, float]] = {}

    @property
    def room(self) -> int:
        """How many batches to have out, so that a worker never waits for its next."""
        return 2 * self.workers if self.executor else 1

    def submit(self, job: Job, start: int, stop: int) -> Future[Batch]:
        if self.executor:
            return self.executor.submit(run_batch, job, start, stop)
        done = Future[Batch]()
        done.set_result(run_batch(job, start, stop))
        return done

    def time(self, job: Job, batch: Batch) -> None:
        preparing, _ = self._times.get(job.place, (0, 0))
        self._times[job.place] = max(preparing, batch.preparing), batch.seconds / len(batch.rows)

    def is_worth_sharing(self, job: Job, runs: int) -> bool:
        """Not if a second worker would spend longer on compiling than the runs take."""
        preparing, each = self._times.get(job.place, (0, 0))
        return runs * each >= preparing

    def call_roll(self) -> None:
        """Called while batches are awaited. It may change `workers`, or raise `CrewLost`."""


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_crew(workers: int) -> Iterator[Crew]:
    if workers == 1:
        yield Crew()
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, initializer=_follow_parent) as pool:
        try:
            yield Crew(pool, workers)
        finally:
            # After Ctrl-C, nobody wants to wait for the end of a long run.
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
