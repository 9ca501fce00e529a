"""`after` and `every`: a block, its locals and a time."""

from heapq import heapify, heappop, heappush
from operator import attrgetter

from hoyle import limits
from hoyle.diagnostics import Place
from hoyle.model.specs import Test, TimerSpec
from hoyle.numbers import SLACK
from hoyle.runtime.errors import FAULTS, LimitPassed
from hoyle.runtime.reactive.agenda import NEVER
from hoyle.runtime.reactive.lines import still
from hoyle.runtime.state.cells import Countdown
from hoyle.runtime.state.objects import Object, Timer
from hoyle.runtime.state.watchers import Reaction, Watcher
from hoyle.runtime.state.world import World

_BY_DEADLINE = attrgetter("deadline", "owner.id")


class Rest(Watcher):
    """Starts an `every` anew once its period is good. One that draws by chance is tried once a tick."""

    __slots__ = ("timer", "watched")

    def __init__(self, world: World, timer: Timer) -> None:
        super().__init__(world.top_level, world.resting)
        del world.resting[self]
        self.timer, self.rank, self.watched = timer, timer.id, timer.spec.watched_period
        timer.rest = self
        self.nudge()

    def place(self) -> Place:
        return self.timer.spec.node.place

    def nudge(self) -> None:
        if self.watched is not None:
            self.invalidate()
        else:
            self.until = self.world.tick + 1
            self.world.expiries.book(self, self.until)

    def invalidate(self) -> None:
        if not self.timer.paused:
            super().invalidate()

    def _work_out(self, world: World, owner: Object | None) -> int:
        assert self.watched is not None
        period = self.watched(world, owner, *self.timer.kept)
        return int(still(period)) if period is not None and period > 0 else 0

    def refresh(self) -> None:
        world, timer = self.world, self.timer
        if self.retired or timer.paused:
            return
        if period := self.evaluate(self._work_out, timer.owner, 0) if self.watched else _period(world, timer):
            self.retire()
            timer.rest, timer.due = None, world.now + period
            keep(world, timer)
        elif self.watched is None:
            self.nudge()


class Gated(Reaction):
    """Keeps an `every` set for as long as its gate is open. The timer is all the state that it has."""

    __slots__ = ("gate", "spec")

    def __init__(self, owner: Object, position: int, spec: TimerSpec, gate: Test) -> None:
        super().__init__(owner, owner.world.reactions, position)
        self.spec, self.gate, self.state = spec, gate, None

    def place(self) -> Place:
        return self.spec.node.place

    def notice(self) -> bool:
        timer = next((timer for timer in self.owner.timers if timer.spec is self.spec), None)
        is_open = self.evaluate(self.gate, self.owner, False)
        if is_open and timer is None:
            set_timer(self.world, self.spec, self.owner, [])
        elif timer is not None and not is_open:
            cancel(self.world, timer)
        return False


def _period(world: World, timer: Timer) -> int:
    """That of an `every`, or 0 if it must rest."""
    try:
        period = timer.spec.period(world, timer.owner, *timer.kept) or 0
    except FAULTS as fault:
        world.record(fault, timer.spec.node.place)
        return 0
    return max(0, period)


def set_timer(
    world: World, spec: TimerSpec, owner: Object | None, kept: list[object], delay: int | None = 0
) -> None:
    """`delay` is that of an `after`."""
    if delay is None or (owner is not None and owner.gone):
        return
    if len(world.timers) >= limits.OBJECTS:
        raise LimitPassed(f"the world passed the limit on the number of timers, {limits.OBJECTS:_}")
    world.timers_made += 1
    timer = Timer(world.timers_made, spec, owner, kept, max(0, delay), owner is not None and not owner.active)
    if spec.node.repeats:
        timer.due = _period(world, timer)
        if not timer.due:
            Rest(world, timer)
    if not timer.paused:
        timer.due += world.now
    keep(world, timer)


def keep(world: World, timer: Timer) -> None:
    world.timers[timer] = None
    if timer.owner is not None:
        timer.owner.timers[timer] = None
    world.alarms.book(timer, NEVER if timer.paused or timer.rest else timer.due - SLACK)


def cancel(world: World, timer: Timer) -> None:
    world.timers.pop(timer, None)
    world.alarms.cancel(timer)
    if timer.rest is not None:
        timer.rest.retire()
    if timer.owner is not None:
        timer.owner.timers.pop(timer, None)


def start_members(thing: Object) -> None:
    """Starts those of the object's `every` members that it does not have yet, and that have no gate."""
    running = {timer.spec for timer in thing.timers}
    for spec in thing.kind.timers:
        if spec not in running and spec.gate is None:
            set_timer(thing.world, spec, thing, [])


def follow_owner(thing: Object) -> None:
    """Pauses or resumes the object's timers, as it is dormant or not."""
    world = thing.world
    for timer in thing.timers:
        if timer.paused == thing.active:
            timer.paused = not thing.active
            timer.due += -world.now if timer.paused else world.now
            keep(world, timer)
            if timer.rest is not None:
                timer.rest.nudge()


def run_timers(world: World) -> None:
    if world.alarms.soonest > world.now:
        return
    queue = [(timer.due, timer.id, timer) for timer in world.alarms.take(world.now)]
    heapify(queue)
    try:
        while queue:
            timer = heappop(queue)[2]
            if timer in world.timers and not timer.paused and _take_turn(world, timer):
                if not timer.paused and timer.due - SLACK <= world.now:
                    heappush(queue, (timer.due, timer.id, timer))
                else:
                    keep(world, timer)
    finally:
        for *_, timer in queue:  # A limit was passed: the rest wait for the next tick.
            if timer in world.timers:
                keep(world, timer)


def _take_turn(world: World, timer: Timer) -> bool:
    """Runs it, and says whether it goes on. After a limit, an `every` rests until the next settling."""
    node, period = timer.spec.node, 0
    world.fuel -= 3  # Its booking costs more than most blocks do.
    if world.now - timer.due <= SLACK:
        timer.due = world.now  # So the rounding of a period never adds up.
    try:
        world.run(timer.spec.body, timer.owner, timer.kept)
        if node.repeats and timer in world.timers:
            period = _period(world, timer)
    finally:
        world.alarms.cancel(timer)  # Its block may have sent its owner to sleep and woken it, which books it.
        if not node.repeats:
            cancel(world, timer)
        elif not period and timer in world.timers:
            Rest(world, timer)
    timer.due += period
    return period > 0


def end_countdowns(world: World) -> None:
    due: list[Countdown] = world.countdowns.take(world.now)
    for cell in sorted(due, key=_BY_DEADLINE):
        if cell.deadline is not None and cell.deadline - SLACK <= world.now and cell.spec.when_empty:
            cell.spec.when_empty(cell.owner)
