"""A crew on other machines, through a Dask scheduler."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import version
from time import monotonic
from typing import Any

from hoyle.lab.sim.crews import Crew, CrewLost
from hoyle.program import WrongCall

# In seconds.
CONNECTING = 3
WITHOUT_WORKERS = 20


class _Cluster(Crew):
    """Workers may come and go. Dask gives a lost one's batches to the others."""

    def __init__(self, client: Any, address: str) -> None:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        super().__init__(client.get_executor(pure=False))
        self.losses = (KilledWorker, ClosedClientError, CancelledError)
        self.client = client
        self.address = address
        self.staffed_at = monotonic()
        self.known: set[str] = set()

    def call_roll(self) -> None:
        try:
            present = set(self.client.nthreads(callback_timeout=CONNECTING * 5))
            newcomers = list(present - self.known)
            versions = newcomers and self.client.run(version, "hoyle", workers=newcomers, on_error="return")
        except (OSError, RuntimeError):
            raise CrewLost(f"the scheduler at {self.address} no longer answers") from None
        self.known = present
        for worker, found in dict(versions).items():
            if isinstance(found, str | ImportError) and found != version("hoyle"):
                has = f"Hoyle {found}" if isinstance(found, str) else "no Hoyle"
                raise CrewLost(f"the worker at {worker} has {has}, and needs Hoyle {version('hoyle')}")
        if present:
            self.workers, self.staffed_at = len(present), monotonic()
        elif monotonic() - self.staffed_at > WITHOUT_WORKERS:
            raise CrewLost(f"the scheduler at {self.address} has had no worker for {WITHOUT_WORKERS} seconds")


@contextmanager
def cluster_crew(address: str) -> Iterator[Crew]:
    try:
        from distributed import Client
    except ImportError:
        raise WrongCall("--scheduler needs Dask", "install Hoyle with its extra, as `hoyle[dask]`") from None

    # Whatever goes wrong is told once, in Hoyle's words.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    connect: Any = Client
    try:
        client = connect(address, timeout=CONNECTING, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError):
        advice = "give the address that `dask scheduler` printed, as in tcp://HOST:8786"
        raise WrongCall(f"no Dask scheduler answers at `{address}`", advice) from None
    with client:
        yield _Cluster(client, address)
