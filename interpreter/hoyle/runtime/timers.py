"""`after` and `every`: a block, its locals and a time."""

from collections.abc import Collection
from heapq import heapify, heappop, heappush
from typing import TYPE_CHECKING, Any

from hoyle import limits
from hoyle.check import ir
from hoyle.runtime.agenda import NEVER
from hoyle.runtime.cells import Countdown
from hoyle.runtime.errors import FAULTS, LimitPassed, RuleError

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World


class Timer:
    """`due` is a time; while its owner is dormant it is `paused`, and `due` is the time left."""

    __slots__ = ("due", "id", "kept", "node", "owner", "paused")

    def __init__(self, id: int, node: ir.Timer, owner: "Object | None", kept: list[Any], due: int) -> None:
        self.id = id
        self.node = node
        self.owner = owner
        self.kept = kept
        self.due = due
        self.paused = owner is not None and not owner.active


def _checked(node: ir.Timer, delay: int | None) -> int | None:
    if node.repeats and delay is not None and delay <= 0:
        raise RuleError("empty-period", "`every` needs a time above 0")
    return delay


def set_timer(
    world: "World", node: ir.Timer, owner: "Object | None", kept: list[Any], delay: int | None
) -> None:
    delay = _checked(node, delay)
    if delay is None or (owner is not None and owner.gone):
        return
    if len(world.timers) >= limits.OBJECTS:
        raise LimitPassed(f"the world passed the limit on the number of timers, {limits.OBJECTS:_}")
    world.timers_made += 1
    timer = Timer(world.timers_made, node, owner, kept, max(0, delay))
    if not timer.paused:
        timer.due += world.now
    keep(world, timer)


def keep(world: "World", timer: Timer) -> None:
    world.timers[timer] = None
    if timer.owner is not None:
        timer.owner.timers[timer] = None
    if not timer.paused:
        world.alarms.book(timer, timer.due)


def cancel(world: "World", timer: Timer) -> None:
    world.timers.pop(timer, None)
    world.alarms.cancel(timer)
    if timer.owner is not None:
        timer.owner.timers.pop(timer, None)


def start_members(thing: "Object", but: Collection[object] = ()) -> None:
    """Starts those of the object's `every` members that are not running."""
    running = {timer.node for timer in thing.timers}
    for node in thing.kind.node.timers:
        if node not in running and node not in but:
            try:
                set_timer(
                    thing.world, node, thing, [], thing.world.engine.timer(node).delay(thing.world, thing)
                )
            except FAULTS as fault:
                thing.world.record(fault, node.place)


def follow_owner(thing: "Object") -> None:
    """Pauses or resumes the object's timers, as it is dormant or not."""
    world = thing.world
    for timer in thing.timers:
        if timer.paused == thing.active:
            timer.paused = not thing.active
            timer.due += -world.now if timer.paused else world.now
            world.alarms.book(timer, NEVER if timer.paused else timer.due)


def run_timers(world: "World") -> None:
    queue = [(timer.due, timer.id, timer) for timer in world.alarms.take(world.now)]
    heapify(queue)
    try:
        while queue:
            timer = heappop(queue)[2]
            if timer in world.timers and not timer.paused and _take_turn(world, timer):
                if not timer.paused and timer.due <= world.now:
                    heappush(queue, (timer.due, timer.id, timer))
                else:
                    keep(world, timer)
    finally:
        for *_, timer in queue:  # A limit was passed: the rest wait for the next tick.
            if timer in world.timers:
                keep(world, timer)


def _take_turn(world: "World", timer: Timer) -> bool:
    """Runs it, and says whether it goes on."""
    node, delay = timer.node, None
    world.fuel -= 3  # Its booking costs more than most blocks do.
    world.alarms.cancel(timer)
    try:
        world.run(node.body, world.engine.timer(node).body, timer.owner, timer.kept)
        if node.repeats and timer in world.timers:
            delay = _checked(node, world.engine.timer(node).delay(world, timer.owner, *timer.kept))
    except FAULTS as fault:
        world.record(fault, node.place)
    finally:
        if delay is None:
            cancel(world, timer)
    if delay is None:
        return False
    timer.due += delay
    world.alarms.cancel(timer)  # Its block may have sent its owner to sleep and woken it, which books it.
    return True


def end_countdowns(world: "World") -> None:
    due: list[Countdown] = world.countdowns.take(world.now)
    for cell in sorted(due, key=lambda cell: (cell.deadline, cell.owner.id)):
        if cell.deadline is not None and cell.deadline <= world.now and cell.spec.when_empty is not None:
            cell.spec.when_empty(cell.owner)
