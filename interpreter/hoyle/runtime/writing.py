"""Changes to stored values: clamps, range ends that move, and the blocks that run on arriving at one."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from hoyle.numbers import LARGEST, ONE, bounded, in_steps, quotient, rounded, too_large
from hoyle.runtime.cells import Cell
from hoyle.runtime.contributions import relink
from hoyle.runtime.graph import drain, tell
from hoyle.runtime.kinds import clamped

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World


def writable(thing: "Object | None", name: str) -> Cell | None:
    """The prop, brought in line with its range, if there is one that takes writes."""
    if thing is None or thing.gone:
        return None
    cell = thing.cells.get(name) or thing.cell(name)
    if cell is None or cell.spec.derived:
        return None
    if cell.ends and cell.ends in thing.world.ranges:
        fit(cell)
    return cell


def read_for(written: "Object | None", thing: "Object | None", name: str) -> Any:
    """A prop on the right side of `=`, whose left side is that of the same name on `written`."""
    cell = writable(thing, name) if thing is written else None
    return cell.stored() if cell else thing and thing.values[name]


def write(thing: "Object | None", name: str, value: Any) -> None:
    cell = writable(thing, name)
    if cell is None:
        return
    if not cell.spec.numeric:
        store(cell, cell.base, value)
        if cell.spec.after_write is not None:
            cell.spec.after_write(cell.owner)
    elif value is None:
        return
    elif cell.floor < value < cell.ceiling and not cell.slope:
        store(cell, cell.base, value)
    else:
        put_number(cell, cell.stored(), value)


def write_sum(thing: Any, name: str, amount: Any) -> None:
    try:
        cell = thing.cells[name]
        base = cell.base + amount
    except (AttributeError, KeyError, TypeError):  # Something is `none`, or the prop is so far untouched.
        if amount is None:
            return
    else:
        if cell.floor < base and base < cell.ceiling:
            cell.base = base
            if cell.fresh:
                cell.invalidate()
                if cell.world.links:
                    relink(cell.world)
            return
        if (
            cell.base == cell.high
            and cell.base <= base <= LARGEST
            and cell.direct
            and not cell.spec.after_write
        ):
            return  # It is held at its end.
    if (cell := writable(thing, name)) and (old := cell.stored()) is not None:
        put_number(cell, old, old + amount)


def write_difference(thing: "Object | None", name: str, amount: int | None) -> None:
    write_sum(thing, name, amount and -amount)


def write_product(thing: "Object | None", name: str, factor: tuple[int, int] | None) -> None:
    """`factor` is a top and a bottom."""
    if factor is not None and (cell := writable(thing, name)) and (old := cell.stored()) is not None:
        put_number(cell, old, quotient(old * factor[0], factor[1] * ONE))


def write_with(combine: Callable[..., Any], thing: "Object | None", name: str, more: Any) -> None:
    if more is not None and (cell := writable(thing, name)):
        store(cell, cell.base, combine(cell.world, cell.base, more))


def store(cell: Cell, old: Any, value: Any) -> None:
    """Sets the stored value as it is."""
    if value == old:
        return
    if cell.direct:
        cell.base = cell.value = cell.owner.values[cell.spec.name] = value
        cell.fresh = True
        if cell.readers:
            tell(cell)
            if cell.world.links:
                relink(cell.world)
        return
    world = cell.world
    cell.direct = cell.spec.plain and not (
        cell.rate or cell.links or cell.slope or cell.ending or world.observed
    )
    cell.set_base(value)
    if world.links:
        relink(world)
    if world.observed:
        _report(cell, old, value)


def _report(cell: Cell, old: Any, new: Any, cause: str | None = None) -> None:
    world = cell.world
    if world.history is not None:
        world.history.note(cell, old, new, cause)
    if world.journal is not None:
        world.journal.wrote(cell.owner, cell.spec.name, old, new)


def put_number(cell: Cell, old: int | None, value: int) -> None:
    if not -LARGEST <= value <= LARGEST:
        bounded(value)
    low, high = cell.low, cell.high
    if cell.ending or ((high is None or value < high) and (low is None or value > low)):
        store(cell, old, value)
    elif side := _arrival(cell, old, value):
        cell.ending, cell.direct = True, False
        store(cell, old, value)
        _arrive(cell, side)
    else:
        store(cell, old, clamped(value, low, high))
    spec = cell.spec
    if cell.rate or cell.slope:
        cell.disturbed = True
    elif cell.floor == cell.ceiling and cell.may_fence():
        cell.fence()
    if spec.after_write is not None and not cell.retired:
        spec.after_write(cell.owner)
    if value <= 0 and spec.when_empty is not None and not cell.retired:
        spec.when_empty(cell.owner)


def _arrival(cell: Cell, old: int | None, value: int) -> int:
    """1 or -1 if going from `old` to `value` arrives at an end that has a block, else 0."""
    spec, low, high = cell.spec, cell.low, cell.high
    if old is None:
        return 0
    if spec.on_max and high is not None and old < high <= value:
        return 1
    return -1 if spec.on_min and low is not None and value <= low < old else 0


def _is_past(cell: Cell, side: int) -> bool:
    end = cell.high if side > 0 else cell.low
    return end is not None and (cell.stored() - end) * side >= 0


def _arrive(cell: Cell, side: int) -> None:
    cell.ending, cell.direct = True, False
    try:
        while True:
            before = cell.stored()
            cell.world.fuel -= 3
            for block, function in cell.spec.on_max if side > 0 else cell.spec.on_min:
                if not cell.retired:
                    cell.world.run(block, function, cell.owner)
            if cell.retired:
                break
            if cell.ends:
                fit(cell)
            if (cell.stored() - before) * side >= 0 or not _is_past(cell, side):
                break
    finally:
        cell.ending = False
        unclamped = cell.stored()
        _clamp(cell)
        if cell.stored() != unclamped:
            _report(cell, unclamped, cell.stored(), "its range")


def _clamp(cell: Cell) -> None:
    value = cell.stored()
    held = clamped(value, cell.low, cell.high)
    if cell.retired:
        cell.base = held
    elif held != value:
        cell.set_base(held)
        relink(cell.world)


def fit(cell: Cell) -> None:
    """Brings the stored value in line with ends that may have moved. No block runs."""
    old = cell.stored()
    if _take_ends(cell) and not cell.ending:
        _clamp(cell)
    if cell.owner.born and cell.stored() != old:
        _report(cell, old, cell.stored(), "its range moving")


def _take_ends(cell: Cell) -> bool:
    """Says whether they had moved."""
    ends, world = cell.ends, cell.world
    assert ends is not None
    low, high = ends.read()
    world.ranges.pop(ends, None)
    old_low, old_high, value = cell.low, cell.high, cell.stored()
    if low == old_low and high == old_high:
        return False
    cell.low, cell.high = low, high
    cell.floor = cell.ceiling = 0
    if cell.rate:
        world.restless[cell] = None
    if not cell.spec.node.keeps_ratio or old_low is None or old_high is None or None in (low, high, value):
        return True
    # The ratio is remembered exactly, so that a range that comes back gives back the very same value.
    if ends.ratio is not None and (ends.ratio[2] == value or old_high <= old_low):
        part, whole, _ = ends.ratio
    else:
        part, whole = (value - old_low, old_high - old_low) if old_high > old_low else (1, 1)
    scaled = low + rounded(part * max(0, high - low), whole)
    ends.ratio = (part, whole, clamped(scaled, low, high))
    cell.set_base(scaled)
    relink(world)
    return True


def handle_ends(world: "World", due: list[Cell]) -> None:
    """Step 2 of a tick, for the values whose rates have met an end or whose ends may have moved."""
    moved: dict[Cell, int] = {}  # Each with its value before this tick's rate.
    pending = [cell for cell in due if not cell.glides()] + [ends.cell for ends in world.ranges]
    while pending:
        for cell in pending:
            value = cell.stored()
            if cell.rate and value is not None and cell not in moved and not cell.retired:
                if cell.slope:
                    moved[cell] = value + in_steps(cell.carried() - cell.slope)
                    cell.rebase()
                else:  # It was held at an end, which may now have made way.
                    moved[cell], value = value, value + in_steps(cell.rate)
                if abs(value) > LARGEST and (cell.high if value > 0 else cell.low) is None:
                    world.record(too_large(), cell.spec.node.place)
                    value = moved[cell]
                cell.slope = 0
                cell.set_base(value)
                if cell.sentry is not None:
                    cell.sentry.nudge()
        relink(world)
        pending = [
            e.cell for e in world.ranges if e.cell.rate and e.cell not in moved and e.cell.base is not None
        ]

    arriving = []
    for cell in sorted(moved, key=lambda c: (c.ends is not None, c.owner.id, c.spec.position)):
        side = _arrival(cell, moved[cell], cell.base)
        if cell.ends:
            _take_ends(cell)
            if not cell.spec.node.keeps_ratio:
                side = _arrival(cell, moved[cell], cell.base)
        if side or (cell.spec.when_empty is not None and cell.base <= 0 < moved[cell]):
            arriving.append((cell.owner.id, cell.spec.position, side, cell))
        if not side:
            _clamp(cell)
    for ends in drain(world.ranges):
        if not any(ends.cell is cell for *_, cell in arriving):
            fit(ends.cell)
        else:
            world.ranges[ends] = None

    for *_, side, cell in sorted(arriving):
        if not side and cell.spec.when_empty is not None:
            cell.spec.when_empty(cell.owner)
        elif not cell.retired and _is_past(cell, side):
            _arrive(cell, side)
        else:
            _clamp(cell)
