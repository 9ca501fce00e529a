"""Values that rates move: their slopes, and the ticks on which they meet an end.

Nothing is done to such a value on most ticks, since its cell holds it as a line. That line is true up to
the tick that is booked for it in `world.arrivals`: the first on which it could reach an end, a skill's cost
or the limit on size. Whoever changes its base, its rates or its ends puts the cell among `world.restless`,
and `aim` books it anew before time moves again. A booking may be early, and is then only made again.
"""

from hoyle.numbers import FINE, LARGEST, in_steps, too_large
from hoyle.runtime.props.writing import arrival, arrive, clamp, fit, is_past, take_ends
from hoyle.runtime.reactive.agenda import NEVER
from hoyle.runtime.state.cells import Cell
from hoyle.runtime.state.watchers import drain
from hoyle.runtime.state.world import World


def aim(cell: Cell) -> None:
    """Sets the slope from the rates, and books the tick on which the value will meet an end."""
    world, slope, due = cell.world, cell.rate, NEVER
    tick, value, low, high = world.tick, cell.stored(), cell.low, cell.high
    is_written = cell.disturbed or cell.is_fenced()
    end = high if slope > 0 else low
    steps = world.step or (cell.ends is not None and cell.ends.exposed)
    if value is None:
        slope = 0
    elif slope:
        due = tick + 1 if steps else NEVER
        is_held = end is not None and (value >= end if slope > 0 else value <= end)
        if is_held or (low is not None and high is not None and high <= low):
            slope = in_steps(slope) * FINE if steps else 0
            is_written = False  # A write may free it, and must then bring back its exact slope.
    if slope != cell.slope:
        cell.set_slope(slope)
    if slope and not steps:
        if end is not None:
            # Booking half way leaves room for more writes, which then need no new booking.
            ticks = _ticks_until(cell, end - value)
            due = tick + ((ticks + 1) // 2 if is_written else ticks)
        elif abs(value) + abs(slope) > LARGEST:  # Else no world lives to see it pass the limit on size.
            due = tick + _ticks_until(cell, (LARGEST + 1 if slope > 0 else -LARGEST - 1) - value)
        if cell.sentry is not None:
            if cell.trip is None:
                due = tick + 1
            elif slope > 0:
                due = min(due, tick + _ticks_until(cell, cell.trip - value))
    world.arrivals.book(cell, due)
    cell.unfence()
    if is_written and (slope or not cell.rate):
        cell.fence(due)
    cell.disturbed = False


def _ticks_until(cell: Cell, distance: int) -> int:
    """Until its rate has taken it that far, and at least 1."""
    if cell.pace:
        ticks = -(-distance // cell.pace)
        return ticks if ticks > 1 else 1
    short = FINE // 2 if cell.rate > 0 else -(FINE // 2)
    return max(1, -((cell.carried() + short - distance * FINE) // cell.rate))


def _goes_on(cell: Cell) -> bool:
    """On the tick that was booked: if it has met no end, its line goes on, and this is all to be done."""
    if not cell.slope or cell.ends or cell.spec.when_empty is not None:
        return False
    value = cell.stored()
    if (
        not (-LARGEST if cell.low is None else cell.low)
        < value
        < (LARGEST if cell.high is None else cell.high)
    ):
        return False
    cell.unfence()
    cell.world.restless[cell] = None
    if cell.sentry is not None:
        cell.sentry.nudge()
    return True


def handle_ends(world: World, due: list[Cell]) -> None:
    """Step 2 of a tick, for the values whose rates have met an end or whose ends may have moved."""
    moved: dict[Cell, int] = {}  # Each with its value before this tick's rate.
    pending = [cell for cell in due if not _goes_on(cell)] + [ends.cell for ends in world.ranges]
    while pending:
        for cell in pending:
            value = cell.stored()
            if cell.rate and value is not None and cell not in moved and not cell.retired:
                if cell.slope:
                    moved[cell] = value - (cell.pace or in_steps(cell.slope - cell.carried()))
                    cell.rebase()
                else:  # It was held at an end, which may now have made way.
                    moved[cell], value = value, value + in_steps(cell.rate)
                if abs(value) > LARGEST and (cell.high if value > 0 else cell.low) is None:
                    world.record(too_large(), cell.spec.node.place)
                    value = moved[cell]
                cell.slope = cell.pace = 0
                cell.set_base(value)
                if cell.sentry is not None:
                    cell.sentry.nudge()
        world.relink()
        pending = [
            e.cell for e in world.ranges if e.cell.rate and e.cell not in moved and e.cell.base is not None
        ]

    arriving = []
    for cell in sorted(moved, key=lambda c: (c.ends is not None, c.owner.id, c.spec.position)):
        side = arrival(cell, moved[cell], cell.base)
        if cell.ends:
            take_ends(cell)
            if not cell.spec.node.keeps_ratio:
                side = arrival(cell, moved[cell], cell.base)
        if side or (cell.spec.when_empty is not None and cell.base <= 0 < moved[cell]):
            arriving.append((cell.owner.id, cell.spec.position, side, cell))
        if not side:
            clamp(cell)
    for ends in drain(world.ranges):
        if not any(ends.cell is cell for *_, cell in arriving):
            fit(ends.cell)
        else:
            world.ranges[ends] = None

    for *_, side, cell in sorted(arriving):
        if not side and cell.spec.when_empty is not None:
            cell.spec.when_empty(cell.owner)
        elif not cell.retired and is_past(cell, side):
            arrive(cell, side)
        else:
            clamp(cell)
