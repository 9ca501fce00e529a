"""The operators and aggregates that generated code calls rather than spells out."""

from collections.abc import Callable, Collection, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from hoyle import limits
from hoyle.numbers import ONE, SLACK, bounded, whole
from hoyle.runtime.chance import Chance
from hoyle.runtime.errors import RuleError
from hoyle.runtime.reactive.lines import Number
from hoyle.runtime.state.memory import note_items
from hoyle.runtime.state.world import World
from hoyle.values import Map

_COMPOUND = (tuple, Map)
_SIMPLE = {int, bool, type(None)}  # For these, `isinstance` is slow to say no.
_FIRST = itemgetter(0)


def nothing(*_: object) -> None:
    """Stands for a formula or an action that an object lacks."""


def between(value: Number | None, low: Number | None, high: Number | None) -> bool:
    return value is not None and low is not None and high is not None and bool(low <= value <= high)


def close(a: int | None, b: int | None, tolerance: int | None) -> bool:
    return a is not None and b is not None and tolerance is not None and abs(a - b) <= tolerance


def plus(old: int | None, amount: int | None) -> int | None:
    return old if old is None or amount is None else bounded(old + amount)


def minus(old: int | None, amount: int | None) -> int | None:
    return old if old is None or amount is None else bounded(old - amount)


def limited(value: int | None, otherwise: int | None) -> int | None:
    return otherwise if value is None else bounded(value)


def updated(world: World, combine: Callable[..., object], old: object, more: object) -> object:
    return old if more is None else combine(world, old, more)


def join_nested(world: World, a: Any, b: Any) -> object:
    return weighed(world, (merge if type(a) is Map else join)(world, a, b))


def _make_room(world: World, size: int) -> None:
    if size > limits.ITEMS:
        raise RuleError("limit-passed", f"a list, map or text passed the limit on length, {limits.ITEMS:_}")
    world.spend(size >> 7)
    note_items(world, size)


def scanned(world: World, items: Collection[object] | None) -> object:
    """A list or a map that is about to be searched, compared or added up."""
    if items and len(items) > 15:
        world.spend(len(items) >> 4)
    return items


def weighed(world: World, value: Any) -> object:
    """A value just made of others. A few that share their parts can be too vast ever to compare or hash."""
    level, size = [] if value is None else [value], 0
    for _ in range(limits.NESTING):
        size += sum(map(len, level))
        if size > limits.ITEMS:
            what = f"length, {limits.ITEMS:_} with all that is inside it"
            raise RuleError("limit-passed", f"a list, map or record passed the limit on {what}")
        parts = chain.from_iterable(chain(it, it.values()) if type(it) is Map else it for it in level)
        level = [part for part in parts if type(part) not in _SIMPLE and isinstance(part, _COMPOUND)]
        if not level:
            world.spend(size >> 3)
            return value
    raise RuleError("limit-passed", f"values passed the limit on nesting, {limits.NESTING} levels")


def join(world: World, a: Any, b: Any) -> object:
    if a is None or b is None:
        return None
    if a or b:
        _make_room(world, len(a) + len(b))
    return a + b


def merge(world: World, a: Map | None, b: Map | None) -> Map | None:
    if a is None or b is None:
        return None
    _make_room(world, len(a) + len(b))
    world.spend(len(a) + len(b) >> 4)
    return Map(a | b)


def span(world: World, low: int | None, high: int | None) -> tuple[int, ...] | None:
    if low is None or high is None:
        return None
    _make_room(world, max(0, whole(high - low) + 1))
    world.fuel -= max(0, high - low) // ONE >> 3
    return tuple(range(low, high + SLACK + 1, ONE))


def turns(count: int | None) -> range:
    return range(min(max(0, whole(count or 0)), 1 << 60))


def item_at(items: Sequence[object] | None, index: int | None) -> object:
    if items is None or index is None:
        return None
    position, part = divmod(index + SLACK, ONE)
    return items[position] if part <= 2 * SLACK and 0 <= position < len(items) else None


def look_up(table: Map | None, key: object) -> object:
    return None if table is None else table.get(key)


def arranged(rows: list[tuple[object, ...]], descending: tuple[bool, ...]) -> list[object]:
    """The first of each row, sorted stably by the rest, with `none` last."""
    for column in range(len(descending), 0, -1):
        key, down = itemgetter(column), descending[column - 1]
        try:
            rows = sorted(rows, key=key, reverse=down)
        except TypeError:
            present = sorted((row for row in rows if row[column] is not None), key=key, reverse=down)
            rows = present + [row for row in rows if row[column] is None]
    return [*map(_FIRST, rows)]


def taken(items: Collection[object], count: int | None) -> Collection[object]:
    return items and [*items][: max(0, whole(count or 0))]


def listed(world: World, items: Collection[object]) -> tuple[object, ...]:
    if not items:
        return ()
    note_items(world, len(items))
    return tuple(items)


def sum_of(items: Collection[Number | None]) -> Number | None:
    return sum([item for item in items if item is not None])


def min_of(items: Collection[Number | None]) -> Number | None:
    return min([item for item in items if item is not None], default=None)


def max_of(items: Collection[Number | None]) -> Number | None:
    return max([item for item in items if item is not None], default=None)


def first_of(items: Collection[object]) -> object:
    return next(iter(items), None)


def pick(chance: Chance, weights: Sequence[int | None]) -> int | None:
    sizes = [weight if weight and weight > 0 else 0 for weight in weights]
    total = sum(sizes)
    draw = chance.below(total) if total else 0
    for index, size in enumerate(sizes):
        draw -= size
        if draw < 0:
            return index
    return None
