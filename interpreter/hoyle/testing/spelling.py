"""Types and objects, as a scenario can write them. No rule can say the name of a row like `+1 Sword`."""

from collections.abc import Callable

from hoyle import ir
from hoyle.api.values import visible_name
from hoyle.runtime.state.objects import Object
from hoyle.syntax.tokens import RESERVED
from hoyle.values import short_name


def is_sayable(name: str) -> bool:
    return not name[0].isdigit() and name not in RESERVED


def kind_of(program: ir.Program, type: str) -> tuple[str, frozenset[str]]:
    """What to put in `instances(…)` to find one of that type, and all the types that this finds."""
    name = visible_name(program, type)
    if not is_sayable(short_name(type)):
        name = visible_name(program, min(program.types[type].traits))
    return name, program.kinds.get(name, frozenset([type]))


def list_with(thing: Object, name_of: Callable[[Object], str]) -> tuple[str, int]:
    """An expression for a list that now holds it, and its position there. A dormant one is in its slot's."""
    if thing.slot is not None and not thing.active:
        slot = thing.slot.spec.name if thing.slot.spec else "statuses"
        return f"{name_of(thing.slot.owner)}.{slot}", thing.slot.read().index(thing)
    name, kinds = kind_of(thing.world.program, thing.kind.name)
    return f"instances({name})", thing.world.roster(kinds).read().index(thing)


def type_literal(program: ir.Program, type: str) -> str:
    name, types = kind_of(program, type)
    if is_sayable(short_name(type)):
        return name
    return f"types({name})[{sorted(types, key=lambda each: (short_name(each), each)).index(type)}]"
