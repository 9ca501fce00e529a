"""The types of the prompt's locals, which follow their values through changes of rules and through saves."""

from typing import Any

from hoyle import ir
from hoyle.check.scope import Binding, declaration_of
from hoyle.check.symbols.fitting import join, join_all
from hoyle.diagnostics import NOWHERE
from hoyle.runtime.state.objects import Object, Slot
from hoyle.values import MUTATION, REASON, STAGE, TYPE, Dice, Map, Record, Symbol

Locals = dict[str, Binding]

_VAR = "var "


def binding(name: str, kind: ir.Type, mutable: bool = False, like: Binding | None = None) -> Binding:
    local = ir.Local(name, kind, place=like.local.place if like else NOWHERE)
    widens = like.widens if like else id(local) if mutable else None
    return Binding(local, declaration_of(local, "local"), mutable, widens)


def retyped(locals: Locals, values: dict[str, Any], program: ir.Program) -> Locals:
    """Each with a type that these rules have, and that holds its value."""
    found = {}
    for name, old in locals.items():
        kind = _type_of(values.get(name), _surviving(old.local.type, program))
        found[name] = old if kind == old.local.type else binding(name, kind, old.mutable, old)
    return found


def key_in_save(name: str, local: Binding) -> str:
    return _VAR * local.mutable + name


def locals_in_save(held: dict[str, Any]) -> Locals:
    """Of a save's `held`. Their types say only what their values cannot: which figures are durations."""
    names = {key: key.removeprefix(_VAR) for key in held}
    return {name: binding(name, _units(held[key]), key != name) for key, name in names.items()}


def _units(data: Any) -> ir.Type:
    match data:
        case {"seconds": _}:
            return ir.DURATION
        case list():
            return ir.ListType(join_all(map(_units, data)) or ir.NONE)
        case {"map": [[key, value], *_]}:
            return ir.MapType(_units(key), _units(value))
    return ir.NONE


def _surviving(kind: ir.Type, program: ir.Program) -> ir.Type:
    match kind:
        case ir.ObjectType(kinds):
            return ir.ObjectType(kinds.intersection(program.types))
        case ir.TypeType(kinds, mutations):
            known = (name for node in program.types.values() for name in node.mutations)
            return ir.TypeType(kinds.intersection(program.types), mutations.intersection(known))
        case ir.EnumType(name) if name not in program.enums:
            return ir.NONE
        case ir.RecordType(name) if name not in program.records:
            return ir.NONE
        case ir.ListType(item):
            return ir.ListType(_surviving(item, program))
        case ir.MapType(key, value):
            return ir.MapType(_surviving(key, program), _surviving(value, program))
    return kind


def _type_of(value: Any, known: ir.Type) -> ir.Type:
    if value is None:
        return known
    found = _own_type(value, known)
    return join(known, found) or found


def _own_type(value: Any, known: ir.Type) -> ir.Type:
    def of_all(items: Any, part: str) -> ir.Type:
        each = getattr(known, part, ir.NONE)
        return join_all([each, *(_type_of(item, each) for item in items)]) or ir.UNKNOWN

    match value:
        case bool():
            return ir.BOOL
        case int():
            return ir.DURATION if known == ir.DURATION else ir.NUMBER
        case Dice():
            return ir.DICE
        case Symbol():
            name = str(value)
            by_domain: dict[str, ir.Type] = {
                REASON: ir.REASON,
                STAGE: ir.StageType((name,)),
                TYPE: ir.TypeType(frozenset({name})),
                MUTATION: ir.TypeType(frozenset(), frozenset({name})),
            }
            return by_domain.get(value.domain) or ir.EnumType(value.domain)
        case Object():
            return ir.ObjectType(frozenset({value.kind.name}))
        case Slot():
            return ir.PLACE
        case Record():
            return ir.RecordType(value.name)
        case Map():
            return ir.MapType(of_all(value, "key"), of_all(value.values(), "value"))
        case tuple():
            return ir.ListType(of_all(value, "item"))
    return ir.TEXT
