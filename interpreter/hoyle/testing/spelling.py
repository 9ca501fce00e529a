"""Types, as a scenario can write them. A row called `+1 Sword` or `None` has a name that no rule can say."""

from hoyle import ir
from hoyle.api.values import visible_name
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


def type_literal(program: ir.Program, type: str) -> str:
    name, types = kind_of(program, type)
    if is_sayable(short_name(type)):
        return name
    return f"types({name})[{sorted(types, key=lambda each: (short_name(each), each)).index(type)}]"
