"""Who does the runs: this process, or one for each core."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from threading import Thread
from time import sleep
from typing import TypeVar

from hoyle.diagnostics import Place
from hoyle.sim.jobs import RUNNING, Batch, Job, run_batch

T = TypeVar("T")


class WorkersLost(Exception):
    """The workers cannot go on; the text is for the user."""


class Pool:
    """With no executor, a batch is run here and at once. `losses` are what it raises if it breaks down."""

    losses: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, executor: Executor | None = None, workers: int = 1) -> None:
        self.executor = executor
        self.workers = workers
        # By scenario: the longest that it took to compile, and the shortest time for one run.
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

    def map(self, function: Callable[..., T], *columns: Iterable[object]) -> Iterator[T]:
        """For work that is no batch. The results come in order."""
        with self.reporting_losses():
            yield from (self.executor.map if self.executor else map)(function, *columns)

    @contextmanager
    def reporting_losses(self) -> Iterator[None]:
        try:
            yield
        except self.losses as loss:
            raise WorkersLost(f"the workers were lost: {loss}") from None

    def time(self, job: Job, batch: Batch) -> None:
        preparing, each = self._times.get(job.place, (0, batch.seconds))
        self._times[job.place] = max(preparing, batch.preparing), min(each, batch.seconds / len(batch.rows))

    def is_worth_sharing(self, job: Job, runs: int) -> bool:
        """Not if a second worker would spend longer on compiling than the runs take."""
        preparing, each = self._times.get(job.place, (0, 0))
        return runs * each >= preparing

    def poll(self) -> None:
        """Called while batches are awaited. It may change `workers`, or raise `WorkersLost`."""


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_pool(workers: int, start: str | None = None) -> Iterator[Pool]:
    """With a method to `start` them by, even a lone worker is a process, and so can be stopped in mid-run."""
    if workers == 1 and not start:
        yield Pool()
        return
    heard, said = multiprocessing.Pipe(duplex=False)
    context = multiprocessing.get_context(start)
    with heard, said, ProcessPoolExecutor(workers, context, _follow_parent, (heard,)) as pool:
        try:
            yield Pool(pool, workers)
        finally:
            said.send("stop")


def _follow_parent(heard: Connection) -> None:
    """A worker leaves Ctrl-C to its parent. It drops its batch when told to stop, or left an orphan."""

    def listen() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        wait([heard, parent.sentinel])
        # To end while sending a batch would leave the parent waiting for the rest of it.
        while parent.is_alive() and not RUNNING.locked():
            sleep(0.01)
        os._exit(1)

    gc.freeze()  # Else the collector would copy, page by page, all that a forked worker inherits.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=listen, daemon=True).start()
