"""What surrounds each call from a host: a fresh budget of work, settling, and faults raised as API errors."""

from collections.abc import Iterator
from contextlib import contextmanager

from hoyle import limits
from hoyle.api.errors import Refused, RuleError
from hoyle.api.happenings import Subscriptions
from hoyle.diagnostics import NOWHERE
from hoyle.lab import failures
from hoyle.lab.why import why_refused
from hoyle.runtime.errors import FAULTS, LimitPassed, Refusal, Unmet
from hoyle.runtime.reactions import settle
from hoyle.runtime.world import World


@contextmanager
def calling(world: World, subscriptions: Subscriptions) -> Iterator[None]:
    """Subscribers hear of what happened even if the call ends in `Refused` or `RuleError`."""
    world.refuel()
    world.turns = limits.WORK
    unit = world.engine.compiler.unit
    failure: Exception | None = None
    try:
        try:
            yield
        except Refusal as refusal:
            failure = refused(world, refusal)
        settle(world)
    except (Unmet, LimitPassed, *FAULTS) as fault:
        if isinstance(fault, TypeError) and unit.place_of_failure(fault.__traceback__) is NOWHERE:
            raise  # The host's own mistake.
        failure = RuleError(failures.diagnose(world, fault, NOWHERE))
    finally:
        world.refuel()
        subscriptions.deliver()
    if failure is not None:
        raise failure from None


def refused(world: World, refusal: Refusal) -> Refused:
    return Refused(str(refusal.reason), why_refused(world, refusal))
