"""The passing of time: what a tick does, and jumping over the ticks on which nothing can happen.

A tick can be left out if nothing would differ after it but values that lie on known lines. So before time
moves, `_prepare` brings every prediction up to date, and whatever could need a tick must then stand in one of
two places. Either it is *booked*: a cached value that expires, a value that meets an end, a timer, a
countdown, a task. Or it is *open*: a transfer with something to move, an armed skill, an `on tick`
whose gate holds. `_next_tick` takes the earliest. A tick too many is harmless, since it does what stepping
would have done.
"""

from bisect import insort

from hoyle import limits
from hoyle.model.layout import FLAGS
from hoyle.numbers import SECOND, show_duration
from hoyle.runtime.errors import LimitPassed, RuleError
from hoyle.runtime.props.motion import aim, handle_ends
from hoyle.runtime.reactive.agenda import NEVER
from hoyle.runtime.reactive.graph import Condition, tell
from hoyle.runtime.state.watchers import drain, rank_of
from hoyle.runtime.state.world import World
from hoyle.runtime.time.events import dispatch
from hoyle.runtime.time.settling import settle
from hoyle.runtime.time.timers import end_countdowns, run_timers

# After this many busy ticks in a row, a wait that would pass the limit at that pace is refused.
_TRIAL = 20_000
_BURST = 10  # So few busy ticks say nothing of the pace of work, however heavy they are.


def advance(world: World, span: int, until: Condition | None = None) -> bool:
    """Lets `span` pass, or less once `until` holds, which is what it returns."""
    if world.chain:
        raise RuleError("rule-waits", "only a scenario, the prompt or a host can make time pass, not a rule")
    if span < 0:
        raise RuleError("negative-wait", f"time cannot go back: this is {show_duration(span)}")
    end = world.now + span
    if end > limits.SECONDS * SECOND:
        raise LimitPassed(f"this wait passes the limit on the life of a world, {limits.SECONDS:_} seconds")
    settle(world)
    if until is not None and until.holds():
        return True
    if (journal := world.journal) is not None and journal.horizon is not None and end > journal.horizon:
        held = advance(world, journal.horizon - world.now, until) and not world.now % world.clock
        return held or journal.stop(world)
    if end // world.clock > world.tick and _run_ticks(world, end // world.clock, until):
        return True
    if end != world.now:
        if end // world.clock > world.tick:
            world.tick = end // world.clock
            world.now = world.tick * world.clock
        if end != world.now:
            idle_until(world, end)
        if world.journal is not None:
            world.journal.look(world)
    return until is not None and until.holds()


def idle_until(world: World, time: int) -> None:
    """Moves `now` between two ticks. What reads it is stale, but nothing reacts until something acts."""
    since = world.now if world.idle_since is None else world.idle_since
    world.now, world.idle_since = time, None if time == since else since
    tell(world.between_ticks)
    world.relink()


def _run_ticks(world: World, last: int, until: Condition | None) -> bool:
    """Up to the tick `last`, or less once `until` holds, which is what it returns."""
    first, busy, streak, work = world.tick, 0, 0, 0
    if world.idle_since is not None:
        # The next tick starts from the world as it last acted, so how a wait is cut cannot matter.
        idle_until(world, world.idle_since)
        _prepare(world)
        _tick(world, world.tick + 1)
    while True:
        _prepare(world)
        if busy:
            work += limits.WORK - world.fuel
            world.refuel()
        if until is not None and until.holds():
            return True
        if world.journal is not None:
            world.journal.look(world)
        if world.tick == last:
            return False
        tick = _next_tick(world)
        if tick > last:
            if not world.step:
                return False
            tick = world.tick + 1
        else:
            busy += 1
            streak = streak + 1 if tick == world.tick + 1 else 0
            hopeless = streak == _TRIAL and until is None and last - tick > limits.BUSY_TICKS
            if hopeless or busy > limits.BUSY_TICKS:
                raise _too_long(f"the limit on busy ticks, {limits.BUSY_TICKS:_}", not hopeless)
            if work > limits.WORK and busy > _BURST:
                _limit_work(work, work if until else work * (last - first) // (tick - first))
            if world.step:
                tick = world.tick + 1
        if world.journal is not None and tick > world.tick + 1:
            world.tick, world.now = tick - 1, (tick - 1) * world.clock
            world.journal.look(world)
        _tick(world, tick)


def _limit_work(done: int, foreseen: int) -> None:
    if foreseen > limits.WAIT_WORK:
        limit = f"the limit on work in one wait, {limits.WAIT_WORK:_} loop turns and calls"
        raise _too_long(limit, done > limits.WAIT_WORK)


def _too_long(limit: str, passed: bool) -> LimitPassed:
    if passed:
        return LimitPassed(f"this wait passes {limit}")
    return LimitPassed(
        f"this wait would at this pace pass {limit}; if the world will calm down, wait in parts"
    )


def _prepare(world: World) -> None:
    """Sets every line's slope for the next tick. No value changes, but predictions do."""
    rates, flows, restless = world.rates, world.flows, world.restless
    while True:
        if world.links:
            world.relink()
        settle(world)
        if not (rates or flows or restless):
            break
        for queue in (rates, flows):
            if queue:
                stale = [*queue]
                queue.clear()
                for watcher in stale:
                    watcher.refresh()
        cells = [*restless]
        restless.clear()
        for cell in cells:
            if not cell.retired:
                aim(cell)
    if world.triggers:
        for gate in drain(world.triggers):
            gate.refresh()


def _next_tick(world: World) -> int:
    """The first tick on which something can happen."""
    following = world.tick + 1
    if (
        world.armed
        or _someone_ticks(world)
        or (world.flowing and any(flow.can_run() for flow in world.flowing))
    ):
        return following
    time = min(world.alarms.first(), world.countdowns.first())
    if world.tasks:
        time = min(time, world.finishes.first())
    due = NEVER if time == NEVER else -(-time // world.clock)
    return max(following, min(due, world.expiries.first(), world.arrivals.first()))


def next_busy_tick(world: World) -> int | None:
    """How many ticks from now the first is on which something can happen, if there is one."""
    if world.idle_since is not None:
        return 1
    _prepare(world)
    tick = _next_tick(world)
    return tick - world.tick if tick < NEVER // world.clock else None


def _someone_ticks(world: World) -> bool:
    """Whether an `on tick` would run. Gates are looked at only until one is found open."""
    stale, open_gates = world.tick_gates, world.ticking
    for gate in open_gates:
        if gate not in stale:
            return True
    while stale:
        gate = stale.popitem()[0]
        with world.quietly():
            gate.refresh(after_error=True)
        # It is stale again if a value that it read has failed, which the tick is then to report.
        if gate in open_gates or gate in stale:
            return True
    return False


def _tick(world: World, tick: int) -> None:
    world.tick = tick
    now = world.now = tick * world.clock
    world.refuel()
    flows = sorted(world.flowing, key=rank_of) if world.flowing else []
    if world.expiries.soonest <= tick:
        for node in world.expiries.take(tick):
            node.until = NEVER
            node.invalidate()
    if world.links:
        world.relink()
    if world.arrivals.soonest <= tick or world.ranges:
        handle_ends(world, world.arrivals.take(tick))
    for flow in flows:
        flow.run()
    settle(world)

    if world.alarms.soonest <= now or world.countdowns.soonest <= now:
        run_timers(world)
        end_countdowns(world)
        settle(world)
    if world.triggers or world.armed:
        _try_triggers(world)
        settle(world)
    channel = world.channels.get("tick")
    if channel is not None and channel.everyone.listeners:
        dispatch(world, channel.everyone.read(None), [*FLAGS, world.fuel])
        settle(world)
    if world.finishes.soonest <= now:
        _finish_tasks(world)


def _finish_tasks(world: World) -> None:
    due = sorted(world.finishes.take(world.now), key=rank_of)
    for task in due:
        task.run()
    settle(world)


def _try_triggers(world: World) -> None:
    """Step 4 of a tick: oldest first, each tested at its turn."""
    stale, armed = world.triggers, world.armed
    for gate in drain(stale):
        gate.refresh()
    waiting, last = sorted(armed, key=rank_of, reverse=True), -1
    while waiting:
        trigger = waiting.pop()
        if trigger.rank > last and trigger in armed:
            last = trigger.rank
            trigger.run()
            for other in drain(stale) if stale else ():
                other.refresh()
                if other.rank > last and other in armed:
                    insort(waiting, other, key=lambda each: -each.rank)
