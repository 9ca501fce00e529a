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
        self._aliases: dict[str, str] = {}
        kinds = sorted(program.kinds.items(), reverse=True)
        self._kinds = {types: f"Kinds[{json.dumps(kind)}]" for kind, types in kinds if len(types) > 3}

    def text(self) -> str:
        program, name = self.program, self._name
        events = [full for full, record in program.records.items() if record.event]
        tables = {
            "Types": self._types(),
            "Kinds": {
                kind: _one_of(map(name, types & program.types.keys()))
                for kind, types in program.kinds.items()
            },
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
        lines += [f"type {alias} = {text};" for text, alias in self._aliases.items()]
        return "\n".join([*lines, "export {};", ""])

    def _once(self, text: str) -> str:
        """What is long is written once, under a name."""
        return self._aliases.setdefault(text, f"Part{len(self._aliases)}") if len(text) > 100 else text

    def _name(self, full: str) -> str:
        return visible_name(self.program, full)

    def _names(self, kinds: frozenset[str]) -> str:
        types = kinds.intersection(self.program.types)
        if len(types) == len(self.program.types):
            return "keyof Types"
        return self._kinds.get(kinds) or self._once(_one_of(map(self._name, types)))

    def _members(self, node: ir.TypeDef) -> dict[str, dict[str, str]]:
        props = {name: prop for name, prop in node.props.items() if " " not in name}
        writable = {name: prop for name, prop in props.items() if prop.writable and not prop.derived}
        staged = {name: _one_of(s.name for s in prop.stages) for name, prop in props.items() if prop.stages}
        slots = {
            name: "keyof Types" if slot.accepts is None else self._names(slot.accepts)
            for name, slot in node.slots.items()
        }
        return {
            "props": {name: self._prop(prop, False) for name, prop in props.items()},
            "given": {name: self._prop(prop, True) for name, prop in writable.items()},
            "stages": staged,
            "slots": slots,
            "functions": {name: self._function(each) for name, each in node.functions.items()},
        }

    def _types(self) -> dict[str, str]:
        """Members that just the same types have, such as a trait's, are written once as a part of each."""
        types = self.program.types
        members = {full: self._members(node) for full, node in types.items()}
        owners: dict[tuple[str, str, str], list[str]] = {}
        for full, tables in members.items():
            for title, table in tables.items():
                for name, text in table.items():
                    owners.setdefault((title, name, text), []).append(full)

        def joined(title: str, table: dict[str, str]) -> str:
            parts: dict[tuple[str, ...], dict[str, str]] = {}
            for name, text in table.items():
                parts.setdefault(tuple(owners[title, name, text]), {})[name] = text
            return " & ".join(self._once(_table(part)) for part in parts.values()) or "{}"

        return {
            self._name(full): _table(
                {title: joined(title, table) for title, table in members[full].items()}
                | {"interactions": _one_of(node.interactions), "mutations": _one_of(node.mutations)}
            )
            for full, node in types.items()
        }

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
