"""A pool on other machines, through a Dask scheduler."""

import asyncio
import logging
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version
from time import monotonic
from typing import Any

from hoyle import bundle
from hoyle.program import WrongCall
from hoyle.sim.jobs import Batch, Job, run_batch
from hoyle.sim.workers import Pool, WorkersLost

# Taken as this module is loaded, so that it is of the code that runs, whatever is installed later.
_VERSIONS = {
    "Python": "{}.{}".format(*sys.version_info),
    "Hoyle": f"{version('hoyle')} (build {bundle.digest()})",
    **{library: version(library) for library in ("lark", "pyyaml", "python-calamine")},
}

# In seconds.
CONNECTING = 3
WITHOUT_WORKERS = 20


class _Cluster(Pool):
    """Workers may come and go. Dask gives a lost one's batches to the others."""

    def __init__(self, client: Any, address: str) -> None:
        from distributed import KilledWorker

        super().__init__(client.get_executor(pure=False))
        self.losses = (KilledWorker, CancelledError)
        self.client = client
        self.address = address
        self.last_had_workers = monotonic()
        self.known: set[str] = set()

    def submit(self, job: Job, start: int, stop: int) -> Future[Batch]:
        try:
            assert self.executor
            return self.executor.submit(_run_if_alike, _versions(), job, start, stop)
        except Exception:
            self.poll()  # This tells a lost scheduler from a fault of ours.
            raise

    def poll(self) -> None:
        try:
            present = set(self.client.nthreads(callback_timeout=CONNECTING * 5))
            newcomers = list(present - self.known)
            answers = newcomers and self.client.run(_versions, workers=newcomers, on_error="return")
        except Exception:  # What a closed client raises is not documented, and differs by version.
            raise WorkersLost(f"the scheduler at {self.address} no longer answers") from None
        for worker, found in dict(answers).items():
            if not isinstance(found, OSError):  # It has left, or will be asked again.
                _require_alike(f"the worker at {worker}", found, _versions())
                self.known.add(worker)
        self.known &= present
        if present:
            self.workers, self.last_had_workers = len(present), monotonic()
        elif monotonic() - self.last_had_workers > WITHOUT_WORKERS:
            raise WorkersLost(
                f"the scheduler at {self.address} has had no worker for {WITHOUT_WORKERS} seconds"
            )


def _versions() -> dict[str, str]:
    """Of all that must be alike on every machine, for the runs to travel and to give the same results."""
    return _VERSIONS | {"distributed": import_module("distributed").__version__}


def _require_alike(holder: str, found: dict[str, str] | Exception, wanted: dict[str, str]) -> None:
    if isinstance(found, Exception):
        raise WorkersLost(f"{holder} needs Hoyle {wanted['Hoyle']}, and has another or none: {found}")
    if unlike := [name for name in wanted if found.get(name) != wanted[name]]:
        has, needs = (", ".join(f"{name} {side.get(name)}" for name in unlike) for side in (found, wanted))
        raise WorkersLost(f"{holder} has {has}, and needs {needs}")


def _run_if_alike(wanted: dict[str, str], job: Job, start: int, stop: int) -> Batch:
    """A worker can join between two polls, so each batch is guarded too."""
    _require_alike("a worker", _versions(), wanted)
    return run_batch(job, start, stop)


async def _is_scheduler(address: str) -> bool:
    """A client would wait for ever on a port that is open but silent, so the address is tried first."""
    distributed: Any = import_module("distributed")
    try:
        secured = distributed.Security().get_connection_args("client")
        async with asyncio.timeout(CONNECTING), distributed.rpc(address, connection_args=secured) as other:
            return bool((await other.identity())["type"] == "Scheduler")
    except Exception:  # Whatever is at a wrong address can answer anything.
        return False


@contextmanager
def cluster_pool(address: str) -> Iterator[Pool]:
    advice = "give the address that `dask scheduler` printed, as in tcp://HOST:8786"
    if not address.strip():
        raise WrongCall("the scheduler's address is empty", advice)
    try:
        distributed: Any = import_module("distributed")
    except ImportError:
        raise WrongCall("--scheduler needs Dask", "install Hoyle with its extra, as `hoyle[dask]`") from None

    # Whatever goes wrong is told once, in Hoyle's words.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    if not asyncio.run(_is_scheduler(address)):
        raise WrongCall(f"no Dask scheduler answers at `{address}`", advice)
    with distributed.Client(address, set_as_default=False) as client:
        # The scheduler unpacks each task, so it needs Hoyle too.
        try:
            found = client.run_on_scheduler(_versions)
        except Exception as unable:  # It could not load the function.
            found = unable
        _require_alike(f"the scheduler at {address}", found, _versions())
        yield _Cluster(client, address)
