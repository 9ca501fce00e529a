"""One prop of one object: its stored value as a line, and its effective value as a cache."""

from typing import TYPE_CHECKING, Any

from hoyle.numbers import FINE, LARGEST, SLACK, in_steps
from hoyle.runtime.agenda import NEVER
from hoyle.runtime.clock_face import watch_now
from hoyle.runtime.errors import FAULTS, RuleError
from hoyle.runtime.graph import NO_READERS, Deeper, Node, Readers, Watcher, tell
from hoyle.runtime.kinds import PropSpec, clamped
from hoyle.runtime.library import OMITTED
from hoyle.runtime.lines import Line, scale, still
from hoyle.runtime.modifiers import modified

if TYPE_CHECKING:
    from hoyle.runtime.contributions import Link
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World


_LEAST = -LARGEST
_DEEPEST = 1_000  # Frames of values inside one another, past which a chain is worked out in stretches.


def loop_error(node: Node) -> RuleError:
    """For a node that was asked for while it is being worked out."""
    names, asker = [str(node)], node.world.reader
    while asker is not node and asker.asker is not None:
        names.append(str(asker))
        asker = asker.asker
    return RuleError("value-loop", f"a value depends on itself: {' → '.join([str(node), *reversed(names)])}")


class Cell(Node):
    """The stored value is `base`, plus `carry + slope * (tick - since)` to the nearest step.

    It lies within `low..high` as last brought in line. `rate` is the sum of its rates, and `slope` the same
    unless an end holds the value. Those and `carry`, what rounding has left over, are in fine parts of a
    step. `value` is the effective value while `fresh`. Once `retired` it keeps that for good.

    A write that leaves `base` strictly between `floor` and `ceiling` meets no end, now or before the tick
    that is booked, and has no readers to tell unless it is `fresh`. They are equal when that is not known.
    """

    __slots__ = (
        "base",
        "carry",
        "ceiling",
        "direct",
        "disturbed",
        "ending",
        "ends",
        "floor",
        "fresh",
        "high",
        "links",
        "low",
        "owner",
        "rate",
        "readers",
        "sentry",
        "since",
        "slope",
        "spec",
        "trip",
        "value",
    )

    def __init__(self, owner: "Object", spec: PropSpec, base: Any) -> None:
        self.world = owner.world
        self.until = NEVER
        self.asker = None
        self.retired = owner.gone
        self.owner = owner
        self.spec = spec
        self.base = self.value = base
        self.fresh = spec.name in owner.values
        self.readers: Readers = NO_READERS if owner.gone else owner.readers.copy() if self.fresh else {}
        self.rate = self.slope = self.since = self.carry = 0
        self.low, self.high = spec.low, spec.high
        self.ends = Ends(self) if spec.ends else None
        self.links: dict[Link, list[tuple[Any, ...]]] | None = None
        self.ending = False  # Its `on min` or `on max` is running.
        self.floor = self.ceiling = 0
        self.direct = False  # It is known to be unobserved, and its effective value to be the stored one.
        self.disturbed = False  # It has been written since its slope was set.
        # Told when a rate has moved it: on reaching `trip`, or without that, on every tick.
        self.sentry: Watcher | None = None
        self.trip: int | None = None

    def __str__(self) -> str:
        return f"`{self.spec.name}` of {self.owner}"

    def stored(self) -> Any:
        if not self.slope:
            return self.base
        return self.base + in_steps(self.carry + self.slope * (self.world.tick - self.since))

    def stored_line(self) -> Any:
        """The stored value for watched code."""
        slope = self.slope
        if not slope:
            return self.base
        pace, rest = divmod(slope, FINE)
        if not rest:
            line: Any = Line(self.world, self.base - pace * self.since, pace)
        else:
            # Two values that keep the same pace then have the same stair, which cancels between them.
            start = self.carry - slope * self.since
            ahead = in_steps(start)
            line = scale(Line(self.world, start - ahead * FINE, slope), 1, FINE) + (self.base + ahead)
        return still(line) if self.world.step else line

    def carried(self) -> int:
        """What `carry` would be if `since` were this tick."""
        moved = self.carry + self.slope * (self.world.tick - self.since)
        return moved - in_steps(moved) * FINE

    def rebase(self) -> None:
        """Makes `since` this tick, and changes no value."""
        self.base, self.carry, self.since = self.stored(), self.carried(), self.world.tick

    def set_base(self, value: Any) -> None:
        """Sets the stored value and nothing else: no clamp, no block."""
        if self.slope:
            self.rebase()
        self.base = value
        if self.rate or self.slope:
            self.floor = self.ceiling = 0
            self.world.restless[self] = None
        self.invalidate()

    def fence(self, due: int = NEVER) -> None:
        """Sets `floor` and `ceiling`, for a value that moves until the tick `due`, or that has no rate."""
        slope, since = self.slope, self.since
        low, high = self.low, self.high if self.trip is None else self.trip
        self.floor = _LEAST if low is None else low
        self.ceiling = LARGEST if high is None else high
        if slope:
            so_far, in_all = self.world.tick - since, (self.world.tick if due == NEVER else due - 1) - since
            self.floor -= in_steps(self.carry + slope * (so_far if slope > 0 else in_all))
            self.ceiling -= in_steps(self.carry + slope * (in_all if slope > 0 else so_far))

    def invalidate(self) -> None:
        if self.retired:
            return
        if self.fresh:
            self.fresh = False
            self.owner.values.pop(self.spec.name, None)
        readers = self.readers
        if readers:
            self.readers = {}
            self.world.spread(readers)

    def compute(self) -> Any:
        """Works out the effective value, and keeps it."""
        spec = self.spec
        if self.links or not spec.plain:
            if self.asker is not None:
                raise loop_error(self)
            if self.world.reader.depth > _DEEPEST:
                raise Deeper(self)
            value = self.evaluate(self._effective, self.owner)
        elif not self.slope:
            value = self.base
            if spec.numeric:
                value = clamped(value, self.low, self.high)
        elif self.world.step or self.ending:
            value = self.evaluate(self._effective, self.owner)
        else:
            # The clock stops where this line meets an end, so it needs no clamp.
            value = self.stored_line()
        self.value = value
        self.fresh = True
        if type(value) is not Line:
            self.owner.values[spec.name] = value
        return value

    def _effective(self, world: "World", owner: "Object") -> Any:
        spec = self.spec
        if spec.derived:
            value = spec.derived(world, owner)
        else:
            value = self.stored_line() if self.slope or spec.countdown else self.base
        if self.links or spec.modifiers:
            value = modified(self, value)
        if self.ends:
            return clamped(value, *self.ends.read(self))
        if (self.low is None and self.high is None) or not spec.numeric:
            return value
        return clamped(value, self.low, self.high)

    def freeze(self, value: Any) -> None:
        """From now on the effective value is `value`, and the stored one stays as it is."""
        if self.slope:
            self.base, self.slope = self.stored(), 0
            self.world.arrivals.cancel(self)
        self.retire()
        if self.ends:
            self.ends.retire()
        self.floor = self.ceiling = 0
        self.value, self.fresh, self.links, self.direct = value, True, None, False
        if self.readers:
            tell(self)
        self.readers = NO_READERS

    def aim(self) -> None:
        """Sets the slope from the rates, and books the tick on which the value will meet an end."""
        world, slope, due = self.world, self.rate, NEVER
        tick, value, low, high = world.tick, self.stored(), self.low, self.high
        is_written = self.disturbed or self.floor != self.ceiling
        if value is None:
            slope = 0
        elif slope:
            end = high if slope > 0 else low
            is_held = end is not None and (value >= end if slope > 0 else value <= end)
            is_held = is_held or (low is not None and high is not None and high <= low)
            if world.step or (self.ends and self.ends.exposed):
                slope, due = in_steps(slope) * FINE if is_held else slope, tick + 1
            elif is_held:
                slope = 0
            elif end is not None:
                # Booking half way leaves room for more writes, which then need no new booking.
                ticks = self._ticks_until(end - value)
                due = tick + ((ticks + 1) // 2 if is_written else ticks)
            elif abs(value) + abs(slope) > LARGEST:  # Else no world lives to see it pass the limit on size.
                due = tick + self._ticks_until((LARGEST + 1 if slope > 0 else _LEAST - 1) - value)
        if slope and self.sentry is not None:
            if self.trip is None:
                due = tick + 1
            elif slope > 0:
                due = min(due, tick + self._ticks_until(self.trip - value))
        if slope != self.slope:
            self.rebase()
            self.slope = slope
            self.invalidate()
        world.arrivals.book(self, due)
        self.floor = self.ceiling = 0
        if is_written and (slope or not self.rate) and self.may_fence():
            self.fence(due)
        self.disturbed = False

    def _ticks_until(self, distance: int) -> int:
        """Until its rate has taken it that far, and at least 1."""
        short = FINE // 2 if self.rate > 0 else -(FINE // 2)
        return max(1, -((self.carried() + short - distance * FINE) // self.rate))

    def glides(self) -> bool:
        """On the tick that was booked: if it has met no end, its line goes on, and this is all to be done."""
        if not self.slope or self.ends or self.spec.when_empty is not None:
            return False
        value = self.stored()
        if value <= (_LEAST if self.low is None else self.low):
            return False
        if value >= (LARGEST if self.high is None else self.high):
            return False
        self.floor = self.ceiling = 0
        self.world.restless[self] = None
        if self.sentry is not None:
            self.sentry.nudge()
        return True

    def may_fence(self) -> bool:
        """Whether a write within the range is all that it seems."""
        world, spec = self.world, self.spec
        if self.retired or world.observed or spec.countdown or (self.readers and not self.fresh):
            return False
        return (spec.after_write is None or self.trip is not None) and self.ends not in world.ranges


class Ends(Watcher):
    """The ends of a range that can move. `ratio` is the fraction last kept, and the value that it gave.

    It is `exposed` once the stored value is watched: an end may then see a rate push that value past its own
    end, so each tick's push must really be made.
    """

    __slots__ = ("cell", "exposed", "fresh", "ratio", "readers", "value")

    def __init__(self, cell: Cell) -> None:
        super().__init__(cell.owner, cell.world.ranges, cell.spec.position)
        self.cell = cell
        self.readers: Readers = {}
        self.fresh = False
        self.value: tuple[Any, Any] = (None, None)
        self.ratio: tuple[int, int, int] | None = None
        self.exposed = False

    def __str__(self) -> str:
        return f"the range of {self.cell}"

    def invalidate(self) -> None:
        if not self.retired:
            self.fresh = False
            self.cell.floor = self.cell.ceiling = 0
            self.queue[self] = None
            tell(self)

    def read(self, reader: Node | None = None) -> tuple[Any, Any]:
        if self.retired:
            return self.value
        if reader is not None:
            self.readers[reader] = None
        if not self.fresh:
            if self.asker is not None:
                raise loop_error(self)
            self.value = self.evaluate(self._work_out, self.owner, (None, None))
            self.fresh = True
        return self.value

    def _work_out(self, world: "World", owner: "Object") -> tuple[Any, Any]:
        assert self.cell.spec.ends is not None
        low, high = self.cell.spec.ends
        return low and still(low(world, owner)), high and still(high(world, owner))


class Countdown(Cell):
    """A duration that runs down. While it is `running` and not paused, it reaches 0 at `deadline`."""

    __slots__ = ("deadline", "running")

    def __init__(self, owner: "Object", spec: PropSpec, base: Any) -> None:
        Cell.__init__(self, owner, spec, base)
        self.deadline: int | None = None
        self.running = False

    def stored(self) -> Any:
        if self.deadline is None:
            return self.base
        left = self.deadline - self.world.now
        return left if left > 0 else 0

    def stored_line(self) -> Any:
        return self.base if self.deadline is None else max(0, self.deadline - watch_now(self.world))

    def set_base(self, value: Any) -> None:
        self.run_for(value, bool(value) or self.running, relinks=False)

    def run_for(self, left: Any, running: bool = True, relinks: bool = True) -> None:
        """Sets the time left, which runs down only if its owner is in the world and not paused.

        A caller that is in the middle of a change relinks by itself, when that is whole.
        """
        self.base = left
        self.running = running = running and left is not None
        if running and self.owner.born and not self.owner.paused:
            self.deadline = self.world.now + left
            self.world.countdowns.book(self, self.deadline - SLACK)
        elif self.deadline is not None:
            self.deadline = None
            self.world.countdowns.cancel(self)
        if self.fresh or self.readers:
            self.invalidate()
            if relinks:
                self.world.relink()

    def freeze(self, value: Any) -> None:
        if self.deadline is not None:
            self.base, self.deadline = self.stored(), None
            self.world.countdowns.cancel(self)
        Cell.freeze(self, value)


def make_cell(owner: "Object", spec: PropSpec, given: Any = OMITTED) -> Cell:
    """Gives the object that prop, with `given` or else its first value; if it is gone, its last."""
    if owner.gone:
        cell = owner.cells[spec.name] = Cell(owner, spec, owner.values[spec.name])
        return cell
    if given is not OMITTED:
        owner.values.pop(spec.name, None)
        value = clamped(given, spec.low, spec.high)
    elif spec.first is None:
        value = spec.initial
    else:
        try:
            value = clamped(spec.first(owner.world, owner), spec.low, spec.high)
        except FAULTS as fault:
            owner.world.record(fault)
            value = None
    cell = owner.cells[spec.name] = (Countdown if spec.countdown else Cell)(owner, spec, value)
    if cell.ends and given is OMITTED:
        cell.low, cell.high = cell.ends.read()
        cell.base = clamped(value, cell.low, cell.high)
        cell.invalidate()
    return cell
