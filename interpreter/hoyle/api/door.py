"""What each call from a host passes through: fuel on the way in; errors, settling and news on the way out."""

from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Protocol, TypeVar

from hoyle import explain, limits
from hoyle.api import driver
from hoyle.api.errors import Refused, RuleError
from hoyle.runtime.state import world as runtime
from hoyle.runtime.state.asking import Suspended
from hoyle.runtime.state.objects import Object as Thing
from hoyle.runtime.state.refusals import Refusal
from hoyle.runtime.time.settling import catch_up

T = TypeVar("T")
READ_ONLY = "a bound function may read its world, but not change it"


class _Host(Protocol):
    @property
    def is_running(self) -> bool: ...
    def outcome(self, failure: Exception | None) -> Exception | None: ...


class _Listeners(Protocol):
    @property
    def waiting(self) -> Sized: ...
    def deliver(self) -> None: ...


class Door:
    """The half of a `World` that no host sees. `_batches` counts those that are open."""

    _host: _Host
    _subscriptions: _Listeners
    _batches: int

    @contextmanager
    def _calling(self, acts: bool = True) -> Iterator[None]:
        """Subscribers hear of what happened even if the call ends in `Refused` or `RuleError`."""
        inner = self._inner
        if self._host.is_running:
            if acts:
                raise RuntimeError(READ_ONLY)
            yield
            return
        failure: Exception | None = None
        driver.begin(inner)
        try:
            try:
                with driver.running(inner):
                    if acts:
                        catch_up(inner)
                    yield
            except driver.Stopped as stop:
                if stop.passed_limit:
                    raise
                with driver.running(inner):  # Explaining a failure runs rules too.
                    failure = self._refused(stop.refusal) if stop.refusal else RuleError(stop.diagnose())
            if not self._batches:
                driver.settle(inner)
        except driver.Stopped as stop:
            failure = RuleError(stop.diagnose())
            self._broken_off()
        except Suspended:
            raise
        except BaseException:
            self._broken_off()
            raise
        finally:
            inner.refuel()
            failure = self._host.outcome(failure)
            if not self._batches:
                self._subscriptions.deliver()
        if failure is not None:
            raise failure from failure.__cause__

    def _refused(self, refusal: Refusal) -> Refused:
        return Refused(str(refusal.reason), explain.why_refused(self._inner, refusal))

    def _act(self, function: Callable[..., T], *arguments: Any, acts: bool = True) -> T:
        with self._calling(acts):
            return function(*arguments)

    def _read(self, thing: Thing, name: str) -> Any:
        """As under `_calling`, which costs more than most reads do, and so gets only what is left to do."""
        try:
            value = thing.values[name]
        except BaseException:
            with self._calling(acts=False):
                raise
        if thing.world.fuel != limits.WORK or self._subscriptions.waiting:
            self._finish()
        return value

    def _finish(self) -> None:
        """Ends a call that went its own way: the world gets new fuel, and those who wait are told."""
        if not self._host.is_running:
            self._inner.refuel()
            failure = self._host.outcome(None)
            if not self._batches:
                self._subscriptions.deliver()
            if failure is not None:
                raise failure

    def _broken_off(self) -> None:
        """A call has stopped anywhere, so no cache or queue can be trusted. The next use rebuilds them."""
        if "_inner" in vars(self):
            self._torn: runtime.World = vars(self).pop("_inner")

    @cached_property
    def _inner(self) -> runtime.World:
        return driver.rebuilt(self._torn)
