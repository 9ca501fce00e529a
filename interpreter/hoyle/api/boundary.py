"""What each call from a host passes through: fuel on the way in; errors, settling and news on the way out."""

from collections.abc import Callable, Sized
from functools import cached_property
from typing import Any, NoReturn, Protocol, TypeVar

from hoyle import explain, limits
from hoyle.api import driver
from hoyle.api.errors import Refused, RuleError
from hoyle.diagnostics import NOWHERE
from hoyle.explain.failures import diagnose
from hoyle.runtime.errors import FAULTS, LimitPassed
from hoyle.runtime.state import world as runtime
from hoyle.runtime.state.asking import Suspended
from hoyle.runtime.state.objects import Object as Thing
from hoyle.runtime.state.refusals import Refusal, Unmet
from hoyle.runtime.time.settling import catch_up, settle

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


class Boundary:
    """The half of a `World` that no host sees. `_batches` counts those that are open."""

    _host: _Host
    _subscriptions: _Listeners
    _batches: int

    def _act(self, function: Callable[..., T], *arguments: Any, acts: bool = True) -> T:
        """Subscribers hear of what happened even if the call ends in `Refused` or `RuleError`."""
        inner = self._inner
        if self._host.is_running:
            if acts:
                raise RuntimeError(READ_ONLY)
            try:
                return function(*arguments)
            except Refusal as refusal:
                raise self._refused(refusal) from None
            except (LimitPassed, *FAULTS) as fault:
                raise RuleError(inner.diagnose(fault)) from None
        failure: Exception | None = None
        driver.begin(inner)
        try:
            try:
                if acts and inner.idle_since is not None:
                    catch_up(inner)
                result = function(*arguments)
            except Refusal as refusal:
                failure = self._refused(refusal)
            except (Unmet, *FAULTS) as fault:
                failure = RuleError(diagnose(inner, fault, NOWHERE))
            if not self._batches:
                settle(inner)
        except driver.STOPS as cause:  # A passed limit, or a fault in settling or in explaining another.
            failure = RuleError(diagnose(inner, cause, NOWHERE))
            self._broken_off()
        except Suspended:
            raise
        except BaseException:
            self._broken_off()
            raise
        finally:
            inner.refuel()
            failure = self._host.outcome(failure)
            if self._subscriptions.waiting and not self._batches:
                self._subscriptions.deliver()
        if failure is not None:
            raise failure from failure.__cause__
        return result

    def _fail(self, error: BaseException) -> NoReturn:
        """Ends a call that went its own way as if it had come through `_act`."""

        def throw() -> NoReturn:
            raise error

        self._act(throw, acts=False)

    def _refused(self, refusal: Refusal) -> Refused:
        return Refused(str(refusal.reason), explain.why_refused(self._inner, refusal))

    def _read(self, thing: Thing, name: str) -> Any:
        """As through `_act`, which costs more than most reads do, and so gets only what is left to do."""
        try:
            value = thing.values[name]
        except BaseException as error:
            self._fail(error)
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
