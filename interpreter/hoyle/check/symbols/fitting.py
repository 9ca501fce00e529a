"""How types meet: which fit together, what holds both, and what each is called."""

from collections.abc import Iterable

from hoyle import ir
from hoyle.check.symbols.findings import an
from hoyle.check.symbols.kinds import NO_KINDS, Kinds
from hoyle.values import short_name

AMOUNTS = (ir.NUMBER, ir.DURATION)
_OF_KINDS = (ir.ObjectType, ir.TypeType)


def is_open(type: ir.Type) -> bool:
    """Whether it says nothing of its value, and so fits anywhere."""
    return type is ir.UNKNOWN or type is ir.NONE


def join(a: ir.Type, b: ir.Type) -> ir.Type | None:
    """The type that holds the values of both, if there is one."""
    if a is b or b is ir.NONE:
        return a
    if is_open(a):
        return b
    if b is ir.UNKNOWN or a == b:
        return a
    match a, b:
        case ir.ObjectType(x), ir.ObjectType(y):
            return ir.ObjectType(x | y)
        case ir.TypeType(x, m), ir.TypeType(y, n):
            return ir.TypeType(x | y, m | n)
        case ir.StageType(first), ir.StageType(second):
            return ir.StageType(tuple(dict.fromkeys(first + second)))
        case ir.ListType(first_item), ir.ListType(second_item):
            item = join(first_item, second_item)
            return item and ir.ListType(item)
        case ir.MapType(first_key, first_value), ir.MapType(second_key, second_value):
            key, value = join(first_key, second_key), join(first_value, second_value)
            return key and value and ir.MapType(key, value)
    return None


def join_all(types: Iterable[ir.Type]) -> ir.Type | None:
    joined: ir.Type | None = ir.NONE
    for type in types:
        joined = joined and join(joined, type)
    return joined


def fits(given: ir.Type, wanted: ir.Type, kinds: Kinds) -> bool:
    """Objects and types fit wherever they overlap what is wanted."""
    if given is wanted or is_open(given) or wanted is ir.UNKNOWN:
        return True
    if type(given) is not type(wanted):
        return False
    if isinstance(given, _OF_KINDS) and isinstance(wanted, _OF_KINDS):
        x, y = given.kinds, wanted.kinds
        m, n = getattr(given, "mutations", NO_KINDS), getattr(wanted, "mutations", NO_KINDS)
        overlap = not x.isdisjoint(y) or not m.isdisjoint(n)
        return overlap or not (x or m) or not (y or n) or not x.isdisjoint(kinds.incomplete)
    if isinstance(given, ir.ListType) and isinstance(wanted, ir.ListType):
        return fits(given.item, wanted.item, kinds)
    if isinstance(given, ir.MapType) and isinstance(wanted, ir.MapType):
        return fits(given.key, wanted.key, kinds) and fits(given.value, wanted.value, kinds)
    return isinstance(given, ir.StageType) or given == wanted


def narrowed(value: ir.Expr, wanted: ir.Type, kinds: Kinds) -> ir.Expr:
    """`value`, tested at run time if it may be of a type that is not wanted."""
    given, inner = value.type, wanted
    if isinstance(given, ir.ListType) and isinstance(inner, ir.ListType):
        given, inner = given.item, inner.item
    if not isinstance(given, _OF_KINDS) or not isinstance(inner, _OF_KINDS) or inner.kinds is kinds.all:
        return value
    if given.kinds <= inner.kinds or (given.kinds - inner.kinds).isdisjoint(kinds.concrete):
        return value
    allowed = inner.kinds & kinds.concrete
    return ir.Narrow(value, allowed, kinds.describe(inner.kinds), type=wanted, place=value.place)


def spell(type: ir.Type, kinds: Kinds) -> str:
    """As an annotation would write it."""
    match type:
        case ir.Scalar(name):
            return name
        case ir.EnumType(name) | ir.RecordType(name):
            return kinds.names.shown(name)
        case ir.ObjectType(keys):
            return " | ".join(kinds.name_for(keys)) or "none"
        case ir.TypeType(keys):
            return "type" if keys == kinds.all or not keys else f"type {' | '.join(kinds.name_for(keys))}"
        case ir.ListType(item):
            return f"[{spell(item, kinds)}]"
        case ir.MapType(key, value):
            return f"[{spell(key, kinds)}: {spell(value, kinds)}]"
    return "stage"


def describe(type: ir.Type, kinds: Kinds) -> str:
    """As in `a number` or `a list [camper]`."""
    match type:
        case ir.ObjectType(keys):
            return kinds.describe(keys)
        case ir.TypeType(keys, mutations):
            if keys == kinds.all or not keys:
                return "a mutation" if mutations and not keys else "a type"
            return f"the type of {kinds.describe(keys)}"
        case ir.EnumType(name) if " " in name:
            return f"one of the {short_name(name)}"
        case ir.ListType(item):
            return "a list" if is_open(item) else f"a list {spell(type, kinds)}"
        case ir.MapType(key):
            return "a map" if is_open(key) else f"a map {spell(type, kinds)}"
    if type is ir.DICE:
        return "dice"
    return "`none`" if type is ir.NONE else an(spell(type, kinds))
