"""The limit on all the lists, maps and texts that a world holds, which is what bounds its memory."""

from itertools import chain

from hoyle import limits
from hoyle.runtime.errors import LimitPassed
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.world import Sandbox
from hoyle.values import Map, Symbol

_HOLDERS = (tuple, Map, str, Object)
_FLAT = {int, bool, type(None), Symbol}


def note_items(world: Sandbox, count: int) -> None:
    """For items just made. What the world has kept is counted only when enough of them have been."""
    world.new_items += count
    if world.new_items > limits.HELD_ITEMS // 4:
        held, looked_at = _count(world)
        world.new_items = -8 * looked_at  # So that counting never takes much longer than making.
        if held > limits.HELD_ITEMS:
            most = f"{limits.HELD_ITEMS:_}"
            raise LimitPassed(f"the world passed the limit on items in all its lists, maps and texts, {most}")


def _count(world: Sandbox) -> tuple[int, int]:
    """The items held, and the values looked at. One that is held in several places counts once."""
    pending: list[object] = [*world.objects.values(), *chain.from_iterable(t.kept for t in world.timers)]
    seen: set[int] = set()
    total = 0
    for value in pending:
        if isinstance(value, _HOLDERS) and id(value) not in seen:
            seen.add(id(value))
            if isinstance(value, Object):  # It may be gone, and still be named by something that lives.
                pending += (value.parent, *value.values.values(), *(c.base for c in value.cells.values()))
                continue
            total += len(value)
            for parts in (value, value.values()) if isinstance(value, Map) else (value,):
                if not isinstance(parts, str) and not set(map(type, parts)) <= _FLAT:
                    pending += parts
    return total, len(pending)
