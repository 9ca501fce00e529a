"""One prop of one object, and the caches of its value. No other module may touch those.

A `Cell` holds the stored value as a straight line over time. Three things are kept beside it.

- `value` is the effective value while the cell is `fresh`, and `owner.values` has it too unless it moves with
  the clock. Whatever it was worked out from has the cell among its readers, and `invalidate` drops both. A
  prop that is a constant of its type has no cell, and stands in `owner.values` from birth. Its readers
  wait in `owner.constants`, for a cell that it may get.
- The *fence*. A write that leaves `base` strictly between `floor` and `ceiling` meets no end of the range,
  now or before the tick that is booked, and so needs no new booking. Whoever moves an end, a rate or a
  trip, or starts to observe writes, calls `unfence`. The two are equal while nothing is known.
- `direct` says that the effective value is the stored one and that nobody observes writes, so that a write
  can keep the cache true rather than drop it. A rate, a modifier or a range end that runs clears it.

None of these can be seen from outside. A save leaves them out, and `--step` gives the same results.
"""

from typing import TYPE_CHECKING, Any

from hoyle.model.specs import OMITTED, ModifierSpec, PropSpec, clamped
from hoyle.numbers import FINE, LARGEST, SLACK, in_steps
from hoyle.runtime.errors import FAULTS, RuleError
from hoyle.runtime.reactive.agenda import NEVER
from hoyle.runtime.reactive.graph import NO_READERS, Deeper, Node, Readers, Source, tell
from hoyle.runtime.reactive.lines import Line, scale, still, watch_now
from hoyle.runtime.state.modifiers import modified
from hoyle.runtime.state.watchers import Watcher

if TYPE_CHECKING:
    from hoyle.runtime.state.objects import Object
    from hoyle.runtime.state.world import World

# A line that aims at a prop, with its object and the values of its loops' names.
Aim = tuple[ModifierSpec, "Object", tuple[object, ...]]

Range = tuple[int | None, int | None]

_LEAST = -LARGEST
_DEEPEST = 1_000  # Frames of values inside one another, past which a chain is worked out in stretches.


def loop_error(node: Node) -> RuleError:
    """For a node that was asked for while it is being worked out."""
    names, asker = [str(node)], node.graph.reader
    while asker is not node and asker.asker is not None:
        names.append(str(asker))
        asker = asker.asker
    return RuleError("value-loop", f"a value depends on itself: {' → '.join([str(node), *reversed(names)])}")


class Cell(Node):
    """The stored value is `base`, plus `carry + slope * (tick - since)` to the nearest step.

    It lies within `low..high` as last brought in line. `rate` is the sum of its rates, and `slope` the same
    unless an end holds the value. Those and `carry`, what rounding has left over, are in fine parts of a
    step. `pace` is the slope in steps if those are whole, which spares most rates that arithmetic, or else 0.
    Once `retired` it keeps its effective value for good.
    """

    __slots__ = (
        "base", "carry", "ceiling", "direct", "disturbed", "ending", "ends", "floor", "fresh", "high",
        "links", "low", "owner", "pace", "rate", "readers", "sentry", "since", "slope", "spec", "trip",
        "value", "world", "written",
    )  # fmt: skip

    def __init__(self, owner: "Object", spec: PropSpec, base: Any) -> None:
        self.world: World = owner.world
        self.graph = owner.world
        self.until = NEVER
        self.asker = None
        self.retired = owner.gone
        self.owner = owner
        self.spec = spec
        self.base = self.value = base
        self.fresh = spec.name in owner.values
        source = owner.constants.pop(spec.name, None) if owner.constants else None
        self.readers: Readers = NO_READERS if owner.gone else source.readers if source else {}
        self.rate = self.slope = self.pace = self.since = self.carry = 0
        self.low, self.high = spec.low, spec.high
        self.ends = Ends(self) if spec.ends else None
        self.links: dict[Watcher, list[Aim]] | None = None
        self.ending = False  # Its `on min` or `on max` is running.
        self.floor = self.ceiling = 0
        self.direct = False  # It is known to be unobserved, and its effective value to be the stored one.
        self.written = False  # It has ever been given or written a value, even the one that it had.
        self.disturbed = False  # It has been written since its slope was set.
        # Told when a rate has moved it: on reaching `trip`, or without that, on every tick.
        self.sentry: Watcher | None = None
        self.trip: int | None = None

    def __str__(self) -> str:
        return f"`{self.spec.name}` of {self.owner}"

    def stored(self) -> Any:
        if not self.slope:
            return self.base
        ticks = self.world.tick - self.since
        return self.base + (self.pace * ticks if self.pace else self._moved_in(ticks))

    def _moved_in(self, ticks: int) -> int:
        return self.pace * ticks if self.pace else in_steps(self.carry + self.slope * ticks)

    def stored_line(self) -> Any:
        """The stored value for watched code."""
        slope = self.slope
        if not slope:
            return self.base
        if pace := self.pace:
            line: Any = Line(self.world, self.base - pace * self.since, pace)
        else:
            # Two values that keep the same pace then have the same stair, which cancels between them.
            start = self.carry - slope * self.since
            ahead = in_steps(start)
            line = scale(Line(self.world, start - ahead * FINE, slope), 1, FINE) + (self.base + ahead)
        return still(line) if self.world.step else line

    def carried(self) -> int:
        """What `carry` would be if `since` were this tick."""
        if self.pace or not self.slope:
            return self.carry
        moved = self.carry + self.slope * (self.world.tick - self.since)
        return moved - in_steps(moved) * FINE

    def rebase(self) -> None:
        """Makes `since` this tick, and changes no value."""
        if self.slope and self.since != self.world.tick:
            self.base, self.carry = self.stored(), self.carried()
        self.since = self.world.tick

    def set_slope(self, slope: int) -> None:
        self.rebase()
        pace, rest = divmod(slope, FINE)
        self.slope, self.pace = slope, 0 if rest else pace
        self.invalidate()

    def set_base(self, value: object) -> None:
        """Sets the stored value and nothing else: no clamp, no block."""
        if self.slope:
            self.rebase()
        self.base = value
        if self.rate or self.slope:
            self.unfence()
            self.world.restless[self] = None
        self.invalidate()

    def store(self, old: object, value: object) -> None:
        """Sets the stored value as it is, with all that follows but for blocks."""
        if value == old:
            return
        world = self.world
        if self.direct:
            self.base = value
            if self.fresh:
                self.value = self.owner.values[self.spec.name] = value
            if self.readers:
                tell(self)
                if world.links:
                    world.relink()
            return
        is_plain = self.spec.plain and not (self.rate or self.links or self.slope)
        self.direct = is_plain and not (self.ending or world.observed)
        self.set_base(value)
        if world.links:
            world.relink()
        if world.observed:
            world.report(self, old, value)

    def store_unseen(self, value: object) -> None:
        """For a prop that only the runtime reads."""
        self.base = self.value = self.owner.values[self.spec.name] = value

    def add(self, amount: int) -> bool:
        """Adds to the stored value if that is all there is to do, and says whether it was."""
        old = self.base
        if old is None:
            return False
        base = old + amount
        if self.floor < base and base < self.ceiling:
            if not self.fresh:
                self.base = base
            elif self.direct:
                self.store(old, base)
            else:
                self.base = base
                self.invalidate()
                if self.world.links:
                    self.world.relink()
            return True
        is_held = old == self.high and old <= base <= LARGEST
        return bool(is_held and self.direct and not self.spec.after_write)

    def is_within_fence(self, value: int) -> bool:
        return self.floor < value < self.ceiling and not self.slope

    def add_rate(self, amount: int) -> None:
        self.rate += amount
        self.direct = False
        self.world.restless[self] = None

    def attach(self, link: Watcher, aims: list[Aim]) -> None:
        """Puts the lines of a link on it, in place of those that it had."""
        if self.links is None:
            self.links = {}
        self.links[link] = aims
        self.direct = False
        self.invalidate()

    def detach(self, link: Watcher) -> None:
        if self.links:
            del self.links[link]
            self.invalidate()

    def start_ending(self) -> None:
        self.ending, self.direct = True, False

    def observe(self) -> None:
        """From now on each write is reported."""
        self.unfence()
        self.direct = False

    def watch_base(self, reader: Node) -> object:
        self.readers[reader] = None
        if not self.fresh:
            self.unfence()
        if self.ends and not self.ends.exposed:
            self.ends.exposed = True
            self.world.restless[self] = None
        return self.stored_line()

    def is_fenced(self) -> bool:
        return self.floor != self.ceiling

    def unfence(self) -> None:
        self.floor = self.ceiling = 0

    def fence(self, due: int = NEVER) -> None:
        """Sets `floor` and `ceiling`, for a value that moves until the tick `due`, or that has no rate."""
        if not self._may_fence():
            return
        slope, since = self.slope, self.since
        low, high = self.low, self.high if self.trip is None else self.trip
        self.floor = _LEAST if low is None else low
        self.ceiling = LARGEST if high is None else high
        if slope:
            so_far, in_all = self.world.tick - since, (self.world.tick if due == NEVER else due - 1) - since
            self.floor -= self._moved_in(so_far if slope > 0 else in_all)
            self.ceiling -= self._moved_in(in_all if slope > 0 else so_far)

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

    def forget(self) -> None:
        self.invalidate()

    def compute(self) -> Any:
        """Works out the effective value, and keeps it."""
        spec = self.spec
        if self.links or not spec.plain:
            if self.asker is not None:
                raise loop_error(self)
            if self.world.reader.depth > _DEEPEST:
                raise Deeper(self)
            value = self.evaluate(self._effective, self.owner, None)
        elif not self.slope:
            value = self.base
            if spec.numeric:
                value = clamped(value, self.low, self.high)
        elif self.world.step or self.ending:
            value = self.evaluate(self._effective, self.owner, None)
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

    def freeze(self, value: object) -> None:
        """From now on the effective value is `value`, and the stored one stays as it is."""
        if self.slope:
            self.base, self.slope, self.pace = self.stored(), 0, 0
            self.world.arrivals.cancel(self)
        self.retire()
        if self.ends:
            self.ends.retire()
        self.floor = self.ceiling = 0
        self.value, self.fresh, self.links, self.direct = value, True, None, False
        if self.readers:
            tell(self)
        self.readers = NO_READERS

    def _may_fence(self) -> bool:
        """Whether a write within the range is all that it seems."""
        world, spec = self.world, self.spec
        if (
            not self.written
            or self.retired
            or world.observed
            or spec.countdown
            or (self.readers and not self.fresh)
        ):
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
        self.value: Range = (None, None)
        self.ratio: tuple[int, int, int] | None = None
        self.exposed = False

    def __str__(self) -> str:
        return f"the range of {self.cell}"

    def invalidate(self) -> None:
        if not self.retired:
            self.fresh = False
            self.cell.unfence()
            self.queue[self] = None
            tell(self)

    def forget(self) -> None:
        self.invalidate()

    def read(self, reader: Node | None = None) -> Range:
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

    def _work_out(self, world: "World", owner: "Object") -> Range:
        assert self.cell.spec.ends is not None
        low, high = self.cell.spec.ends
        return still(low(world, owner)) if low else None, still(high(world, owner)) if high else None


class Countdown(Cell):
    """A duration that runs down. While it is `running` and not paused, it reaches 0 at `deadline`."""

    __slots__ = ("deadline", "running")

    def __init__(self, owner: "Object", spec: PropSpec, base: object) -> None:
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

    def run_for(self, left: int | None, running: bool = True, relinks: bool = True) -> None:
        """Sets the time left, which runs down only if its owner is in the world and not paused.

        A caller that is in the middle of a change relinks by itself, when that is whole.
        """
        self.base = left
        self.running = running = running and left is not None
        if running and left is not None and self.owner.born and not self.owner.paused:
            self.deadline = self.world.now + left
            self.world.countdowns.book(self, self.deadline - SLACK)
        elif self.deadline is not None:
            self.deadline = None
            self.world.countdowns.cancel(self)
        if self.fresh or self.readers:
            self.invalidate()
            if relinks:
                self.world.relink()

    def freeze(self, value: object) -> None:
        if self.deadline is not None:
            self.base, self.deadline = self.stored(), None
            self.world.countdowns.cancel(self)
        Cell.freeze(self, value)


def make_cell(owner: "Object", spec: PropSpec, given: object = OMITTED) -> Cell:
    """Gives the object that prop, with `given` or else its first value; if it is gone, its last."""
    if owner.gone:
        owner.cells[spec.name] = Cell(owner, spec, owner.values[spec.name])
        return owner.cells[spec.name]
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
    if spec.ends and (cell := owner.world.early.pop((owner, spec.name), None)):
        cell.base = cell.value = value
    else:
        cell = (Countdown if spec.countdown else Cell)(owner, spec, value)
    owner.cells[spec.name] = cell
    if cell.ends and given is OMITTED:
        cell.low, cell.high = cell.ends.read()
        cell.base = clamped(value, cell.low, cell.high)
        cell.invalidate()
    return cell


class Values(dict[str, Any]):
    """The effective values that are known and do not move. Asking for another works it out."""

    __slots__ = ("owner",)
    owner: "Object | None"  # None once it is gone, and all its values are known.

    def __missing__(self, name: str) -> Any:
        owner = self.owner
        if owner is None or (cell := owner.cells.get(name) or owner.cell(name)) is None:
            return None
        value = cell.value if cell.fresh else cell.compute()
        return value.now() if type(value) is Line else value


def watch(thing: "Object | None", name: str, reader: Node) -> Any:
    """An effective value, which may be a line."""
    if thing is None:
        return None
    cells = thing.cells
    if name in cells:
        cell: Any = cells[name]
    elif name in thing.values or (cell := thing.cell(name)) is None:
        if not thing.gone:
            if name not in thing.constants:
                thing.constants[name] = Source()
            thing.constants[name].readers[reader] = None
        return thing.values.get(name)
    cell.readers[reader] = None
    return cell.value if cell.fresh else cell.compute()


def freeze(thing: "Object") -> None:
    """Gives each prop its last value, for good."""
    values = thing.values
    for name in thing.kind.countdowns:
        values[name] = thing.cells[name].stored()
    if len(values) < len(thing.kind.props):
        with thing.world.quietly():
            last = {name: values[name] for name in thing.kind.props if name not in values}
        values.update(last)
    cells, kept = thing.cells, {}
    for cell in cells.values():
        cell.retired = True
    for name, cell in cells.items():
        cell.freeze(values[name])
        if cell.ends or cell.ending or cell.base != cell.value:
            kept[name] = cell
    # As a rule nothing of its own now points back at it, so it is freed as soon as nothing else does.
    thing.cells, values.owner = kept, None
    thing.constants.clear()


def freeze_as(cell: Cell, value: object) -> None:
    """Gives a prop of an object that is restored as gone its last value."""
    cell.owner.values[cell.spec.name] = value
    cell.freeze(value)
