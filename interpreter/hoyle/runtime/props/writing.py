"""Changes to stored values: clamps, range ends that move, and the blocks that run on arriving at one."""

from collections.abc import Callable
from typing import Any

from hoyle.model.specs import clamped
from hoyle.numbers import LARGEST, ONE, bounded, quotient, rounded
from hoyle.runtime.state.cells import Cell
from hoyle.runtime.state.objects import Object


def writable(thing: Object | None, name: str) -> Cell | None:
    """The prop, brought in line with its range, if there is one that takes writes."""
    if thing is None or thing.gone:
        return None
    cell = thing.cells.get(name) or thing.cell(name)
    if cell is None or cell.spec.derived:
        return None
    if cell.ends and cell.ends in thing.world.ranges:
        fit(cell)
    return cell


def read_for(written: Object | None, thing: Object | None, name: str) -> object:
    """A prop on the right side of `=`, whose left side is that of the same name on `written`."""
    cell = writable(thing, name) if thing is written else None
    return cell.stored() if cell else thing and thing.values[name]


def write(thing: Object | None, name: str, value: Any) -> None:
    if thing is None or thing.gone:
        return
    cell = thing.cells.get(name)
    if (cell is None or not cell.spec.plain) and (cell := writable(thing, name)) is None:
        return
    spec = cell.spec
    if not spec.numeric:
        cell.written = True
        cell.store(cell.base, value)
        if spec.after_write is not None:
            spec.after_write(thing)
    elif value is None:
        return
    elif cell.is_within_fence(value):
        cell.store(cell.base, value)
    else:
        put_number(cell, cell.stored(), value)


def write_sum(thing: Object | None, name: str, amount: int | None) -> None:
    if thing is None or amount is None or (name in thing.cells and thing.cells[name].add(amount)):
        return
    if (cell := writable(thing, name)) and (old := cell.stored()) is not None:
        put_number(cell, old, old + amount)


def write_difference(thing: Object | None, name: str, amount: int | None) -> None:
    write_sum(thing, name, amount and -amount)


def write_product(thing: Object | None, name: str, factor: tuple[int, int] | None) -> None:
    """`factor` is a top and a bottom."""
    if factor is not None and (cell := writable(thing, name)) and (old := cell.stored()) is not None:
        put_number(cell, old, quotient(old * factor[0], factor[1] * ONE))


def write_with(combine: Callable[..., object], thing: Object | None, name: str, more: object) -> None:
    if more is not None and (cell := writable(thing, name)):
        cell.written = True
        cell.store(cell.base, combine(cell.world, cell.base, more))


def put_number(cell: Cell, old: int | None, value: int) -> None:
    if not -LARGEST <= value <= LARGEST:
        bounded(value)
    cell.written = True
    low, high = cell.low, cell.high
    if cell.ending or ((high is None or value < high) and (low is None or value > low)):
        cell.store(old, value)
    elif side := arrival(cell, old, value):
        cell.start_ending()
        cell.store(old, value)
        arrive(cell, side)
    else:
        cell.store(old, clamped(value, low, high))
    spec = cell.spec
    if cell.rate or cell.slope:
        cell.disturbed = True
    elif not cell.is_fenced():
        cell.fence()
    if spec.after_write is not None and not cell.retired:
        spec.after_write(cell.owner)
    if value <= 0 and spec.when_empty is not None and not cell.retired:
        spec.when_empty(cell.owner)


def arrival(cell: Cell, old: int | None, value: int) -> int:
    """1 or -1 if going from `old` to `value` arrives at an end that has a block, else 0."""
    spec, low, high = cell.spec, cell.low, cell.high
    if old is None:
        return 0
    if spec.on_max and high is not None and old < high <= value:
        return 1
    return -1 if spec.on_min and low is not None and value <= low < old else 0


def is_past(cell: Cell, side: int) -> bool:
    end = cell.high if side > 0 else cell.low
    return end is not None and (cell.stored() - end) * side >= 0


def arrive(cell: Cell, side: int) -> None:
    cell.start_ending()
    try:
        while True:
            before = cell.stored()
            cell.world.fuel -= 3
            for runnable in cell.spec.on_max if side > 0 else cell.spec.on_min:
                if not cell.retired:
                    cell.world.run(runnable, cell.owner)
            if cell.retired:
                break
            if cell.ends:
                fit(cell)
            if (cell.stored() - before) * side >= 0 or not is_past(cell, side):
                break
    finally:
        cell.ending = False
        unclamped = cell.stored()
        if not cell.world.suspended:
            clamp(cell)
        if cell.stored() != unclamped:
            cell.world.report(cell, unclamped, cell.stored(), "its range")


def clamp(cell: Cell) -> None:
    value = cell.stored()
    held = clamped(value, cell.low, cell.high)
    if cell.retired:
        cell.base = held
    elif held != value:
        cell.set_base(held)
        cell.world.relink()


def fit(cell: Cell) -> None:
    """Brings the stored value in line with ends that may have moved. No block runs."""
    old = cell.stored()
    if take_ends(cell) and not cell.ending:
        clamp(cell)
    if cell.owner.born and cell.stored() != old:
        cell.world.report(cell, old, cell.stored(), "its range moving")


def take_ends(cell: Cell) -> bool:
    """Says whether they had moved."""
    ends, world = cell.ends, cell.world
    assert ends is not None
    low, high = ends.read()
    world.ranges.pop(ends, None)
    old_low, old_high, value = cell.low, cell.high, cell.stored()
    if low == old_low and high == old_high:
        return False
    cell.low, cell.high = low, high
    cell.unfence()
    if cell.rate:
        world.restless[cell] = None
    if not cell.spec.node.keeps_ratio or value is None:
        return True
    if old_low is None or old_high is None or low is None or high is None:
        return True
    # The ratio is remembered exactly, so that a range that comes back gives back the very same value.
    if ends.ratio is not None and (ends.ratio[2] == value or old_high <= old_low):
        part, whole, _ = ends.ratio
    else:
        part, whole = (value - old_low, old_high - old_low) if old_high > old_low else (1, 1)
    scaled = low + rounded(part * max(0, high - low), whole)
    ends.ratio = (part, whole, clamped(scaled, low, high))
    cell.set_base(scaled)
    world.relink()
    return True
