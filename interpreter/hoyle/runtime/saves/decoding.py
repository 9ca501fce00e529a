"""Reads a saved value as the type that the rules now give it."""

from typing import Any

from hoyle import ir
from hoyle.model.model import Model
from hoyle.numbers import NumberError
from hoyle.runtime.saves.format import damaged, shaped, steps
from hoyle.runtime.saves.naming import Names
from hoyle.runtime.state.objects import Object, Slot
from hoyle.values import MUTATION, REASON, STAGE, TYPE, Dice, Map, Record, short_name, symbol


class Misfit(Exception):
    """A saved value is of another type than the rules want, or names something that is gone."""


def _other_type() -> Misfit:
    return Misfit("it now holds another type of value")


class Decoder:
    """`objects` has each id in the save, with None for an object that is dropped."""

    def __init__(self, model: Model, objects: dict[int, Object | None]) -> None:
        self.model = model
        self.program = model.program
        self.names = Names(model.program)
        self.objects = objects
        self.mutations = {name for node in self.program.types.values() for name in node.mutations}

    def thing(self, id: object) -> Object | None:
        if shaped(id, int, "an object's id") not in self.objects:
            raise damaged(f"it names object #{id}, and does not hold it")
        return self.objects[shaped(id, int, "an object's id")]

    def value(self, data: object, kind: ir.Type) -> Any:
        def expect(*kinds: object) -> None:
            if kind != ir.UNKNOWN and kind not in kinds and type(kind) not in kinds:
                raise _other_type()

        match data:
            case None:
                return None
            case bool():
                expect(ir.BOOL)
                return data
            case str() if kind == ir.DICE:
                return Dice.of((), steps(data, "a value"))
            case {"dice": str(text)}:
                expect(ir.DICE)
                try:
                    return Dice.parse(text)
                except NumberError as error:
                    raise damaged(str(error)) from None
            case str():
                expect(ir.NUMBER)
                return steps(data, "a value")
            case list():
                expect(ir.ListType)
                inner = kind.item if isinstance(kind, ir.ListType) else ir.UNKNOWN
                return tuple(self.value(item, inner) for item in data)
            case {"seconds": seconds}:
                expect(ir.DURATION)
                return steps(seconds, "a duration")
            case {"text": str(text)}:
                expect(ir.TEXT)
                return text
            case {"object": id}:
                expect(ir.ObjectType)
                return self.thing(id)
            case {"place": str(name), "of": id}:
                expect(ir.PLACE)
                owner = self.thing(id)
                return self._place(owner, name) if owner else None
            case {"name": str(name), "of": str(domain)}:
                return self._symbol(name, domain, kind)
            case {"record": str(name), "fields": dict(fields)}:
                return self._record(name, fields, kind)
            case {"map": list(pairs)} if all(type(pair) is list and len(pair) == 2 for pair in pairs):
                expect(ir.MapType)
                keys, items = (kind.key, kind.value) if isinstance(kind, ir.MapType) else (ir.UNKNOWN,) * 2
                return Map((self.value(key, keys), self.value(item, items)) for key, item in pairs)
        raise damaged("it holds a value of no known form")

    def _place(self, owner: Object, name: str) -> Slot:
        node = owner.kind.node
        owners = [node.name, *sorted(node.traits), *sorted(node.tags), "any"]
        slot = owner.slot_named(self.names.of_member(owners, name, node.slots) or name)
        if slot is None:
            raise Misfit(f"it holds the slot `{name}`, which is no longer declared")
        return slot

    def _symbol(self, name: str, domain: str, kind: ir.Type) -> str:
        program, names = self.program, self.names
        found: str | None = name
        if domain == TYPE:
            found, fits = names.of_global(name, program.types), isinstance(kind, ir.TypeType)
        elif domain == MUTATION:
            owners = [
                *program.types,
                *(trait for node in program.types.values() for trait in sorted(node.traits)),
            ]
            found, fits = names.of_member(owners, name, self.mutations), isinstance(kind, ir.TypeType)
        elif domain in (REASON, STAGE):
            fits = kind == ir.REASON if domain == REASON else isinstance(kind, ir.StageType)
        else:
            enum = kind.name if isinstance(kind, ir.EnumType) else names.of_global(domain, program.enums)
            fits = isinstance(kind, ir.EnumType)
            found = names.of_member([domain, enum], name, program.enums[enum].members) if enum else None
            domain = enum or domain
        if not fits and kind != ir.UNKNOWN:
            raise _other_type()
        if found is None:
            raise Misfit(f"it holds `{short_name(name)}`, which is no longer declared")
        return symbol(domain, found)

    def _record(self, saved: str, fields: dict[str, object], kind: ir.Type) -> Record:
        name = self.names.of_global(saved, self.program.records)
        if isinstance(kind, ir.RecordType) and (name is None or name == kind.name):
            name = kind.name  # A memory's own record is named after the memory, and is renamed with it.
        elif kind != ir.UNKNOWN or name is None:
            raise _other_type()
        declared = {field.name: field for field in self.program.records[name].fields}
        values = {field: self.model.fixed(node.default) for field, node in declared.items()}
        for old, data in fields.items():
            field = self.names.of_member([saved, name], old, declared)
            if field is None:
                raise Misfit(f"its records have the field `{old}`, which is no longer declared")
            values[field] = self.value(data, declared[field].type)
        return self.model.record(name)(values.values())
