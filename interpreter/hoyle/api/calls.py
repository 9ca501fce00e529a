"""What surrounds each call from a host: a fresh budget of work, settling, and faults raised as API errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from hoyle import limits
from hoyle.api.errors import Refused, RuleError
from hoyle.diagnostics import NOWHERE
from hoyle.explain import failures, why_refused
from hoyle.runtime.errors import FAULTS, LimitPassed, Refusal, Unmet
from hoyle.runtime.reactions import catch_up, settle
from hoyle.runtime.world import World

if TYPE_CHECKING:
    from hoyle.api import world as api


@contextmanager
def calling(host: "api.World", acts: bool = True) -> Iterator[None]:
    """Subscribers hear of what happened even if the call ends in `Refused` or `RuleError`."""
    world = host._inner
    world.refuel()
    world.turns = limits.WORK
    failure: Exception | None = None
    try:
        try:
            if acts:
                catch_up(world)
            yield
        except Refusal as refusal:
            failure = refused(world, refusal)
        except (Unmet, *FAULTS) as fault:
            failure = RuleError(failures.diagnose(world, fault, NOWHERE))
        settle(world)
    except (LimitPassed, *FAULTS) as fault:
        failure = RuleError(failures.diagnose(world, fault, NOWHERE))
        host._broken_off()
    except BaseException:
        host._broken_off()
        raise
    finally:
        world.refuel()
        host._subscriptions.deliver()
    if failure is not None:
        raise failure from None


def refused(world: World, refusal: Refusal) -> Refused:
    return Refused(str(refusal.reason), why_refused(world, refusal))
