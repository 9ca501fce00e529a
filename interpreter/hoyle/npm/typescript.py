"""A program's names and their types, as the TypeScript tables that `index.d.ts` looks things up in."""

import json
from collections.abc import Iterable, Mapping

from hoyle import ir
from hoyle.api.values import visible_name

_SCALARS = {"number": "number", "duration": "number", "bool": "boolean", "reason": "Reason", "none": "null"}
_SCALARS |= {"text": "string", "dice": "string"}
_GIVEN = {"duration": "Duration", "dice": "string | number"}


def declarations(program: ir.Program) -> str:
    return _Writer(program).text()


def _one_of(names: Iterable[str]) -> str:
    """Every name is quoted, so none can be taken for code."""
    return " | ".join(map(json.dumps, sorted(set(names)))) or "never"


def _table(members: Mapping[str, str], optional: Iterable[str] = (), between: str = " ") -> str:
    marks = dict.fromkeys(optional, "?")
    rows = (f"{between}{json.dumps(name)}{marks.get(name, '')}: {text};" for name, text in members.items())
    return f"{{{''.join(rows)}{between[0]}}}"


class _Writer:
    """A type is `given` where the game passes the value in, and more forms will do."""

    def __init__(self, program: ir.Program) -> None:
        self.program = program

    def text(self) -> str:
        program, name = self.program, self._name
        events = [full for full, record in program.records.items() if record.event]
        tables = {
            "Types": {name(full): self._members(node) for full, node in program.types.items()},
            "Kinds": {kind: self._names(types) for kind, types in program.kinds.items()},
            "Records": {name(full): self._fields(node, False) for full, node in program.records.items()},
            "GivenRecords": {name(full): self._fields(node, True) for full, node in program.records.items()},
            "Functions": {name(full): self._function(node) for full, node in program.functions.items()},
            "Consts": {name(full): self._type(node.value.type) for full, node in program.consts.items()},
        }
        unions = {
            "EventName": map(name, events),
            "Signal": program.signals,
            "Reason": {*program.reasons, *ir.BUILT_IN_REASONS},
            "Status": (name(full) for full, node in program.types.items() if node.status),
            "Decision": (name(full) for full, node in program.functions.items() if node.decision),
        }
        lines = ['import type { Duration, MapOf, Thing } from "./index.js";']
        lines += [f"export type {title} = {_one_of(names)};" for title, names in unions.items()]
        for title, rows in tables.items():
            lines.append(f"export interface {title} " + _table(dict(sorted(rows.items())), between="\n  "))
        return "\n".join(lines) + "\n"

    def _name(self, full: str) -> str:
        return visible_name(self.program, full)

    def _names(self, kinds: Iterable[str]) -> str:
        return _one_of(self._name(kind) for kind in kinds if kind in self.program.types)

    def _members(self, node: ir.TypeDef) -> str:
        props = {name: prop for name, prop in node.props.items() if " " not in name}
        writable = {name: prop for name, prop in props.items() if prop.writable and not prop.derived}
        staged = {name: _one_of(s.name for s in prop.stages) for name, prop in props.items() if prop.stages}
        slots = {
            name: "keyof Types" if slot.accepts is None else self._names(slot.accepts)
            for name, slot in node.slots.items()
        }
        return _table(
            {
                "props": _table({name: self._prop(prop, False) for name, prop in props.items()}),
                "given": _table({name: self._prop(prop, True) for name, prop in writable.items()}),
                "stages": _table(staged),
                "slots": _table(slots),
                "functions": _table({name: self._function(each) for name, each in node.functions.items()}),
                "interactions": _one_of(node.interactions),
                "mutations": _one_of(node.mutations),
            }
        )

    def _prop(self, prop: ir.Prop, given: bool) -> str:
        empty = isinstance(prop.first, ir.Value) and prop.first.value is None
        text = self._type(prop.type, given)
        return f"{text} | null" if empty or isinstance(prop.type, ir.ObjectType) else text

    def _fields(self, node: ir.Record, given: bool) -> str:
        fields = node.fields[:-1] if given and node.event else node.fields
        optional = [field.name for field in fields if given and field.default is not None]
        return _table({field.name: self._type(field.type, given) for field in fields}, optional)

    def _function(self, node: ir.Function) -> str:
        types = {local.name: self._type(local.type, True) for local, _ in node.parameters}
        listed = ", ".join(f"({text})?" for text in types.values())
        result = self._type(node.result) + " | null" * isinstance(node.result, ir.ObjectType)
        taken = ", ".join(self._type(local.type) for local, _ in node.parameters)
        named = _table(types, optional=types)
        return _table({"listed": f"[{listed}]", "named": named, "taken": f"[{taken}]", "result": result})

    def _type(self, type: ir.Type, given: bool = False) -> str:
        match type:
            case ir.Scalar(name):
                return _GIVEN[name] if given and name in _GIVEN else _SCALARS.get(name, "unknown")
            case ir.EnumType(name):
                return _one_of(self.program.enums[name].members)
            case ir.StageType(names):
                return _one_of(names)
            case ir.RecordType(name):
                return f"{'Given' * given}Records[{json.dumps(self._name(name))}]"
            case ir.ObjectType(kinds):
                return f"Thing<{self._names(kinds)}>"
            case ir.TypeType(kinds, mutations):
                return f"{self._names(kinds)} | {_one_of(mutations)}" if mutations else self._names(kinds)
            case ir.ListType(item):
                return f"{'Readonly' * given}Array<{self._type(item, given)}>"
        return f"MapOf<{self._type(type.key, given)}, {self._type(type.value, given)}>"
