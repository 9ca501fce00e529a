"""The limit on all the lists, maps and texts that a world holds, which is what bounds its memory."""

from itertools import chain
from typing import TYPE_CHECKING, Any

from hoyle import limits
from hoyle.runtime.errors import LimitPassed
from hoyle.values import Map

if TYPE_CHECKING:
    from hoyle.runtime.world import World

_SIZED = (tuple, Map, str)


def note_items(world: "World", count: int) -> None:
    """For items just made. What the world has kept is counted only when enough of them have been."""
    world.new_items += count
    if world.new_items > limits.HELD_ITEMS // 4:
        held, looked_at = _count(world)
        world.new_items = -16 * looked_at  # So that counting never takes much longer than making.
        if held > limits.HELD_ITEMS:
            most = f"{limits.HELD_ITEMS:_}"
            raise LimitPassed(f"the world passed the limit on items in all its lists, maps and texts, {most}")


def _count(world: "World") -> tuple[int, int]:
    """The items held, and the values looked at. One that is held in several places counts once."""
    cells = [cell for thing in world.objects.values() for cell in thing.cells.values()]
    pending: list[Any] = [cell.base for cell in cells] + [cell.value for cell in cells]
    pending += chain.from_iterable(timer.kept for timer in world.timers)
    seen: set[int] = set()
    total = 0
    for value in pending:
        if isinstance(value, _SIZED) and id(value) not in seen:
            seen.add(id(value))
            total += len(value)
            if isinstance(value, Map):
                pending += (*value, *value.values())
            elif isinstance(value, tuple) and _may_nest(value):
                pending += value
    return total, len(pending)


def _may_nest(items: tuple[Any, ...]) -> bool:
    """A list's items are of one type, so a long one that begins with a number holds nothing else."""
    return len(items) < 100 or type(items[0]) is not int
