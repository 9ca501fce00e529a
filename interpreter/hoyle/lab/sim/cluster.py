"""A crew on other machines, through a Dask scheduler."""

import asyncio
import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version
from time import monotonic
from typing import Any

from hoyle.lab.sim.crews import Crew, CrewLost
from hoyle.lab.sim.jobs import Batch, Job
from hoyle.program import WrongCall

_VERSION = version("hoyle")

# In seconds.
CONNECTING = 3
WITHOUT_WORKERS = 20


class _Cluster(Crew):
    """Workers may come and go. Dask gives a lost one's batches to the others."""

    def __init__(self, client: Any, address: str) -> None:
        from distributed import KilledWorker

        super().__init__(client.get_executor(pure=False))
        self.losses = (KilledWorker, CancelledError)
        self.client = client
        self.address = address
        self.staffed_at = monotonic()
        self.known: set[str] = set()

    def submit(self, job: Job, start: int, stop: int) -> Future[Batch]:
        try:
            return super().submit(job, start, stop)
        except Exception:
            self.call_roll()  # This tells a lost scheduler from a fault of ours.
            raise

    def call_roll(self) -> None:
        try:
            present = set(self.client.nthreads(callback_timeout=CONNECTING * 5))
            newcomers = list(present - self.known)
            versions = newcomers and self.client.run(version, "hoyle", workers=newcomers, on_error="return")
        except Exception:  # What a closed client raises is not documented, and differs by version.
            raise CrewLost(f"the scheduler at {self.address} no longer answers") from None
        self.known = present
        for worker, found in dict(versions).items():
            if isinstance(found, str | ImportError):
                _require_same_version(f"the worker at {worker}", found)
        if present:
            self.workers, self.staffed_at = len(present), monotonic()
        elif monotonic() - self.staffed_at > WITHOUT_WORKERS:
            raise CrewLost(f"the scheduler at {self.address} has had no worker for {WITHOUT_WORKERS} seconds")


def _require_same_version(holder: str, found: str | ImportError) -> None:
    if found != _VERSION:
        has = f"Hoyle {found}" if isinstance(found, str) else "no Hoyle"
        raise CrewLost(f"{holder} has {has}, and needs Hoyle {_VERSION}")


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
def cluster_crew(address: str) -> Iterator[Crew]:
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
            found = client.run_on_scheduler(version, "hoyle")
        except ImportError as missing:
            found = missing
        _require_same_version(f"the scheduler at {address}", found)
        yield _Cluster(client, address)
