"""Statuses that count turns. The checker lowers the counting to handlers, and this is the rest."""

from collections.abc import Callable
from functools import partial

from hoyle import ir
from hoyle.model.layout import FUEL
from hoyle.model.specs import Kind, StatusSpec
from hoyle.numbers import bounded
from hoyle.runtime.objects.lifecycle import destroy
from hoyle.runtime.props.writing import write
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.world import World
from hoyle.runtime.time.events import Event


def equip(kind: Kind) -> None:
    kind.props[ir.TURNS_LEFT].when_empty = destroy
    for spec in kind.handlers:
        if spec.node.counts:
            spec.function, spec.when_found = partial(_count, spec.function), partial(_count, spec.when_found)


def _count(handler: Callable[..., None], world: World, status: Object, event: Event) -> None:
    """Fuel only falls while rules run, so it tells whether the event is older than the count."""
    if event[FUEL] <= world.deaf_since.get(status, event[FUEL]):
        handler(world, status, event)


def merge(first: Object, spec: StatusSpec, duration: int | None, count: int | None) -> str | None:
    """Gives the first a newcomer's turns, and says what is to become of its time."""
    cell, time = first.cell(ir.TURNS_LEFT), spec.stacking.time
    assert cell is not None
    left = cell.stored()
    ends = {
        (turns is None, span is None)
        for turns, span in ((left, first.cells["remaining"].stored()), (count, duration))
    }
    if ends == {(True, False), (False, True)}:  # Turns cannot be weighed against time.
        time = "restarted"
    if time == "restarted":
        turns = count
    elif left is None or count is None:
        turns = None
    else:
        turns = max(left, count) if time == "latest" else bounded(left + count)
    cell.store(left, turns)
    write(first, ir.IN_TURN, False)
    if first.world.chain and (turns == count or spec.counts == "from"):
        first.world.deaf_since[first] = first.world.fuel
    return time
