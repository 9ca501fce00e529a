"""The built-in functions, by their names in the language."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import TypeVar

from hoyle import ir, numbers
from hoyle.model.functions import BUILTINS, DICE_FIGURES
from hoyle.model.specs import Compiled
from hoyle.numbers import ONE
from hoyle.runtime.builtins import grid
from hoyle.runtime.builtins.display import show
from hoyle.runtime.builtins.operators import listed, pick, scanned
from hoyle.runtime.chance import Chance
from hoyle.runtime.errors import RuleError
from hoyle.runtime.objects.placement import objection, slots_of
from hoyle.runtime.reactive.graph import Node
from hoyle.runtime.reactive.lines import Line, Number, rounded_down
from hoyle.runtime.state.objects import Object, Slot
from hoyle.runtime.state.world import World
from hoyle.values import Dice, Map, Symbol

F = TypeVar("F", bound=Compiled)

LIBRARY: dict[str, tuple[Compiled, bool]] = {}  # Each with whether it needs the world.
TAKES_NONE: set[str] = set()  # The others give `none` for an argument of `none`, and are not called.


def builtin(name: str, needs_world: bool = False, takes_none: bool = False) -> Callable[[F], F]:
    """Adds a function. With `needs_world` its first two arguments are the world and the reader, if any.

    One that draws is given its generator in place of a reader.
    """

    def add(function: F) -> F:
        LIBRARY[name] = function, needs_world
        if takes_none:
            TAKES_NONE.add(name)
        return function

    return add


for _name, _builtin in BUILTINS.items():
    if _builtin.on_numbers is not None:
        builtin(_name)(_builtin.on_numbers)
for _name, (_function, _needs_world) in grid.FUNCTIONS.items():
    LIBRARY[f"grid.{_name}"] = _function, _needs_world


@builtin("floor", takes_none=True)
def _floor(value: Number | None) -> int | None:
    if isinstance(value, Line):
        return rounded_down(value.shifted(numbers.SLACK), ONE)
    return value and numbers.floor(value)


@builtin("ceil")
def _ceil(value: Number) -> int:
    return -(_floor(-value) or 0)


@builtin("text", needs_world=True, takes_none=True)
def _text(world: World, _: Node | None, value: object, kind: ir.Type) -> str:
    if type(value) is str:
        return value
    shown = show(value, kind, world.program)
    world.spend(len(shown) >> 3)
    return shown


@builtin("place_of", needs_world=True)
def _place_of(_: World, reader: Node | None, thing: Object) -> Slot | None:
    if reader is not None:
        thing.readers[reader] = None
    return thing.slot


@builtin("has_room", needs_world=True)
def _has_room(world: World, reader: Node | None, owner: Object, name: str) -> bool:
    if reader is not None:
        owner.readers[reader] = None
    kind = world.model.kind(name)
    return any(objection(slot, kind, None, reader) is None for slot in slots_of(owner, None))


@builtin("random", needs_world=True)
def _random(_: World, chance: Chance, a: int, b: int) -> int:
    return min(a, b) + chance.below(abs(b - a) + 1)


@builtin("random_int", needs_world=True)
def _random_int(_: World, chance: Chance, a: int, b: int) -> int:
    low, high = -numbers.whole(-min(a, b)), numbers.whole(max(a, b))
    if high < low:
        span = f"{numbers.show_number(a)} and {numbers.show_number(b)}"
        raise numbers.NumberError(f"no whole number lies between {span}")
    return (low + chance.below(high - low + 1)) * ONE


@builtin("chance", needs_world=True)
def _chance(_: World, chance: Chance, share: int) -> bool:
    return chance.below(ONE) < share


@builtin("choose", needs_world=True)
def _choose(_: World, chance: Chance, items: Sequence[object]) -> object:
    return tuple(items)[chance.below(len(items))] if items else None


@builtin("weighted", needs_world=True)
def _weighted(world: World, chance: Chance, items: Sequence[object], weights: Sequence[int | None]) -> object:
    if len(items) != len(weights):
        message = f"`choose` needs a weight for each item, and has {len(weights)} for {len(items)}"
        raise RuleError("bad-arguments", message)
    world.spend(1 + (len(items) >> 2))
    index = pick(chance, weights)
    return None if index is None else items[index]


@builtin("roll", needs_world=True)
def _roll(world: World, chance: Chance, dice: Dice) -> int:
    total = 0
    for count, sides in dice.terms:
        world.spend(count)
        throw = count + sum(chance.below(abs(sides)) for _ in range(count))
        total += throw if sides > 0 else -throw
    return total * ONE + dice.bonus


builtin("as_dice")(lambda number: Dice.of((), number))
builtin("negated")(lambda dice: dice.times(-1))
for _name in DICE_FIGURES.values():
    builtin(_name)(attrgetter(_name))


@builtin("shuffled", needs_world=True, takes_none=True)
def _shuffled(world: World, chance: Chance, items: Sequence[object] | None) -> object:
    world.spend(len(items or ()))
    return listed(world, chance.shuffled(items or ()))


@builtin("last")
def _last(items: Sequence[object]) -> object:
    return items[-1] if items else None


@builtin("keys", needs_world=True, takes_none=True)
def _keys(world: World, _: Node | None, table: Iterable[object] | None) -> object:
    return scanned(world, listed(world, list(table or ())))


@builtin("values", needs_world=True, takes_none=True)
def _values(world: World, reader: Node | None, table: Map | None) -> object:
    return _keys(world, reader, table and table.values())


@builtin("type_of", needs_world=True)
def _type_of(_: World, reader: Node | None, thing: Object) -> Symbol:
    if reader is not None:
        thing.readers[reader] = None
    return thing.kind.name


@builtin("rank", needs_world=True)
def _rank(world: World, _: Node | None, member: Symbol) -> int | None:
    enum = world.program.enums.get(member.domain)
    return enum.members.index(member) * ONE if enum else None


@builtin("allot", needs_world=True)
def _allot(
    world: World, _: Node | None, lists: Sequence[Sequence[object] | None], counts: Sequence[int | None]
) -> object:
    """A matching: an item that is taken already is freed if its taker can do with another."""
    takers: dict[object, int] = {}

    def take_one(index: int, tried: set[object]) -> bool:
        candidates = lists[index] or ()
        world.spend(1 + (len(candidates) >> 2))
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
