"""The built-in functions, by their names in the language."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from hoyle import numbers
from hoyle.numbers import ONE
from hoyle.runtime.errors import spend
from hoyle.runtime.graph import Node
from hoyle.runtime.lines import Line, rounded_down
from hoyle.values import Symbol

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World

F = TypeVar("F", bound=Callable[..., Any])

OMITTED: Any = object()  # An argument or a clause that was left out, which is not the same as `none`.

LIBRARY: dict[str, Callable[..., Any]] = {}


def builtin(name: str, needs_world: bool = False, takes_none: bool = False) -> Callable[[F], F]:
    """Adds a function. With `needs_world` its first two arguments are the world and the reader, if any."""

    def add(function: F) -> F:
        skip = 2 if needs_world else 0

        @wraps(function)
        def passing_none(*arguments: Any) -> Any:
            for argument in arguments[skip:]:
                if argument is None:
                    return None
            return function(*arguments)

        LIBRARY[name] = function if takes_none else passing_none
        LIBRARY[name].needs_world = needs_world  # type: ignore[attr-defined]
        return function

    return add


builtin("round")(numbers.round_whole)
builtin("sqrt")(numbers.sqrt)
builtin("pow")(numbers.power)


@builtin("min", takes_none=True)
def _least(a: Any, b: Any, *rest: Any) -> Any:
    least = None if a is None or b is None else b if b < a else a
    return _least(least, *rest) if rest else least


@builtin("max", takes_none=True)
def _most(a: Any, b: Any, *rest: Any) -> Any:
    most = None if a is None or b is None else b if b > a else a
    return _most(most, *rest) if rest else most


@builtin("clamp", takes_none=True)
def _clamp(value: Any, low: Any, high: Any) -> Any:
    return _most(low, _least(value, high))


@builtin("abs", takes_none=True)
def _size(value: Any) -> Any:
    return -value if value is not None and value < 0 else value


@builtin("floor", takes_none=True)
def _floor(value: Any) -> Any:
    return rounded_down(value + numbers.SLACK, ONE) if type(value) is Line else value and numbers.floor(value)


@builtin("ceil")
def _ceil(value: Any) -> Any:
    return -_floor(-value)


@builtin("random", needs_world=True)
def _random(world: "World", _: Node | None, a: int, b: int) -> int:
    return min(a, b) + world.chance.below(abs(b - a) + 1)


@builtin("random_int", needs_world=True)
def _random_int(world: "World", _: Node | None, a: int, b: int) -> int:
    low, high = -numbers.whole(-min(a, b)), numbers.whole(max(a, b))
    if high < low:
        span = f"{numbers.show_number(a)} and {numbers.show_number(b)}"
        raise numbers.NumberError(f"no whole number lies between {span}")
    return (low + world.chance.below(high - low + 1)) * ONE


@builtin("chance", needs_world=True)
def _chance(world: "World", _: Node | None, share: int) -> bool:
    return world.chance.below(ONE) < share


@builtin("choose", needs_world=True)
def _choose(world: "World", _: Node | None, items: Sequence[Any]) -> Any:
    return tuple(items)[world.chance.below(len(items))] if items else None


@builtin("type_of", needs_world=True)
def _type_of(_: "World", reader: Node | None, thing: "Object") -> Symbol:
    if reader is not None:
        thing.readers[reader] = None
    return thing.kind.name


@builtin("rank", needs_world=True)
def _rank(world: "World", _: Node | None, member: Symbol) -> int | None:
    enum = world.program.enums.get(member.domain)
    return enum.members.index(member) * ONE if enum else None


@builtin("allot", needs_world=True)
def _allot(
    world: "World", _: Node | None, lists: Sequence[Sequence[Any] | None], counts: Sequence[int | None]
) -> Any:
    """A matching: an item that is taken already is freed if its taker can do with another."""
    takers: dict[Any, int] = {}

    def take_one(index: int, tried: set[Any]) -> bool:
        candidates = lists[index] or ()
        spend(world, 1 + (len(candidates) >> 2))
        for item in (*(c for c in candidates if c not in takers), *candidates):
            if item not in tried and takers.get(item) != index:
                tried.add(item)
                if item not in takers or take_one(takers[item], tried):
                    takers[item] = index
                    return True
        return False

    for index, count in enumerate(counts[: len(lists)]):
        if not all(take_one(index, set()) for _ in range(numbers.whole(count or 0))):
            return None
    return tuple(
        tuple(c for c in dict.fromkeys(items or ()) if takers.get(c) == index)
        for index, items in enumerate(lists)
    )
